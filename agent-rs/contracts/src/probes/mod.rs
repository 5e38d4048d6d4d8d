//! The probes of contracts. A watched method has them at each call in the project, which sees
//! library code and proxies, and in its own body if that is the project's, which sees the calls
//! that libraries make. The runtime knows the two for one call.

mod calls;
mod launchers;
mod runtime;

use pickglass_classfile::{ClassFile, Code, Error, FieldType, Instruction, InstructionIndex};
use pickglass_classfile::{InvokeKind, Method, StackOp, ValueKind};
use pickglass_instrument::{ClassPlan, ExtraLocal, MethodPlan, Op};

use crate::bundle::Bundle;

/// The name of the plans, which is the analysis's.
pub const PLAN: &str = "contracts";

/// One method while its probes are planned.
struct Probed<'a> {
    method: &'a Method<'a>,
    code: Code,
    /// The first instruction at which the method's object may be used: in a constructor, the one
    /// after the call of another.
    body: InstructionIndex,
    plan: MethodPlan,
    /// What to do, with the exception on the stack, when one leaves the method. Innermost last.
    cleanups: Vec<[Op; 3]>,
}

impl Bundle {
    /// The plan must come before those that surround calls, so that the code of monitoring blocks
    /// never runs between their two halves. The texts say which launch blocks found no place.
    pub fn plan(&self, class: &ClassFile) -> Result<(ClassPlan, Vec<String>), Error> {
        let launches = self
            .launches
            .iter()
            .enumerate()
            .filter(|it| it.1.class == class.name());
        let (launchers, lost) = launchers::place(class, launches);
        let mut called = class.pool().members().map(|it| it.1);
        let calls = called.any(|it| {
            [false, true].iter().any(|is| {
                self.watches
                    .signature(it.owner, it.name, it.descriptor, *is)
                    .is_some()
            })
        });
        let mut plan = ClassPlan::new(PLAN);
        for method in class.methods().iter().filter(|it| !it.access().is_bridge()) {
            let own = self.watches.signature(
                class.name(),
                method.name(),
                method.descriptor(),
                method.access().is_static(),
            );
            let launchers =
                Vec::from_iter(launchers.iter().filter(|it| it.method == method.index()));
            let creates = method.name() == "<init>" && self.watches.creates(class.name());
            if !calls && own.is_none() && launchers.is_empty() && !creates {
                continue;
            }
            let Some(code) = method.code()? else {
                continue;
            };
            let body =
                chained_call(method, &code).map_or(InstructionIndex(0), InstructionIndex::next);
            let mut probed = Probed {
                method,
                code,
                body,
                plan: MethodPlan::default(),
                cleanups: Vec::new(),
            };
            // A contract that is deployed before a method sees that method's own call.
            let (heads, others): (Vec<_>, Vec<_>) =
                launchers.into_iter().partition(|it| it.starts.is_empty());
            let mut open = Vec::from_iter(heads.iter().map(|it| probed.launch(it)));
            let event = own.map(|signature| probed.enter(signature)).transpose()?;
            let inner = Vec::from_iter(others.iter().map(|it| probed.launch(it)));
            probed.calls(&self.watches, own)?;
            if let Some(chained) = body.0.checked_sub(1).filter(|_| creates) {
                let ops = [probed.this(), Op::InvokeStatic(runtime::CONSTRUCTED)];
                probed.plan.after(InstructionIndex(chained), ops);
            }
            open.reverse();
            probed.leave(&inner, event, &open)?;
            if !probed.plan.is_empty() {
                plan.methods.insert(method.index(), probed.plan);
            }
        }
        Ok((plan, lost))
    }
}

