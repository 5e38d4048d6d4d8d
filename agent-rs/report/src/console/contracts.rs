//! What the console says of contracts.

use super::excerpts::excerpts;
use super::scores::{Row, left_out};
use crate::SourceTexts;
use crate::message::{Message, counted};
use crate::wire::{Report, Violation};

const SHOWN: usize = 3;

pub(super) fn rows(report: &Report) -> Vec<Row> {
    let (Some(scores), Some(section)) = (report.summary.contracts, &report.contracts) else {
        return Vec::new();
    };
    let ignored = section
        .contracts
        .iter()
        .flat_map(|it| &it.items)
        .filter(|it| it.ignored.is_some());
    let aside = left_out(report, "contracts", &[(ignored.count(), "ignored")]);
    let violations = match section.violations.len() {
        0 => String::new(),
        count => counted(count, "violation", "violations"),
    };
    let mut rows = vec![
        ("contracts deployed".to_owned(), scores.deployed, violations),
        ("contract coverage".to_owned(), scores.all, aside),
    ];
    let kinds = [
        ("  messages", scores.messages),
        ("  operands", scores.operands),
        ("  message strings", scores.strings),
        ("  values", scores.values),
    ];
    let counting = kinds.into_iter().filter(|(_, it)| it.denominator > 0);
    rows.extend(counting.map(|(label, score)| (label.to_owned(), score, String::new())));
    rows
}

/// Warnings that a contract's coverage is counted only in part.
pub(super) fn unlisted_strings(report: &Report) -> impl Iterator<Item = Message> {
    let contracts = report.contracts.iter().flat_map(|it| &it.contracts);
    (contracts.filter(|it| it.ignored.is_none())).flat_map(|contract| {
        contract.unlisted.iter().map(|length| {
            let title = format!(
                "contract {} has too many strings of {length} messages to count them",
                contract.name
            );
            Message::warning(title).with_help("give it a policy with shorter strings")
        })
    })
}

/// The first few, and how many more there are.
pub fn violations(
    report: &Report,
    say: fn(String) -> Message,
    sources: &SourceTexts<'_>,
) -> Vec<Message> {
    let all = report
        .contracts
        .as_ref()
        .map_or(&[][..], |it| &it.violations);
    let describe = |violation: &Violation| {
        let test = report.tests.iter().find(|it| Some(it.id) == violation.test);
        let place = test.map_or("outside the tests".to_owned(), |it| {
            format!("in {}", it.name)
        });
        let message = say(format!(
            "contract {} is violated {place}",
            violation.contract
        ));
        let message = excerpts(&[(&violation.at, String::new())], sources)
            .into_iter()
            .fold(message, Message::at);
        message
            .with_note(format!("expected: {}", violation.expected))
            .with_note(format!("happened: {}", violation.happened))
    };
    let mut messages = Vec::from_iter(all.iter().take(SHOWN).map(describe));
    if all.len() > SHOWN {
        let more = counted(
            all.len() - SHOWN,
            "more violation is",
            "more violations are",
        );
        messages.push(Message::note(format!("{more} in the report")));
    }
    messages
}
