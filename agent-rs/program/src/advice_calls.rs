//! The calls to advice, as far as one class shows them.

use pickglass_classfile::{ClassFile, Code, Instruction, InstructionIndex, InvokeKind, Method};

use crate::idioms::is_aspect_lookup;
use crate::shape::around_part;
use crate::{AdviceKind, Flow, Shape, Source, Values, closure_number};

/// A call that is to advice, unless the author has asked `aspectOf` for its receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PossibleAdvice {
    pub at: InstructionIndex,
    /// For around advice that can proceed, the number of its closure or its inlined copy.
    pub around: Option<u32>,
}

/// In the order of the code.
pub fn possible_advice(class: &ClassFile, code: &Code) -> Vec<PossibleAdvice> {
    let pool = class.pool();
    let callee = |at: InstructionIndex| code[at].callee(pool);
    if !code
        .iter()
        .any(|(at, _)| callee(at).is_some_and(is_aspect_lookup))
    {
        return Vec::new();
    }
    let values = Values::new(code, pool, &Flow::new(code)).ok();
    let is_on_aspect = |at| {
        let receiver = values
            .as_ref()
            .and_then(|values| Some(values.source(*values.operands(at).first()?)));
        matches!(receiver, Some(Source::Instruction(lookup)) if callee(lookup).is_some_and(is_aspect_lookup))
    };
    let mut found = Vec::new();
    let mut closure = None;
    for (at, instruction) in code.iter() {
        let (&Instruction::Invoke { kind, .. }, Some(callee)) = (instruction, callee(at)) else {
            continue;
        };
        closure = closure_number(callee.owner).or(closure);
        if let Some(Shape::InlinedAdvice(number)) = around_part(callee.name) {
            let around = Some(number);
            found.push(PossibleAdvice { at, around });
        } else if kind == InvokeKind::Virtual
            && (AdviceKind::of_woven_name(callee.name).is_some() || is_on_aspect(at))
        {
            let around = closure.take();
            found.push(PossibleAdvice { at, around });
        }
    }
    found
}

/// A call to the code that around advice took the place of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BodyCall<'a> {
    pub at: InstructionIndex,
    /// The class that holds the body.
    pub owner: &'a str,
    /// That of the body's closure or inlined advice.
    pub number: u32,
    /// Whether it is the advice that proceeds. Otherwise its residue was false.
    pub proceeds: bool,
}

pub fn body_calls<'a>(class: &'a ClassFile, method: &Method, code: &Code) -> Vec<BodyCall<'a>> {
    let call = |(at, instruction): (InstructionIndex, &Instruction)| {
        let Instruction::Invoke { index, .. } = *instruction else {
            return None;
        };
        let callee = class.pool().member(index).ok()?;
        let Shape::AroundBody(body) = around_part(callee.name)? else {
            return None;
        };
        let number = body.checked_add(1)?;
        Some(BodyCall {
            at,
            owner: callee.owner,
            number,
            proceeds: closure_number(class.name()).is_some()
                || around_part(method.name()) == Some(Shape::InlinedAdvice(number)),
        })
    };
    code.iter().filter_map(call).collect()
}

/// Whether a class may call advice or an around body. It reads no code.
pub fn may_be_advised(class: &ClassFile) -> bool {
    let mut members = class.pool().members();
    members.any(|(_, member)| is_aspect_lookup(member) || around_part(member.name).is_some())
}
