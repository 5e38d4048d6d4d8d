//! The report in the formats of other tools.

mod commonmark;
mod jacoco;
mod markdown;
mod pit;
mod sarif;
mod stryker;

pub use jacoco::jacoco;
pub use markdown::markdown;
pub use pit::pit;
pub use sarif::sarif;
pub use stryker::mutation_testing_report;

use crate::message::{counted, harmless};
use crate::wire::{Finding, Outcome, Related, Report};

/// XML 1.0 cannot hold control characters, U+FFFE or U+FFFF, even escaped.
fn for_xml(text: &str) -> String {
    (harmless(text).replace('\u{fffe}', "\\u{fffe}")).replace('\u{ffff}', "\\u{ffff}")
}

/// The first column of a line's code and the one past its last, in UTF-16 units from 1.
fn columns(line: &str) -> [usize; 2] {
    let line = line.trim_end();
    [line.len() - line.trim_start().len(), line.len()]
        .map(|length| line[..length].encode_utf16().count() + 1)
}

/// One harmless line of at most so many characters.
fn cut(text: &str, most: usize) -> String {
    let mut text = harmless(text);
    if let Some((end, _)) = text.char_indices().nth(most) {
        text.truncate(end);
        text.pop();
        text.push('…');
    }
    text
}

/// With `since`, the changed place for whose sake a finding on other lines is listed.
fn changed_relative<'a>(report: &Report, finding: &'a Finding) -> Option<&'a Related> {
    let (since, at) = (report.since.as_ref()?, &finding.at);
    let is_changed = since.has_lines(&at.file, at.line..=finding.last_line.unwrap_or(at.line));
    (finding.related.iter()).find(|it| !is_changed && since.has(&it.at))
}

/// What a reader of the findings alone must know in order not to trust them too far.
fn caveats(report: &Report) -> Vec<String> {
    let failed = report
        .tests
        .iter()
        .filter(|it| it.outcome == Outcome::Failed);
    let unmeasured = report.open_gaps();
    let counts = [
        (failed.count(), "test failed", "tests failed", ""),
        (
            report.cut_short as usize,
            "test JVM was cut short",
            "test JVMs were cut short",
            ", so only the tests that ended count",
        ),
        (
            unmeasured.count(),
            "item is unmeasured",
            "items are unmeasured",
            ", and in no score or finding; report.html gives the reasons",
        ),
    ];
    let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
    let mut all = Vec::from_iter(
        counts.map(|(count, one, many, rest)| format!("{}{rest}.", counted(count, one, many))),
    );
    if !report.absent_modules.is_empty() {
        let names = cut(&report.absent_modules.join(", "), 400);
        all.push(format!(
            "These modules are left out, since their tests did not run with the agent: {names}."
        ));
    }
    if report.mutation.as_ref().is_some_and(|it| it.partial) {
        all.push("Only some of the mutants were judged.".to_owned());
    }
    all
}
