//! A summary for a pull request's comment, or for the page of a CI job.

use super::commonmark::{code, prose};
use super::{caveats, changed_relative, cut};
use crate::SourceTexts;
use crate::message::counted;
use crate::names::short_place;
use crate::wire::{Finding, Report, Score, Summary};

const FINDINGS_SHOWN: usize = 20;
/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;
const LONGEST_TEXT: usize = 400;
const LONGEST_CODE: usize = 160;

/// Each score's label, and its name in thresholds.
const ROWS: [(&str, &str); 11] = [
    ("Checked outputs", "state.all"),
    ("Def-use pairs", "dataflow.all"),
    ("Mutants killed", "mutation.all"),
    ("Advice at join points", "advice.all"),
    ("Advice that matches", "advice.matched"),
    ("Advice never bypassed", "advice.unbypassed"),
    ("Advice in a safe order", "interference.all"),
    ("Contracts deployed", "contracts.deployed"),
    ("Contracts covered", "contracts.all"),
    ("Lines", "lines.all"),
    ("Branches", "lines.branches"),
];

/// `findings` are the report's.
pub fn markdown(
    report: &Report,
    findings: &[Finding],
    module: &str,
    sources: &SourceTexts<'_>,
) -> String {
    let tests = counted(report.tests.len(), "test", "tests");
    let mut blocks = vec![format!(
        "## Pickglass: {}, {tests}",
        code(&cut(module, LONGEST_CODE))
    )];
    if let Some(since) = &report.since {
        let reference = code(&cut(&since.reference, LONGEST_CODE));
        let base = format!("since {reference} ({})", code(&since.short_commit()));
        blocks.push(match since.is_idle() {
            true => format!("Nothing that is measured has changed {base}."),
            false => format!("The findings are those on the lines changed {base}."),
        });
    }
    blocks.extend(table(report));
    let caveats = caveats(report).into_iter();
    blocks.extend(caveats.map(|it| format!("**Note:** {}", prose(&it))));

    blocks.push(match findings.len() {
        0 => "### No findings".to_owned(),
        count => format!("### {}", counted(count, "finding", "findings")),
    });
    let mut bytes: usize = blocks.iter().map(String::len).sum();
    let items = (1..).zip(findings.iter().take(FINDINGS_SHOWN));
    let items = items.map(|(number, it)| item(number, it, report, sources));
    let items = Vec::from_iter(items.take_while(|it| {
        bytes += it.len();
        bytes <= MOST_BYTES
    }));
    let others = findings.len() - items.len();
    blocks.extend(items);
    if others > 0 {
        blocks.push(format!("`report.html` has {others} more."));
    }
    // With a blank line at its end, another summary can be appended to it.
    blocks.join("\n\n") + "\n\n"
}

fn table(report: &Report) -> Option<String> {
    let changed = report.since.iter().map(|it| ("Changed lines", &it.summary));
    let columns = Vec::from_iter(changed.chain([("All", &report.summary)]));
    let row = |label: &str, cell: &dyn Fn(&(&str, &Summary)) -> String| {
        let cells = Vec::from_iter(columns.iter().map(cell));
        format!("| {label} | {} |", cells.join(" | "))
    };
    let has_items = |name| {
        report
            .summary
            .score(name)
            .is_some_and(|it| it.denominator > 0)
    };
    let scores = ROWS.iter().filter(|(_, name)| has_items(name));
    let mut rows = Vec::from_iter(scores.map(|(label, name)| {
        row(label, &|(_, it)| {
            figures(it.score(name).unwrap_or_default())
        })
    }));
    if report.summary.unmeasured.numerator > 0 {
        rows.push(row("Unmeasured methods", &|(_, it)| figures(it.unmeasured)));
    }
    let head = row("Score", &|(heading, _)| (*heading).to_owned());
    let rule = row("---", &|_| "--:".to_owned());
    (!rows.is_empty()).then(|| [head, rule, rows.join("\n")].join("\n"))
}

fn figures(score: Score) -> String {
    score.percent_text().map_or("n/a".to_owned(), |percent| {
        let percent = percent.replace('<', "&lt;");
        format!("{percent} ({}/{})", score.numerator, score.denominator)
    })
}

fn item(number: usize, finding: &Finding, report: &Report, sources: &SourceTexts<'_>) -> String {
    let text = |text: &str| prose(&cut(text, LONGEST_TEXT));
    let at = &finding.at;
    let file = cut(&at.file, LONGEST_TEXT);
    let place = code(&match (at.line, finding.last_line) {
        (0, _) => file,
        (line, None) => format!("{file}:{line}"),
        (line, Some(last)) => format!("{file}:{line}-{last}"),
    });
    let source = (sources.get(at.file.as_str()))
        .and_then(|it| it.lines().nth((at.line as usize).checked_sub(1)?))
        .map(|it| it.trim().replace('\t', " "))
        .filter(|it| !it.is_empty());
    let source = source.map(|it| format!(": {}", code(&cut(&it, LONGEST_CODE))));
    let marker = format!("{number}. ");
    let mut lines = vec![
        format!(
            "{marker}**{}**: {}",
            finding.rule.heading(),
            text(&finding.title)
        ),
        format!("At {place}{}", source.unwrap_or_default()),
    ];
    lines.extend(changed_relative(report, finding).map(|it| {
        let place = code(&cut(&short_place(&it.at), LONGEST_CODE));
        format!("Changed at {place}: {}", text(&it.label))
    }));
    lines.push(format!("Next: {}", text(&finding.next_step)));
    // Two spaces at the end of a line break it.
    lines.join(&format!("  \n{}", " ".repeat(marker.len())))
}
