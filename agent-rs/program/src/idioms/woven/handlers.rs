//! The weaver's handlers. Each does its work and throws again, except the one that keeps the failure
//! of an aspect's class initialiser for `aspectOf` to report.

use pickglass_classfile::{Instruction, InstructionIndex};

use super::calls::{Call, Purpose};
use crate::idioms::HandlerKind;
use crate::idioms::reading::{Reading, indices};

const SOFT_EXCEPTION: &str = "org/aspectj/lang/SoftException";

pub fn filter(reading: &mut Reading, calls: &[Call]) {
    for handler in &reading.code.handlers {
        let start = handler.handler;
        if !reading.found.handlers.contains_key(&start)
            && let Some((end, kind)) =
                initializer_failure(reading, start).or_else(|| rethrowing(reading, start, calls))
        {
            reading.mark_range(start..end);
            reading.found.handlers.insert(start, kind);
        }
    }
}

fn initializer_failure(
    reading: &Reading,
    start: InstructionIndex,
) -> Option<(InstructionIndex, HandlerKind)> {
    let store = indices(start..reading.code.end()).find(|&at| !reading.is_glue(at))?;
    let keeps_failure = reading.field(store)?.name == "ajc$initFailureCause";
    keeps_failure.then_some((store.next(), HandlerKind::Generated))
}

fn rethrowing(
    reading: &Reading,
    start: InstructionIndex,
    calls: &[Call],
) -> Option<(InstructionIndex, HandlerKind)> {
    let end = end_of_weavers_code(reading, start)?;
    let later = &calls[calls.partition_point(|call| call.at < start)..];
    let (inside, following) = later.split_at(later.partition_point(|call| call.at < end));
    let softens = indices(start..end).any(|at| reading.named_class(at) == Some(SOFT_EXCEPTION));
    let kind = match inside.last() {
        None if softens => HandlerKind::Generated,
        None => return None,
        Some(call) => match call.purpose {
            Purpose::Leaving => HandlerKind::Generated,
            Purpose::AfterThrowing => HandlerKind::AfterThrowing,
            Purpose::UnknownAdvice => {
                // Plain after advice is called again just below, for the normal way out.
                let is_repeated = following.iter().take(2).any(|next| {
                    reading.code[next.at] == reading.code[call.at]
                        && indices(end..next.start)
                            .all(|at| reading.is_glue(at) && reading.code[at].falls_through())
                });
                match is_repeated {
                    true => HandlerKind::Generated,
                    false => HandlerKind::AfterThrowing,
                }
            }
            // Advice on the author's own handler, or on something in it.
            Purpose::Entering | Purpose::Unlinked | Purpose::Around(_) | Purpose::Bypass(_) => {
                return None;
            }
        },
    };
    Some((end, kind))
}

/// The end of a handler, if every way through it throws and the author wrote none of it.
fn end_of_weavers_code(reading: &Reading, start: InstructionIndex) -> Option<InstructionIndex> {
    let mut furthest = start;
    for at in indices(start..reading.code.end()) {
        let instruction = &reading.code[at];
        let is_weavers = match instruction {
            Instruction::Throw if at >= furthest => return Some(at.next()),
            Instruction::Throw => true,
            Instruction::Goto(_) | Instruction::Return(_) => false,
            // Unchecked exceptions are not softened, nor is a failed initialiser advised twice.
            Instruction::InstanceOf(_) | Instruction::Branch { .. } => true,
            Instruction::New(_) => reading.named_class(at) == Some(SOFT_EXCEPTION),
            _ => {
                reading.is_glue(at)
                    || (reading.callee(at)).is_some_and(|callee| callee.owner == SOFT_EXCEPTION)
            }
        };
        if reading.starts_line(at) || !is_weavers && !reading.is_generated(at) {
            return None;
        }
        furthest = instruction.targets().fold(furthest, Ord::max);
    }
    None
}
