//! A suspending function is a state machine. It starts with a switch on where it last stopped; it
//! saves its locals before each suspending call; and after one it tests whether to stop, returns if
//! so, and has the code that resumes there.

use pickglass_classfile::{Condition, Instruction, InstructionIndex};

use crate::idioms::reading::{Reading, indices};
use crate::idioms::steps::{Action, Steps};
use crate::kotlin::is_continuation;

const SUSPENDED: &str = "getCOROUTINE_SUSPENDED";
const TAKES_CONTINUATION: &str = "Lkotlin/coroutines/Continuation;)Ljava/lang/Object;";

pub fn filter(reading: &mut Reading, steps: &Steps) {
    let info = reading.method.info;
    if !info.descriptor().ends_with(TAKES_CONTINUATION) && !is_continuation(reading.class) {
        return;
    }
    let marker = machine(reading, steps);
    let code = reading.code;
    for (nth, step) in steps.0.iter().enumerate() {
        match (step.action, &code[step.at]) {
            (
                _,
                &Instruction::Branch {
                    condition: Condition::DifferentReference,
                    target,
                },
            ) if target > step.at => {
                // A call in tail position has no machine, and fetches the marker on the spot.
                let operand = InstructionIndex(step.at.0.saturating_sub(1));
                let is_fetched = nth > 0
                    && steps.0[nth - 1].at == operand
                    && steps.0[nth - 1].action.calls(SUSPENDED);
                if is_fetched || marker.is_some() && reading.loaded_slot(operand) == marker {
                    reading.mark_range(operand..target);
                }
            }
            (Action::Field(field), _) if field.owner == "kotlin/Unit" => {
                if matches!(reading.get(step.at.next()), Some(Instruction::Return(_))) {
                    reading.mark_range(step.at..step.at.next().next());
                }
            }
            (Action::Call(callee), _) if callee.name == "throwOnFailure" => reading.mark(step.at),
            _ => {}
        }
    }
}

/// Marks the start and the switch's default, and gives the local that holds the marker of suspension.
fn machine(reading: &mut Reading, steps: &Steps) -> Option<u16> {
    let fetch = steps.0.iter().position(|it| it.action.calls(SUSPENDED))?;
    let [marker, label, switch, first, ..] = steps.0[fetch..] else {
        return None;
    };
    let Instruction::Switch(cases) = &reading.code[switch.at] else {
        return None;
    };
    if !matches!(label.action, Action::Field(field) if field.name == "label") {
        return None;
    }
    let start = match first.action.calls("throwOnFailure") {
        true => first.at,
        false => switch.at,
    };
    reading.mark_range(InstructionIndex(0)..start.next());
    let mut default = indices(cases.default..reading.code.end());
    let throw = default.find(|&at| reading.code[at] == Instruction::Throw)?;
    reading.mark_range(cases.default..throw.next());
    reading.stored_slot(marker.at.next())
}
