//! Encodes a `Code` attribute, turning instruction indices back into offsets.

use std::borrow::Cow;

use super::instructions::{self, Layout};
use super::output::{Output, Written};
use super::{PoolWriter, frames, simulate};
use crate::{Code, ErrorKind, InstructionIndex, LocalVariable, Method, PoolIndex};
use crate::{TypeAnnotation, TypeAnnotationTarget};

pub fn write(code: &Code, method: &Method, pool: &mut PoolWriter, out: &mut Vec<u8>) -> Written {
    out.u16(code.max_stack);
    out.u16(code.max_locals);
    out.u32(0);
    let start = out.len();
    let layout = &instructions::write(&code.instructions, method.pool(), out)?;
    let length = (out.len() - start) as u32;
    out.patch(start - 4, &length.to_be_bytes());

    out.count(code.handlers.len(), "the exception table")?;
    for handler in &code.handlers {
        out.u16(layout.offset(handler.start)?);
        out.u16(layout.offset(handler.end)?);
        out.u16(layout.offset(handler.handler)?);
        out.index(handler.catch_type.unwrap_or(PoolIndex(0)));
    }

    let frames = match layout.far_jumps.is_empty() || !method.uses_frames(code) {
        true => Cow::Borrowed(&code.frames),
        false => Cow::Owned(simulate::frames(code, method, &layout.far_jumps, pool)?),
    };
    let mut nested = Nested::new(out, pool);
    nested.table("LineNumberTable", &code.lines, |entry, out, _| {
        out.u16(layout.offset(entry.start)?);
        out.u16(entry.line);
        Ok(())
    })?;
    for (name, table) in [
        ("LocalVariableTable", &code.local_variables),
        ("LocalVariableTypeTable", &code.local_variable_types),
    ] {
        nested.table(name, table, |row, out, _| local_variable(row, layout, out))?;
    }
    if !frames.is_empty() {
        let entry_locals = method.entry_locals()?;
        let mut writer = frames::FrameWriter::new(method, &entry_locals, layout);
        nested.table("StackMapTable", &frames, |frame, out, pool| {
            writer.write(frame, pool, out)
        })?;
    }
    let (visible, invisible) = (
        &code.visible_type_annotations,
        &code.invisible_type_annotations,
    );
    for (name, table) in [
        ("RuntimeVisibleTypeAnnotations", visible),
        ("RuntimeInvisibleTypeAnnotations", invisible),
    ] {
        nested.table(name, table, |row, out, _| type_annotation(row, layout, out))?;
    }
    Ok(())
}

/// The attributes inside a `Code` attribute, each of which is one table.
struct Nested<'a, 'class> {
    out: &'a mut Vec<u8>,
    pool: &'a mut PoolWriter<'class>,
    count: u16,
    count_at: usize,
}

impl<'a, 'class> Nested<'a, 'class> {
    fn new(out: &'a mut Vec<u8>, pool: &'a mut PoolWriter<'class>) -> Self {
        let count_at = out.len();
        out.u16(0);
        Nested {
            out,
            pool,
            count: 0,
            count_at,
        }
    }

    fn table<'row, T>(
        &mut self,
        name: &'static str,
        rows: &'row [T],
        mut write_row: impl FnMut(&'row T, &mut Vec<u8>, &mut PoolWriter) -> Written,
    ) -> Written {
        if rows.is_empty() {
            return Ok(());
        }
        self.out.index(self.pool.attribute_name(name)?);
        self.out.u32(0);
        let start = self.out.len();
        self.out.count(rows.len(), name)?;
        for row in rows {
            write_row(row, self.out, self.pool)?;
        }
        let length = (self.out.len() - start) as u32;
        self.out.patch(start - 4, &length.to_be_bytes());
        self.count += 1;
        self.out.patch(self.count_at, &self.count.to_be_bytes());
        Ok(())
    }
}

fn range(range: [InstructionIndex; 2], layout: &Layout, out: &mut Vec<u8>) -> Written {
    let start = layout.offset(range[0])?;
    let length = layout.offset(range[1])?.checked_sub(start);
    out.u16(start);
    out.u16(length.ok_or(ErrorKind::Malformed("edit: a range runs backwards"))?);
    Ok(())
}

fn local_variable(variable: &LocalVariable, layout: &Layout, out: &mut Vec<u8>) -> Written {
    range([variable.start, variable.end], layout, out)?;
    out.index(variable.name);
    out.index(variable.descriptor);
    out.u16(variable.slot);
    Ok(())
}

fn type_annotation(annotation: &TypeAnnotation, layout: &Layout, out: &mut Vec<u8>) -> Written {
    out.push(annotation.target_type);
    match &annotation.target {
        TypeAnnotationTarget::LocalVariable(ranges) => {
            out.count(ranges.len(), "a type annotation")?;
            for (live, slot) in ranges {
                range([live.start, live.end], layout, out)?;
                out.u16(*slot);
            }
        }
        TypeAnnotationTarget::Catch(handler) => out.u16(*handler),
        TypeAnnotationTarget::Instruction(at) => out.u16(layout.offset(*at)?),
    }
    out.extend_from_slice(&annotation.rest);
    Ok(())
}
