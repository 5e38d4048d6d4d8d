//! One of the author's instructions, and the words for what operators do to it.

use pickglass_classfile::{ArithmeticOp, Code, Condition, Instruction, InstructionIndex};
use pickglass_classfile::{Literal, MemberRef, Relation, StackOp, ValueKind};
use pickglass_instrument::Op;
use pickglass_program::{MethodId, Position, Program};

pub(super) struct Site<'p> {
    pub program: &'p Program<'p>,
    pub method: MethodId,
    pub code: &'p Code,
    pub at: InstructionIndex,
    pub position: Position,
    /// The same for its copies in one method, as in a `finally` block.
    pub original: (MethodId, InstructionIndex, u32),
    /// Whether it takes the value of a `return` statement.
    pub is_return: bool,
}

impl<'p> Site<'p> {
    pub fn instruction(&self) -> &'p Instruction {
        &self.code[self.at]
    }

    /// The instructions before it, back to where control can come from elsewhere.
    pub fn straight_before(&self) -> &'p [Instruction] {
        let targets = self.code.instructions.iter().flat_map(Instruction::targets);
        let entries = targets.chain(self.code.handlers.iter().map(|it| it.handler));
        let start = entries
            .filter(|&it| it <= self.at)
            .max()
            .unwrap_or_default();
        &self.code.instructions[start.as_usize()..self.at.as_usize()]
    }

    pub fn member(&self, instruction: &Instruction) -> Option<MemberRef<'p>> {
        match *instruction {
            Instruction::Field { index, .. } | Instruction::Invoke { index, .. } => {
                self.program[self.method].info.pool().member(index).ok()
            }
            _ => None,
        }
    }

    /// The name and the descriptor of a local that the author declared.
    pub fn local(&self, slot: u16) -> Option<(&'p str, &'p str)> {
        let pool = self.program[self.method].info.pool();
        let mut locals = self.code.local_variables.iter();
        let local = locals.find(|it| it.slot == slot && (it.start..it.end).contains(&self.at))?;
        pool.utf8(local.name)
            .ok()
            .zip(pool.utf8(local.descriptor).ok())
    }
}

pub(super) fn is_move(instruction: &Instruction) -> bool {
    use Instruction::{Load, LoadConstant, Push, Store};
    matches!(
        instruction,
        Load { .. } | Store { .. } | Push(_) | LoadConstant { .. }
    )
}

pub(super) fn plain(instructions: impl IntoIterator<Item = Instruction>) -> Vec<Op> {
    instructions.into_iter().map(Op::Plain).collect()
}

pub(super) fn pop(slots: u16) -> Instruction {
    Instruction::Stack(if slots == 2 {
        StackOp::Pop2
    } else {
        StackOp::Pop
    })
}

/// Zero or one of a numeric kind.
pub(super) fn number(kind: ValueKind, value: u8) -> Instruction {
    Instruction::Push(match kind {
        ValueKind::Int => Literal::Int(value.into()),
        ValueKind::Long => Literal::Long(value),
        ValueKind::Float => Literal::Float(value),
        ValueKind::Double => Literal::Double(value),
        ValueKind::Reference => Literal::Null,
    })
}

pub(super) fn arithmetic_sign(op: ArithmeticOp) -> &'static str {
    [
        "+", "-", "*", "/", "%", "-", "<<", ">>", ">>>", "&", "|", "^",
    ][op as usize]
}

pub(super) fn relation_sign(relation: Relation) -> &'static str {
    ["==", "!=", "<", ">=", ">", "<="][relation as usize]
}

pub(super) fn relation_of(condition: Condition) -> Relation {
    match condition {
        Condition::Zero(relation) | Condition::Ints(relation) => relation,
        Condition::SameReference | Condition::Null => Relation::Equal,
        Condition::DifferentReference | Condition::NotNull => Relation::NotEqual,
    }
}

/// The same test of the same operands by another relation. References have only two.
pub(super) fn with_relation(condition: Condition, relation: Relation) -> Condition {
    match condition {
        Condition::Zero(_) => Condition::Zero(relation),
        Condition::Ints(_) => Condition::Ints(relation),
        _ if relation_of(condition) == relation => condition,
        _ => condition.negated(),
    }
}
