//! A finding as a message.

use super::excerpts::excerpts;
use crate::SourceTexts;
use crate::message::Message;
use crate::wire::{Finding, Rule, Severity};

const RELATED_SHOWN: usize = 2;

pub(super) fn message(finding: &Finding, sources: &SourceTexts<'_>) -> Message {
    // The summary never fails a build, so it has no errors. Those are for `check`.
    let message = match finding.severity {
        Severity::Error | Severity::Warning => Message::warning(&finding.title),
        Severity::Note => Message::note(&finding.title),
    };
    let shown = match finding.rule {
        // Their notes or their titles have said as much.
        Rule::AdviceInterference | Rule::UndeployedContract | Rule::UnmatchedAdvice => 0,
        Rule::UnexecutedCode | Rule::UnreachedAdvice | Rule::SurvivingMutant => 0,
        _ => RELATED_SHOWN,
    };
    let related = finding.related.iter().take(shown);
    let mut labels = vec![(&finding.at, finding.label.clone())];
    labels.extend(related.map(|it| (&it.at, it.label.clone())));
    let mut message = (excerpts(&labels, sources).into_iter()).fold(message, Message::at);
    // A place with no source text has nowhere to show its label.
    if finding.rule == Rule::SurvivingMutant && !sources.contains_key(finding.at.file.as_str()) {
        message = message.with_note(&finding.label);
    }
    message = finding.notes.iter().fold(message, Message::with_note);
    let is_counted_in_title = matches!(
        finding.rule,
        Rule::AdviceInterference
            | Rule::BypassedAdvice
            | Rule::SurvivingMutant
            | Rule::UncoveredContract
    );
    if !is_counted_in_title && finding.items.ids().count() > labels.len() {
        message = message.with_note(format!("it stands for {}", finding.items.text()));
    }
    message = message.with_help(&finding.next_step);
    match finding.ignore {
        Some(id) => message.with_help(format!(
            "{}, add to pickglass.toml an [[ignore]] with id = \"{id}\" and a reason",
            finding.rule.excuse()
        )),
        None => message,
    }
}
