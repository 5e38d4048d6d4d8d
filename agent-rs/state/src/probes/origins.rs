//! What is known, without running a method, about each slot of its operand stack.

use std::cell::RefCell;

use pickglass_classfile::{
    Code, Instruction, InstructionIndex, Method, StackOp, ValueKind, VerificationType,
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
    /// A string builder that is nowhere but in this local, whose label stands for its text.
    Held(u16),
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
    /// The locals that hold only builders which never leave them.
    held: Vec<u16>,
    /// Those of them that have turned out not to.
    escaped: RefCell<Vec<u16>>,
}

pub fn is_builder(class: &str) -> bool {
    matches!(class, "java/lang/StringBuilder" | "java/lang/StringBuffer")
}

/// Whether a builder's method only adds to its text or reads it, and gives it to nobody.
pub fn keeps_builder(method: &str) -> bool {
    matches!(
        method,
        "append" | "toString" | "length" | "isEmpty" | "charAt"
    )
}

/// The locals, parameters apart, that some instruction gives a builder as soon as it is made.
fn builder_locals(method: &Method, code: &Code) -> Result<Vec<u16>, Obstacle> {
    let parameters = method.parsed_descriptor()?.parameters();
    let first =
        parameters.map(|it| it.slots()).sum::<u16>() + u16::from(!method.access().is_static());
    let slots = code.instructions.windows(2).filter_map(|pair| match *pair {
        [
            Instruction::Invoke { index, .. },
            Instruction::Store { slot, .. },
        ] if slot >= first => {
            let member = method.pool().member(index).ok()?;
            (member.name == "<init>" && is_builder(member.owner)).then_some(slot)
        }
        _ => None,
    });
    Ok(slots.collect())
}

impl<'a> Origins<'a> {
    pub fn new(method: &'a Method<'a>, code: &'a Code, flow: &Flow) -> Result<Self, Obstacle> {
        let mut held = builder_locals(method, code)?;
        loop {
            let origins = Self::assuming(method, code, flow, held.clone())?;
            let escaped = origins.escaped.take();
            if escaped.is_empty() {
                return Ok(origins);
            }
            held.retain(|slot| !escaped.contains(slot));
        }
    }

    fn assuming(
        method: &'a Method<'a>,
        code: &'a Code,
        flow: &Flow,
        held: Vec<u16>,
    ) -> Result<Self, Obstacle> {
        let overwrites = |it: &Instruction| matches!(it, Instruction::Store { slot: 0, .. });
        let mut origins = Self {
            method,
            code,
            keeps_this: !method.access().is_static() && !code.instructions.iter().any(overwrites),
            entries: vec![None; flow.blocks.len()],
            super_call: None,
            held,
            escaped: RefCell::default(),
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
        self.note_escapes(instruction, &stack[base..])?;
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
            Instruction::Load { slot, .. } if self.held.contains(&slot) => {
                pushed = Origin::Held(slot);
            }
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
                if let Some(builder @ (Origin::Builder | Origin::Held(_))) = first
                    && is_builder(member.owner)
                    && member.name == "append"
                {
                    pushed = builder;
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

    fn note_escapes(&self, instruction: &Instruction, operands: &[Origin]) -> Result<(), Obstacle> {
        if self.held.is_empty() {
            return Ok(());
        }
        let kept = match *instruction {
            Instruction::Stack(StackOp::Pop) => 1,
            Instruction::Invoke { index, .. } => {
                let member = self.method.pool().member(index)?;
                usize::from(is_builder(member.owner) && keeps_builder(member.name))
            }
            Instruction::Store { slot, .. }
                if self.held.contains(&slot) && operands != [Origin::Builder] =>
            {
                self.escape(Origin::Held(slot));
                0
            }
            _ => 0,
        };
        operands.iter().skip(kept).for_each(|it| self.escape(*it));
        Ok(())
    }

    fn escape(&self, origin: Origin) {
        if let Origin::Held(slot) = origin {
            self.escaped.borrow_mut().push(slot);
        }
    }

    fn reach(
        &mut self,
        block: BlockId,
        stack: &[Origin],
        pending: &mut Vec<BlockId>,
    ) -> Result<(), Obstacle> {
        if let Some(known) = &self.entries[block.as_usize()] {
            let merged = known.iter().zip(stack).filter(|(known, new)| known != new);
            merged
                .for_each(|(known, new)| [known, new].into_iter().for_each(|it| self.escape(*it)));
        }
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
