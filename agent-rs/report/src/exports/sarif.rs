//! The findings in SARIF 2.1.0, within what GitHub's code scanning reads.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::commonmark::prose;
use super::{caveats, changed_relative, columns, cut};
use crate::SourceTexts;
use crate::names::file_name;
use crate::wire::{Finding, Place, Report, Rule, Since};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub keeps no more of one run.
const MOST_RESULTS: usize = 5_000;
const MOST_RELATED: usize = 10;
const MOST_NOTES: usize = 5;
const LONGEST_TEXT: usize = 400;

/// All but RFC 3986's unreserved characters and the separator.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');

/// `findings` are the report's. `root` is the way from the repository's top to the build's, since
/// GitHub takes every path from the former.
pub fn sarif(
    report: &Report,
    findings: &[Finding],
    sources: &SourceTexts<'_>,
    root: &str,
) -> Vec<u8> {
    let mut places = Places {
        root,
        sources,
        lines: BTreeMap::new(),
    };
    let kept = findings.iter().take(MOST_RESULTS);
    let results = Vec::from_iter(kept.map(|it| result(it, report, &mut places)));
    let mut notes = caveats(report);
    if findings.len() > results.len() {
        notes.push(format!(
            "These are the first {MOST_RESULTS} of {} findings; report.json has them all.",
            findings.len()
        ));
    }
    let notes = (notes.iter()).map(|it| json!({ "level": "warning", "message": message(&[it]) }));
    let mut run = json!({
        "tool": { "driver": {
            "name": "Pickglass",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": Rule::ALL.map(rule),
        } },
        "invocations": [{
            "executionSuccessful": true,
            "toolExecutionNotifications": Vec::from_iter(notes),
        }],
        "columnKind": "utf16CodeUnits",
    });
    run["results"] = Value::Array(results);
    if let Some(since) = &report.since {
        run["properties"] = json!({ "since": since.reference, "commit": since.commit });
    }
    let mut document = json!({ "$schema": SCHEMA, "version": "2.1.0" });
    document["runs"] = Value::Array(vec![run]);
    format!("{document}\n").into_bytes()
}

fn rule(rule: Rule) -> Value {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    json!({
        "id": rule.name(),
        "name": String::from_iter(rule.name().split('-').map(capital)),
        "shortDescription": { "text": rule.heading() },
        "fullDescription": { "text": rule.summary() },
        "help": { "text": rule.description() },
        "defaultConfiguration": { "level": rule.severity().name() },
        "properties": { "tags": ["testing"] },
    })
}

fn result(finding: &Finding, report: &Report, places: &mut Places<'_>) -> Value {
    // A pull request shows a result only if its line is in the diff.
    let relative = changed_relative(report, finding);
    let at = (relative.map(|it| it.at.clone()))
        .or_else(|| first_changed_line(finding, report.since.as_ref()?))
        .unwrap_or_else(|| finding.at.clone());
    let name = file_name(&finding.at.file);
    let mut lines = vec![match (finding.at.line, finding.last_line) {
        (first, Some(last)) => format!("{} ({name}:{first}-{last})", finding.title),
        (line, None) if at != finding.at => format!("{} ({name}:{line})", finding.title),
        _ => finding.title.clone(),
    }];
    lines.extend(relative.map(|it| format!("Here: {}", it.label)));
    let notes = std::iter::once(&finding.label).chain(finding.notes.iter().take(MOST_NOTES));
    lines.extend(
        notes
            .filter(|it| !it.is_empty())
            .map(|it| format!("Note: {it}")),
    );
    lines.push(format!("Next: {}", finding.next_step));
    let excuse = finding.rule.excuse();
    lines.extend(
        (finding.ignore).map(|id| format!("Or, {excuse}, ignore `{id}` in pickglass.toml")),
    );

    let own = (at != finding.at).then_some((&finding.at, finding.title.as_str()));
    let others = finding.related.iter().map(|it| (&it.at, it.label.as_str()));
    let related = (1..).zip(own.into_iter().chain(others).take(MOST_RELATED));
    let related = Vec::from_iter(related.map(|(id, (at, label)): (u32, _)| {
        let mut location = places.location(at);
        location["id"] = json!(id);
        if !label.is_empty() {
            location["message"] = json!({ "text": plain(&cut(label, LONGEST_TEXT)) });
        }
        location
    }));
    json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": Rule::ALL.iter().position(|it| *it == finding.rule),
        "level": finding.severity.name(),
        "message": message(&lines),
        "locations": [places.location(&at)],
        "relatedLocations": related,
        "partialFingerprints": { "pickglassFinding/v1": finding.id },
    })
}

fn first_changed_line(finding: &Finding, since: &Since) -> Option<Place> {
    let Place { file, line: first } = &finding.at;
    let mut lines = *first..=finding.last_line.unwrap_or(*first);
    Some(Place {
        line: lines.find(|&line| since.has_line(file, line))?,
        file: file.clone(),
    })
}

/// Each line starts with words of ours.
fn message(lines: &[impl AsRef<str>]) -> Value {
    let lines = Vec::from_iter(lines.iter().map(|it| cut(it.as_ref(), LONGEST_TEXT)));
    let markdown = Vec::from_iter(lines.iter().map(|it| prose(it))).join("  \n");
    json!({ "text": plain(&lines.join("\n")), "markdown": without_placeholders(&markdown) })
}

/// SARIF 3.11.6: even plain text has links, written `[text](target)`.
fn plain(text: &str) -> String {
    let text = without_placeholders(text);
    match text.contains("](") {
        true => (text.replace('\\', "\\\\").replace('[', "\\[")).replace(']', "\\]"),
        false => text,
    }
}

/// SARIF 3.11.5: `{0}` stands for an argument, and a brace that is text is doubled.
fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

struct Places<'a> {
    root: &'a str,
    sources: &'a SourceTexts<'a>,
    lines: BTreeMap<&'a str, Vec<&'a str>>,
}

impl Places<'_> {
    fn location(&mut self, place: &Place) -> Value {
        let line = place.line.max(1);
        let mut region = json!({ "startLine": line, "endLine": line });
        if let Some((file, text)) = self.sources.get_key_value(place.file.as_str()) {
            let lines = (self.lines.entry(file)).or_insert_with(|| text.lines().collect());
            if let Some([start, end]) = lines.get(line as usize - 1).map(|it| columns(it)) {
                region["startColumn"] = json!(start);
                region["endColumn"] = json!(end);
            }
        }
        let uri = utf8_percent_encode(&self.path(&place.file), ESCAPED).to_string();
        json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
    }

    /// A module may lie beside the build's top folder, and so have `..` in its places.
    fn path(&self, file: &str) -> String {
        let mut parts = Vec::new();
        for part in self.root.split('/').chain(file.split('/')) {
            match part {
                ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
                "" => {}
                part => parts.push(part),
            }
        }
        parts.join("/")
    }
}
