//! The summary that a build prints.

use std::ops::Range;

use crate::SourceTexts;
use crate::message::{Excerpt, Mark, Message, counted, harmless};
use crate::misses::{self, MissedDef};
use crate::wire::{Kind, Outcome, Place, Report, Score, Status};

const DEFS_SHOWN: usize = 3;
const USES_SHOWN: usize = 2;

/// The scores, the most useful misses, and `location`, where the full report is.
pub fn summary(report: &Report, module: &str, sources: &SourceTexts<'_>, location: &str) -> String {
    let mut blocks = vec![scores(report, module)];
    blocks.extend(cut_short(report).map(|warning| warning.to_string()));
    let defs = misses::rank(report);
    let shown = &defs[..defs.len().min(DEFS_SHOWN)];
    blocks.extend(shown.iter().map(|def| missed_def(def, sources).to_string()));

    let missed = defs.iter().map(|def| def.missed.len()).sum::<usize>();
    let more = missed
        - shown
            .iter()
            .map(|def| def.missed.len().min(USES_SHOWN))
            .sum::<usize>();
    let lead = match more {
        0 => "Report".to_owned(),
        _ => format!(
            "{} in the report",
            counted(more, "more missed pair is", "more missed pairs are")
        ),
    };
    blocks.push(format!("{lead}: {}\n", harmless(location)));
    blocks.join("\n\n")
}

/// The warning that the scores lack what a dead JVM never wrote down.
pub fn cut_short(report: &Report) -> Option<Message> {
    (report.cut_short > 0).then(|| {
        let jvms = counted(report.cut_short as usize, "test JVM was", "test JVMs were");
        Message::warning(format!("{jvms} cut short, so the scores may be too low"))
            .with_note("the tests that had finished count; what ran after them is lost")
    })
}

fn scores(report: &Report, module: &str) -> String {
    let mut rows: Vec<(String, Score, String)> = Vec::new();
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
    let unmeasured = report.summary.unmeasured;
    if unmeasured.numerator > 0 {
        rows.push((
            "unmeasured methods".to_owned(),
            unmeasured,
            "the report gives the reasons".to_owned(),
        ));
    }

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
    let mut lines = vec![format!(
        "Pickglass: {}, {}",
        harmless(module),
        tests(report)
    )];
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
    let total = counted(report.tests.len(), "test", "tests");
    if remarks.is_empty() {
        total
    } else {
        format!("{total} ({remarks})")
    }
}

/// What an analysis's scores leave out.
fn left_out(report: &Report, analysis: &str, others: &[(usize, &str)]) -> String {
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

fn tally(counts: &[(usize, &str)]) -> String {
    let parts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"));
    parts.collect::<Vec<_>>().join(", ")
}

fn missed_def(def: &MissedDef<'_>, sources: &SourceTexts<'_>) -> Message {
    let first = def.missed[0].association;
    let variable = short_name(&first.variable);
    let shown = &def.missed[..def.missed.len().min(USES_SHOWN)];
    let mut message = Message::warning(match (def.missed.len(), def.uses) {
        _ if !def.is_read => format!("no test reads this value of `{variable}`"),
        (1, 1) => format!("no test carries this value of `{variable}` to this use"),
        (missed, uses) => {
            format!("no test carries this value of `{variable}` to {missed} of its {uses} uses")
        }
    });

    let mut labels = vec![(&first.def, "def".to_owned())];
    for miss in shown {
        let pair = miss.association;
        let kind = if pair.kind == Kind::Class {
            String::new()
        } else {
            format!(", {}", pair.kind.name())
        };
        let what = if miss.both_ran {
            "ran, but never with that value"
        } else {
            "missed"
        };
        labels.push((&pair.used, format!("use{kind}: {what} (id {})", pair.id)));
    }
    for excerpt in excerpts(&labels, sources) {
        message = message.at(excerpt);
    }
    let (from, to) = (short_place(&first.def), short_place(&first.used));
    message
        .with_help(format!(
            "add a test that runs {from} and then {to}, with no other write between"
        ))
        .with_help(format!(
            "if none can, add to pickglass.toml an [[ignore]] with id = \"{}\" and a reason",
            first.id
        ))
}

/// One excerpt for each file, in the order of `labels`, whose first is the primary one.
fn excerpts(labels: &[(&Place, String)], sources: &SourceTexts<'_>) -> Vec<Excerpt> {
    let mut excerpts: Vec<Excerpt> = Vec::new();
    for (index, (place, label)) in labels.iter().enumerate() {
        let text = sources.get(place.file.as_str());
        let Some((text, span)) =
            text.and_then(|text| Some((text, code_on_line(text, place.line)?)))
        else {
            excerpts.push(Excerpt::Place {
                path: place.file.clone(),
                line: Some(place.line).filter(|&line| line > 0),
            });
            continue;
        };
        let mark = Mark {
            span,
            label: label.clone(),
            primary: index == 0,
        };
        let same_file = excerpts.iter_mut().find_map(|excerpt| match excerpt {
            Excerpt::Text {
                path: Some(path),
                marks,
                ..
            } if *path == place.file => Some(marks),
            _ => None,
        });
        match same_file {
            Some(marks) => marks.push(mark),
            None => excerpts.push(Excerpt::Text {
                path: Some(place.file.clone()),
                text: (*text).to_owned(),
                marks: vec![mark],
            }),
        }
    }
    excerpts
}

/// The bytes of a line without its indentation. `None` if the source no longer has that line.
fn code_on_line(text: &str, line: u32) -> Option<Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let offset: usize = lines
        .by_ref()
        .take((line as usize).checked_sub(1)?)
        .map(str::len)
        .sum();
    let content = lines.next()?.trim_end();
    Some(offset + content.len() - content.trim_start().len()..offset + content.len())
}

/// `Kettle.size` for `kettle.Kettle.size`.
fn short_name(variable: &str) -> &str {
    variable
        .rmatch_indices('.')
        .nth(1)
        .map_or(variable, |(dot, _)| &variable[dot + 1..])
}

fn short_place(place: &Place) -> String {
    format!(
        "{}:{}",
        place.file.rsplit('/').next().unwrap_or_default(),
        place.line
    )
}
