//! Encodes each frame as its difference from the one before (JVMS 4.7.4).

use super::PoolWriter;
use super::instructions::Layout;
use super::output::{Output, Written};
use crate::code::frames::{FULL, ONE_STACK_ITEM, ONE_STACK_ITEM_EXTENDED, SAME, SAME_EXTENDED};
use crate::{ErrorKind, Frame, Method, VerificationType};

pub struct FrameWriter<'a> {
    method: &'a Method<'a>,
    layout: &'a Layout,
    previous: &'a [VerificationType],
    /// The lowest offset that the next frame may have.
    next_offset: u16,
}

impl<'a> FrameWriter<'a> {
    pub fn new(method: &'a Method, entry: &'a [VerificationType], layout: &'a Layout) -> Self {
        FrameWriter {
            method,
            layout,
            previous: entry,
            next_offset: 0,
        }
    }

    pub fn write(&mut self, frame: &'a Frame, pool: &mut PoolWriter, out: &mut Vec<u8>) -> Written {
        let offset = self.layout.offset(frame.at)?;
        let delta = offset.checked_sub(self.next_offset);
        let delta = delta.ok_or(ErrorKind::Malformed("edit: frames are out of order"))?;
        let Frame { locals, stack, .. } = frame;
        let shared = locals.len().min(self.previous.len());
        let growth = locals.len() as isize - self.previous.len() as isize;
        let is_related = locals[..shared] == self.previous[..shared];
        let is_near = delta < u16::from(ONE_STACK_ITEM);
        let mut open = |form: u8| {
            out.push(form);
            if form >= ONE_STACK_ITEM_EXTENDED {
                out.u16(delta);
            }
        };
        let last_types = match (is_related, growth, stack.len()) {
            (true, 0, 0) if is_near => {
                open(SAME + delta as u8);
                &[]
            }
            (true, -3..=3, 0) => {
                open(SAME_EXTENDED.wrapping_add_signed(growth as i8));
                &locals[shared..]
            }
            (true, 0, 1) => {
                open(match is_near {
                    true => ONE_STACK_ITEM + delta as u8,
                    false => ONE_STACK_ITEM_EXTENDED,
                });
                &stack[..]
            }
            _ => {
                open(FULL);
                out.count(locals.len(), "a frame")?;
                self.types(locals, pool, out)?;
                out.count(stack.len(), "a frame")?;
                &stack[..]
            }
        };
        self.types(last_types, pool, out)?;
        self.previous = locals;
        self.next_offset = offset.saturating_add(1);
        Ok(())
    }

    fn types(&self, all: &[VerificationType], pool: &mut PoolWriter, out: &mut Vec<u8>) -> Written {
        for &each in all {
            let (tag, operand) = match each {
                VerificationType::Top => (0, None),
                VerificationType::Integer => (1, None),
                VerificationType::Float => (2, None),
                VerificationType::Double => (3, None),
                VerificationType::Long => (4, None),
                VerificationType::Null => (5, None),
                VerificationType::UninitializedThis => (6, None),
                VerificationType::Object(class) => (7, Some(class.0)),
                VerificationType::Parameter(number) => {
                    let class = pool.class(parameter_class(self.method, number)?)?;
                    (7, Some(class.0))
                }
                VerificationType::Uninitialized(at) => (8, Some(self.layout.offset(at)?)),
            };
            out.push(tag);
            if let Some(operand) = operand {
                out.u16(operand);
            }
        }
        Ok(())
    }
}

/// The type of a reference parameter, as a class entry spells it.
pub fn parameter_class<'a>(method: &'a Method, number: u16) -> Written<&'a str> {
    let parameter = method.parsed_descriptor()?.parameters().nth(number.into());
    let parameter = parameter.ok_or(ErrorKind::Malformed("edit: no such parameter"))?;
    Ok(parameter.class_name().unwrap_or(parameter.descriptor()))
}
