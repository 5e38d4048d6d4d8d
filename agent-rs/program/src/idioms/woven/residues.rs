//! The tests that decide at run time whether advice applies: `if()`, `this`, `target`, `args`,
//! `cflow` and per-clauses.
//!
//! They are known by their place, not by what they ask, since the author may ask the same. A residue
//! jumps over the weaver's call and nothing else, whereas the author's condition also jumps over
//! the shadow.

use pickglass_classfile::{Instruction, InstructionIndex};

use super::calls::{Call, Purpose};
use super::stack::Stack;
use crate::idioms::reading::{Reading, indices, previous};

pub fn filter(reading: &mut Reading, stack: &Stack, calls: &mut [Call]) {
    for nth in 0..calls.len() {
        let call = calls[nth];
        let declined = match call.purpose {
            Purpose::Around(body) => {
                let mut later = calls[nth..].iter();
                let bypass = later.find(|later| later.purpose == Purpose::Bypass(body));
                bypass.map(|bypass| bypass.start)
            }
            _ => Some(call.at.next()),
        };
        if let Some(start) = declined.and_then(|to| residue_start(reading, stack, call, to)) {
            reading.mark_range(start..call.start);
            calls[nth].start = start;
        }
    }
}

fn residue_start(
    reading: &Reading,
    stack: &Stack,
    call: Call,
    declined: InstructionIndex,
) -> Option<InstructionIndex> {
    let target = |at| match reading.code[at] {
        Instruction::Branch { target, .. } => Some(target),
        _ => None,
    };
    // The join point object, or the state of a `cflow`, may be built after the last test.
    let is_set_up = |at| {
        let instruction = &reading.code[at];
        instruction.falls_through()
            && target(at).is_none()
            && (reading.is_glue(at) || reading.is_generated(at))
    };
    let last = indices(InstructionIndex(0)..call.start).rfind(|&at| !is_set_up(at))?;
    if target(last) != Some(declined) {
        return None;
    }
    let mut start = stack.operands_start(reading, last);
    while let Some(test) = previous(start)
        && target(test).is_some_and(|to| to == declined || start < to && to <= last.next())
    {
        start = stack.operands_start(reading, test);
    }
    Some(start)
}
