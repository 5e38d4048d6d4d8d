//! The loads, stores, jumps and returns around the weaver's calls.
//!
//! Most lie in the midst of a line that is running anyway, where it does not matter whose they are.
//! Marked here are those that could make a line seem to have run when it did not.

use pickglass_classfile::InstructionIndex;
use rustc_hash::FxHashSet;

use super::calls::{Call, Purpose};
use super::stack::Stack;
use crate::idioms::reading::{Reading, indices};

pub fn filter(reading: &mut Reading, stack: &Stack, calls: &[Call], executions: &[u32]) {
    let code = reading.code;
    let jumps = code.instructions.iter().flat_map(|each| each.targets());
    let jumps: FxHashSet<_> = jumps.collect();
    for call in calls {
        let is_execution = matches!(call.purpose, Purpose::Around(body) | Purpose::Bypass(body)
            if executions.contains(&body));
        let mut is_last = is_execution || call.purpose == Purpose::Leaving;
        let mut start = call.start;
        for at in indices(InstructionIndex(0)..call.start.next()).rev() {
            let is_passed = reading.is_glue(at) || reading.is_generated(at);
            if at < call.start && !(is_passed && code[at].falls_through()) {
                break;
            }
            let is_balanced = stack.depth(at) == stack.depth(call.start);
            let is_handler = code.handlers.iter().any(|handler| handler.handler == at);
            if reading.starts_line(at) {
                // Copies of the parameters, made before the first statement begins.
                if at.0 == 0 && is_balanced && (is_execution || !begins_line_after(reading, call)) {
                    start = at;
                }
                break;
            } else if is_handler {
                start = at;
                break;
            } else if jumps.contains(&at) {
                // Every `return` of an execution jumps to its after-returning advice.
                is_last |= call.purpose == Purpose::UnknownAdvice;
                if is_last || is_balanced {
                    start = at;
                }
            }
        }
        reading.mark_range(start..call.start);
        if is_last {
            reading.mark_glue_after(call.at);
        } else if reading.stored_slot(call.at.next()).is_some() && yields_join_point(reading, call)
        {
            reading.mark(call.at.next());
        }
    }
}

/// Whether the weaver's code here runs up to a new line, so that the line before it is complete.
fn begins_line_after(reading: &Reading, call: &Call) -> bool {
    let mut later = indices(call.start..reading.code.end());
    let next = later.find(|&at| reading.starts_line(at) || !reading.is_generated(at));
    next.is_none_or(|at| reading.starts_line(at))
}

fn yields_join_point(reading: &Reading, call: &Call) -> bool {
    reading
        .callee(call.at)
        .is_some_and(|callee| callee.name == "makeJP")
}
