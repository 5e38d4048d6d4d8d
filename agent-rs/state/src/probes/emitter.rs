//! Builds the probes of one instruction at a time, and keeps the labels of the operand stack.
//!
//! Those labels are symbolic: each is a few locals whose union it is. Loads and arithmetic emit
//! nothing, and a union is computed only where a value is stored, passed on or branched on.

use pickglass_classfile::{InstructionIndex, StackOp, ValueKind};
use pickglass_instrument::{ExtraLocal, MethodPlan, Op, StaticMethod};
use smallvec::SmallVec;

use super::runtime;
use super::subsets::Subsets;

/// The locals whose union is a value's label.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Taint(SmallVec<[ExtraLocal; 4]>);

impl Taint {
    pub fn of(local: ExtraLocal) -> Self {
        Self(SmallVec::from_slice(&[local]))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn with(mut self, other: &Taint) -> Self {
        for local in &other.0 {
            if !self.0.contains(local) {
                self.0.push(*local);
            }
        }
        self
    }

    pub fn all<'a>(taints: impl IntoIterator<Item = &'a Taint>) -> Self {
        taints.into_iter().fold(Self::default(), Self::with)
    }
}

/// Locals of one purpose, made when first asked for.
#[derive(Default)]
pub struct Row(Vec<Option<ExtraLocal>>);

impl Row {
    pub fn get(&mut self, index: usize, plan: &mut MethodPlan) -> ExtraLocal {
        self.of_kind(index, ValueKind::Int, plan)
    }

    fn of_kind(&mut self, index: usize, kind: ValueKind, plan: &mut MethodPlan) -> ExtraLocal {
        if self.0.len() <= index {
            self.0.resize(index + 1, None);
        }
        *self.0[index].get_or_insert_with(|| plan.local(kind))
    }
}

pub struct Emitter {
    pub plan: MethodPlan,
    /// A label for each slot. That of a long or a double is in its first.
    pub stack: Vec<Taint>,
    pub subsets: Subsets,
    /// Whether any probe needs what decided that the method ran, other than on the way to a sink.
    passes_pc_on: bool,
    frame: ExtraLocal,
    temporaries: Vec<ExtraLocal>,
    /// The temporaries that this instruction's operands are in, though they are off the stack.
    taken: Taint,
    /// Where operands wait while one below them is shown to the runtime, by their kind.
    spills: [Row; 5],
    ops: Vec<Op>,
}

impl Emitter {
    pub fn new() -> Self {
        let mut plan = MethodPlan::default();
        Self {
            frame: plan.local_of(runtime::FRAME),
            plan,
            stack: Vec::new(),
            subsets: Subsets::default(),
            passes_pc_on: false,
            temporaries: Vec::new(),
            taken: Taint::default(),
            spills: Default::default(),
            ops: Vec::new(),
        }
    }

    pub fn op(&mut self, op: Op) -> &mut Self {
        self.ops.push(op);
        self
    }

    pub fn int(&mut self, value: i32) -> &mut Self {
        self.op(Op::Int(value))
    }

    pub fn shuffle(&mut self, ops: &[StackOp]) -> &mut Self {
        self.ops.extend(ops.iter().copied().map(Op::Stack));
        self
    }

    pub fn frame(&mut self) -> &mut Self {
        self.op(Op::LoadExtra(self.frame))
    }

    pub fn store_frame(&mut self) -> &mut Self {
        self.store(self.frame)
    }

    pub fn call(&mut self, method: &'static StaticMethod) -> &mut Self {
        self.passes_pc_on |= runtime::passes_pc_on(method);
        self.op(Op::InvokeStatic(method))
    }

    pub fn store(&mut self, local: ExtraLocal) -> &mut Self {
        self.subsets.assign(local, &[]);
        self.op(Op::StoreExtra(local))
    }

    /// The same label without the locals that add nothing to it here.
    fn reduce(&self, taint: &Taint) -> Taint {
        let mut kept = taint.0.clone();
        for &local in &taint.0 {
            if kept.iter().any(|&whole| self.subsets.holds(local, whole)) {
                kept.retain(|it| *it != local);
            }
        }
        Taint(kept)
    }

    pub fn label(&mut self, taint: &Taint) -> &mut Self {
        let taint = self.reduce(taint);
        let Some((first, rest)) = taint.0.split_first() else {
            return self.int(0);
        };
        self.op(Op::LoadExtra(*first));
        for local in rest {
            self.op(Op::LoadExtra(*local)).call(&runtime::UNION);
        }
        self
    }

    pub fn assign(&mut self, local: ExtraLocal, taint: &Taint) {
        if self.reduce(taint).0[..] != [local] {
            self.label(taint).op(Op::StoreExtra(local));
            self.subsets.assign(local, &taint.0);
        }
    }

