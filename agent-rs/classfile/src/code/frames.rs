//! Stack map frames (JVMS 4.7.4), expanded so that each stands on its own.

use super::decode::Positions;
use crate::limits::MAX_FRAME_TYPES;
use crate::reader::Reader;
use crate::{Code, ErrorKind, InstructionIndex, Method, PoolIndex, Result, ValueKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VerificationType {
    Top,
    Integer,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    Object(PoolIndex),
    /// The declared reference type of the method's nth parameter. Frames inherit it from the
    /// descriptor, so the pool may have no entry for it.
    Parameter(u16),
    /// Made by the `new` at this position, and not yet constructed.
    Uninitialized(InstructionIndex),
}

impl VerificationType {
    pub const fn slots(self) -> u16 {
        match self {
            VerificationType::Long | VerificationType::Double => 2,
            _ => 1,
        }
    }

    /// `None` for a reference, whose kind does not tell its type.
    pub const fn of_primitive(kind: ValueKind) -> Option<Self> {
        match kind {
            ValueKind::Int => Some(Self::Integer),
            ValueKind::Long => Some(Self::Long),
            ValueKind::Float => Some(Self::Float),
            ValueKind::Double => Some(Self::Double),
            ValueKind::Reference => None,
        }
    }
}

/// The types just before an instruction. As in the file, a long or a double is one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub at: InstructionIndex,
    pub locals: Vec<VerificationType>,
    pub stack: Vec<VerificationType>,
}

/// Frames mean nothing before this version, are optional at it, and are required after it.
pub(crate) const FIRST_VERSION_WITH_FRAMES: u16 = 50;

impl Method<'_> {
    /// Whether the JVM checks this method's `code` against frames, so that a new jump target or
    /// handler needs one.
    pub fn uses_frames(&self, code: &Code) -> bool {
        if self.major_version != FIRST_VERSION_WITH_FRAMES {
            return self.major_version > FIRST_VERSION_WITH_FRAMES;
        }
        let mut targets = code.instructions.iter().flat_map(|each| each.targets());
        !code.frames.is_empty() || (code.handlers.is_empty() && targets.next().is_none())
    }

    /// The locals of the implicit frame at the method's entry.
    pub fn entry_locals(&self) -> Result<Vec<VerificationType>> {
        let descriptor = self.parsed_descriptor()?;
        let mut locals = Vec::with_capacity(usize::from(descriptor.parameter_slots()) + 4);
        // Before version 51 a class initialiser is static whatever its flags say.
        if !self.access().is_static() && self.name() != "<clinit>" {
            let is_unconstructed = self.name() == "<init>"
                && self.pool().class_name(self.class)? != "java/lang/Object";
            locals.push(match is_unconstructed {
                true => VerificationType::UninitializedThis,
                false => VerificationType::Object(self.class),
            });
        }
        let parameters = descriptor.parameters().zip(0..=u16::MAX);
        locals.extend(parameters.map(|(parameter, number)| {
            VerificationType::of_primitive(parameter.kind())
                .unwrap_or(VerificationType::Parameter(number))
        }));
        Ok(locals)
    }
}

pub(crate) const SAME: u8 = 0;
pub(crate) const ONE_STACK_ITEM: u8 = 64;
pub(crate) const RESERVED: u8 = 128;
pub(crate) const ONE_STACK_ITEM_EXTENDED: u8 = 247;
/// Up to three below this chop that many locals; up to three above append them.
pub(crate) const SAME_EXTENDED: u8 = 251;
pub(crate) const FULL: u8 = 255;

pub(super) fn read(reader: &mut Reader, method: &Method, at: &Positions) -> Result<Vec<Frame>> {
    let mut locals = method.entry_locals()?;
    let mut next_offset = 0;
    let mut total_types = 0;
    reader.table(|reader| {
        let malformed = ErrorKind::Malformed("stack map frame").at(reader.offset());
        let form = reader.u8()?;
        let delta = match form {
            SAME..RESERVED => u16::from(form % ONE_STACK_ITEM),
            RESERVED..ONE_STACK_ITEM_EXTENDED => return Err(malformed),
            _ => reader.u16()?,
        };
        let mut stack = Vec::new();
        match form {
            SAME..ONE_STACK_ITEM => {}
            ONE_STACK_ITEM..=ONE_STACK_ITEM_EXTENDED => stack = vec![read_type(reader, at)?],
            248..=SAME_EXTENDED => {
                let kept = locals.len().checked_sub(usize::from(SAME_EXTENDED - form));
                locals.truncate(kept.ok_or(malformed)?);
            }
            252..FULL => {
                for _ in SAME_EXTENDED..form {
                    locals.push(read_type(reader, at)?);
                }
            }
            FULL => {
                locals = reader.table(|reader| read_type(reader, at))?;
                stack = reader.table(|reader| read_type(reader, at))?;
            }
        }
        total_types += locals.len() + stack.len();
        if total_types > MAX_FRAME_TYPES {
            return Err(reader.error(ErrorKind::TooLarge("a method's stack map")));
        }
        let offset = next_offset + u32::from(delta);
        next_offset = offset + 1;
        Ok(Frame {
            at: at.instruction(offset, reader)?,
            locals: locals.clone(),
            stack,
        })
    })
}

fn read_type(reader: &mut Reader, positions: &Positions) -> Result<VerificationType> {
    Ok(match reader.u8()? {
        0 => VerificationType::Top,
        1 => VerificationType::Integer,
        2 => VerificationType::Float,
        3 => VerificationType::Double,
        4 => VerificationType::Long,
        5 => VerificationType::Null,
        6 => VerificationType::UninitializedThis,
        7 => VerificationType::Object(reader.index()?),
        8 => VerificationType::Uninitialized(positions.instruction(reader.u16()?.into(), reader)?),
        _ => return Err(reader.error(ErrorKind::Malformed("verification type"))),
    })
}
