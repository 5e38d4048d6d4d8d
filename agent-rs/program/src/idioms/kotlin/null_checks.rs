//! What the compiler adds to keep null out: a call for each parameter, `!!` and cast, and a test
//! before each read of a `lateinit` property. The calls that close a `use` block are its too.

use pickglass_classfile::{Condition, Instruction, Literal};

use crate::idioms::reading::Reading;
use crate::idioms::steps::{Action, Steps};

pub const INTRINSICS: &str = "kotlin/jvm/internal/Intrinsics";

pub fn filter(reading: &mut Reading, steps: &Steps) {
    for step in &steps.0 {
        match step.action {
            Action::Call(callee)
                if callee.owner == INTRINSICS && callee.name.starts_with("check")
                    || callee.name == "closeFinally" && callee.owner.starts_with("kotlin/") =>
            {
                reading.mark(step.at);
            }
            Action::Branch(Condition::Null | Condition::NotNull) => {
                let target = reading.code[step.at].targets();
                for start in target.chain([step.at.next()]) {
                    let Some(failure) = steps.from(start).first() else {
                        continue;
                    };
                    let is_straight = (start.0..failure.at.0)
                        .all(|at| reading.code.instructions[at as usize].falls_through());
                    if is_straight
                        && failure
                            .action
                            .calls("throwUninitializedPropertyAccessException")
                    {
                        // It never returns, but the verifier wants a value after it.
                        let mut end = failure.at.next();
                        if reading.get(end) == Some(&Instruction::Push(Literal::Null)) {
                            end = end.next();
                            if matches!(
                                reading.get(end),
                                Some(Instruction::Return(_) | Instruction::Throw)
                            ) {
                                end = end.next();
                            }
                        }
                        reading.mark(step.at);
                        reading.mark_range(start..end);
                    }
                }
            }
            _ => {}
        }
    }
}
