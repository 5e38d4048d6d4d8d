//! Lombok's `@NonNull` puts a test that throws at the start of the author's own method.

use pickglass_classfile::{Condition, Constant, Instruction, InstructionIndex};

use crate::idioms::reading::{Reading, indices};

const COMPLAINT: &str = " is marked non-null but is null";

pub fn filter(reading: &mut Reading) {
    for (at, instruction) in reading.code.iter() {
        let &Instruction::Branch {
            condition: Condition::NotNull,
            target,
        } = instruction
        else {
            continue;
        };
        let complains = |each| {
            let Instruction::LoadConstant { index, .. } = reading.code[each] else {
                return false;
            };
            matches!(reading.class.pool().constant(index), Ok(Constant::String(text)) if text.ends_with(COMPLAINT))
        };
        if at.0 > 0 && indices(at..target).take(4).any(complains) {
            reading.mark_range(InstructionIndex(at.0 - 1)..target);
        }
    }
}
