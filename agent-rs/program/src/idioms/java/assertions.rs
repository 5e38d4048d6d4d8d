//! `assert` first tests `$assertionsDisabled`, which the class initialiser sets.

use pickglass_classfile::InstructionIndex;

use crate::idioms::reading::Reading;
use crate::idioms::steps::{Action, Step, Steps};

pub fn filter(reading: &mut Reading, steps: &Steps) {
    let is_flag = |step: &Step| matches!(step.action, Action::Field(field) if field.name == "$assertionsDisabled");
    for (nth, _) in steps.0.iter().enumerate().filter(|(_, step)| is_flag(step)) {
        match steps.0.split_at(nth) {
            ([earlier @ .., query, _], [store, ..])
                if query.action.calls("desiredAssertionStatus") =>
            {
                let start = earlier
                    .last()
                    .map_or(InstructionIndex(0), |step| step.at.next());
                reading.mark_range(start..store.at.next());
            }
            (_, [_, test, ..]) if matches!(test.action, Action::Branch(_)) => reading.mark(test.at),
            _ => {}
        }
    }
}
