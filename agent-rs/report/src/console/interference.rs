//! What the console says of interference.

use std::collections::BTreeMap;

use super::excerpts::{excerpts, short_name};
use crate::SourceTexts;
use crate::message::{Message, counted, harmless};
use crate::wire::{Interference, SharedJoinPoint, Verdict, Witness};

const SHOWN: usize = 3;
/// How many of a join point's cases are listed.
const CASES_SHOWN: usize = 16;

/// A warning for each group whose order matters and is not declared; and how many more there are.
pub(super) fn findings(section: &Interference, sources: &SourceTexts<'_>) -> (Vec<Message>, usize) {
    let mut all = warnings(section, sources);
    let more = all.len().saturating_sub(SHOWN);
    all.truncate(SHOWN);
    (all, more)
}

/// Every verdict with its cases, and then every warning.
pub fn listing(section: &Interference, sources: &SourceTexts<'_>) -> String {
    let count = counted(
        section.join_points.len(),
        "shared join point",
        "shared join points",
    );
    let mut blocks = vec![format!("Pickglass: {count}")];
    let groups = section.grouped();
    let is_alike =
        |a: &&SharedJoinPoint, b: &&SharedJoinPoint| (&a.cases, &a.reason) == (&b.cases, &b.reason);
    for members in groups.iter().flat_map(|it| it.1.chunk_by(is_alike)) {
        let it = members[0];
        let names = Vec::from_iter(members.iter().map(|it| it.name.as_str())).join(", ");
        let advice = Vec::from_iter(it.advice.iter().map(|it| it.name.as_str())).join(", ");
        let verdict = match it.verdict {
            Verdict::Commutes => "commutes".to_owned(),
            Verdict::Interferes => "interferes".to_owned(),
            Verdict::Unknown => format!("unknown: {}", it.reason.as_deref().unwrap_or_default()),
        };
        let mut lines = vec![format!(
            "{names} ({advice}): {verdict}{}",
            if it.ordered {
                "; its order is declared"
            } else {
                ""
            }
        )];
        lines.extend(it.cases.iter().take(CASES_SHOWN).map(|case| {
            let outcomes = counted(case.outcomes as usize, "outcome", "outcomes");
            let exactness = if case.exact { "" } else { " (not exact)" };
            format!(
                "  {}: {outcomes}{exactness}",
                conditions(&case.conditions).unwrap_or("always".to_owned())
            )
        }));
        lines.extend(
            (it.cases.len() > CASES_SHOWN)
                .then(|| format!("  and {} more cases", it.cases.len() - CASES_SHOWN)),
        );
        blocks.push(Vec::from_iter(lines.iter().map(|it| harmless(it))).join("\n"));
    }
    blocks.extend(warnings(section, sources).iter().map(Message::to_string));
    blocks.join("\n\n") + "\n"
}

fn warnings(section: &Interference, sources: &SourceTexts<'_>) -> Vec<Message> {
    let groups = section
        .grouped()
        .into_iter()
        .filter_map(|(_, mut members)| {
            members.retain(|it| it.is_at_risk());
            Some(warning(
                &members,
                members.first()?.witness.as_ref()?,
                sources,
            ))
        });
    groups.collect()
}

fn warning(members: &[&SharedJoinPoint], witness: &Witness, sources: &SourceTexts<'_>) -> Message {
    let first = members[0];
    let others = match members.len() - 1 {
        0 => String::new(),
        count => format!(
            ", and at {}",
            counted(count, "more join point", "more join points")
        ),
    };
    let title = format!(
        "the order of advice is not declared, and changes {}",
        witness.subject
    );
    let labels = [(&first.at, String::new())];
    let mut message =
        (excerpts(&labels, sources).into_iter()).fold(Message::warning(title), Message::at);
    let when = conditions(&witness.conditions).map_or(String::new(), |it| format!(", when {it}"));
    message = message.with_note(format!("at {}{others}{when}", first.name));
    for (order, result) in witness.orders.iter().zip(&witness.results) {
        let order = Vec::from_iter(order.iter().map(|it| short_name(it))).join(" > ");
        message = message.with_note(format!("{order}: {result}"));
    }
    if witness.examples != witness.results && !witness.values.is_empty() {
        let values = Vec::from_iter(
            witness
                .values
                .iter()
                .map(|(name, value)| format!("{name} = {value}")),
        );
        let [one, other] = &witness.examples;
        message = message.with_note(format!(
            "with {}, that is {one} or {other}",
            values.join(", ")
        ));
    }
    let message = (first.suggestion.iter()).fold(message, |message, it| {
        message.with_help(format!("for the first order, add {it}"))
    });
    match first.advice.iter().all(|it| it.kind.is_some()) {
        true => message.with_help(format!(
            "if any order will do, add to pickglass.toml an [[ignore]] with id = \"{}\" and a reason",
            first.group
        )),
        false => message,
    }
}

/// `None` if there are none.
pub(crate) fn conditions(all: &BTreeMap<String, bool>) -> Option<String> {
    let each = all
        .iter()
        .map(|(name, value)| format!("`{name}` is {value}"));
    each.reduce(|text, next| format!("{text} and {next}"))
}
