//! The probes of calls.

use pickglass_classfile::{
    FieldType, InstructionIndex, InvokeKind, MethodDescriptor, PoolIndex, StackOp, ValueKind,
};
use pickglass_instrument::Op;

use super::callees::{Binding, Callee, is_scalar};
use super::emitter::Taint;
use super::method::{BUILT, Walker};
use super::origins::{Origin, is_builder};
use super::{Obstacle, runtime};
use crate::models::{Applied, Flow};

/// The tag of a call site that the JVM links, which names no probed method.
pub const UNNAMED: i32 = -1;

pub struct Operand {
    pub kind: ValueKind,
    pub taint: Taint,
    /// Whether its label says all about it, whatever its value.
    is_scalar: bool,
    /// Whether it is an `int`, and not a `char` or the like.
    is_number: bool,
}

/// A call, with its operands off the stack.
pub struct Call<'a> {
    at: InstructionIndex,
    pub operands: Vec<Operand>,
    result: Option<FieldType<'a>>,
    has_receiver: bool,
    /// For a constructor, the object that it is to make.
    constructs: Option<Origin>,
}

impl Call<'_> {
    pub fn taint(&self) -> Taint {
        Taint::all(self.operands.iter().map(|operand| &operand.taint))
    }

    pub fn kinds(&self) -> Vec<ValueKind> {
        self.operands.iter().map(|operand| operand.kind).collect()
    }

    /// Whether a model can be applied to its labels alone, with no call to the runtime.
    fn is_plain(&self, model: Applied) -> bool {
        let mut checked =
            (self.operands.iter().enumerate()).filter(|(at, _)| Some(*at) != model.message);
        match model.flow {
            Flow::Value | Flow::First => !model.approximate,
            Flow::Fail => true,
            Flow::Pure | Flow::Ignore => !model.approximate && checked.all(|(_, it)| it.is_scalar),
            Flow::Check => {
                self.result.is_none()
                    && !model.approximate
                    && !self.has_receiver
                    && model.is_unwatched()
                    && checked.all(|(_, it)| it.is_scalar)
            }
            _ => false,
        }
    }
}

