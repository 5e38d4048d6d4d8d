//! What around advice took the place of: one call or field access, or a whole method's body.

use pickglass_classfile::InstructionIndex;

use super::calls::{Call, Purpose};
use crate::idioms::Interception;
use crate::idioms::reading::Reading;
use crate::idioms::steps::{Action, Steps};
use crate::{MethodId, Program, Shape};

pub fn filter(reading: &mut Reading, calls: &[Call]) {
    for (nth, call) in calls.iter().enumerate() {
        if let Purpose::Around(number) = call.purpose
            && let Some(id) = body_cut_from(reading, number)
            && let Some(body) = super::read(reading.program, id)
        {
            let steps = Steps::of(&body).0;
            let actions = steps.iter().map(|step| step.action).collect();
            reading.replaced.insert(call.at, actions);
            if let [only] = steps[..]
                && is_named_after(&body, only.action)
                && !is_execution_of_forwarder(&body, only.at)
            {
                let inner = body.found.interception(only.at);
                let shadow = inner.map_or((id, only.at), |inner| inner.shadow);
                let bypass = calls[nth..]
                    .iter()
                    .find(|later| later.purpose == Purpose::Bypass(number));
                for call in [call].into_iter().chain(bypass) {
                    let interception = Interception { body: id, shadow };
                    reading.found.interceptions.insert(call.at, interception);
                }
            }
        }
    }
}

/// A body is numbered after those that were cut out of it. Holding to that makes reading end.
pub(super) fn body_cut_from(reading: &Reading, number: u32) -> Option<MethodId> {
    let body = (reading.program).around_body(reading.method.class, number.checked_add(1)?);
    body.filter(|_| !matches!(reading.method.shape, Shape::AroundBody(own) if own <= number))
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

/// A method that only calls its namesake has much the same body cut out for that call as for its
/// execution. But the body of a call has one line entry, which stands on the call itself.
fn is_execution_of_forwarder(body: &Reading, step: InstructionIndex) -> bool {
    let mut entries = body.code.lines.iter();
    match (
        body.replaced.contains_key(&step),
        body.found.interception(step),
    ) {
        (false, _) => entries.any(|entry| entry.start != step),
        (true, None) => true,
        // The bodies of one shadow all take the same parameters.
        (true, Some(inner))
            if body.program[inner.body].info.descriptor() != body.method.info.descriptor() =>
        {
            true
        }
        // Further advice has moved the call again, and left no other line than the weaver's.
        (
            true,
            Some(Interception {
                shadow: (holder, at),
                ..
            }),
        ) => {
            let line = body.program[holder]
                .code
                .as_ref()
                .and_then(|code| code.line(at));
            entries.any(|entry| entry.line > 1 && Some(entry.line) != line)
        }
    }
}

impl Program<'_> {
    /// The method that an around body's code was in before the weaver moved it. Any other method
    /// is its own answer.
    pub(crate) fn uncut(&self, mut method: MethodId) -> MethodId {
        while let (Shape::AroundBody(_), Some(host), Some(_)) =
            (self[method].shape, self[method].host, self[method].member)
        {
            method = host;
        }
        method
    }
}
