//! Finds where an expression begins, from the depth of the operand stack.

use pickglass_classfile::InstructionIndex;

use crate::idioms::reading::{Reading, indices};

/// The depth before each instruction; `None` in dead code.
pub struct Stack(pub Vec<Option<u16>>);

impl Stack {
    pub fn depth(&self, at: InstructionIndex) -> Option<u16> {
        *self.0.get(at.as_usize())?
    }

    /// The first of the instructions that compute this one's operands, or itself if it has none.
    pub fn operands_start(&self, reading: &Reading, at: InstructionIndex) -> InstructionIndex {
        let effect = reading.code[at].stack_effect(reading.class.pool()).ok();
        let base = effect.and_then(|effect| self.depth(at)?.checked_sub(effect.popped));
        let mut earlier = indices(InstructionIndex(0)..at.next()).rev();
        let start = base.and_then(|base| earlier.find(|&start| self.depth(start) <= Some(base)));
        start.unwrap_or(at)
    }
}
