//! What the summary says of advice coverage.

use std::collections::BTreeMap;

use super::excerpts::{excerpts, short_name};
use crate::SourceTexts;
use crate::message::{Message, counted};
use crate::wire::{AdviceSection, Application, ApplicationStatus, Bypass, Place, Unmatched};

/// Of each kind.
const SHOWN: usize = 3;

/// The likely faults, then the advice that no test ran; and how many more findings there are.
pub(super) fn findings(
    section: &AdviceSection,
    sources: &SourceTexts<'_>,
) -> (Vec<Message>, usize) {
    let counts = |it: &&Application| it.ignored.is_none();
    let unmatched: Vec<_> = section
        .unmatched
        .iter()
        .filter(|it| it.ignored.is_none())
        .collect();
    let mut bypasses: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut idle: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for application in section.applications.iter().filter(counts) {
        for bypass in &application.bypasses {
            let call = (bypass.origin as u8, &bypass.at, application.join_point.id);
            bypasses
                .entry(call)
                .or_default()
                .push((application, bypass));
        }
        if matches!(
            application.status,
            ApplicationStatus::Unreached | ApplicationStatus::Declined
        ) {
            idle.entry(&application.advice.name)
                .or_default()
                .push(application);
        }
    }
    let mut idle: Vec<_> = idle.into_values().collect();
    idle.sort_by_key(|applications| std::cmp::Reverse(applications.len()));

    let all = unmatched.len() + bypasses.len() + idle.len();
    let mut messages = Vec::new();
    messages.extend(unmatched.iter().take(SHOWN).map(|it| no_match(it, sources)));
    messages.extend(
        bypasses
            .values()
            .take(SHOWN)
            .map(|it| bypassed(it, sources)),
    );
    messages.extend(idle.iter().take(SHOWN).map(|it| not_run(it, sources)));
    let more = all - messages.len();
    (messages, more)
}

fn placed(title: String, labels: &[(&Place, String)], sources: &SourceTexts<'_>) -> Message {
    (excerpts(labels, sources).into_iter()).fold(Message::warning(title), Message::at)
}

fn no_match(item: &Unmatched, sources: &SourceTexts<'_>) -> Message {
    let Unmatched {
        advice,
        nearest,
        reason,
        ..
    } = item;
    let title = format!("the advice `{}` matches nothing", short_name(&advice.name));
    let message = placed(title, &[(&advice.at, String::new())], sources);
    let message = reason.iter().fold(message, Message::with_note);
    (nearest.iter())
        .fold(message, |message, name| message.with_note(format!("a near name is `{name}`")))
        .with_help(format!(
            "if it is for other modules, add to pickglass.toml an [[ignore]] with id = \"{}\" and a reason",
            advice.id
        ))
}

fn bypassed(skipped: &[(&Application, &Bypass)], sources: &SourceTexts<'_>) -> Message {
    let (first, bypass) = skipped[0];
    let names = skipped
        .iter()
        .map(|(it, _)| format!("`{}`", short_name(&it.advice.name)));
    let names = names.collect::<Vec<_>>().join(" and ");
    let method = short_name(&first.join_point.within);
    let during = match bypass.tests.len() {
        0 => "outside the tests".to_owned(),
        tests => format!("in {}", counted(tests, "test", "tests")),
    };
    let labels = [
        (&bypass.at, format!("goes past the proxy {during}")),
        (&first.join_point.at, "advised".to_owned()),
    ];
    placed(format!("this call to `{method}` skips {names}"), &labels, sources)
        .with_help("move the method to another bean or call it on the proxy; it must be neither private nor final")
        .with_help(format!(
            "if that is intended, add to pickglass.toml an [[ignore]] with id = \"{}\" and a reason",
            first.id
        ))
}

fn not_run(applications: &[&Application], sources: &SourceTexts<'_>) -> Message {
    let first = applications[0];
    let name = short_name(&first.advice.name);
    let title = match applications.len() {
        1 => format!("no test runs `{name}` at this join point"),
        count => format!("no test runs `{name}` at {count} of its join points"),
    };
    let label = match first.status {
        ApplicationStatus::Declined => "reached, but the pointcut's condition was always false",
        _ => "not reached",
    };
    placed(title, &[(&first.join_point.at, label.to_owned())], sources)
        .with_note(first.join_point.name.clone())
        .with_help(format!(
            "if none can, add to pickglass.toml an [[ignore]] with id = \"{}\" and a reason",
            first.id
        ))
}