impl Probed<'_> {
    fn is_constructor(&self) -> bool {
        self.method.name() == "<init>"
    }

    fn this(&self) -> Op {
        match self.method.access().is_static() {
            true => Op::Null,
            false => Op::LoadLocal(ValueKind::Reference, 0),
        }
    }

    /// Gives the local that holds the event.
    fn enter(&mut self, signature: u32) -> Result<ExtraLocal, Error> {
        let parameters = parameters(self.method)?;
        let receiver = if self.is_constructor() {
            Op::Null
        } else {
            self.this()
        };
        let numbers = [
            signature as i32,
            runtime::overload(self.method.descriptor()),
            parameters.len() as i32,
            runtime::IN_CALLEE,
            runtime::UNKNOWN,
        ]
        .map(Op::Int);
        let event = self.plan.local(ValueKind::Reference);
        self.plan.entry(
            [receiver]
                .into_iter()
                .chain(numbers)
                .chain([Op::InvokeStatic(runtime::BEGIN)]),
        );
        self.plan
            .entry(parameters.into_iter().flat_map(|(slot, it)| pass(it, slot)));
        self.plan
            .entry([Op::InvokeStatic(runtime::ENTER), Op::StoreExtra(event)]);
        self.cleanups.push([
            Op::Stack(StackOp::Dup),
            Op::LoadExtra(event),
            Op::InvokeStatic(runtime::THROWN),
        ]);
        Ok(event)
    }

    /// At each way out: the launchers of the body end, then the call, then those of the head.
    fn leave(
        &mut self,
        inner: &[ExtraLocal],
        event: Option<ExtraLocal>,
        heads: &[ExtraLocal],
    ) -> Result<(), Error> {
        let mut ops = Vec::from_iter(inner.iter().rev().flat_map(|it| launchers::destroy(*it)));
        if let Some(event) = event {
            let result = self.method.parsed_descriptor()?.result();
            ops.push(if self.is_constructor() {
                self.this()
            } else {
                copy(result)
            });
            ops.extend([
                Op::LoadExtra(event),
                Op::InvokeStatic(runtime::returned(result)),
            ]);
        }
        ops.extend(heads.iter().flat_map(|it| launchers::destroy(*it)));
        for (at, _) in self
            .code
            .iter()
            .filter(|it| matches!(it.1, Instruction::Return(_)))
        {
            self.plan.before(at, ops.clone());
        }
        if self.body < self.code.end() {
            self.plan
                .escape(self.body, self.cleanups.drain(..).rev().flatten());
        }
        Ok(())
    }

    /// Adds a snippet that runs when a handler starts. That of a `finally` or a `synchronized`
    /// guards its own first instructions, where a call could overflow the stack for ever. So it
    /// goes after those, with the exception loaded again.
    fn at_handler(&mut self, handler: InstructionIndex, ops: impl IntoIterator<Item = Op>) {
        let guards = self
            .code
            .handlers
            .iter()
            .filter(|it| it.handler == handler && it.covers(handler));
        match (
            guards.map(|it| it.end).max(),
            &self.code.instructions[handler.as_usize()],
        ) {
            (None, _) => self
                .plan
                .before(handler, [Op::Stack(StackOp::Dup)].into_iter().chain(ops)),
            (Some(end), &Instruction::Store { kind, slot }) if end < self.code.end() => {
                self.plan
                    .before(end, [Op::LoadLocal(kind, slot)].into_iter().chain(ops));
            }
            _ => {}
        }
    }
}

/// Each with its slot.
fn parameters<'a>(method: &'a Method) -> Result<Vec<(u16, FieldType<'a>)>, Error> {
    let mut next = u16::from(!method.access().is_static());
    let parameters = method.parsed_descriptor()?.parameters();
    Ok(parameters
        .map(|it| {
            next += it.slots();
            (next - it.slots(), it)
        })
        .collect())
}

/// Adds a local's value to the event on the stack.
fn pass(value: FieldType, slot: u16) -> [Op; 2] {
    [
        Op::LoadLocal(value.kind(), slot),
        Op::InvokeStatic(runtime::with(value)),
    ]
}

/// Copies the result on the stack, or pushes null for none.
fn copy(result: Option<FieldType>) -> Op {
    match result.map(FieldType::slots) {
        None => Op::Null,
        Some(1) => Op::Stack(StackOp::Dup),
        Some(_) => Op::Stack(StackOp::Dup2),
    }
}

/// A constructor's call of `super(…)` or `this(…)`: the first that no `new` is waiting for.
fn chained_call(method: &Method, code: &Code) -> Option<InstructionIndex> {
    let mut waiting = 0;
    let mut instructions = code.iter().take_while(|_| method.name() == "<init>");
    let found = instructions.find(|(_, instruction)| {
        match **instruction {
            Instruction::New(_) => waiting += 1,
            Instruction::Invoke {
                kind: InvokeKind::Special,
                index,
            } => {
                waiting -= i32::from(
                    method
                        .pool()
                        .member(index)
                        .is_ok_and(|it| it.name == "<init>"),
                );
            }
            _ => {}
        }
        waiting < 0
    });
    found.map(|it| it.0)
}
