//! What no other cause explains, line by line: live mutants, missed branches and statements that never ran.

use std::collections::BTreeSet;

use super::pool::{Pool, place, survived};
use super::rank::Candidate;
use crate::message::counted;
use crate::names::{short_name, short_place};
use crate::wire::{Finding, Line, Mutant, Output, Place, Rule};

pub(super) fn findings(mut pool: Pool<'_>) -> Vec<Candidate> {
    let mut spots = BTreeSet::from_iter(pool.forks.keys().copied());
    spots.extend(pool.mutants.0.keys().chain(pool.unexecuted.0.keys()));
    let candidate = |spot| {
        let mut mutants = pool.mutants.0.remove(&spot).unwrap_or_default();
        mutants.sort_by_key(|it| !survived(it));
        let outputs = pool.unexecuted.0.remove(&spot).unwrap_or_default();
        let fork = pool.forks.get(&spot).copied();
        let is_partly_run = fork.is_some() || !outputs.is_empty();
        let mut finding = match mutants.first() {
            Some(first) if survived(first) || !is_partly_run => {
                let mut finding = live_mutants(&mutants);
                finding.notes.extend(fork.map(missed_branches));
                finding
            }
            _ if is_partly_run => {
                let mut finding = partly_run(&place(spot), pool.key_of(spot), fork, &outputs);
                finding.add_mutants(&mutants);
                finding
            }
            _ => return None,
        };
        finding.items.outputs.extend(outputs.iter().map(|it| it.id));
        let order = [
            mutants.iter().filter(|it| survived(it)).count(),
            finding.items.ids().count(),
            fork.map_or(0, |it| it.branches_missed as usize),
        ];
        Some(Candidate::new(finding, order.map(|count| -(count as i64))))
    };
    spots.into_iter().filter_map(candidate).collect()
}

/// The survivors come first.
fn live_mutants(mutants: &[&Mutant]) -> Finding {
    let first = mutants[0];
    let member = format!("{}.{}", first.class, first.member);
    let member = short_name(member.trim_end_matches('.'));
    let survivors = mutants.iter().filter(|it| survived(it)).count();
    let (rule, title, verb) = if survivors > 0 {
        let count = counted(survivors, "mutant survives", "mutants survive");
        (
            Rule::SurvivingMutant,
            format!("{count} in `{member}`"),
            "fails with",
        )
    } else {
        let count = counted(mutants.len(), "mutant", "mutants");
        (
            Rule::UncoveredMutant,
            format!("no test reaches {count} in `{member}`"),
            "reaches",
        )
    };
    let next_step = format!("add a test that {verb} this change: {}", first.description);
    let mut finding = Finding::new(rule, first.id, &first.at, title, next_step);
    finding.label = format!("{}: {}", first.operator, first.description);
    if survivors > 0 {
        let tests = counted(first.tests_run as usize, "test", "tests");
        finding.label += &format!("; survived {tests}");
    }
    finding.ignore = Some(first.id);
    finding.items.mutants.push(first.id);
    finding.add_mutants(&mutants[1..]);
    finding
}

fn missed_branches(line: &Line) -> String {
    let all = line.branches_taken + line.branches_missed;
    format!(
        "no test takes {} of this line's {all} branches",
        line.branches_missed
    )
}

fn partly_run(at: &Place, key: String, fork: Option<&Line>, outputs: &[&Output]) -> Finding {
    let here = short_place(at);
    let name = outputs.first().map(|it| short_name(&it.name));
    let (title, next_step) = match fork {
        Some(line) => (
            missed_branches(line),
            format!("add a test in which a condition at {here} goes the other way"),
        ),
        None => (
            "no test runs a part of this line".to_owned(),
            format!("add a test that runs all of {here}"),
        ),
    };
    let mut finding = Finding::new(Rule::PartlyExecutedLine, key, at, title, next_step);
    finding.label = name.map_or(String::new(), |it| {
        format!("an output of `{it}` here never runs")
    });
    finding.ignore = outputs.first().filter(|_| fork.is_none()).map(|it| it.id);
    finding
}
