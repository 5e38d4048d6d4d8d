//! The table of scores that opens the summary.

use rustc_hash::FxHashSet;

use crate::message::{counted, harmless};
use crate::wire::{Kind, Mutant, MutantStatus, Mutation, Outcome, Report, Score, Status};

/// A label, a score, and a remark.
pub(super) type Row = (String, Score, String);

pub(super) fn table(report: &Report, module: &str) -> String {
    let mut rows: Vec<Row> = Vec::new();
    if let Some(scores) = report.summary.dataflow {
        let pairs = report.associations();
        let ignored = pairs.iter().filter(|pair| pair.ignored.is_some()).count();
        let unpredicted = pairs
            .iter()
            .filter(|pair| !pair.predicted && pair.status == Status::Covered)
            .count();
        let aside = left_out(
            report,
            "dataflow",
            &[(ignored, "ignored"), (unpredicted, "unpredicted")],
        );
        rows.push(("def-use pairs".to_owned(), scores.all, aside));
        // Without aspects, every pair is of the first kind.
        if scores.class != scores.all {
            rows.extend(Kind::ALL.map(|kind| {
                (
                    format!("  {}", kind.name()),
                    scores.of_kind(kind),
                    String::new(),
                )
            }));
        }
    }
    if let Some(scores) = report.summary.state {
        let outputs = report.outputs().iter();
        let ignored = outputs.filter(|output| output.ignored.is_some()).count();
        let aside = left_out(report, "state", &[(ignored, "ignored")]);
        rows.push(("checked outputs".to_owned(), scores.all, aside));
        rows.push(("  of executed".to_owned(), scores.executed, String::new()));
    }
    if let (Some(scores), Some(section)) = (report.summary.advice, &report.advice) {
        let ignored = section
            .applications
            .iter()
            .filter(|it| it.ignored.is_some());
        let aside = left_out(report, "advice", &[(ignored.count(), "ignored")]);
        rows.push(("advice at join points".to_owned(), scores.all, aside));
        let details = [
            ("  its branches there", scores.branches),
            ("  never bypassed", scores.unbypassed),
            ("advice that matches", scores.matched),
        ];
        let counting = details.into_iter().filter(|(_, it)| it.denominator > 0);
        rows.extend(counting.map(|(label, score)| (label.to_owned(), score, String::new())));
    }
    if let (Some(scores), Some(section)) = (report.summary.interference, &report.interference)
        && !section.join_points.is_empty()
    {
        let unknown = scores.decided.denominator - scores.decided.numerator;
        let ignored = section.join_points.len() - scores.decided.denominator as usize;
        let aside = left_out(
            report,
            "interference",
            &[(unknown as usize, "unknown"), (ignored, "ignored")],
        );
        rows.push(("advice in a safe order".to_owned(), scores.all, aside));
    }
    rows.extend(super::contracts::rows(report));
    if let Some(scores) = report.summary.lines {
        let ignored = report
            .line_files()
            .iter()
            .filter(|file| file.ignored.is_some())
            .count();
        let aside = left_out(
            report,
            "lines",
            &[(
                ignored,
                if ignored == 1 {
                    "ignored file"
                } else {
                    "ignored files"
                },
            )],
        );
        rows.push(("lines".to_owned(), scores.all, aside.clone()));
        rows.push(("branches".to_owned(), scores.branches, aside));
    }
    rows.extend(mutation_row(report));
    let unmeasured = report.summary.unmeasured;
    if unmeasured.numerator > 0 {
        rows.push((
            "unmeasured methods".to_owned(),
            unmeasured,
            "the report gives the reasons".to_owned(),
        ));
    }
    layout(report, module, rows)
}

pub(super) fn mutation_row(report: &Report) -> Option<Row> {
    let count = |is_counted: fn(&Mutant) -> bool| {
        report.mutants().iter().filter(|it| is_counted(it)).count()
    };
    let others = [
        (
            count(|it| it.status == MutantStatus::Error && it.ignored.is_none()),
            "not judged",
        ),
        (count(|it| it.ignored.is_some()), "ignored"),
    ];
    let label = match report.mutation.as_ref()? {
        Mutation {
            shard: Some(shard), ..
        } => format!("mutants killed, shard {}/{}", shard.number, shard.count),
        Mutation { partial: true, .. } => "chosen mutants killed".to_owned(),
        _ => "mutants killed".to_owned(),
    };
    Some((
        label,
        report.summary.mutation?.all,
        left_out(report, "mutation", &others),
    ))
}

pub(super) fn layout(report: &Report, module: &str, rows: Vec<Row>) -> String {
    let heading = format!("Pickglass: {}, {}", harmless(module), tests(report));
    columns(heading, rows)
}

pub(super) fn columns(heading: String, rows: Vec<Row>) -> String {
    let fraction = |score: Score| format!("{}/{}", score.numerator, score.denominator);
    let label_width = rows
        .iter()
        .map(|(label, ..)| label.len())
        .max()
        .unwrap_or(0);
    let fraction_width = rows
        .iter()
        .map(|(_, score, _)| fraction(*score).len())
        .max()
        .unwrap_or(0);
    let mut lines = vec![heading];
    for (label, score, aside) in rows {
        let percent = score.percent_text().unwrap_or_else(|| "n/a".to_owned());
        let line = format!(
            "  {label:label_width$}  {:>fraction_width$}  {percent:>6}  {aside}",
            fraction(score)
        );
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

fn tests(report: &Report) -> String {
    let count = |outcome| {
        report
            .tests
            .iter()
            .filter(|test| test.outcome == outcome)
            .count()
    };
    let remarks = tally(&[
        (count(Outcome::Failed), "failed"),
        (count(Outcome::Skipped), "skipped"),
    ]);
    let mut total = counted(report.tests.len(), "test", "tests");
    let modules = FxHashSet::from_iter(report.tests.iter().map(|test| &test.module)).len();
    if modules > 1 {
        total += &format!(" in {modules} modules");
    }
    if remarks.is_empty() {
        total
    } else {
        format!("{total} ({remarks})")
    }
}

/// What an analysis's scores leave out.
pub(super) fn left_out(report: &Report, analysis: &str, others: &[(usize, &str)]) -> String {
    let count = |whole_class: bool| {
        let items = report
            .unmeasured
            .iter()
            .filter(|item| item.analysis == analysis);
        items
            .filter(|item| item.member.is_none() == whole_class)
            .count()
    };
    let (classes, members) = (count(true), count(false));
    let unmeasured = [
        (
            classes,
            if classes == 1 {
                "unmeasured class"
            } else {
                "unmeasured classes"
            },
        ),
        (
            members,
            if members == 1 {
                "unmeasured member"
            } else {
                "unmeasured members"
            },
        ),
    ];
    let text = tally(&[&unmeasured, others].concat());
    if text.is_empty() {
        text
    } else {
        format!("leaves out {text}")
    }
}

pub(super) fn tally(counts: &[(usize, &str)]) -> String {
    let parts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"));
    parts.collect::<Vec<_>>().join(", ")
}
