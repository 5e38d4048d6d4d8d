//! The loads, stores, jumps and returns around the weaver's calls.
//!
//! Most lie in the midst of a line that is running anyway, where it does not matter whose they are.
//! Marked here are those that could make a line seem to have run when it did not.

use pickglass_classfile::{Instruction, InstructionIndex};
use rustc_hash::FxHashSet;

use super::calls::{Call, Purpose};
use super::stack::Stack;
use crate::idioms::reading::{Reading, indices, previous};

pub fn filter(reading: &mut Reading, stack: &Stack, calls: &[Call]) {
    let code = reading.code;
    let authored = code.iter().filter(|&(at, _)| !reading.is_generated(at));
    let jumps = authored.flat_map(|(_, instruction)| instruction.targets());
    let jumps: FxHashSet<_> = jumps.collect();
    for handler in &code.handlers {
        mark_parking(reading, handler.handler);
    }
    for call in calls {
        let is_around = matches!(call.purpose, Purpose::Around(_) | Purpose::Bypass(_));
        let is_execution = is_around && reading.found.interception(call.at).is_none();
        let mut start = call.start;
        let mut ends_execution = false;
        for at in indices(InstructionIndex(0)..call.start.next()).rev() {
            let is_passed = reading.is_glue(at) || reading.is_generated(at);
            if at < call.start && !(is_passed && code[at].falls_through()) {
                break;
            }
            if reading.starts_line(at) {
                // Copies of the parameters, made before the first statement begins.
                if at.0 == 0
                    && stack.depth(call.start) == Some(0)
                    && (is_execution || !begins_line_after(reading, call))
                {
                    start = at;
                }
                break;
            }
            // Control arrives here without passing through the line that this code inherits.
            if jumps.contains(&at) {
                start = at;
                ends_execution = follows_jump(reading, at);
            }
        }
        reading.mark_range(start..call.start);
        match call.purpose {
            Purpose::Around(_) | Purpose::Bypass(_) | Purpose::Leaving => {
                reading.mark_glue_after(call.at)
            }
            Purpose::UnknownAdvice if ends_execution => reading.mark_glue_after(call.at),
            _ if stores_join_point(reading, call) => reading.mark(call.at.next()),
            _ => mark_reloads(reading, call),
        }
    }
}

/// Advice on a handler puts the exception aside, and fetches it again for the author's first
/// instruction, which is the one with the line.
fn mark_parking(reading: &mut Reading, handler: InstructionIndex) {
    let Some(slot) = reading.stored_slot(handler) else {
        return;
    };
    let mut later = indices(handler..reading.code.end()).take_while(|&at| {
        !reading.starts_line(at) && (reading.is_glue(at) || reading.is_generated(at))
    });
    let reload = later.find(|&at| {
        !reading.is_generated(at)
            && reading.loaded_slot(at) == Some(slot)
            && previous(at).is_some_and(|advice| reading.callee(advice).is_some())
    });
    if let Some(reload) = reload {
        reading.mark_range(handler..reload.next());
    }
}

/// After before advice the shadow's operands are loaded again, and the object that it constructs is
/// created. If the shadow starts a line, these still have the line before.
fn mark_reloads(reading: &mut Reading, call: &Call) {
    let code = reading.code;
    let is_reload = |at| {
        matches!(
            code[at],
            Instruction::Load { .. } | Instruction::New(_) | Instruction::Stack(_)
        ) && !reading.starts_line(at)
    };
    // Advice on an execution takes the line entry of the first statement, whose loads these are.
    let entry = code.lines.iter().rfind(|entry| entry.start <= call.at);
    if entry.is_some_and(|entry| !reading.is_generated(entry.start))
        && let Some(shadow) = indices(call.at.next()..code.end()).find(|&at| !is_reload(at))
        && reading.starts_line(shadow)
        && matches!(
            code[shadow],
            Instruction::Invoke { .. } | Instruction::Field { .. }
        )
    {
        reading.mark_range(call.at.next()..shadow);
    }
}

/// Every `return` of an execution becomes a jump to its after advice.
fn follows_jump(reading: &Reading, at: InstructionIndex) -> bool {
    let last = indices(InstructionIndex(0)..at).rfind(|&earlier| !reading.is_generated(earlier));
    last.is_some_and(|last| reading.code[last] == Instruction::Goto(at))
}

/// Whether the weaver's code here runs up to a new line, so that the line before it is complete.
fn begins_line_after(reading: &Reading, call: &Call) -> bool {
    let mut later = indices(call.start..reading.code.end());
    let next = later.find(|&at| reading.starts_line(at) || !reading.is_generated(at));
    next.is_none_or(|at| reading.starts_line(at))
}

fn stores_join_point(reading: &Reading, call: &Call) -> bool {
    reading
        .callee(call.at)
        .is_some_and(|callee| callee.name == "makeJP")
        && reading.stored_slot(call.at.next()).is_some()
}
