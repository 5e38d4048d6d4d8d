//! Goes through a method block by block, and plans the probes that carry its labels.

use pickglass_classfile::{
    ArithmeticOp, Code, Instruction, InstructionIndex, Method, StackOp, ValueKind,
};
use pickglass_instrument::MethodPlan;
use pickglass_program::{BlockId, Flow};
use pickglass_record::{Assertion, Site};

use super::callees::Binding;
use super::emitter::{Emitter, Row, Taint};
use super::guards::{Guards, is_assertion_error, thrown_class};
use super::origins::{Origin, Origins};
use super::regions::Regions;
use super::skips::{Skipped, skipped};
use super::subsets::Arrivals;
use super::{Obstacle, Planning, Role, runtime, test_methods};
use crate::{models, outputs};

// The locals in `Walker::notes`.
/// The operands of the last instruction that the JVM could have refused.
pub const RISK: usize = 0;
/// What decided that the instruction ran.
pub const RISK_PC: usize = 1;
/// The label that `super()` or `this()` returned.
pub const BUILT: usize = 2;

pub struct Walker<'a, 'class> {
    pub planning: &'a mut Planning<'class>,
    pub method: &'a Method<'a>,
    pub code: &'a Code,
    pub out: Emitter,
    pub notes: Row,
    /// The stack before the instruction in hand.
    pub origins: Vec<Origin>,
    pub keeps_this: bool,
    pub flow: &'a Flow,
    pub regions: Regions,
    pub skips: Vec<Skipped>,
    pub failures: Guards,
    pub throws: Guards,
    /// The failures that are sinks, which those of the program's own `assert` are not.
    pub sinks: Vec<InstructionIndex>,
    outputs: Vec<InstructionIndex>,
    /// By slot: whether the method ever reads that local.
    is_read: Vec<bool>,
    /// The labels of the locals, of the stack between blocks, and of the regions by depth.
    pub locals: Row,
    pub slots: Row,
    pub pcs: Row,
    pub block: BlockId,
    pub has_risks: bool,
    /// Whether `RISK_PC` has been set in this block.
    knows_risk_pc: bool,
}

pub fn plan(planning: &mut Planning, method: &Method, code: &Code) -> Result<MethodPlan, Obstacle> {
    let flow = Flow::new(code);
    let origins = Origins::new(method, code, &flow)?;
    let (mut failures, mut sinks, mut throws) = (Vec::new(), Vec::new(), Vec::new());
    let mut is_read = vec![false; usize::from(code.max_locals) + 1];
    for (at, instruction) in code.iter() {
        match *instruction {
            Instruction::Load { slot, .. } => {
                *is_read
                    .get_mut(usize::from(slot))
                    .ok_or(Obstacle::Unbalanced)? = true
            }
            Instruction::Invoke { kind, index } => {
                if matches!(planning.callee(kind, index)?.binding, Binding::Fixed(it) if it.flow == models::Flow::Fail)
                {
                    failures.push(at);
                    sinks.push(at);
                }
            }
            Instruction::Throw
                if thrown_class(code, method.pool(), at).is_some_and(is_assertion_error) =>
            {
                failures.push(at);
                sinks.extend((planning.role == Role::Test).then_some(at));
            }
            Instruction::Throw => throws.push(at),
            _ => {}
        }
    }
    let failures = Guards::new(code, &flow, &failures);
    let regions = Regions::new(code, method.pool(), &flow, &failures);
    let skips = skipped(planning, (method, code), (&flow, &origins, &regions))?;
    let mut walker = Walker {
        outputs: match planning.role {
            Role::Measured(_) => outputs::candidates(planning.class, method, code),
            _ => Vec::new(),
        },
        planning,
        method,
        code,
        out: Emitter::new(),
        notes: Row::default(),
        origins: Vec::new(),
        keeps_this: origins.keeps_this,
        flow: &flow,
        regions,
        skips,
        failures,
        throws: Guards::new(code, &flow, &throws),
        sinks,
        is_read,
        locals: Row::default(),
        slots: Row::default(),
        pcs: Row::default(),
        block: BlockId::ENTRY,
        has_risks: !code.handlers.is_empty(),
        knows_risk_pc: false,
    };
    let is_test = walker.planning.role == Role::Test && pickglass_program::is_test(method);
    walker.enter(is_test)?;
    let mut subsets = Arrivals::new(code, &flow);
    for block in (0..flow.blocks.len() as u32).map(BlockId) {
        if let Some(stack) = &origins.entries[block.as_usize()] {
            (walker.block, walker.origins) = (block, stack.clone());
            walker.out.subsets = subsets.take(block);
            walker.walk(&origins)?;
            subsets.pass(&walker.out.subsets, &flow[block].successors);
        }
    }
    walker.out.inherit_pc();
    if let Some(from) = origins.coverable() {
        walker.escape(
            from,
            is_test && test_methods::expects_exception(method, code),
        )?;
    }
    Ok(walker.out.plan)
}

