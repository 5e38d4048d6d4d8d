//! The calls and field accesses that only the weaver writes, with their operands.

use pickglass_classfile::{Instruction, InstructionIndex, MemberRef};

use super::boundaries::is_aspect_lookup;
use super::stack::Stack;
use crate::idioms::reading::{Reading, indices};
use crate::shape::around_part;
use crate::variables::is_weavers_field;
use crate::{AdviceKind, Shape, closure_number};

const RUNTIME: &str = "org/aspectj/runtime/";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Before advice, or the set-up of a join point, a `cflow` or a per-clause.
    Entering,
    /// After or after-returning advice, or clean-up.
    Leaving,
    AfterThrowing,
    /// Annotation-style advice of an aspect outside the program, whose kind nothing tells.
    UnknownAdvice,
    /// Around advice, with the number of the around body that it proceeds to.
    Around(u32),
    /// Around advice with no closure, until its body has been found.
    Unlinked,
    /// The call of an around body where the advice's residue is false.
    Bypass(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// Where its operands begin, and once they are found, its residue.
    pub start: InstructionIndex,
    pub at: InstructionIndex,
    pub purpose: Purpose,
}

/// Returns the calls in the order of the code.
pub fn filter(reading: &mut Reading, stack: &Stack) -> Vec<Call> {
    let mut calls = Vec::new();
    for (at, instruction) in reading.code.iter() {
        let purpose = match *instruction {
            _ if reading.is_generated(at) => None,
            Instruction::Field { op, .. } => {
                let is_weavers = reading.field(at).is_some_and(|f| is_weavers_field(f.name));
                (is_weavers && op.is_static()).then_some(Purpose::Entering)
            }
            _ => (reading.callee(at)).and_then(|callee| purpose(reading, stack, at, callee)),
        };
        if let Some(purpose) = purpose {
            let start = stack.operands_start(reading, at);
            reading.mark_range(start..at.next());
            // What lies among its operands is no call in its own right.
            calls.truncate(calls.partition_point(|call: &Call| call.at < start));
            calls.push(Call { start, at, purpose });
        } else if (reading.callee(at)).is_some_and(|callee| callee.owner.starts_with(RUNTIME)) {
            // Boxing, of a value that may be the author's.
            reading.mark(at);
        }
    }
    link_bodies(reading, &mut calls);
    calls
}

/// The method's bodies that no call names belong, in order, to the advice that has no closure.
fn link_bodies(reading: &Reading, calls: &mut [Call]) {
    let program = reading.program;
    let purposes: Vec<_> = calls.iter().map(|call| call.purpose).collect();
    let methods = program[reading.method.class]
        .methods()
        .map(|each| &program[each]);
    let unnamed = methods.filter_map(|method| match method.shape {
        Shape::AroundBody(number) if method.host == Some(reading.id) => {
            Some(Purpose::Around(number)).filter(|around| !purposes.contains(around))
        }
        _ => None,
    });
    let unlinked = calls
        .iter_mut()
        .filter(|call| call.purpose == Purpose::Unlinked);
    for (call, purpose) in unlinked.zip(unnamed) {
        call.purpose = purpose;
    }
}

fn purpose(
    reading: &Reading,
    stack: &Stack,
    at: InstructionIndex,
    callee: MemberRef,
) -> Option<Purpose> {
    if callee.owner.starts_with(RUNTIME) {
        return match callee.name {
            "makeJP" | "inc" | "push" => Some(Purpose::Entering),
            "dec" | "pop" | "unlink" => Some(Purpose::Leaving),
            _ => None,
        };
    }
    match around_part(callee.name) {
        Some(Shape::InlinedAdvice(number)) => return number.checked_sub(1).map(Purpose::Around),
        Some(Shape::AroundBody(body)) => {
            // In inlined advice this is the author's `proceed`.
            let proceeds = reading.method.shape == Shape::InlinedAdvice(body.saturating_add(1));
            return (!proceeds).then_some(Purpose::Bypass(body));
        }
        _ => {}
    }
    match callee
        .name
        .strip_prefix("ajc$")
        .and_then(|rest| rest.split('$').next())
    {
        Some("perObjectBind" | "perCflowPush" | "interFieldInit") => Some(Purpose::Entering),
        Some("preClinit" | "postClinit") => Some(Purpose::Leaving),
        _ => advice_purpose(reading, stack, at, callee),
    }
}

fn advice_purpose(
    reading: &Reading,
    stack: &Stack,
    at: InstructionIndex,
    callee: MemberRef,
) -> Option<Purpose> {
    let program = reading.program;
    let declared = program.resolve_method(callee);
    let named = AdviceKind::of_woven_name(callee.name);
    let kind = match declared.map(|method| program[method].shape) {
        Some(Shape::Advice(kind)) => Some(kind),
        Some(_) => return None,
        None => named,
    };
    // The author can call annotation-style advice too, but does not ask `aspectOf` for the receiver.
    let start = stack.operands_start(reading, at);
    let receiver_depth = stack.depth(start)?.checked_add(1);
    let mut operands = indices(start..at);
    let is_lookup = |each: InstructionIndex| {
        stack.depth(each.next()) == receiver_depth
            && reading.callee(each).is_some_and(is_aspect_lookup)
    };
    if named.is_none() && !operands.any(is_lookup) {
        return None;
    }
    let closure = indices(start..at).find_map(|each| closure_number(reading.named_class(each)?));
    match (kind, closure) {
        (_, Some(number)) => number.checked_sub(1).map(Purpose::Around),
        (Some(AdviceKind::Around), None) => Some(Purpose::Unlinked),
        (Some(AdviceKind::Before), _) => Some(Purpose::Entering),
        (Some(AdviceKind::After | AdviceKind::AfterReturning), _) => Some(Purpose::Leaving),
        (Some(AdviceKind::AfterThrowing), _) => Some(Purpose::AfterThrowing),
        (None, _) => {
            let is_statement = reading.starts_line(start) && reading.starts_line(at.next());
            (callee.descriptor.ends_with('V') && !is_statement).then_some(Purpose::UnknownAdvice)
        }
    }
}
