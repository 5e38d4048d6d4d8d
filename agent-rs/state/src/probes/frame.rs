//! The probes with which a method begins and ends.

use pickglass_classfile::{InstructionIndex, StackOp, ValueKind};
use pickglass_instrument::Op;

use super::emitter::Taint;
use super::method::{BUILT, RISK, RISK_PC, Walker};
use super::{Obstacle, runtime};

impl Walker<'_, '_> {
    pub fn enter(&mut self, is_test: bool) -> Result<(), Obstacle> {
        let (name, is_static) = (self.method.name(), self.method.access().is_static());
        let descriptor = self.method.parsed_descriptor()?;
        let count = descriptor.parameters().count();
        let captured = self.planning.lambdas.captured(self.method).min(count);
        let tag = self
            .planning
            .tracer
            .tag(name, self.method.descriptor(), is_static)?;
        if is_test {
            self.out.call(&runtime::TEST);
        }
        let passed = (count - captured) as i32;
        match name {
            "<clinit>" => self.out.call(&runtime::INITIALIZE),
            "<init>" => self.out.int(tag).int(passed).call(&runtime::CONSTRUCT),
            _ if is_static => self.out.int(tag).int(passed).call(&runtime::ENTER_STATIC),
            _ => (self.out.op(Op::LoadLocal(ValueKind::Reference, 0)))
                .int(tag)
                .int(passed)
                .call(&runtime::ENTER),
        };
        self.out.store_frame();
        let mut next = u16::from(!is_static);
        for (position, parameter) in descriptor.parameters().enumerate() {
            let (kind, slot) = (parameter.kind(), next);
            next += kind.slots();
            // An around closure is given its state as a parameter, but reads it from a field.
            if !self.has_label(slot) && parameter.descriptor() != "[Ljava/lang/Object;" {
                continue;
            }
            let (value, from_last) = (Op::LoadLocal(kind, slot), (count - 1 - position) as i32);
            if position < captured {
                let slot = self
                    .planning
                    .slot(name, self.method.descriptor(), position)?;
                self.out.op(value).int(slot).call(runtime::capture(kind).1);
            } else if kind == ValueKind::Reference {
                self.out
                    .op(value)
                    .frame()
                    .int(from_last)
                    .call(&runtime::PARAMETER);
            } else {
                self.out
                    .frame()
                    .int(from_last)
                    .call(&runtime::PRIMITIVE_PARAMETER);
            }
            let local = self.locals.get(slot.into(), &mut self.out.plan);
            self.out.store(local);
        }
        self.out.entry();
        Ok(())
    }

    pub fn leave(&mut self, at: InstructionIndex, kind: Option<ValueKind>) -> Result<(), Obstacle> {
        let taint = match kind {
            Some(kind) => self.out.pop(kind.slots()).with(&self.pc()),
            None if self.method.name() == "<init>" => {
                Taint::of(self.notes.get(BUILT, &mut self.out.plan)).with(&self.pc())
            }
            None => Taint::default(),
        };
        let is_reference = kind == Some(ValueKind::Reference);
        if is_reference {
            self.out.shuffle(&[StackOp::Dup]);
        } else if self.method.name() == "<init>" && self.keeps_this {
            self.out.op(Op::LoadLocal(ValueKind::Reference, 0));
        }
        self.output(at, &taint, None)?;
        let has_value = is_reference || self.method.name() == "<init>" && self.keeps_this;
        self.out.frame().call(if has_value {
            &runtime::LEAVE_WITH
        } else {
            &runtime::LEAVE
        });
        Ok(())
    }

    pub fn escape(&mut self, from: InstructionIndex, is_expected: bool) -> Result<(), Obstacle> {
        self.exception(&runtime::ESCAPED);
        if is_expected {
            let assertion = self.assertion(InstructionIndex(0))?;
            self.out.int(0).frame().int(assertion).call(&runtime::CHECK);
        } else {
            self.out.shuffle(&[StackOp::Pop]);
        }
        self.out.escape(from);
        Ok(())
    }

    /// Emits the label of the exception on the stack.
    pub fn exception(&mut self, method: &'static pickglass_instrument::StaticMethod) {
        self.out.shuffle(&[StackOp::Dup]);
        for (note, is_set) in [(RISK, true), (RISK_PC, self.flow.blocks.len() > 1)] {
            let local =
                (self.has_risks && is_set).then(|| self.notes.get(note, &mut self.out.plan));
            self.out.label(&local.map(Taint::of).unwrap_or_default());
        }
        self.out.frame().call(method);
    }
}
