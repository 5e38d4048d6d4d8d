//! An inter-type field with no initialiser still gets a method for one, on its declaration's line.

use pickglass_classfile::{Instruction, InstructionIndex};

use crate::Shape;
use crate::idioms::reading::Reading;

pub fn filter(reading: &mut Reading) {
    if reading.method.shape == Shape::InterTypeInitializer
        && reading.code.instructions == [Instruction::Return(None)]
    {
        reading.mark(InstructionIndex(0));
    }
}
