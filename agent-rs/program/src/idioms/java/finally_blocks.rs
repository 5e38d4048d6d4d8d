//! A `finally` block is copied to each way out of its `try`. The copy in the handler, between
//! storing the exception and throwing it again, shows what the others look like.

use std::ops::Range;

use pickglass_classfile::{Instruction, InstructionIndex};

use crate::idioms::reading::{Reading, indices};
use crate::idioms::steps::{Step, Steps};

pub fn filter(reading: &mut Reading, steps: &Steps) {
    let code = reading.code;
    for start in reading.handler_starts(None) {
        if !reading.is_generated(start)
            && let Some(slot) = reading.stored_slot(start)
            && let Some(load) =
                indices(start..code.end()).find(|&at| reading.loaded_slot(at) == Some(slot))
            && reading.get(load.next()) == Some(&Instruction::Throw)
        {
            reading.mark(start);
            reading.mark_range(load..load.next().next());
            let body = &steps.before(load)[steps.before(start).len()..];
            merge_copies(reading, steps, body, &reading.guarded_by(start));
            // javac leaves each copy by a jump on the line of the closing brace.
            if reading.starts_line(load) {
                let entries = code
                    .lines
                    .iter()
                    .filter(|entry| Some(entry.line) == code.line(load));
                for entry in entries {
                    if matches!(reading.get(entry.start), Some(Instruction::Goto(_))) {
                        reading.mark(entry.start);
                    }
                }
            }
        }
    }
}

/// Copies have the same steps on the same lines, and lie outside what the handler guards.
fn merge_copies(
    reading: &mut Reading,
    steps: &Steps,
    body: &[Step],
    guarded: &[Range<InstructionIndex>],
) {
    let (Some(first), Some(try_start)) =
        (body.first(), guarded.iter().map(|range| range.start).min())
    else {
        return;
    };
    let code = reading.code;
    let is_same = |(copy, model): (&Step, &Step)| {
        // Around advice may carry the line of whatever stands above the copy.
        copy.action == model.action
            && (code.line(copy.at) == code.line(model.at)
                || reading.replaced.contains_key(&copy.at))
    };
    let mut pairs = Vec::new();
    let mut rest = steps.from(try_start);
    while let Some(copy) = rest.get(..body.len()) {
        let is_copy = copy.iter().zip(body).all(is_same)
            && !guarded.iter().any(|range| range.contains(&copy[0].at));
        if is_copy && copy[0].at != first.at {
            pairs.extend(
                copy.iter()
                    .zip(body)
                    .map(|(copy, model)| (copy.at, model.at)),
            );
        }
        rest = &rest[if is_copy { body.len() } else { 1 }..];
    }
    for (copy, model) in pairs {
        let (one, other) = (reading.found.original(copy), reading.found.original(model));
        reading.found.originals[one.max(other).as_usize()] = one.min(other);
    }
}