impl<'a> Walker<'a, '_> {
    /// Takes a call's operands off the stack. `receiver` is the class that it is declared to have.
    pub fn operands(
        &mut self,
        at: InstructionIndex,
        descriptor: &'a str,
        receiver: Option<&str>,
    ) -> Result<Call<'a>, Obstacle> {
        let descriptor = MethodDescriptor::parse(descriptor).ok_or(Obstacle::Unbalanced)?;
        let receiver = receiver.map(|class| (ValueKind::Reference, is_scalar(class), false));
        let parameters = descriptor.parameters().map(|it| {
            let is_scalar = it.class_name().map_or(!it.is_array(), is_scalar);
            (it.kind(), is_scalar, it.descriptor() == "I")
        });
        let mut operands: Vec<_> = (receiver.into_iter().chain(parameters))
            .map(|(kind, is_scalar, is_number)| Operand {
                kind,
                taint: Taint::default(),
                is_scalar,
                is_number,
            })
            .collect();
        for operand in operands.iter_mut().rev() {
            operand.taint = self.out.pop(operand.kind.slots());
        }
        Ok(Call {
            at,
            operands,
            result: descriptor.result(),
            has_receiver: receiver.is_some(),
            constructs: None,
        })
    }

    pub fn invoke(
        &mut self,
        at: InstructionIndex,
        kind: InvokeKind,
        index: PoolIndex,
    ) -> Result<(), Obstacle> {
        let member = self.method.pool().member(index)?;
        let mut callee = self.planning.callee(kind, index)?;
        let receiver = (kind != InvokeKind::Static).then_some(member.owner);
        let mut call = self.operands(at, member.descriptor, receiver)?;
        let origin = receiver.map(|_| self.origins[self.out.stack.len()]);
        call.constructs = origin.filter(|_| member.name == "<init>");

        let is_chained = match origin {
            Some(Origin::Builder) => matches!(member.name, "append" | "toString"),
            Some(Origin::New(_) | Origin::Held(_)) => true,
            _ => false,
        };
        if let Binding::Virtual(model) | Binding::Inherited(model) = callee.binding
            && is_chained
            && is_builder(member.owner)
        {
            callee.binding = Binding::Fixed(model.with_flow(Flow::Pure));
            call.operands[0].is_scalar = true;
        }
        if call.constructs.is_some() && matches!(callee.binding, Binding::Fixed(_)) {
            call.operands[0].is_scalar = true;
        }
        self.follow(call, callee)?;
        if let (Some(Origin::Held(slot)), "append") = (origin, member.name) {
            self.append_to_local(slot);
        }
        Ok(())
    }

    /// Emits the probes before a call, and leaves those after it pending.
    pub fn follow(&mut self, mut call: Call, callee: Callee) -> Result<(), Obstacle> {
        let taint = match callee.binding {
            Binding::Fixed(model) if call.is_plain(model) => self.apply(&call, model)?,
            _ => {
                self.begin(&mut call, callee.tag)?;
                self.show(&call, callee.binding)?;
                self.out.before(call.at);
                self.finish(&call, callee.binding)
            }
        };
        match call.constructs {
            Some(Origin::This) => {
                let built = self.notes.get(BUILT, &mut self.out.plan);
                self.out
                    .label(&taint)
                    .frame()
                    .call(&runtime::CONSTRUCTED)
                    .store(built);
            }
            Some(made @ Origin::New(_)) => {
                let slots = self.out.stack.iter_mut().zip(&self.origins);
                slots
                    .filter(|(_, origin)| **origin == made)
                    .for_each(|(slot, _)| *slot = taint.clone());
            }
            _ => self
                .out
                .push(taint, call.result.map_or(0, FieldType::slots)),
        }
        Ok(())
    }

    fn apply(&mut self, call: &Call, model: Applied) -> Result<Taint, Obstacle> {
        let taint = match model.flow {
            Flow::Check => {
                let checked =
                    (call.operands.iter().enumerate()).filter(|(at, _)| Some(*at) != model.message);
                self.check(&Taint::all(checked.map(|(_, it)| &it.taint)), call.at)?;
                Taint::default()
            }
            Flow::First => self.risk(
                call.operands
                    .first()
                    .map(|it| it.taint.clone())
                    .unwrap_or_default(),
            ),
            Flow::Value | Flow::Pure => self.risk(call.taint()),
            _ => Taint::default(),
        };
        self.out.before(call.at);
        Ok(taint)
    }

    /// Hands the runtime the operands' labels.
    fn begin(&mut self, call: &mut Call, tag: i32) -> Result<(), Obstacle> {
        if call.has_receiver {
            call.operands[0].taint = self.out.collapse(call.operands[0].taint.clone());
        }
        let pc = self.pc();
        self.out.frame().int(tag);
        // An accessor writes its field for the caller, whose output the write is.
        self.output(call.at, &pc, None)?;
        let (earlier, last) = call
            .operands
            .split_at(call.operands.len().saturating_sub(4));
        last.iter()
            .for_each(|operand| _ = self.out.label(&operand.taint));
        self.out.call(runtime::CALLS[last.len()]);
        for operand in earlier.iter().rev() {
            self.out
                .label(&operand.taint)
                .frame()
                .call(&runtime::OPERAND);
        }
        Ok(())
    }

    /// Has the runtime choose a model, and shows it the operands that it may need.
    fn show(&mut self, call: &Call, binding: Binding) -> Result<(), Obstacle> {
        let is_constructor = call.constructs.is_some();
        let (model, chooser) = match binding {
            Binding::Project => return Ok(()),
            Binding::Interface => (None, Some(&runtime::ON)),
            Binding::Fixed(model) => (Some(model), None),
            Binding::Inherited(model) if is_constructor => {
                (Some(model.with_flow(Flow::Summary)), None)
            }
            Binding::Inherited(model) => (Some(model), Some(&runtime::INHERITED)),
            Binding::Virtual(model) => (Some(model), Some(&runtime::ON)),
        };
        let fixed = model.filter(|_| chooser.is_none());
        if let Some(model) = fixed {
            self.out.frame().int(model.packed()).call(&runtime::MODEL);
            if matches!(model.flow, Flow::Check | Flow::Verify) {
                let assertion = self.assertion(call.at)?;
                self.out.frame().int(assertion).call(&runtime::AT);
            }
        }
        // These read what is inside their operands, and never tell one value from another.
        let only_reads = !is_constructor
            && fixed.is_some_and(|it| {
                !it.is_ranged
                    && matches!(
                        it.flow,
                        Flow::Check | Flow::Subject | Flow::Pure | Flow::Summary | Flow::Absorb
                    )
            });
        let wanted = call
            .operands
            .iter()
            .enumerate()
            .map(|(position, operand)| match model {
                _ if position == 0 && (is_constructor || chooser.is_some()) => !is_constructor,
                None => false,
                Some(model)
                    if matches!(model.flow, Flow::Ignore | Flow::Verify) && fixed.is_some() =>
                {
                    false
                }
                Some(_) if only_reads => !operand.is_scalar,
                Some(_) => operand.kind == ValueKind::Reference || operand.is_number,
            });
        let last = call.operands.len() as i32 - 1;
        self.out.reveal(
            &call.kinds(),
            &wanted.collect::<Vec<_>>(),
            |out, position| {
                match (chooser, call.operands[position].kind) {
                    (Some(chooser), _) if position == 0 => out.frame().call(chooser),
                    (_, ValueKind::Reference) => {
                        out.frame().int(last - position as i32).call(&runtime::HOLD)
                    }
                    _ => out
                        .frame()
                        .int(last - position as i32)
                        .call(&runtime::HOLD_INT),
                };
            },
        );
        let is_started = chooser.is_some() && last == 0 || is_constructor;
        let needs_start = model.is_some_and(|it| !only_reads || !it.is_unwatched());
        if needs_start && !is_started {
            self.out.frame().call(&runtime::START);
        }
        Ok(())
    }

    /// The label of the result, or of the object that a constructor has made.
    fn finish(&mut self, call: &Call, binding: Binding) -> Taint {
        let is_labelled = call.result.is_some() || call.constructs.is_some();
        let is_on_stack = call.constructs.is_some()
            && self.origins[..self.out.stack.len()].last().copied() == call.constructs;
        match (binding, call.constructs) {
            (Binding::Project, _) if !is_labelled => return Taint::default(),
            (Binding::Inherited(_), Some(Origin::This)) => self
                .out
                .op(Op::LoadLocal(ValueKind::Reference, 0))
                .frame()
                .call(&runtime::BUILT),
            (Binding::Inherited(_), Some(Origin::New(_))) if is_on_stack => self
                .out
                .shuffle(&[StackOp::Dup])
                .frame()
                .call(&runtime::BUILT),
            _ if call
                .result
                .is_some_and(|it| it.kind() == ValueKind::Reference) =>
            {
                self.out
                    .shuffle(&[StackOp::Dup])
                    .frame()
                    .call(&runtime::RESULT_WITH)
            }
            _ => self.out.frame().call(&runtime::RESULT),
        };
        if !is_labelled {
            self.out.shuffle(&[StackOp::Pop]);
            return Taint::default();
        }
        let result = self.out.keep();
        match call.operands.first() {
            Some(receiver) if call.has_receiver => result.with(&receiver.taint),
            _ => result,
        }
    }
}
