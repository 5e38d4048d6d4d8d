//! `@annotation(a)` looks the annotation up once, and keeps it in `ajc$anno$N`.

use pickglass_classfile::{Instruction, InstructionIndex, StackOp};

use super::stack::Stack;
use crate::idioms::reading::{Reading, indices};

pub fn filter(reading: &mut Reading, stack: &mut Stack) {
    for (start, window) in (0..).zip(reading.code.instructions.windows(3)) {
        let start = InstructionIndex(start);
        if let [
            _,
            Instruction::Stack(StackOp::Dup),
            Instruction::Branch { target, .. },
        ] = *window
            && (reading.field(start)).is_some_and(|field| field.name.starts_with("ajc$anno$"))
        {
            reading.mark_range(start..target);
            // The look-up begins by dropping the empty value, which must not pass for the end of
            // the expression that it is part of.
            for inside in indices(start.next()..target) {
                let depth = &mut stack.0[inside.as_usize()];
                *depth = depth.map(|depth| depth.saturating_add(1));
            }
        }
    }
}
