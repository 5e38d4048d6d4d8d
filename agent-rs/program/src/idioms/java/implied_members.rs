//! Methods in which there is nothing to test, wherever the weaver has put their code.

use pickglass_classfile::{Instruction, InstructionIndex};

use crate::Shape;
use crate::idioms::generated_methods::RECORD;
use crate::idioms::reading::Reading;
use crate::idioms::steps::{Action, Step, Steps};
use crate::idioms::woven;

pub fn filter(reading: &mut Reading, steps: &Steps) {
    let program = reading.program;
    let uncut = program.uncut(reading.id);
    let is_implied = match uncut == reading.id {
        true => is_implied(reading, steps),
        false => {
            let is_candidate = program[uncut].info.name() == "<init>" || is_record(reading);
            let host = is_candidate.then(|| woven::read(program, uncut)).flatten();
            host.is_some_and(|host| is_implied(&host, &Steps::of(&host)))
        }
    };
    if is_implied || is_lambda_of_generated_code(reading) {
        reading.found.is_implied = true;
        reading.mark_range(InstructionIndex(0)..reading.code.end());
    }
}

fn is_record(reading: &Reading) -> bool {
    reading.class.super_name() == Some(RECORD)
}

fn is_implied(reading: &Reading, steps: &Steps) -> bool {
    let info = reading.method.info;
    match steps.0[..] {
        [
            Step {
                action: Action::Call(callee),
                ..
            },
        ] if info.name() == "<init>" => {
            let takes_nothing = match callee.owner {
                "java/lang/Enum" => "(Ljava/lang/String;I)V",
                _ => "()V",
            };
            let is_constant = |each: &_| matches!(each, Instruction::Push(_));
            let is_woven = reading.program[reading.method.class].is_woven;
            // A private constructor that does nothing is there to keep others from calling it.
            info.access().is_private()
                && (info.descriptor(), callee.descriptor) == (takes_nothing, takes_nothing)
                && (is_woven || !reading.code.instructions.iter().any(is_constant))
        }
        // A record's accessor, with advice woven into it.
        [
            Step {
                action: Action::Field(field),
                ..
            },
        ] if field.name == info.name() => {
            is_record(reading) && info.descriptor().starts_with("()") && !info.access().is_static()
        }
        // ecj puts a record's implicit constructor on line 1, where the package is declared.
        _ => {
            is_record(reading)
                && info.name() == "<init>"
                && reading.class.name().contains('/')
                && reading.code.lines.iter().all(|entry| entry.line == 1)
        }
    }
}

/// Only the author's methods are hosts, so a lambda without one comes from a generator.
fn is_lambda_of_generated_code(reading: &Reading) -> bool {
    let program = reading.program;
    let hosts = std::iter::successors(Some(reading.id), |&method| program[method].host);
    reading.method.member.is_some()
        && hosts
            .last()
            .is_some_and(|outermost| program[outermost].shape == Shape::Lambda)
}
