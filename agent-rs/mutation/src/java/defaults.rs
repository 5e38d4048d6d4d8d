//! The operators of the group `java` that change a condition, a sum or a call.

use pickglass_classfile::{ArithmeticOp, Condition, Instruction, InstructionIndex, InvokeKind};
use pickglass_classfile::{MethodDescriptor, Relation};
use pickglass_program::{WeaverCall, around_host, is_accessor_name};

use super::Change;
use super::site::{Site, arithmetic_sign, plain, pop, relation_of, with_relation};
use super::source::Shown;
use crate::Operator;

pub(super) fn changes(site: &Site) -> Vec<Change> {
    use ArithmeticOp::*;
    match *site.instruction() {
        Instruction::Branch { condition, target } => conditional(condition, target),
        Instruction::Increment { slot, amount } => {
            let opposite = Instruction::Increment {
                slot,
                amount: amount.wrapping_neg(),
            };
            let description = format!(
                "an increment by {amount} becomes one by {}",
                -i32::from(amount)
            );
            vec![
                Change::new(Operator::Increments, description, plain([opposite]))
                    .shown(Shown::Increment),
            ]
        }
        Instruction::Arithmetic { op: Negate, .. } => {
            vec![Change::new(
                Operator::InvertNegs,
                "a unary `-` is removed",
                plain([Instruction::Nop]),
            )]
        }
        Instruction::Arithmetic { op, kind } => {
            let other = match op {
                Add => Subtract,
                Subtract | Negate => Add,
                Multiply => Divide,
                Divide | Remainder => Multiply,
                ShiftLeft => ShiftRight,
                ShiftRight | UnsignedShiftRight => ShiftLeft,
                And => Or,
                Or | Xor => And,
            };
            let (from, to) = (arithmetic_sign(op), arithmetic_sign(other));
            let ops = plain([Instruction::Arithmetic { op: other, kind }]);
            vec![
                Change::new(Operator::Math, format!("`{from}` becomes `{to}`"), ops)
                    .shown(Shown::Arithmetic { from, to }),
            ]
        }
        Instruction::Invoke { kind, .. } => Vec::from_iter(void_call(site, kind)),
        _ => Vec::new(),
    }
}

/// A branch is taken when the source's condition is false as often as when it is true, and
/// compilers differ in which. So no description names the relation.
fn conditional(condition: Condition, target: InstructionIndex) -> Vec<Change> {
    let branch = |condition| plain([Instruction::Branch { condition, target }]);
    let boundary = match relation_of(condition) {
        Relation::Less => Some(Relation::LessOrEqual),
        Relation::LessOrEqual => Some(Relation::Less),
        Relation::Greater => Some(Relation::GreaterOrEqual),
        Relation::GreaterOrEqual => Some(Relation::Greater),
        Relation::Equal | Relation::NotEqual => None,
    };
    let operands = match condition {
        Condition::Zero(_) | Condition::Null | Condition::NotNull => 1,
        _ => 2,
    };
    let (removal, what) = match boundary {
        Some(_) => (Operator::RemoveConditionalsOrderElse, "comparison"),
        None => (Operator::RemoveConditionalsEqualElse, "condition"),
    };
    let mut changes = Vec::from_iter(boundary.map(|relation| {
        let ops = branch(with_relation(condition, relation));
        Change::new(
            Operator::ConditionalsBoundary,
            "a comparison's boundary moves",
            ops,
        )
        .shown(Shown::Boundary)
    }));
    changes.extend([
        Change::new(
            Operator::NegateConditionals,
            "a condition is negated",
            branch(condition.negated()),
        )
        .shown(Shown::Negation),
        Change::new(
            removal,
            format!("a {what} always jumps past the code that it guards"),
            plain([pop(operands), Instruction::Goto(target)]),
        )
        .shown(Shown::Falsehood),
    ]);
    changes
}

fn void_call(site: &Site, kind: InvokeKind) -> Option<Change> {
    let callee = site.member(site.instruction())?;
    let descriptor = MethodDescriptor::parse(callee.descriptor)?;
    // `proceed` has operators of its own, and an accessor is a field's write.
    let is_no_call = callee.name == "<init>"
        || WeaverCall::of(callee).is_some()
        || around_host(callee.name).is_some()
        || is_accessor_name(callee.name);
    if descriptor.result().is_some() || is_no_call {
        return None;
    }
    let receiver = (kind != InvokeKind::Static).then_some(1);
    let operands: Vec<_> = receiver
        .into_iter()
        .chain(descriptor.parameters().map(|it| it.slots()))
        .collect();
    let ops = plain(
        operands
            .into_iter()
            .rev()
            .map(pop)
            .chain([Instruction::Nop]),
    );
    // The weaver puts its own words before the name of an inter-type or a private method.
    let name = callee
        .name
        .strip_prefix("ajc$")
        .and_then(|it| it.rsplit('$').next())
        .unwrap_or(callee.name);
    let description = format!("the call to `{name}` is removed");
    Some(
        Change::new(Operator::VoidMethodCalls, description, ops)
            .shown(Shown::Call(name.to_owned())),
    )
}
