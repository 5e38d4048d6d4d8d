//! What a call passes: plain arguments, the objects inside a join point, and the closure that
//! around advice gets when it is not inlined.

use pickglass_classfile::{ElementKind, Instruction, InstructionIndex, Literal};
use pickglass_program::{ValueId, WeaverCall, closure_number};

use super::body::Body;
use super::{Base, Binding, Call, Object};

impl<'a> Body<'a> {
    /// `arguments` are by the callee's local slots.
    pub fn bindings(&self, arguments: impl IntoIterator<Item = Option<ValueId>>) -> Vec<Binding> {
        let mut bindings = Vec::new();
        let mut bind = |inner: Option<Object>, value| {
            let pair = inner.zip(self.object(value, 0));
            bindings.extend(pair.map(|(inner, outer)| Binding { inner, outer }));
        };
        for (slot, value) in (0..)
            .zip(arguments)
            .filter_map(|(slot, value)| Some((slot, value?)))
        {
            let parameter = Object::at(Base::Parameter(slot));
            // A closure's join point is the last of its state.
            let state = self
                .linked_closure(value)
                .and_then(|closure| self.state(closure));
            let value = state.and_then(|state| *state.last()?).unwrap_or(value);
            bind(Some(parameter), value);
            if let Some(made) = self.made_by(value, WeaverCall::MakeJoinPoint) {
                let objects = self.values.operands(made).iter().skip(1);
                for (field, &object) in self.join_point_fields.into_iter().zip(objects) {
                    bind(parameter.field(field), object);
                }
            }
        }
        bindings
    }

    /// The call that an around closure makes. Its state holds the body's arguments, in order.
    pub fn closure_call(&self, operand: ValueId) -> Option<Call<'a>> {
        let closure = self.linked_closure(operand).unwrap_or(operand);
        let number = closure_number(self.allocated_class(closure)?)?;
        let target = self
            .program
            .around_body(self.program[self.method].class, number)?;
        let parameters = self.program[target]
            .info
            .parsed_descriptor()
            .ok()?
            .parameters();
        let arguments = (parameters.zip(self.state(closure)?))
            .flat_map(|(parameter, value)| std::iter::repeat_n(value, parameter.slots().into()));
        Some(Call {
            targets: vec![target],
            is_open: false,
            selector: None,
            bindings: self.bindings(arguments),
            proceeds_to: None,
            is_constructor: false,
        })
    }

    fn made_by(&self, value: ValueId, wanted: WeaverCall) -> Option<InstructionIndex> {
        let at = self.producer(value)?;
        (WeaverCall::of(self.call_at(at)?.1)? == wanted).then_some(at)
    }

    /// The closure behind a `ProceedingJoinPoint`.
    fn linked_closure(&self, value: ValueId) -> Option<ValueId> {
        let link = self.made_by(value, WeaverCall::LinkClosure)?;
        self.values.operands(link).first().copied()
    }

    /// The elements of the array that a closure is constructed with.
    fn state(&self, closure: ValueId) -> Option<Vec<Option<ValueId>>> {
        let consumers = |value| {
            Some(
                self.consumers(self.producer(value)?)
                    .iter()
                    .map(|(at, _)| *at),
            )
        };
        let constructs = |&at: &InstructionIndex| {
            self.call_at(at)
                .is_some_and(|(_, call)| call.name == "<init>")
        };
        let array = *self
            .values
            .operands(consumers(closure)?.find(constructs)?)
            .get(1)?;
        let mut state = Vec::new();
        for at in consumers(array)? {
            if self.code.instructions.get(at.as_usize())
                == Some(&Instruction::ArrayStore(ElementKind::Reference))
                && let &[_, position, value] = self.values.operands(at)
                && let Instruction::Push(Literal::Int(index @ 0..)) =
                    self.code[self.producer(position)?]
            {
                state.resize(state.len().max(index as usize + 1), None);
                state[index as usize] = Some(value);
            }
        }
        Some(state)
    }
}
