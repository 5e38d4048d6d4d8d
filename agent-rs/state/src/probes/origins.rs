//! What is known, without running a method, about each slot of its operand stack.

use pickglass_classfile::{
    Code, Instruction, InstructionIndex, Method, ValueKind, VerificationType,
};
use pickglass_program::{BlockId, Flow};

use super::Obstacle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    This,
    /// An object whose constructor has not run, by the instruction that made it.
    New(InstructionIndex),
    /// An array that is nowhere but on the stack.
    FreshArray,
    /// A string builder that is nowhere but in this slot, so its label can stand for its text.
    Builder,
    /// The second slot of a long or a double.
    Upper,
    Other,
}

impl Origin {
    pub fn has_label(self) -> bool {
        !matches!(self, Origin::This | Origin::New(_) | Origin::Upper)
    }
}

pub struct Origins<'a> {
    method: &'a Method<'a>,
    code: &'a Code,
    /// Whether local 0 holds `this` throughout.
    pub keeps_this: bool,
    /// The stack at the start of each block that can be reached.
    pub entries: Vec<Option<Vec<Origin>>>,
    /// The last call to `super()` or `this()`.
    super_call: Option<InstructionIndex>,
}

pub fn is_builder(class: &str) -> bool {
    matches!(class, "java/lang/StringBuilder" | "java/lang/StringBuffer")
}

impl<'a> Origins<'a> {
    pub fn new(method: &'a Method<'a>, code: &'a Code, flow: &Flow) -> Result<Self, Obstacle> {
        let overwrites = |it: &Instruction| matches!(it, Instruction::Store { slot: 0, .. });
        let mut origins = Self {
            method,
            code,
            keeps_this: !method.access().is_static() && !code.instructions.iter().any(overwrites),
            entries: vec![None; flow.blocks.len()],
            super_call: None,
        };
        let mut pending = Vec::new();
        origins.reach(BlockId::ENTRY, &[], &mut pending)?;
        for handler in &code.handlers {
            origins.reach(
                flow.block_of(handler.handler),
                &[Origin::Other],
                &mut pending,
            )?;
        }
        while let Some(block) = pending.pop() {
            let mut stack = origins.entries[block.as_usize()]
                .clone()
                .unwrap_or_default();
            for at in flow[block].instructions() {
                if origins.step(at, &mut stack)? {
                    origins.super_call = origins.super_call.max(Some(at));
                }
            }
            for &next in &flow[block].successors {
                origins.reach(next, &stack, &mut pending)?;
            }
        }
        Ok(origins)
    }

    /// From where on a handler may cover the method: in a constructor, only past `super()`.
    pub fn coverable(&self) -> Option<InstructionIndex> {
        if self.method.name() != "<init>" {
            return Some(InstructionIndex(0));
        }
        let from = self.super_call?.next();
        let mut later = self.code.frames.iter().filter(|frame| frame.at >= from);
        let is_early = later.any(|it| it.locals.contains(&VerificationType::UninitializedThis));
        (!is_early && from < self.code.end()).then_some(from)
    }

    /// Applies an instruction to a stack, and returns whether it is a call to `super()` or `this()`.
    pub fn step(&self, at: InstructionIndex, stack: &mut Vec<Origin>) -> Result<bool, Obstacle> {
        let instruction = &self.code[at];
        let effect = instruction.stack_effect(self.method.pool())?;
        let base = (stack.len().checked_sub(effect.popped.into())).ok_or(Obstacle::Unbalanced)?;
        let first = stack.get(base).copied();
        let mut pushed = Origin::Other;
        match *instruction {
            Instruction::Jsr(_) | Instruction::Ret { .. } => return Err(Obstacle::Subroutine),
            Instruction::Stack(op) => {
                let taken = stack.split_off(base);
                let copied = |it: Origin| {
                    if it == Origin::Builder {
                        Origin::Other
                    } else {
                        it
                    }
                };
                stack.extend(op.shuffle().1.iter().map(|&index| copied(taken[index])));
                return Ok(false);
            }
            Instruction::Load {
                kind: ValueKind::Reference,
                slot: 0,
            } if self.keeps_this => pushed = Origin::This,
            Instruction::New(_) => pushed = Origin::New(at),
            Instruction::NewPrimitiveArray(_) | Instruction::NewReferenceArray(_) => {
                pushed = Origin::FreshArray;
            }
            Instruction::Invoke { index, .. } => {
                let member = self.method.pool().member(index)?;
                if member.name == "<init>" {
                    stack.truncate(base);
                    let made = |it: &&mut Origin| Some(**it) == first && **it != Origin::This;
                    let mut copies: Vec<_> = stack.iter_mut().filter(made).collect();
                    let is_alone = copies.len() == 1 && matches!(first, Some(Origin::New(_)));
                    for copy in &mut copies {
                        **copy = match is_alone && is_builder(member.owner) {
                            true => Origin::Builder,
                            false => Origin::Other,
                        };
                    }
                    return Ok(first == Some(Origin::This));
                }
                if first == Some(Origin::Builder)
                    && is_builder(member.owner)
                    && member.name == "append"
                {
                    pushed = Origin::Builder;
                }
            }
            _ => {}
        }
        // A copy of a new array that is used for anything but filling it lets it escape.
        let is_used = !matches!(instruction, Instruction::ArrayStore(_));
        let escapes = stack[base..]
            .iter()
            .skip(usize::from(!is_used))
            .any(|it| *it == Origin::FreshArray);
        stack.truncate(base);
        if escapes && is_used {
            let fresh = stack.iter_mut().filter(|it| **it == Origin::FreshArray);
            fresh.for_each(|it| *it = Origin::Other);
        }
        stack.extend([pushed, Origin::Upper].iter().take(effect.pushed.into()));
        Ok(false)
    }

    fn reach(
        &mut self,
        block: BlockId,
        stack: &[Origin],
        pending: &mut Vec<BlockId>,
    ) -> Result<(), Obstacle> {
        match &mut self.entries[block.as_usize()] {
            Some(known) if known.len() != stack.len() => return Err(Obstacle::Unbalanced),
            Some(known) => {
                let mut changed = false;
                for (known, new) in known.iter_mut().zip(stack) {
                    if known != new && *known != Origin::Other {
                        (*known, changed) = (Origin::Other, true);
                    }
                }
                pending.extend(changed.then_some(block));
            }
            unknown => {
                *unknown = Some(stack.to_vec());
                pending.push(block);
            }
        }
        Ok(())
    }
}
