//! How many ways lead to each instruction.

use pickglass_classfile::{Code, InstructionIndex};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ways {
    None,
    /// By any number of this instruction's cases.
    From(InstructionIndex),
    /// From several instructions, from the caller or from an exception.
    Other,
}

pub struct WaysIn(Vec<Ways>);

impl WaysIn {
    pub fn new(code: &Code) -> Self {
        // One more than there are instructions, for code that falls off its end.
        let mut ways = vec![Ways::None; code.instructions.len() + 1];
        ways[0] = Ways::Other;
        for handler in &code.handlers {
            ways[handler.handler.as_usize()] = Ways::Other;
        }
        for (from, instruction) in code.iter() {
            let next = instruction.falls_through().then(|| from.next());
            for to in instruction.targets().chain(next) {
                let known = &mut ways[to.as_usize()];
                *known = match *known {
                    Ways::None => Ways::From(from),
                    Ways::From(same) if same == from => Ways::From(from),
                    _ => Ways::Other,
                };
            }
        }
        WaysIn(ways)
    }

    /// Whether `to` can only run directly after `from`.
    pub fn is_only(&self, from: InstructionIndex, to: InstructionIndex) -> bool {
        self.0[to.as_usize()] == Ways::From(from)
    }
}
