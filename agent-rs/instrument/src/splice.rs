//! Weaves the scheduled snippets into a method's instructions.
//!
//! Each original instruction becomes this, in which every part but the instruction may be absent:
//!
//! ```text
//!           goto landing        if the code above falls through and there are trampolines
//!           jump snippets; goto landing                     a trampoline for each probed edge
//!           jump snippets                                   the last one falls through
//! landing:  before snippets
//!           alternatives
//!           exit snippets       if the instruction returns
//!           the instruction
//!           after snippets
//! ```
//!
//! A trampoline sees the types, monitors and handlers of its target, so it takes a copy of the
//! target's frame, and HotSpot can still pair every `monitorenter` with its exits.

use std::ops::Range;

use pickglass_classfile::{Code, Frame, Handler, Instruction, InstructionIndex, Method};
use pickglass_classfile::{PoolWriter, VerificationType};

use crate::MethodPlan;
use crate::alternatives::Alternatives;
use crate::locals::ExtraLocals;
use crate::lower::{Lowering, References};
use crate::outcome::Failure;
use crate::relocate::{Moved, Relocation, Trampoline};
use crate::schedule::{Phase, Schedule, Scheduled};

pub fn splice<'plan>(
    method: &Method,
    mut code: Code,
    plans: &[&'plan MethodPlan],
    pool: &mut PoolWriter,
    references: &mut References<'plan>,
) -> Result<Code, Failure> {
    let schedule = Schedule::new(method, &code, plans)?;
    let locals = ExtraLocals::new(code.max_locals, plans)?;
    let exit_needs_frame = !schedule.escape.is_empty() && method.uses_frames(&code);
    let alternatives = Alternatives::new(method, &mut code, plans, pool)?;
    let original = std::mem::take(&mut code.instructions);
    let added = plans
        .iter()
        .map(|plan| plan.ops.len() + plan.snippets.len());
    let mut splicer = Splicer {
        lowering: Lowering::new(pool, references, &locals, plans.len()),
        out: Vec::with_capacity(original.len() + added.sum::<usize>()),
        pending: &schedule.body,
        alternatives,
        exit: &schedule.exit,
        exits: Vec::new(),
        relocation: Relocation::with_capacity(original.len()),
    };

    let initialising = locals.initialise(&mut splicer.out);
    splicer.balanced(&schedule.entry)?;
    splicer.body(original)?;
    splicer.relocation.apply(&mut code, &mut splicer.out);
    if let Some(from) = schedule.escape.iter().map(|snippet| snippet.at).min() {
        let start = splicer.relocation.moved[from.as_usize()].start;
        splicer.exceptional_exit(start, &schedule.escape, exit_needs_frame, &mut code)?;
    }

    let max_stack = i64::from(code.max_stack) + splicer.lowering.peak;
    code.max_stack = u16::try_from(max_stack.max(initialising.into()))
        .map_err(|_| Failure::too_large("the method's operand stack"))?;
    code.max_locals = locals.max_locals;
    locals.extend(&mut code.frames, splicer.lowering.pool)?;
    code.instructions = splicer.out;
    Ok(code)
}

struct Splicer<'a, 'class, 'plan> {
    lowering: Lowering<'a, 'class, 'plan>,
    out: Vec<Instruction>,
    /// The snippets of the instructions still to come.
    pending: &'a [Scheduled<'plan>],
    alternatives: Alternatives<'a, 'plan>,
    exit: &'a [Scheduled<'plan>],
    /// Each return, with the exit snippets before it.
    exits: Vec<Range<InstructionIndex>>,
    relocation: Relocation,
}

