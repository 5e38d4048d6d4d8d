//! What around advice took the place of: one call or field access, or a whole method's body.

use pickglass_classfile::InstructionIndex;

use super::calls::{Call, Purpose};
use crate::idioms::reading::Reading;
use crate::idioms::steps::{Action, Steps};
use crate::{MethodId, Program, Shape};

/// Returns the numbers of the around bodies that hold an execution.
pub fn filter(reading: &mut Reading, calls: &[Call]) -> Vec<u32> {
    let mut executions = Vec::new();
    for call in calls {
        if let Purpose::Around(number) = call.purpose
            && let Some(id) = body_cut_from(reading, number)
            && let Some(body) = super::read(reading.program, id)
        {
            let steps = Steps::of(&body).0;
            let is_call_or_access = matches!(steps[..], [only]
                if is_named_after(&body, only.action)
                    && (!is_own_name(reading, &body) || same_line(reading, call.at, &body)));
            if !is_call_or_access {
                executions.push(number);
            }
            let actions = steps.iter().map(|step| step.action).collect();
            reading.replaced.insert(call.at, actions);
        }
    }
    executions
}

/// A statement whose call was intercepted has run, even if the advice did not proceed. It may
/// consist of nothing else, so the advice's call stands for it.
pub fn keep_reached_lines(reading: &mut Reading, calls: &[Call], executions: &[u32]) {
    for call in calls {
        if let Purpose::Around(number) = call.purpose
            && !executions.contains(&number)
            && let Some(id) = body_cut_from(reading, number)
            && let Some(body) = Reading::new(reading.program, id)
            && same_line(reading, call.at, &body)
        {
            reading.found.generated[call.at.as_usize()] = false;
        }
    }
}

/// A body has a member only if its chain of hosts ends, so that reading it ends too.
fn body_cut_from(reading: &Reading, number: u32) -> Option<MethodId> {
    let program = reading.program;
    let body = program.around_body(reading.method.class, number.checked_add(1)?)?;
    (program[body].host == Some(reading.id) && program[body].member.is_some()).then_some(body)
}

/// The name of the method that a shadow executes or calls, or of the field that it accesses.
fn signature_name<'p>(reading: &Reading<'p>) -> &'p str {
    let name = reading.method.info.name();
    match name
        .rsplit_once("_aroundBody")
        .map_or(name, |(stem, _)| stem)
    {
        "init$" => "<init>",
        stem => stem,
    }
}

fn is_named_after(body: &Reading, action: Action) -> bool {
    // Accessors and dispatchers end in the name of the member that they reach.
    matches!(action, Action::Call(member) | Action::Field(member)
        if member.name.ends_with(signature_name(body)))
}

/// A method that only calls its namesake gives the same body for that call as for its execution.
fn is_own_name(host: &Reading, body: &Reading) -> bool {
    signature_name(host).ends_with(signature_name(body))
}

fn same_line(host: &Reading, at: InstructionIndex, body: &Reading) -> bool {
    let line = host.code.line(at);
    !body.code.lines.is_empty() && body.code.lines.iter().all(|entry| Some(entry.line) == line)
}

impl Program<'_> {
    /// The method that an around body's code was in before the weaver moved it. Any other method
    /// is its own answer.
    pub fn uncut(&self, mut method: MethodId) -> MethodId {
        while let (Shape::AroundBody(_), Some(host), Some(_)) =
            (self[method].shape, self[method].host, self[method].member)
        {
            method = host;
        }
        method
    }
}
