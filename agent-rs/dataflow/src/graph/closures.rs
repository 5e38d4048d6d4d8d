//! Around advice that was not inlined gets its join point as a closure.

use pickglass_classfile::{ElementKind, Instruction, Literal};
use pickglass_program::{ValueId, WeaverCall, closure_number};

use super::Call;
use super::body::Body;

impl<'a> Body<'a> {
    /// The call that an around closure makes. Its state array holds the body's arguments, in order.
    pub fn closure_call(&self, operand: ValueId) -> Option<Call<'a>> {
        let mut closure = operand;
        if let Some(at) = self.producer(operand)
            && self
                .call_at(at)
                .is_some_and(|(_, call)| WeaverCall::of(call) == Some(WeaverCall::LinkClosure))
        {
            closure = *self.values.operands(at).first()?;
        }
        let number = closure_number(self.allocated_class(closure)?)?;
        let target = self
            .program
            .around_body(self.program[self.method].class, number)?;
        let consumers = self.consumers(self.producer(closure)?).iter();
        let mut calls = consumers.filter(|(at, _)| {
            self.call_at(*at)
                .is_some_and(|(_, call)| call.name == "<init>")
        });
        let state = self.producer(*self.values.operands(calls.next()?.0).get(1)?)?;
        let element = |index: usize| {
            let stores = self.consumers(state).iter().map(|(at, _)| *at);
            let mut stores = stores.filter(|at| {
                self.code.instructions.get(at.as_usize())
                    == Some(&Instruction::ArrayStore(ElementKind::Reference))
            });
            stores.find_map(|store| {
                let &[_, position, value] = self.values.operands(store) else {
                    return None;
                };
                (self.code[self.producer(position)?]
                    == Instruction::Push(Literal::Int(index as i16)))
                .then_some(value)
            })
        };
        let parameters = self.program[target]
            .info
            .parsed_descriptor()
            .ok()?
            .parameters()
            .enumerate();
        let arguments = parameters.flat_map(|(index, parameter)| {
            let object = element(index).and_then(|value| self.object(value, 0));
            std::iter::repeat_n(object, parameter.slots().into())
        });
        Some(Call {
            targets: vec![target],
            is_open: false,
            selector: None,
            arguments: arguments.collect(),
            proceeds_to: None,
            is_constructor: false,
        })
    }
}
