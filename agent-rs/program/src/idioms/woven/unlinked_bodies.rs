//! Annotation-style around advice that takes no join point cannot proceed, so where it is not inlined
//! the weaver makes no closure, and nothing links the around body to the method it was cut from.
//!
//! Order does. Bodies are numbered method by method and shadow by shadow, a body after those that
//! were cut out of it. So going backwards, each such call to advice has the highest number left.

use pickglass_classfile::{Instruction, InstructionIndex};

use super::boundaries::is_aspect_lookup;
use crate::idioms::reading::Reading;
use crate::shape::around_part;
use crate::{AdviceKind, ClassIndex, MethodId, Program, Shape, closure_number};

/// Each such body with its host, or nothing if the calls and the bodies do not pair up.
pub(crate) fn hosts_of_unlinked_bodies(
    program: &Program,
    class: ClassIndex,
) -> Vec<(MethodId, MethodId)> {
    let is_body = |&method: &MethodId| matches!(program[method].shape, Shape::AroundBody(_));
    let (mut unlinked, others): (Vec<_>, Vec<_>) = program[class].methods().partition(is_body);
    if unlinked.iter().all(|&body| program[body].host.is_some()) {
        return Vec::new();
    }
    let linked: Vec<_> = program[class]
        .methods()
        .flat_map(|each| shadows(program, each))
        .collect();
    unlinked.retain(|&body| !linked.iter().any(|&(_, known)| known == Some(body)));

    let is_copy = |method: MethodId| matches!(program[method].shape, Shape::InlinedAdvice(_));
    let others = others.into_iter().filter(|&method| !is_copy(method));
    let mut waiting: Vec<_> = others.flat_map(|method| shadows(program, method)).collect();
    let mut pairs = Vec::new();
    // Each shadow is met once, unless the class is malformed and a body is its own host.
    for _ in 0..linked.len() {
        let Some((host, known)) = waiting.pop() else {
            break;
        };
        let Some(body) = known.or_else(|| unlinked.pop()) else {
            return Vec::new();
        };
        if known.is_none() && program[host].shape.is_authored() {
            pairs.push((body, host));
        }
        waiting.extend(shadows(program, body));
    }
    if unlinked.is_empty() {
        pairs
    } else {
        Vec::new()
    }
}

/// For each around advice that a method runs: the method, and the body if something links to it.
fn shadows(program: &Program, method: MethodId) -> Vec<(MethodId, Option<MethodId>)> {
    let Some(reading) = Reading::new(program, method) else {
        return Vec::new();
    };
    let body = |number| Some(program.around_body(reading.method.class, number));
    let mut has_aspect = false;
    let shadow = |(at, _): (InstructionIndex, &Instruction)| {
        let callee = reading.callee(at)?;
        has_aspect |= is_aspect_lookup(callee);
        let found = match (around_part(callee.name), closure_number(callee.owner)) {
            (Some(Shape::InlinedAdvice(number)), _) | (_, Some(number)) => body(number),
            _ => {
                let advice = &program[program.resolve_method(callee)?];
                (has_aspect && advice.shape == Shape::Advice(AdviceKind::Around)).then_some(None)
            }
        };
        has_aspect &= found.is_none();
        found.map(|body| (method, body))
    };
    reading.code.iter().filter_map(shadow).collect()
}
