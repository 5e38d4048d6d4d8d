//! A record pattern wraps what an accessor throws in a `MatchException`, and javac tests a
//! component of primitive type with a constant `true`.

use pickglass_classfile::{Condition, Instruction, Literal, Relation};

use super::{MATCH_EXCEPTION, THROWABLE};
use crate::idioms::HandlerKind;
use crate::idioms::reading::{Reading, previous};
use crate::idioms::steps::{Action, Steps};

pub fn filter(reading: &mut Reading, steps: &Steps) {
    let mut has_pattern = false;
    for start in reading.handler_starts(THROWABLE) {
        if let [describe, create, throw, ..] = steps.from(start)
            && describe.action.calls("toString")
            && create.action.constructs(MATCH_EXCEPTION)
            && throw.action == Action::Throw
        {
            reading.mark_range(start..throw.at.next());
            reading.found.handlers.insert(start, HandlerKind::Generated);
            has_pattern = true;
        }
    }
    for step in steps.0.iter().filter(|_| has_pattern) {
        if step.action == Action::Branch(Condition::Zero(Relation::Equal))
            && previous(step.at).and_then(|at| reading.get(at))
                == Some(&Instruction::Push(Literal::Int(1)))
        {
            reading.mark(step.at);
        }
    }
}
