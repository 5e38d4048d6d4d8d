//! The tables that point into code: handlers, lines, local variables and type annotations.

use std::ops::Range;

use super::decode::Positions;
use crate::reader::Reader;
use crate::{ErrorKind, InstructionIndex, PoolIndex, Result, annotations};

/// Instructions `start..end` are guarded by the code at `handler`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub start: InstructionIndex,
    pub end: InstructionIndex,
    pub handler: InstructionIndex,
    /// `None` catches everything.
    pub catch_type: Option<PoolIndex>,
}

impl Handler {
    pub fn covers(&self, at: InstructionIndex) -> bool {
        (self.start..self.end).contains(&at)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineNumber {
    pub start: InstructionIndex,
    pub line: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalVariable {
    pub start: InstructionIndex,
    pub end: InstructionIndex,
    pub name: PoolIndex,
    pub descriptor: PoolIndex,
    pub slot: u16,
}

/// An annotation on a type in a method's body (JVMS 4.7.20).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeAnnotation {
    pub target_type: u8,
    pub target: TypeAnnotationTarget,
    /// The rest, which holds no position: any type argument index, the path and the annotation.
    pub rest: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeAnnotationTarget {
    /// Live ranges, each with its slot.
    LocalVariable(Vec<(Range<InstructionIndex>, u16)>),
    /// An index into the handlers.
    Catch(u16),
    Instruction(InstructionIndex),
}

pub(super) fn read_handler(reader: &mut Reader, positions: &Positions) -> Result<Handler> {
    let handler = Handler {
        start: positions.instruction(reader.u16()?.into(), reader)?,
        end: positions.boundary(reader.u16()?.into(), reader)?,
        handler: positions.instruction(reader.u16()?.into(), reader)?,
        catch_type: reader.index()?.optional(),
    };
    if handler.start >= handler.end {
        return Err(reader.error(ErrorKind::Malformed("exception handler range")));
    }
    Ok(handler)
}

pub(super) fn read_line(reader: &mut Reader, positions: &Positions) -> Result<LineNumber> {
    Ok(LineNumber {
        start: positions.rounded(reader.u16()?.into()),
        line: reader.u16()?,
    })
}

fn read_range(reader: &mut Reader, positions: &Positions) -> Result<Range<InstructionIndex>> {
    let start = u32::from(reader.u16()?);
    let end = start + u32::from(reader.u16()?);
    Ok(positions.rounded(start)..positions.rounded(end))
}

pub(super) fn read_local_variable(reader: &mut Reader, at: &Positions) -> Result<LocalVariable> {
    let Range { start, end } = read_range(reader, at)?;
    Ok(LocalVariable {
        start,
        end,
        name: reader.index()?,
        descriptor: reader.index()?,
        slot: reader.u16()?,
    })
}

pub(super) fn read_type_annotation(reader: &mut Reader, at: &Positions) -> Result<TypeAnnotation> {
    let target_type = reader.u8()?;
    let target = match target_type {
        0x40 | 0x41 => TypeAnnotationTarget::LocalVariable(
            reader.table(|reader| Ok((read_range(reader, at)?, reader.u16()?)))?,
        ),
        0x42 => TypeAnnotationTarget::Catch(reader.u16()?),
        0x43..=0x4B => TypeAnnotationTarget::Instruction(at.rounded(reader.u16()?.into())),
        _ => return Err(reader.error(ErrorKind::Malformed("type annotation target"))),
    };
    let start = reader.clone();
    if target_type >= 0x47 {
        let _type_argument = reader.u8()?;
    }
    let path_length = usize::from(reader.u8()?);
    reader.bytes(2 * path_length)?;
    annotations::skip_annotation(reader, 0)?;
    Ok(TypeAnnotation {
        target_type,
        target,
        rest: reader.since(&start).to_vec(),
    })
}
