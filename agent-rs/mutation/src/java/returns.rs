//! The operators that replace a returned value.

use pickglass_classfile::{Constant, FieldType, Instruction, Literal, ValueKind};
use pickglass_instrument::{Op, StaticMethod};
use pickglass_program::Shape;

use super::Change;
use super::site::{Site, number, pop};
use super::source::Shown;
use crate::Operator;
use crate::probes::RUNTIME;

/// A class's internal name, its empty value in the source, and a method that gives it.
type Empty = (&'static str, &'static str, StaticMethod);

const fn boxed(class: &'static str, text: &'static str, descriptor: &'static str) -> Empty {
    (class, text, StaticMethod::new(class, "valueOf", descriptor))
}

const fn list(class: &'static str) -> Empty {
    (
        class,
        "java.util.Collections.emptyList()",
        StaticMethod::new(COLLECTIONS, "emptyList", "()Ljava/util/List;"),
    )
}

const COLLECTIONS: &str = "java/util/Collections";
static BOOLEAN: StaticMethod =
    StaticMethod::new("java/lang/Boolean", "valueOf", "(Z)Ljava/lang/Boolean;");

#[rustfmt::skip]
static EMPTY: [Empty; 14] = [
    boxed("java/lang/Integer", "0", "(I)Ljava/lang/Integer;"),
    boxed("java/lang/Short", "0", "(S)Ljava/lang/Short;"),
    boxed("java/lang/Character", "0", "(C)Ljava/lang/Character;"),
    boxed("java/lang/Long", "0L", "(J)Ljava/lang/Long;"),
    boxed("java/lang/Float", "0f", "(F)Ljava/lang/Float;"),
    boxed("java/lang/Double", "0d", "(D)Ljava/lang/Double;"),
    ("java/lang/String", "\"\"", StaticMethod::new(RUNTIME, "emptyString", "()Ljava/lang/String;")),
    ("java/util/Optional", "java.util.Optional.empty()",
        StaticMethod::new("java/util/Optional", "empty", "()Ljava/util/Optional;")),
    ("java/util/stream/Stream", "java.util.stream.Stream.empty()",
        StaticMethod::new(RUNTIME, "emptyStream", "()Ljava/util/stream/Stream;")),
    ("java/util/Map", "java.util.Collections.emptyMap()",
        StaticMethod::new(COLLECTIONS, "emptyMap", "()Ljava/util/Map;")),
    ("java/util/Set", "java.util.Collections.emptySet()",
        StaticMethod::new(COLLECTIONS, "emptySet", "()Ljava/util/Set;")),
    list("java/util/List"),
    list("java/util/Collection"),
    list("java/lang/Iterable"),
];

pub(super) fn changes(site: &Site) -> Vec<Change> {
    let method = &site.program[site.method];
    let is_weavers =
        method.shape == Shape::PointcutTest || method.info.name().starts_with("ajc$preInter");
    // Compilers write this lambda for `int[]::new`.
    let makes_array = matches!(
        site.code.instructions[..],
        [
            Instruction::Load { .. },
            Instruction::NewPrimitiveArray(_) | Instruction::NewReferenceArray(_),
            _
        ]
    );
    let is_generated = is_weavers || method.shape == Shape::Lambda && makes_array;
    let result = method
        .info
        .parsed_descriptor()
        .ok()
        .and_then(|it| it.result());
    let Some(result) = result.filter(|_| site.is_return && !is_generated) else {
        return Vec::new();
    };
    let push = |kind, value| Op::Plain(number(kind, value));
    let truths = |boxing: Option<Op>| {
        [
            (Operator::FalseReturns, "false", 0),
            (Operator::TrueReturns, "true", 1),
        ]
        .map(|(operator, text, value)| {
            (
                operator,
                text,
                [push(ValueKind::Int, value)]
                    .into_iter()
                    .chain(boxing.clone())
                    .collect(),
            )
        })
        .to_vec()
    };
    let empty = EMPTY.iter().find(|it| result.class_name() == Some(it.0));
    let values = match (result.descriptor(), empty) {
        ("Z", _) => truths(None),
        ("Ljava/lang/Boolean;", _) => truths(Some(Op::InvokeStatic(&BOOLEAN))),
        (_, Some((_, text, maker))) => {
            let zero = FieldType::parse(&maker.descriptor[1..2]).map(|it| push(it.kind(), 0));
            vec![(
                Operator::EmptyReturns,
                *text,
                zero.into_iter().chain([Op::InvokeStatic(maker)]).collect(),
            )]
        }
        _ if result.kind() == ValueKind::Reference => {
            vec![(Operator::NullReturns, "null", vec![push(result.kind(), 0)])]
        }
        _ => vec![(
            Operator::PrimitiveReturns,
            "0",
            vec![push(result.kind(), 0)],
        )],
    };
    let values = values
        .into_iter()
        .filter(|(_, text, value)| !is_returned_already(site, text, value));
    let change = |(operator, text, value): (Operator, &'static str, Vec<Op>)| {
        // Under after advice a return is a store, and frames may give its local a narrower type.
        let may_not_fit = matches!(value.last(), Some(Op::InvokeStatic(_)))
            && (text.starts_with("java.util.") && !text.contains("Optional")
                || matches!(
                    site.straight_before(),
                    [.., Instruction::Push(Literal::Null)]
                ));
        let is_deferred = may_not_fit && !matches!(site.instruction(), Instruction::Return(_));
        let last = match is_deferred {
            true => Instruction::Return(Some(ValueKind::Reference)),
            false => site.instruction().clone(),
        };
        let ops = [Op::Plain(pop(result.slots()))]
            .into_iter()
            .chain(value)
            .chain([Op::Plain(last)]);
        let description = format!(
            "`{}` is returned instead",
            text.replace("java.util.stream.", "")
                .replace("java.util.", "")
        );
        Change {
            is_deferred,
            ..Change::new(operator, description, ops.collect()).shown(Shown::Return(text))
        }
    };
    values.map(change).collect()
}

/// Whether the statement is just `return` with that value, so that there is nothing to change.
fn is_returned_already(site: &Site, text: &str, value: &[Op]) -> bool {
    let before = site.straight_before();
    let pool = site.program[site.method].info.pool();
    let is_same = |(instruction, op): (&Instruction, &Op)| match op {
        Op::Plain(plain) => plain == instruction,
        Op::InvokeStatic(maker) => site
            .member(instruction)
            .is_some_and(|it| (it.owner, it.name) == (maker.owner, maker.name)),
        _ => false,
    };
    let is_spelled_otherwise = before
        .last()
        .is_some_and(|last| match (last, site.member(last)) {
            (Instruction::LoadConstant { index, .. }, _) => {
                text == "\"\"" && pool.constant(*index) == Ok(Constant::String(""))
            }
            (_, Some(it)) if it.owner == "java/lang/Boolean" => it.name.eq_ignore_ascii_case(text),
            (_, Some(it)) => it.owner == "java/util/stream/Stream" && it.name == "empty",
            _ => false,
        });
    is_spelled_otherwise
        || before.len() >= value.len() && before.iter().rev().zip(value.iter().rev()).all(is_same)
}