impl Walker<'_, '_> {
    /// Notes the operands of an instruction that may throw, and returns their label.
    pub fn risk(&mut self, taint: Taint) -> Taint {
        let taint = self.out.collapse(taint);
        let pc = self.pc();
        if self.has_risks || !taint.is_empty() || !pc.is_empty() {
            self.has_risks = true;
            let risk = self.notes.get(RISK, &mut self.out.plan);
            self.out.assign(risk, &taint);
            if self.flow.blocks.len() > 1 && !std::mem::replace(&mut self.knows_risk_pc, true) {
                let risk_pc = self.notes.get(RISK_PC, &mut self.out.plan);
                self.out.assign(risk_pc, &pc);
            }
        }
        taint
    }

    /// Emits a label. If the instruction is an output, that is marked as executed and added to it.
    pub fn output(
        &mut self,
        at: InstructionIndex,
        taint: &Taint,
        field: Option<u32>,
    ) -> Result<(), Obstacle> {
        self.out.label(taint);
        if let (Role::Measured(class), true) = (self.planning.role, self.is_output(at)) {
            let site = Site {
                class,
                method: self.method.index().0,
                instruction: at.0,
            };
            let number = self.planning.tracer.outputs.number((site, field))?;
            self.out
                .int(number.cast_signed())
                .frame()
                .call(&runtime::OUTPUT);
        }
        Ok(())
    }

    pub fn is_output(&self, at: InstructionIndex) -> bool {
        self.outputs.binary_search(&at).is_ok()
    }

    /// The number of the assertion at an instruction's line.
    pub fn assertion(&mut self, at: InstructionIndex) -> Result<i32, Obstacle> {
        let assertion = Assertion {
            class: self.planning.class.name().to_owned(),
            method: self.method.name().to_owned(),
            source_file: self.planning.source_file.as_deref().map(str::to_owned),
            line: self.code.line(at).map(u32::from),
        };
        Ok(self
            .planning
            .tracer
            .assertions
            .number(assertion)?
            .cast_signed())
    }

    pub fn check(&mut self, taint: &Taint, at: InstructionIndex) -> Result<(), Obstacle> {
        let (pc, assertion) = (self.pc(), self.assertion(at)?);
        self.out
            .label(taint)
            .label(&pc)
            .frame()
            .int(assertion)
            .call(&runtime::CHECK);
        Ok(())
    }

    pub fn has_label(&self, slot: u16) -> bool {
        self.is_read.get(usize::from(slot)) == Some(&true) && !(slot == 0 && self.keeps_this)
    }

    fn walk(&mut self, origins: &Origins) -> Result<(), Obstacle> {
        let block = &self.flow[self.block];
        self.knows_risk_pc = false;
        self.out.stack.clear();
        for index in 0..self.origins.len() {
            let local = (self.origins[index].has_label())
                .then(|| self.slots.get(index, &mut self.out.plan));
            self.out
                .stack
                .push(local.map(Taint::of).unwrap_or_default());
        }
        if let Some(catch) = self.regions.catches[self.block.as_usize()] {
            self.catch(catch)?;
        }
        for at in block.instructions() {
            let instruction = &self.code[at];
            let jumps = instruction.targets().next().is_some();
            let mut after = self.origins.clone();
            origins.step(at, &mut after)?;
            if jumps {
                let condition = self
                    .out
                    .pop(instruction.stack_effect(self.method.pool())?.popped);
                self.leave_block(condition, origins)?;
                self.out.before(at);
            } else {
                self.instruction(at)?;
                if at.next() == block.end && instruction.falls_through() {
                    self.leave_block(Taint::default(), origins)?;
                }
            }
            self.out.after(at);
            self.origins = after;
            if self.origins.len() != self.out.stack.len() {
                return Err(Obstacle::Unbalanced);
            }
        }
        Ok(())
    }

