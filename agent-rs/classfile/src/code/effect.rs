//! What each instruction does to the height of the operand stack.

use crate::{ArithmeticOp, Comparison, Condition, ConstantPool, FieldOp, FieldType, Instruction};
use crate::{InvokeKind, Literal, MethodDescriptor, Result, StackOp, ValueKind};

/// Counted in slots, so a long or a double is two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackEffect {
    pub popped: u16,
    pub pushed: u16,
}

const fn effect(popped: u16, pushed: u16) -> StackEffect {
    StackEffect { popped, pushed }
}

impl StackEffect {
    /// `None` if the descriptor is malformed.
    pub fn of_field(op: FieldOp, descriptor: &str) -> Option<Self> {
        let value = FieldType::parse(descriptor)?.slots();
        let receiver = u16::from(!op.is_static());
        Some(match op.is_write() {
            true => effect(receiver + value, 0),
            false => effect(receiver, value),
        })
    }

    /// `None` if the descriptor is malformed.
    pub fn of_call(kind: InvokeKind, descriptor: &str) -> Option<Self> {
        let descriptor = MethodDescriptor::parse(descriptor)?;
        let receiver = u16::from(kind != InvokeKind::Static);
        let popped = descriptor.parameter_slots().checked_add(receiver)?;
        Some(effect(popped, descriptor.result_slots()))
    }
}

impl StackOp {
    /// How many slots are popped, and which of them are then pushed, deepest first. The deepest
    /// popped slot is number 0.
    pub const fn shuffle(self) -> (u16, &'static [usize]) {
        match self {
            StackOp::Pop => (1, &[]),
            StackOp::Pop2 => (2, &[]),
            StackOp::Dup => (1, &[0, 0]),
            StackOp::DupX1 => (2, &[1, 0, 1]),
            StackOp::DupX2 => (3, &[2, 0, 1, 2]),
            StackOp::Dup2 => (2, &[0, 1, 0, 1]),
            StackOp::Dup2X1 => (3, &[1, 2, 0, 1, 2]),
            StackOp::Dup2X2 => (4, &[2, 3, 0, 1, 2, 3]),
            StackOp::Swap => (2, &[1, 0]),
        }
    }

    pub const fn stack_effect(self) -> StackEffect {
        let (popped, pushed) = self.shuffle();
        effect(popped, pushed.len() as u16)
    }
}

impl Instruction {
    /// The effect when the instruction completes normally. That of `jsr` is as its target sees it.
    pub fn stack_effect(&self, pool: &ConstantPool) -> Result<StackEffect> {
        use ArithmeticOp::{Negate, ShiftLeft, ShiftRight, UnsignedShiftRight};
        use Instruction::*;
        Ok(match *self {
            Nop | Increment { .. } | Goto(_) | Ret { .. } => effect(0, 0),
            Push(Literal::Long(_) | Literal::Double(_)) => effect(0, 2),
            Push(_) | Jsr(_) | New(_) => effect(0, 1),
            LoadConstant { two_slots, .. } => effect(0, 1 + u16::from(two_slots)),
            Load { kind, .. } => effect(0, kind.slots()),
            Store { kind, .. } => effect(kind.slots(), 0),
            ArrayLoad(element) => effect(2, element.value_kind().slots()),
            ArrayStore(element) => effect(2 + element.value_kind().slots(), 0),
            Stack(op) => op.stack_effect(),
            Arithmetic { op, kind } => {
                let second_operand = match op {
                    Negate => 0,
                    ShiftLeft | ShiftRight | UnsignedShiftRight => 1,
                    _ => kind.slots(),
                };
                effect(kind.slots() + second_operand, kind.slots())
            }
            Convert { from, to } => effect(from.slots(), to.value_kind().slots()),
            Compare(Comparison::FloatLess | Comparison::FloatGreater) => effect(2, 1),
            Compare(_) => effect(4, 1),
            Branch { condition, .. } => match condition {
                Condition::Zero(_) | Condition::Null | Condition::NotNull => effect(1, 0),
                _ => effect(2, 0),
            },
            Switch(_) | Throw | MonitorEnter | MonitorExit => effect(1, 0),
            Return(kind) => effect(kind.map_or(0, ValueKind::slots), 0),
            Field { op, index } => StackEffect::of_field(op, pool.member(index)?.descriptor)
                .ok_or_else(|| pool.wrong(index, "a well-formed field reference"))?,
            Invoke { kind, index } => StackEffect::of_call(kind, pool.member(index)?.descriptor)
                .ok_or_else(|| pool.wrong(index, "a well-formed method reference"))?,
            InvokeDynamic(index) => {
                StackEffect::of_call(InvokeKind::Static, pool.invoke_dynamic(index)?.descriptor)
                    .ok_or_else(|| pool.wrong(index, "a well-formed call site"))?
            }
            NewMultiArray { dimensions, .. } => effect(dimensions.into(), 1),
            ArrayLength | NewPrimitiveArray(_) | NewReferenceArray(_) => effect(1, 1),
            CheckCast(_) | InstanceOf(_) => effect(1, 1),
        })
    }
}