    /// Moves the label on top of the JVM's stack into a local that nothing else is using.
    pub fn keep(&mut self) -> Taint {
        let local = self.take_temporary();
        self.store(local);
        Taint::of(local)
    }

    fn take_temporary(&mut self) -> ExtraLocal {
        let is_used = |local: &ExtraLocal| {
            let mut users = self.stack.iter().chain([&self.taken]);
            users.any(|taint| taint.0.contains(local))
        };
        let free = self
            .temporaries
            .iter()
            .copied()
            .find(|local| !is_used(local));
        let local = free.unwrap_or_else(|| {
            self.temporaries.push(self.plan.local(ValueKind::Int));
            self.temporaries[self.temporaries.len() - 1]
        });
        self.taken.0.push(local);
        local
    }

    /// The same label in at most one local, for one that is needed more than once.
    pub fn collapse(&mut self, taint: Taint) -> Taint {
        let taint = self.reduce(&taint);
        if taint.0.len() <= 1 {
            return taint;
        }
        let local = self.take_temporary();
        self.assign(local, &taint);
        Taint::of(local)
    }

    /// Takes the label of the value in the top slots.
    pub fn pop(&mut self, slots: u16) -> Taint {
        let base = self.stack.len() - usize::from(slots);
        let taint = self
            .stack
            .drain(base..)
            .fold(Taint::default(), |all, it| all.with(&it));
        self.taken.0.extend_from_slice(&taint.0);
        taint
    }

    pub fn push(&mut self, taint: Taint, slots: u16) {
        // A long expression would otherwise take a temporary for each of its calls.
        let taint = if taint.0.len() > 4 {
            self.collapse(taint)
        } else {
            taint
        };
        self.stack
            .extend([taint, Taint::default()].into_iter().take(slots.into()));
    }

    /// Frees a local for a new label, while values on the stack still have its old one.
    pub fn vacate(&mut self, local: ExtraLocal) {
        if self.stack.iter().any(|taint| taint.0.contains(&local)) {
            let copy = self.label(&Taint::of(local)).keep().0[0];
            let users = self.stack.iter_mut().flat_map(|taint| &mut taint.0);
            users.filter(|it| **it == local).for_each(|it| *it = copy);
        }
    }

    /// Puts a copy of each wanted operand on top of the stack, first to last, for `consume` to use
    /// up. The first wanted one and all below it stay where they are, so the message of a
    /// `NullPointerException` can still name a receiver.
    pub fn reveal(
        &mut self,
        kinds: &[ValueKind],
        wanted: &[bool],
        mut consume: impl FnMut(&mut Self, usize),
    ) {
        let Some(first) = wanted.iter().position(|it| *it) else {
            return;
        };
        let copy = if kinds[first].slots() == 2 {
            StackOp::Dup2
        } else {
            StackOp::Dup
        };
        if let [one, other] = kinds[first..]
            && one.slots() + other.slots() == 2
        {
            let order = if wanted[first + 1] {
                StackOp::Swap
            } else {
                StackOp::Pop
            };
            consume(self.shuffle(&[StackOp::Dup2, order]), first);
            if wanted[first + 1] {
                consume(self, first + 1);
            }
            return;
        }
        let mut counts = [0; 5];
        let mut waiting = Vec::new();
        for (position, &kind) in kinds.iter().enumerate().skip(first + 1) {
            let local =
                self.spills[kind as usize].of_kind(counts[kind as usize], kind, &mut self.plan);
            counts[kind as usize] += 1;
            waiting.push((position, local));
        }
        waiting
            .iter()
            .rev()
            .for_each(|&(_, local)| _ = self.store(local));
        consume(self.shuffle(&[copy]), first);
        for (position, local) in waiting {
            self.op(Op::LoadExtra(local));
            if kinds[position] == ValueKind::Reference {
                // The interpreter would keep the object alive for as long as the method runs.
                self.op(Op::Null).store(local);
            }
            if wanted[position] {
                let copy = if kinds[position].slots() == 2 {
                    StackOp::Dup2
                } else {
                    StackOp::Dup
                };
                consume(self.shuffle(&[copy]), position);
            }
        }
    }

    /// Places what has been emitted so far before an instruction.
    pub fn before(&mut self, at: InstructionIndex) {
        self.plan.before(at, self.ops.drain(..));
    }

    /// Places the rest after an instruction, which is then done with.
    pub fn after(&mut self, at: InstructionIndex) {
        self.plan.after(at, self.ops.drain(..));
        self.taken.0.clear();
    }

    pub fn entry(&mut self) {
        self.plan.entry(self.ops.drain(..));
    }

    /// Ends the entry's probes, once all the others are known.
    pub fn inherit_pc(&mut self) {
        if self.passes_pc_on {
            self.frame().call(&runtime::INHERIT).entry();
        }
    }

    pub fn escape(&mut self, from: InstructionIndex) {
        self.plan.escape(from, self.ops.drain(..));
    }
}
