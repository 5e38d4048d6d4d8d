//! Emits the code that can run in an instruction's place. Each alternative becomes:
//!
//! ```text
//!           condition; ifeq other
//!           its operations
//!           goto next           unless they end in a jump or a return
//! other:    the next alternative, or the instruction itself
//! ```

use pickglass_classfile::{Code, Condition, Instruction, InstructionIndex, Method};
use pickglass_classfile::{PoolWriter, Relation};

use crate::lower::Lowering;
use crate::outcome::Failure;
use crate::plan::Alternative;
use crate::relocate::Relocation;
use crate::{MethodPlan, Op};

/// Those still to be emitted, last first, each with the position of its plan.
pub struct Alternatives<'a, 'plan> {
    method: &'a Method<'a>,
    pending: Vec<(usize, &'plan Alternative)>,
}

impl<'a, 'plan> Alternatives<'a, 'plan> {
    /// Also gives `code` the frames that their jumps will need.
    pub fn new(
        method: &'a Method<'a>,
        code: &mut Code,
        plans: &[&'plan MethodPlan],
        pool: &mut PoolWriter,
    ) -> Result<Self, Failure> {
        let (mut pending, mut targets) = (Vec::new(), Vec::new());
        for (position, plan) in plans.iter().enumerate() {
            for alternative in &plan.alternatives {
                let at = alternative.at;
                let instruction = code.instructions.get(at.as_usize());
                let instruction = instruction.ok_or_else(|| {
                    Failure::invalid(position, "an alternative is past the end of the code")
                })?;
                targets.push(at);
                targets.extend(instruction.falls_through().then(|| at.next()));
                pending.push((position, alternative));
            }
        }
        if !pending.is_empty() && method.uses_frames(code) {
            targets.sort_unstable();
            targets.dedup();
            pool.add_frames(method, code, targets.into_iter())?;
        }
        pending.sort_by_key(|(_, alternative)| alternative.at);
        pending.reverse();
        Ok(Self { method, pending })
    }

    pub fn are_at(&self, at: InstructionIndex) -> bool {
        self.pending.last().is_some_and(|(_, next)| next.at == at)
    }

    pub fn emit(
        &mut self,
        at: InstructionIndex,
        lowering: &mut Lowering<'_, '_, 'plan>,
        relocation: &mut Relocation,
        out: &mut Vec<Instruction>,
    ) -> Result<(), Failure> {
        let here = |out: &Vec<Instruction>| InstructionIndex(out.len() as u32);
        while let Some((plan, alternative)) = self.pending.pop_if(|(_, next)| next.at == at) {
            lowering.check_balance()?;
            self.lower(&alternative.condition, plan, lowering, out)?;
            let test = here(out);
            out.push(Instruction::Nop);
            self.lower(&alternative.ops, plan, lowering, out)?;
            if out.last().is_some_and(Instruction::falls_through) {
                out.push(Instruction::Goto(at.next()));
            }
            out[test.as_usize()] = Instruction::Branch {
                condition: Condition::Zero(Relation::Equal),
                target: here(out),
            };
            relocation.stand_ins.push((at, test.next()..here(out)));
        }
        Ok(())
    }

    fn lower(
        &self,
        ops: &'plan [Op],
        plan: usize,
        lowering: &mut Lowering<'_, '_, 'plan>,
        out: &mut Vec<Instruction>,
    ) -> Result<(), Failure> {
        let mut height = 0;
        for op in ops {
            let (instruction, effect) = match op {
                Op::Plain(plain) => (plain.clone(), plain.stack_effect(self.method.pool())?),
                _ => lowering.lower(op, plan)?,
            };
            out.push(instruction);
            height += i64::from(effect.pushed) - i64::from(effect.popped);
            lowering.peak = lowering.peak.max(height);
        }
        Ok(())
    }
}
