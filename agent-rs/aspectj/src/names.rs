//! Reduces a pointcut's text to what it says of names.

use crate::expression::is_name_part;
use crate::{Designator, Error, Expression, Form, Pointcut, Signature, TypePattern};

impl std::str::FromStr for Pointcut {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(reduce(&Expression::parse(text)?, text))
    }
}

fn reduce(expression: &Expression, text: &str) -> Pointcut {
    let all = |parts: &[Expression]| parts.iter().map(|it| reduce(it, text)).collect();
    match &expression.form {
        Form::All { parts, .. } => Pointcut::All(all(parts)),
        Form::Any { parts, .. } => Pointcut::Any(all(parts)),
        Form::Not(inner) => Pointcut::Not(Box::new(reduce(inner, text))),
        Form::Group(inner) => reduce(inner, text),
        Form::Flow { inner, .. } => Pointcut::Flow(Box::new(reduce(inner, text))),
        Form::Primitive { name, operand } => {
            primitive(&text[name.clone()], text[operand.clone()].trim())
        }
    }
}

fn is_pattern_part(character: char) -> bool {
    is_name_part(character) || "*+".contains(character)
}

fn primitive(designator: &str, operand: &str) -> Pointcut {
    let member = |designator| Pointcut::Member(designator, signature(operand));
    match designator {
        "execution" => member(Designator::Execution),
        "call" => member(Designator::Call),
        "get" => member(Designator::Get),
        "set" => member(Designator::Set),
        "initialization" => member(Designator::Initialization),
        "preinitialization" => member(Designator::PreInitialization),
        "withincode" => member(Designator::WithinCode),
        "handler" => Pointcut::Handler(type_pattern(operand)),
        "staticinitialization" => Pointcut::StaticInitialization(type_pattern(operand)),
        "adviceexecution" => Pointcut::AdviceExecution,
        "lock" if operand.is_empty() => Pointcut::Lock,
        "unlock" if operand.is_empty() => Pointcut::Unlock,
        "within" => Pointcut::Within(type_pattern(operand)),
        "bean" => Pointcut::Bean(operand.to_owned()),
        "args" | "@args" | "if" => Pointcut::Other,
        _ if designator.starts_with('@') || matches!(designator, "this" | "target") => {
            Pointcut::Typed {
                designator: designator.to_owned(),
                name: operand.to_owned(),
            }
        }
        _ => {
            let (owner, name) = designator.rsplit_once('.').unzip();
            Pointcut::Reference {
                owner: owner.map(str::to_owned),
                name: name.unwrap_or(designator).to_owned(),
            }
        }
    }
}

fn type_pattern(text: &str) -> TypePattern {
    let name = text.trim_end_matches('+');
    let is_plain = !name.is_empty() && name.chars().all(is_pattern_part);
    TypePattern {
        name: is_plain.then(|| name.to_owned()),
        subtypes: text.ends_with('+'),
    }
}

/// The text outside parentheses and type arguments, in which each of those is a space or nothing.
fn outline(text: &str) -> String {
    let mut depth = 0_usize;
    let mut kept = String::new();
    for character in text.chars() {
        match character {
            '(' | '<' => {
                kept.extend((depth == 0 && character == '(').then_some(' '));
                depth += 1;
            }
            ')' | '>' => depth = depth.saturating_sub(1),
            _ => kept.extend((depth == 0).then_some(character)),
        }
    }
    kept
}

/// What stands before a parameter list, and the list.
fn split_parameters(text: &str) -> (&str, &str) {
    let text = text.split(" throws ").next().unwrap_or(text).trim_end();
    let mut depth = 0;
    let start = text.strip_suffix(')').and_then(|_| {
        text.rfind(|character| {
            depth += i64::from(character == ')') - i64::from(character == '(');
            depth == 0
        })
    });
    start.map_or((text, ""), |at| {
        (&text[..at], &text[at + 1..text.len() - 1])
    })
}

fn signature(text: &str) -> Signature {
    let (head, parameters) = split_parameters(text);
    let (head, parameters) = (outline(head), outline(parameters));
    let path = head.split_whitespace().next_back().unwrap_or("*");
    let (declaring, name) = path.rsplit_once('.').unwrap_or(("", path));
    let parameters = parameters.split(',').map(str::trim);
    let (open, listed): (Vec<_>, Vec<_>) =
        (parameters.filter(|it| !it.is_empty())).partition(|it| *it == "..");
    let annotations = head
        .split_whitespace()
        .filter_map(|it| it.strip_prefix('@'));
    Signature {
        annotations: (annotations.filter(|it| !it.is_empty()).map(str::to_owned)).collect(),
        // In `a.b..*(..)`, the dots go on to any type.
        declaring: match declaring.strip_suffix('.') {
            Some(package) => type_pattern(&format!("{package}..*")),
            None => type_pattern(declaring),
        },
        name: name.to_owned(),
        parameters: listed.len(),
        is_open: !open.is_empty(),
    }
}
