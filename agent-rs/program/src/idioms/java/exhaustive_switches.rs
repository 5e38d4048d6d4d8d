//! A switch that covers every enum constant or permitted subclass gets a default that throws, in
//! case the type has changed since.

use pickglass_classfile::Instruction;

use super::MATCH_EXCEPTION;
use crate::idioms::reading::{Reading, indices};
use crate::idioms::steps::Steps;
use crate::idioms::{Edge, destinations};

/// What was thrown before Java 21.
const CLASS_CHANGE: &str = "java/lang/IncompatibleClassChangeError";

pub fn filter(reading: &mut Reading, steps: &Steps) {
    let code = reading.code;
    for (at, instruction) in code.iter() {
        if let Instruction::Switch(switch) = instruction
            && let [create, throw, ..] = steps.from(switch.default)
            && (create.action.constructs(MATCH_EXCEPTION) || create.action.constructs(CLASS_CHANGE))
            && code[throw.at] == Instruction::Throw
            && let default = (switch.default..throw.at.next())
            // A default that the author wrote has a line of its own.
            && indices(default.clone())
                .all(|each| !reading.starts_line(each) || code.line(each) == code.line(at))
        {
            reading.mark_range(default);
            let cases = destinations(code, at)
                .into_iter()
                .filter(|&to| to != switch.default);
            let outcomes = cases.map(|to| vec![Edge { from: at, to }]);
            reading.found.outcomes.insert(at, outcomes.collect());
        }
    }
}