    /// Emits the probes before an instruction that does not jump, and leaves those after it pending.
    fn instruction(&mut self, at: InstructionIndex) -> Result<(), Obstacle> {
        let instruction = &self.code[at];
        match *instruction {
            Instruction::Load { kind, slot } => {
                let local = self
                    .has_label(slot)
                    .then(|| self.locals.get(slot.into(), &mut self.out.plan));
                self.out
                    .push(local.map(Taint::of).unwrap_or_default(), kind.slots());
            }
            Instruction::Store { kind, slot } => {
                let taint = self.out.pop(kind.slots());
                self.store(at, slot, taint)?;
            }
            Instruction::Increment { slot, .. } if self.has_label(slot) => {
                if self.regions.outlives(self.block, slot) {
                    let taint = Taint::of(self.locals.get(slot.into(), &mut self.out.plan));
                    self.store(at, slot, taint)?;
                }
            }
            Instruction::Stack(op) => {
                let (popped, pushed) = op.shuffle();
                let taken = self
                    .out
                    .stack
                    .split_off(self.out.stack.len() - usize::from(popped));
                self.out
                    .stack
                    .extend(pushed.iter().map(|&index| taken[index].clone()));
            }
            Instruction::Return(kind) => self.leave(at, kind)?,
            Instruction::Throw => {
                let taint = self.out.pop(1).with(&self.pc());
                self.out
                    .shuffle(&[StackOp::Dup])
                    .label(&taint)
                    .frame()
                    .call(&runtime::THROWN);
            }
            Instruction::ArrayLoad(element) => self.array_load(element.value_kind()),
            Instruction::ArrayStore(element) => self.array_store(element.value_kind()),
            Instruction::Field { op, index } => return self.field(at, op, index),
            Instruction::Invoke { kind, index } => return self.invoke(at, kind, index),
            Instruction::InvokeDynamic(index) => return self.invoke_dynamic(at, index),
            _ => {
                let effect = instruction.stack_effect(self.method.pool())?;
                let mut taint = Taint::default();
                if let Instruction::Arithmetic {
                    op: ArithmeticOp::Divide | ArithmeticOp::Remainder,
                    kind,
                } = *instruction
                    && matches!(kind, ValueKind::Int | ValueKind::Long)
                {
                    let divisor = self.out.pop(kind.slots());
                    taint = self.risk(divisor).with(&self.out.pop(kind.slots()));
                } else if effect.popped > 0 {
                    taint = self.out.pop(effect.popped);
                    if may_be_refused(instruction) && !taint.is_empty() {
                        taint = self.risk(taint);
                    }
                }
                self.out.push(taint, effect.pushed);
            }
        }
        self.out.before(at);
        Ok(())
    }

    fn store(&mut self, at: InstructionIndex, slot: u16, mut taint: Taint) -> Result<(), Obstacle> {
        if self.regions.outlives(self.block, slot) && !self.is_self_guarded(at) {
            taint = taint.with(&self.pc());
        }
        if self.is_output(at) {
            self.output(at, &taint, None)?;
            taint = self.out.keep();
            // The weaver keeps a copy for advice that takes the returned value.
            let copied = match self.code.instructions[..at.as_usize()].last() {
                Some(Instruction::Stack(StackOp::Dup)) => 1,
                Some(Instruction::Stack(StackOp::Dup2)) => 2,
                _ => 0,
            };
            self.out.pop(copied);
            self.out.push(taint.clone(), copied);
        }
        if self.has_label(slot) {
            let local = self.locals.get(slot.into(), &mut self.out.plan);
            if taint != Taint::of(local) {
                self.out.vacate(local);
                self.out.assign(local, &taint);
            }
        }
        Ok(())
    }

    /// Gives a held builder's local the label of what `append` has just returned.
    pub fn append_to_local(&mut self, slot: u16) {
        let local = self.locals.get(slot.into(), &mut self.out.plan);
        let taint = Taint::of(local).with(&self.out.pop(1)).with(&self.pc());
        self.out.vacate(local);
        self.out.assign(local, &taint);
        self.out.push(Taint::of(local), 1);
    }
}

fn may_be_refused(instruction: &Instruction) -> bool {
    use Instruction::{
        ArrayLength, CheckCast, NewMultiArray, NewPrimitiveArray, NewReferenceArray,
    };
    matches!(
        instruction,
        ArrayLength
            | CheckCast(_)
            | NewMultiArray { .. }
            | NewPrimitiveArray(_)
            | NewReferenceArray(_)
    )
}
