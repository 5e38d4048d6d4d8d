//! Rules out the shadows that a pointcut cannot select.
//!
//! Woven code does not always show a call's shadow: before advice on an execution looks like that
//! on its first statement. The pointcut nearly always allows only one of them.

use pickglass_aspectj::{Designator, Pointcut, Signature, TypePattern, wildcard};
use pickglass_program::{MethodId, Program};

use crate::shadow::{Kind, Shadow};

pub fn may_select(program: &Program, pointcut: &Pointcut, shadow: &Shadow) -> bool {
    // Only names are compared, so no primitive is ever known to hold.
    let judge = |primitive: &Pointcut| (!allows(program, primitive, shadow)).then_some(false);
    pointcut.judge(&judge) != Some(false)
}

fn allows(program: &Program, primitive: &Pointcut, shadow: &Shadow) -> bool {
    let kind = shadow.kind;
    let within = program[shadow.within].info;
    let class = program[program[shadow.within].class].file.name();
    match primitive {
        Pointcut::Member(Designator::WithinCode, _) => true,
        Pointcut::Member(designator, signature) => {
            kind == kind_of(*designator, signature) && fits(program, signature, shadow)
        }
        Pointcut::Handler(_) => kind == Kind::Handler,
        Pointcut::StaticInitialization(pattern) => {
            kind == Kind::StaticInitialization && (pattern.subtypes || pattern.may_name(class))
        }
        Pointcut::AdviceExecution => kind == Kind::AdviceExecution,
        Pointcut::Lock => kind == Kind::Lock,
        Pointcut::Unlock => kind == Kind::Unlock,
        Pointcut::Within(pattern) => {
            let mut outer = class.match_indices('$').map(|(end, _)| &class[..end]);
            pattern.subtypes || pattern.may_name(class) || outer.any(|it| pattern.may_name(it))
        }
        Pointcut::Typed { designator, name } => match designator.as_str() {
            "@annotation" => is_annotated(program, shadow, name),
            "this" | "@this" => !within.access().is_static() || within.name().starts_with("ajc$"),
            _ => true,
        },
        _ => true,
    }
}

fn kind_of(designator: Designator, signature: &Signature) -> Kind {
    match (designator, signature.is_constructor()) {
        (Designator::Call, true) => Kind::ConstructorCall,
        (Designator::Call, false) => Kind::MethodCall,
        (Designator::Execution | Designator::WithinCode, true) => Kind::ConstructorExecution,
        (Designator::Execution | Designator::WithinCode, false) => Kind::MethodExecution,
        (Designator::Get, _) => Kind::Get,
        (Designator::Set, _) => Kind::Set,
        (Designator::Initialization, _) => Kind::Initialization,
        (Designator::PreInitialization, _) => Kind::PreInitialization,
    }
}

fn fits(program: &Program, signature: &Signature, shadow: &Shadow) -> bool {
    let pattern = &signature.declaring;
    let is_declared = match signature.is_constructor() {
        true => {
            pattern.subtypes
                || shadow.declaring.starts_with('[')
                || pattern.may_name(&shadow.declaring)
        }
        false => {
            wildcard(&signature.name, &shadow.name)
                && may_declare(program, pattern, &shadow.declaring)
        }
    };
    is_declared
        && signature.takes(shadow.parameters())
        && (signature.annotations.iter()).all(|name| is_annotated(program, shadow, name))
}

/// A member's pattern may name any supertype, and those outside the program are not known.
fn may_declare(program: &Program, pattern: &TypePattern, class: &str) -> bool {
    program.class_named(class).is_none_or(|class| {
        program.lineage(class).into_iter().any(|each| {
            let file = program[each].file;
            let mut parents = file.super_name().into_iter().chain(file.interfaces());
            pattern.may_name(file.name())
                || parents.any(|parent| match parent {
                    "java/lang/Object" => pattern.may_name(parent),
                    _ => program.class_named(parent).is_none(),
                })
        })
    })
}

/// `name` is that of a type, or of a parameter that binds the annotation.
fn is_annotated(program: &Program, shadow: &Shadow, name: &str) -> bool {
    let is_execution = matches!(
        shadow.kind,
        Kind::MethodExecution | Kind::ConstructorExecution
    );
    !is_execution || may_have(program, shadow.within, name)
}

fn may_have(program: &Program, method: MethodId, name: &str) -> bool {
    let is_parameter = name.starts_with(char::is_lowercase) && !name.contains('.');
    let pattern = TypePattern {
        name: (!is_parameter).then(|| name.to_owned()),
        subtypes: false,
    };
    let annotations = program[method].info.annotations().unwrap_or_default();
    annotations.iter().any(|it| pattern.may_name(it))
}
