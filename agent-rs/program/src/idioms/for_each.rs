//! An enhanced `for` tests and advances an iterator or an index that its author never wrote.
//!
//! The loop's decision is the author's to cover, so [`Authorship`](super::Authorship) leaves it
//! in. But there is no operator in the source for a mutant to change.

use pickglass_classfile::{Code, ConstantPool, Instruction, InstructionIndex, Literal};

/// The tests and increments of a method's enhanced `for` loops.
pub fn loop_plumbing(code: &Code, pool: &ConstantPool) -> Vec<InstructionIndex> {
    use Instruction::{ArrayLength, Branch, Increment, Invoke, Load, Push, Store};
    let is_unnamed = |slot: u16, at: InstructionIndex| {
        !(code.local_variables.iter()).any(|it| it.slot == slot && (it.start..it.end).contains(&at))
    };
    let calls = |index, name| pool.member(index).is_ok_and(|it| it.name == name);
    // Each index's slot, with that of its array's length.
    let mut indices: Vec<(u16, u16)> = Vec::new();
    let mut found = Vec::new();
    for (at, _) in code.iter() {
        let is_plumbing = match code.instructions[..=at.as_usize()] {
            [
                ..,
                ArrayLength,
                Store { slot: length, .. },
                Push(Literal::Int(0)),
                Store { slot, .. },
            ] => {
                indices.push((slot, length));
                false
            }
            [
                ..,
                Load { slot, .. },
                Load { slot: length, .. },
                Branch { .. },
            ] => indices.contains(&(slot, length)) && is_unnamed(slot, at),
            [.., Increment { slot, amount: 1 }] => {
                indices.iter().any(|it| it.0 == slot) && is_unnamed(slot, at)
            }
            [.., Load { slot, .. }, Invoke { index, .. }, Branch { .. }] => {
                calls(index, "hasNext") && is_unnamed(slot, at)
            }
            _ => false,
        };
        found.extend(is_plumbing.then_some(at));
    }
    found
}
