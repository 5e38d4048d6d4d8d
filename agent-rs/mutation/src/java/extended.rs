//! The operators of the group `java-extended`.

use pickglass_classfile::{ArithmeticOp, Condition, FieldOp, FieldType, Instruction};
use pickglass_classfile::{InstructionIndex, Literal, MemberRef, Relation, StackOp, ValueKind};
use pickglass_program::is_accessor_name;
use rustc_hash::FxHashSet;

use super::Change;
use super::site::{
    Site, arithmetic_sign, number, plain, relation_of, relation_sign, with_relation,
};
use super::source::{Compounds, Shown};
use crate::Operator;

const ARITHMETIC: &[ArithmeticOp] = &[
    ArithmeticOp::Add,
    ArithmeticOp::Subtract,
    ArithmeticOp::Multiply,
    ArithmeticOp::Divide,
    ArithmeticOp::Remainder,
];
const SHIFTS: &[ArithmeticOp] = &[
    ArithmeticOp::ShiftLeft,
    ArithmeticOp::ShiftRight,
    ArithmeticOp::UnsignedShiftRight,
];
const BITWISE: &[ArithmeticOp] = &[ArithmeticOp::And, ArithmeticOp::Or, ArithmeticOp::Xor];

pub(super) fn changes(site: &Site, compounds: &Compounds) -> Vec<Change> {
    let is_compound = |sign: &str| compounds.contains(&(site.position.line, format!("{sign}=")));
    match *site.instruction() {
        Instruction::Branch { condition, target } => conditional(site, condition, target),
        Instruction::Arithmetic { op, kind } => {
            let sign = arithmetic_sign(op);
            let operator = match is_stored(site) {
                true if is_compound(sign) => Operator::Asrs,
                // A field's `++`.
                true if compounds.contains(&(site.position.line, sign.repeat(2))) => {
                    return Vec::new();
                }
                _ if ARITHMETIC.contains(&op) => Operator::Aorb,
                _ => return Vec::new(),
            };
            others(operator, op, |op| {
                vec![Instruction::Arithmetic { op, kind }]
            })
        }
        Instruction::Increment { slot, amount } => {
            let (op, amount) = match amount < 0 && is_compound("-") {
                true => (ArithmeticOp::Subtract, amount.wrapping_neg()),
                false if is_compound("+") => (ArithmeticOp::Add, amount),
                false => return Vec::new(),
            };
            let kind = ValueKind::Int;
            others(Operator::Asrs, op, |op| {
                vec![
                    Instruction::Load { kind, slot },
                    Instruction::Push(Literal::Int(amount)),
                    Instruction::Arithmetic { op, kind },
                    Instruction::Store { kind, slot },
                ]
            })
        }
        _ => insertions(site).unwrap_or_default(),
    }
}

fn is_stored(site: &Site) -> bool {
    let mut later = site.code.instructions[site.at.next().as_usize()..].iter();
    let taker = later.find(|it| !matches!(it, Instruction::Convert { .. } | Instruction::Stack(_)));
    taker.is_some_and(|taker| match taker {
        Instruction::Store { .. } | Instruction::ArrayStore(_) => true,
        Instruction::Field { op, .. } => op.is_write(),
        _ => site
            .member(taker)
            .is_some_and(|it| is_accessor_name(it.name) && it.descriptor.ends_with('V')),
    })
}

/// One change for each other operator of the family.
fn others(
    operator: Operator,
    op: ArithmeticOp,
    code: impl Fn(ArithmeticOp) -> Vec<Instruction>,
) -> Vec<Change> {
    let family = [ARITHMETIC, SHIFTS, BITWISE]
        .into_iter()
        .find(|it| it.contains(&op));
    let suffix = if operator == Operator::Asrs { "=" } else { "" };
    let change = |&other: &ArithmeticOp| {
        let (from, to) = (arithmetic_sign(op), arithmetic_sign(other));
        let description = format!("`{from}{suffix}` becomes `{to}{suffix}`");
        Change::new(operator, description, plain(code(other))).shown(Shown::Arithmetic { from, to })
    };
    family
        .into_iter()
        .flatten()
        .filter(|&&it| it != op)
        .map(change)
        .collect()
}

fn conditional(site: &Site, condition: Condition, target: InstructionIndex) -> Vec<Change> {
    use Relation::*;
    let branch = |condition| plain([Instruction::Branch { condition, target }]);
    let own = relation_of(condition);
    let relations: &[Relation] = match condition {
        Condition::Zero(Equal | NotEqual) | Condition::Ints(Equal | NotEqual)
            if !compares_numbers(site) =>
        {
            &[]
        }
        Condition::Zero(_) | Condition::Ints(_) => {
            &[Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual]
        }
        _ => &[Equal, NotEqual],
    };
    // As the source has it where the branch leads past the guarded code.
    let sign = |relation: Relation| relation_sign(relation.negated());
    let replacements = relations.iter().filter(|&&it| it != own).map(|&other| {
        let (from, to) = (sign(own), sign(other));
        Change::new(
            Operator::Ror,
            format!("`{from}` becomes `{to}`"),
            branch(with_relation(condition, other)),
        )
        .shown(Shown::Relation(own, other))
    });
    let negation = Change::new(
        Operator::Coi,
        "a condition is negated",
        branch(condition.negated()),
    );
    replacements
        .chain([negation.shown(Shown::Negation)])
        .collect()
}

