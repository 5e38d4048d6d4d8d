//! Groups of join points at which the order of advice matters and is not declared.

use std::collections::BTreeMap;

use super::rank::Candidate;
use crate::message::counted;
use crate::names::short_name;
use crate::wire::{Finding, Interference, Origin, Rule, SharedJoinPoint, Witness};

pub(super) fn candidates(section: &Interference) -> impl Iterator<Item = Candidate> {
    findings(section).map(|finding| {
        let order = [-(finding.items.join_points.len() as i64), 0, 0];
        Candidate::new(finding, order)
    })
}

/// One for each group, in the groups' order.
pub(crate) fn findings(section: &Interference) -> impl Iterator<Item = Finding> {
    section
        .grouped()
        .into_iter()
        .filter_map(|(_, mut members)| {
            members.retain(|it| it.is_at_risk());
            Some(describe(&members, members.first()?.witness.as_ref()?))
        })
}

fn describe(members: &[&SharedJoinPoint], witness: &Witness) -> Finding {
    let first = members[0];
    let title = format!(
        "the order of advice is not declared, and changes {}",
        witness.subject
    );
    let orders = (witness.orders.each_ref())
        .map(|order| Vec::from_iter(order.iter().map(|it| short_name(it))).join(" > "));
    let next_step = match &first.suggestion {
        Some(it) => format!("for the first order ({}), add {it}", orders[0]),
        None => "declare the order that you mean".to_owned(),
    };
    let mut finding = Finding::new(
        Rule::AdviceInterference,
        first.group,
        &first.at,
        title,
        next_step,
    );
    let others = match members.len() - 1 {
        0 => String::new(),
        count => format!(
            ", and at {}",
            counted(count, "more join point", "more join points")
        ),
    };
    let when = conditions(&witness.conditions).map_or(String::new(), |it| format!(", when {it}"));
    finding
        .notes
        .push(format!("at {}{others}{when}", first.name));
    for (order, result) in orders.iter().zip(&witness.results) {
        finding.notes.push(format!("{order}: {result}"));
    }
    if witness.examples != witness.results && !witness.values.is_empty() {
        let values = witness
            .values
            .iter()
            .map(|(name, value)| format!("{name} = {value}"));
        let values = Vec::from_iter(values).join(", ");
        let [one, other] = &witness.examples;
        finding
            .notes
            .push(format!("with {values}, that is {one} or {other}"));
    }
    // The command for Composition Filters reads no settings.
    finding.ignore = (first.advice.iter().all(|it| it.kind.is_some())).then_some(first.group);
    for advice in first
        .advice
        .iter()
        .filter(|it| it.origin != Origin::Library)
    {
        finding.relate(
            &advice.at,
            format!("the advice `{}`", short_name(&advice.name)),
        );
    }
    for it in &members[1..] {
        finding.relate(&it.at, format!("also at {}", it.name));
    }
    finding.items.join_points = members.iter().map(|it| it.id).collect();
    finding
}

/// `None` if there are none.
pub(crate) fn conditions(all: &BTreeMap<String, bool>) -> Option<String> {
    let each = all
        .iter()
        .map(|(name, value)| format!("`{name}` is {value}"));
    each.reduce(|text, next| format!("{text} and {next}"))
}
