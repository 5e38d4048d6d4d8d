//! What `mutate`, `show` and `merge` print.

use std::cmp::Reverse;

use super::excerpts::excerpts;
use super::scores::{layout, mutation_row, tally};
use crate::message::{Message, counted, harmless};
use crate::wire::{Mutant, MutantStatus, Report, Tally};
use crate::{Id, SourceTexts};

const SURVIVORS_SHOWN: usize = 5;
/// Of the operators, of the aspects and of the fault types: those with the most live mutants.
const TALLIES_SHOWN: usize = 3;
const ERRORS_SHOWN: usize = 3;

/// The scores, the first survivors, and `location`, where the full report is.
pub fn summary(report: &Report, module: &str, sources: &SourceTexts<'_>, location: &str) -> String {
    let Some(mutation) = &report.mutation else {
        return String::new();
    };
    let mut rows = Vec::from_iter(mutation_row(report));
    for tallies in [
        &mutation.operators,
        &mutation.aspects,
        &mutation.fault_types,
    ] {
        let missed = |it: &Tally| it.score.denominator - it.score.numerator;
        let mut weakest: Vec<_> = tallies.iter().filter(|it| missed(it) > 0).collect();
        weakest.sort_by_key(|it| Reverse(missed(it)));
        let row = |it: &Tally| (format!("  {}", harmless(&it.name)), it.score, String::new());
        rows.extend(weakest.into_iter().take(TALLIES_SHOWN).map(row));
    }
    let having = |status| {
        mutation
            .mutants
            .iter()
            .filter(move |it| it.status == status)
    };
    let counts = MutantStatus::ALL.map(|status| (having(status).count(), status.name()));
    let total = counted(mutation.mutants.len(), "mutant", "mutants");
    let mut blocks = vec![
        layout(report, module, rows),
        format!("{total}: {}", tally(&counts))
            .trim_end_matches(": ")
            .to_owned(),
    ];

    blocks.extend(super::since::table(report));
    blocks.extend(super::cut_short(report).map(|it| it.to_string()));

    if let Some(tests) = &mutation.minimal_tests {
        let all = report.tests.len();
        blocks.push(format!(
            "{} of the {all} tests kill all that the suite kills; the report names them",
            tests.len()
        ));
    }
    let is_changed = |it: &Mutant| (report.since.as_ref()).is_none_or(|since| since.has_mutant(it));
    let open = |status| having(status).filter(|it| it.ignored.is_none() && is_changed(it));
    blocks.extend(
        open(MutantStatus::Error)
            .take(ERRORS_SHOWN)
            .map(|it| mutant(it, report, sources)),
    );
    let wrongly_ignored = mutation
        .mutants
        .iter()
        .filter(|it| it.ignored.is_some() && it.status.is_detected());
    blocks.extend(wrongly_ignored.map(|it| {
        Message::warning(format!("mutant {} is ignored, but a test kills it", it.id))
            .with_help("remove its [[ignore]]")
            .to_string()
    }));

    // One from each member first, since neighbours often want the same test.
    let mut missed: Vec<_> = open(MutantStatus::Survived)
        .chain(open(MutantStatus::Uncovered))
        .collect();
    let mut members = Vec::new();
    missed.sort_by_cached_key(|it| {
        let is_repeat =
            members.len() < SURVIVORS_SHOWN && members.contains(&(&it.class, &it.member));
        members.extend(
            (!is_repeat && members.len() < SURVIVORS_SHOWN).then_some((&it.class, &it.member)),
        );
        is_repeat
    });
    blocks.extend(
        missed
            .iter()
            .take(SURVIVORS_SHOWN)
            .map(|it| mutant(it, report, sources)),
    );
    let lead = match missed.len().saturating_sub(SURVIVORS_SHOWN) {
        0 => "Report".to_owned(),
        more => format!(
            "{} in the report",
            counted(more, "more live mutant is", "more live mutants are")
        ),
    };
    blocks.push(format!("{lead}: {}\n", harmless(location)));
    blocks.join("\n\n")
}

/// One mutant with its verdict, and its diff or else its line.
fn mutant(mutant: &Mutant, report: &Report, sources: &SourceTexts<'_>) -> String {
    let name = |id: &Id| {
        report
            .tests
            .iter()
            .find(|test| test.id == *id)
            .map(|test| test.name.as_str())
    };
    let verdict = match mutant.status {
        MutantStatus::Survived => format!(
            "survived {}",
            counted(mutant.tests_run as usize, "test", "tests")
        ),
        MutantStatus::Uncovered => "is reached by no test".to_owned(),
        MutantStatus::Error => "could not be judged".to_owned(),
        status => [status.name()]
            .into_iter()
            .chain(mutant.killed_by.iter().filter_map(name))
            .collect::<Vec<_>>()
            .join(", "),
    };
    let mut message = Message::warning(format!("mutant {} {verdict}", mutant.id));
    if let Some(reason) = &mutant.reason {
        message = message.with_note(reason);
    }
    shown(message, mutant, sources)
}

/// A mutant that has not been judged.
pub fn unjudged(mutant: &Mutant, sources: &SourceTexts<'_>) -> String {
    shown(
        Message::note(format!("mutant {}", mutant.id)),
        mutant,
        sources,
    )
}

fn shown(mut message: Message, mutant: &Mutant, sources: &SourceTexts<'_>) -> String {
    let label = format!("{}: {}", mutant.operator, mutant.description);
    let no_text = SourceTexts::new();
    let sources = if mutant.diff.is_some() {
        &no_text
    } else {
        sources
    };
    let has_text = sources.contains_key(mutant.at.file.as_str());
    for excerpt in excerpts(&[(&mutant.at, label.clone())], sources) {
        message = message.at(excerpt);
    }
    if !has_text {
        message = message.with_note(label);
    }
    let hunks = mutant.diff.iter().flat_map(|diff| diff.lines().skip(2));
    let changed = hunks.filter(|line| line.starts_with(['-', '+']) && !line[1..].trim().is_empty());
    let lines = changed.map(|line| format!("\n  {}", harmless(&line.replace('\t', "    "))));
    format!("{message}{}", lines.collect::<String>())
}

/// A line for each: its id, place, operator and description.
pub fn list(mutants: &[Mutant]) -> String {
    let line = |it: &Mutant| {
        let text = format!(
            "{}  {}:{}  {}  {}",
            it.id, it.at.file, it.at.line, it.operator, it.description
        );
        harmless(&text) + "\n"
    };
    mutants.iter().map(line).collect()
}