/// Booleans are tested by the same instructions.
fn compares_numbers(site: &Site) -> bool {
    let is_number = |descriptor: &str| descriptor.ends_with(['I', 'S', 'B', 'C']);
    site.straight_before()
        .last()
        .is_some_and(|last| match *last {
            Instruction::Load { slot, .. } => site.local(slot).is_some_and(|(_, it)| is_number(it)),
            Instruction::Arithmetic { op, .. } => !BITWISE.contains(&op),
            Instruction::Compare(_) | Instruction::ArrayLength | Instruction::Convert { .. } => {
                true
            }
            Instruction::Push(_) | Instruction::LoadConstant { .. } => true,
            _ => site.member(last).is_some_and(|it| is_number(it.descriptor)),
        })
}

/// AOIU, LOI and AOIS, where the instruction reads a numeric variable.
fn insertions(site: &Site) -> Option<Vec<Change>> {
    let read = site.instruction();
    let member = site.member(read);
    let (name, descriptor) = match (read, member) {
        (&Instruction::Load { slot, .. }, _) => site.local(slot)?,
        (Instruction::Field { op, .. }, Some(field)) if !op.is_write() => {
            (field.name, field.descriptor)
        }
        (_, Some(call)) if is_accessor_name(call.name) && call.name.starts_with("ajc$") => {
            (call.name, call.descriptor.rsplit(')').next()?)
        }
        _ => return None,
    };
    let name = name.rsplit('$').next()?;
    let kind = FieldType::parse(descriptor)
        .filter(|_| matches!(descriptor, "I" | "J" | "F" | "D"))?
        .kind();
    let arithmetic = |op| Instruction::Arithmetic { op, kind };
    let negated = [read.clone(), arithmetic(ArithmeticOp::Negate)];
    let mut changes = vec![Change::new(
        Operator::Aoiu,
        format!("`{name}` becomes `-{name}`"),
        plain(negated.clone()),
    )];
    if matches!(kind, ValueKind::Int | ValueKind::Long) {
        let ops = plain(
            negated
                .into_iter()
                .chain([number(kind, 1), arithmetic(ArithmeticOp::Subtract)]),
        );
        changes.push(Change::new(
            Operator::Loi,
            format!("`{name}` becomes `~{name}`"),
            ops,
        ));
    }
    let is_wide = kind.slots() == 2;
    let dup = |narrow, wide| Instruction::Stack(if is_wide { wide } else { narrow });
    let (before, keep, write) = match *read {
        Instruction::Load { slot, .. } => (
            None,
            dup(StackOp::Dup, StackOp::Dup2),
            Instruction::Store { kind, slot },
        ),
        Instruction::Field { op, index } if member.is_some_and(|it| is_writable(site, it)) => {
            match op {
                FieldOp::GetStatic => (
                    None,
                    dup(StackOp::Dup, StackOp::Dup2),
                    Instruction::Field {
                        op: FieldOp::PutStatic,
                        index,
                    },
                ),
                _ => (
                    Some(Instruction::Stack(StackOp::Dup)),
                    dup(StackOp::DupX1, StackOp::Dup2X1),
                    Instruction::Field {
                        op: FieldOp::PutField,
                        index,
                    },
                ),
            }
        }
        _ => return Some(changes),
    };
    for (sign, op) in [("++", ArithmeticOp::Add), ("--", ArithmeticOp::Subtract)] {
        let change = |text: String, middle: [Instruction; 3]| {
            let code = before
                .iter()
                .chain([read])
                .cloned()
                .chain(middle)
                .chain([write.clone()]);
            Change::new(
                Operator::Aois,
                format!("`{name}` becomes `{text}`"),
                plain(code),
            )
        };
        let is_dead = matches!(*read, Instruction::Load { slot, .. } if !is_read_later(site, slot));
        changes.extend([
            change(
                format!("{sign}{name}"),
                [number(kind, 1), arithmetic(op), keep.clone()],
            ),
            Change {
                equivalence: is_dead.then_some("nothing reads the variable afterwards"),
                ..change(
                    format!("{name}{sign}"),
                    [keep.clone(), number(kind, 1), arithmetic(op)],
                )
            },
        ]);
    }
    Some(changes)
}

/// A library's field may be final.
fn is_writable(site: &Site, field: MemberRef) -> bool {
    let program = site.program;
    let lineage = program
        .class_named(field.owner)
        .map(|it| program.lineage(it))
        .unwrap_or_default();
    let mut fields = lineage
        .into_iter()
        .flat_map(|class| program[class].file.fields());
    fields
        .find(|it| it.name() == field.name)
        .is_some_and(|it| !it.access().is_final())
}

fn is_read_later(site: &Site, local: u16) -> bool {
    let code = site.code;
    let (mut waiting, mut seen) = (vec![site.at.next()], FxHashSet::default());
    while let Some(at) = waiting.pop() {
        if at >= code.end() || !seen.insert(at) {
            continue;
        }
        waiting.extend(
            code.handlers
                .iter()
                .filter(|it| it.covers(at))
                .map(|it| it.handler),
        );
        match code[at] {
            Instruction::Load { slot, .. } | Instruction::Increment { slot, .. }
                if slot == local =>
            {
                return true;
            }
            Instruction::Jsr(_) | Instruction::Ret { .. } => return true,
            Instruction::Store { slot, .. } if slot == local => {}
            ref other => waiting.extend(
                other
                    .targets()
                    .chain(other.falls_through().then(|| at.next())),
            ),
        }
    }
    false
}
