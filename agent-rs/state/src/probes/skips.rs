//! What a branch may leave undone. A value depends on the condition that kept it as it was, though
//! no instruction that ran says so.

use pickglass_classfile::{Code, Instruction, InvokeKind, Method, ValueKind};
use pickglass_program::{BlockId, Flow};

use super::callees::Binding;
use super::origins::Origins;
use super::regions::{Locals, Regions, bit};
use super::{Obstacle, Planning};

/// Of each kind for one branch, or the probes of a long `else if` would grow with its square.
const MAX_LOCALS: usize = 8;

/// By slot.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Effects {
    stored: Locals,
    /// Those whose object a library's method changes.
    changed: Locals,
}

impl Effects {
    fn with(self, other: Self) -> Self {
        Self {
            stored: self.stored | other.stored,
            changed: self.changed | other.changed,
        }
    }
}

/// What is done from a block until its join.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Stretch {
    perhaps: Effects,
    surely_stored: Locals,
}

/// The locals that depend on the way that a block takes.
#[derive(Clone, Copy, Default)]
pub struct Skipped {
    pub stored: Locals,
    /// Those whose object may be changed, and which are read after the join.
    pub changed: Locals,
    /// Those whose object may be changed, and is the caller's.
    pub borrowed: Locals,
}

/// For each block.
pub fn skipped(
    planning: &mut Planning,
    (method, code): (&Method, &Code),
    (flow, origins, regions): (&Flow, &Origins, &Regions),
) -> Result<Vec<Skipped>, Obstacle> {
    let count = flow.blocks.len();
    let mut all = vec![Skipped::default(); count];
    if count == 1 {
        return Ok(all);
    }
    let mut own = vec![Effects::default(); count];
    for (index, stack) in origins.entries.iter().enumerate() {
        if let Some(stack) = stack {
            let block = BlockId(index as u32);
            own[index] = effects(planning, method, code, flow, block, stack.len())?;
        }
    }
    let assigned = own.iter().fold(0, |all, it| all | it.stored);

    let mut stretches = vec![Stretch::default(); count];
    let mut is_unsettled = true;
    while std::mem::take(&mut is_unsettled) {
        for block in (0..count).rev() {
            let (decided, is_loop) = decided_by(block, regions, &stretches);
            let whole = Stretch {
                perhaps: decided.perhaps.with(own[block]),
                surely_stored: decided.surely_stored | own[block].stored,
            };
            is_unsettled |= std::mem::replace(&mut stretches[block], whole) != whole;
            // Each round of a loop would pay, for what only the last test of its condition adds.
            if !is_loop {
                let live = regions.live_at_join(block);
                let stored = decided.perhaps.stored & !decided.surely_stored & live;
                all[block] = Skipped {
                    stored,
                    changed: decided.perhaps.changed & live & !stored,
                    borrowed: decided.perhaps.changed & !assigned,
                };
            }
        }
    }
    Ok(all)
}

pub fn slots(locals: Locals) -> impl Iterator<Item = u16> {
    let end = (Locals::BITS - locals.leading_zeros()) as u16;
    let all = (0..end).filter(move |&slot| locals & bit(slot) != 0);
    all.take(MAX_LOCALS)
}

/// What the ways from a block do until its join, and whether one of them is sure to come back.
fn decided_by(block: usize, regions: &Regions, stretches: &[Stretch]) -> (Stretch, bool) {
    let (mut perhaps, mut surely_stored, mut is_loop) = (Effects::default(), Locals::MAX, false);
    for &way in &regions.ways[block] {
        let (mut next, mut stored) = (way, 0);
        while next != regions.joins[block] && next < stretches.len() {
            perhaps = perhaps.with(stretches[next].perhaps);
            stored |= stretches[next].surely_stored;
            is_loop |= next == block;
            next = regions.joins[next];
        }
        surely_stored &= stored;
    }
    let decided = Stretch {
        perhaps,
        surely_stored,
    };
    (decided, is_loop)
}

fn effects(
    planning: &mut Planning,
    method: &Method,
    code: &Code,
    flow: &Flow,
    block: BlockId,
    depth: usize,
) -> Result<Effects, Obstacle> {
    let mut effects = Effects::default();
    // For each slot of the stack, the local that it was loaded from.
    let mut stack: Vec<Locals> = vec![0; depth];
    for at in flow[block].instructions() {
        let effect = code[at].stack_effect(method.pool())?;
        let base = stack.len() - usize::from(effect.popped);
        let (first, mut pushed) = (stack.get(base).copied().unwrap_or(0), 0);
        match code[at] {
            Instruction::Store { slot, .. } | Instruction::Increment { slot, .. } => {
                effects.stored |= bit(slot);
            }
            Instruction::Load {
                kind: ValueKind::Reference,
                slot,
            } if slot > 0 || method.access().is_static() => pushed = bit(slot),
            Instruction::CheckCast(_) => pushed = first,
            Instruction::Invoke { kind, index } if first != 0 && kind != InvokeKind::Special => {
                if let Binding::Fixed(model) | Binding::Virtual(model) =
                    planning.callee(kind, index)?.binding
                    && model.flow.changes_first_operand()
                {
                    effects.changed |= first;
                }
            }
            _ => {}
        }
        stack.truncate(base);
        stack.resize(base + usize::from(effect.pushed), pushed);
    }
    Ok(effects)
}