impl<'a, 'plan> Splicer<'a, '_, 'plan> {
    fn here(&self) -> InstructionIndex {
        InstructionIndex(self.out.len() as u32)
    }

    fn body(&mut self, original: Vec<Instruction>) -> Result<(), Failure> {
        let mut start = self.here();
        for (index, instruction) in (0..).map(InstructionIndex).zip(original) {
            let is_exit = !self.exit.is_empty() && matches!(instruction, Instruction::Return(_));
            let (landing, position);
            let is_probed = self.pending.first().is_some_and(|next| next.at == index);
            if is_exit || is_probed || self.alternatives.are_at(index) {
                self.trampolines(index)?;
                landing = self.here();
                position = self.probed(index, instruction, is_exit)?;
            } else {
                (landing, position) = (self.here(), self.here());
                self.out.push(instruction);
            }
            self.relocation.moved.push(Moved {
                start,
                landing,
                position,
            });
            start = position.next();
        }
        self.relocation.end = self.here();
        Ok(())
    }

    /// Takes the next snippets, as far as they belong to this instruction and pass the test.
    fn take(
        &mut self,
        at: InstructionIndex,
        test: impl Fn(Phase) -> bool,
    ) -> &'a [Scheduled<'plan>] {
        let belongs = |next: &&Scheduled| next.at == at && test(next.phase);
        let count = self.pending.iter().take_while(belongs).count();
        let taken;
        (taken, self.pending) = self.pending.split_at(count);
        taken
    }

    fn emit(&mut self, snippets: &[Scheduled<'plan>]) -> Result<(), Failure> {
        let mut snippets = snippets.iter();
        snippets.try_for_each(|snippet| self.lowering.emit(snippet, &mut self.out))
    }

    fn balanced(&mut self, snippets: &[Scheduled<'plan>]) -> Result<(), Failure> {
        self.emit(snippets)?;
        self.lowering.check_balance()
    }

    fn trampolines(&mut self, to: InstructionIndex) -> Result<(), Failure> {
        let snippets = self.take(to, |phase| matches!(phase, Phase::Trampoline(_)));
        let first = self.out.len();
        for edge in snippets.chunk_by(|one, other| one.phase == other.phase) {
            if self.out.last().is_none_or(Instruction::falls_through) {
                self.out.push(Instruction::Goto(to));
            }
            if let Phase::Trampoline(from) = edge[0].phase {
                let start = self.here();
                self.relocation
                    .trampolines
                    .push(Trampoline { to, from, start });
            }
            self.balanced(edge)?;
        }
        let landing = self.here();
        for instruction in &mut self.out[first..] {
            instruction.retarget(|_| landing);
        }
        Ok(())
    }

    /// Emits an instruction amid its snippets, and returns its position.
    fn probed(
        &mut self,
        at: InstructionIndex,
        instruction: Instruction,
        is_exit: bool,
    ) -> Result<InstructionIndex, Failure> {
        let before = self.take(at, |phase| phase < Phase::After);
        self.emit(before)?;
        (self.alternatives).emit(at, &mut self.lowering, &mut self.relocation, &mut self.out)?;
        if !instruction.falls_through() || instruction.targets().next().is_some() {
            self.lowering.check_balance()?;
        }
        if is_exit {
            let start = self.here();
            self.balanced(self.exit)?;
            self.exits.push(start..self.here().next());
        }
        let position = self.here();
        self.out.push(instruction);
        let after = self.take(at, |_| true);
        self.balanced(after)?;
        Ok(position)
    }

    /// Adds a last handler, which runs the snippets and throws again. It leaves out the exit
    /// snippets at the returns, so that they never run twice.
    fn exceptional_exit(
        &mut self,
        body_start: InstructionIndex,
        snippets: &[Scheduled<'plan>],
        needs_frame: bool,
        code: &mut Code,
    ) -> Result<(), Failure> {
        let handler = self.here();
        let handlers_before = code.handlers.len();
        let mut start = body_start;
        for gap in self.exits.iter().chain([&(handler..handler)]) {
            if start < gap.start {
                code.handlers.push(Handler {
                    start,
                    end: gap.start,
                    handler,
                    catch_type: None,
                });
            }
            start = gap.end;
        }
        if code.handlers.len() == handlers_before {
            return Ok(());
        }
        self.balanced(snippets)?;
        self.out.push(Instruction::Throw);
        code.max_stack = code.max_stack.max(1);
        if needs_frame {
            let throwable = self.lowering.pool.class("java/lang/Throwable")?;
            code.frames.push(Frame {
                at: handler,
                locals: Vec::new(),
                stack: vec![VerificationType::Object(throwable)],
            });
        }
        Ok(())
    }
}
