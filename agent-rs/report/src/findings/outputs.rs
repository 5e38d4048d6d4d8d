//! An unchecked output, with the missed pairs and the surviving mutants that it explains.

use rustc_hash::FxHashMap;

use super::pool::{Pool, survived};
use super::rank::{Candidate, Standing};
use super::{Tests, pairs};
use crate::message::counted;
use crate::names::short_name;
use crate::wire::{Finding, Mutant, Output, OutputKind, OutputStatus, Report, Rule};

pub(super) fn findings<'a>(
    report: &'a Report,
    tests: &Tests<'_>,
    pool: &mut Pool<'a>,
) -> Vec<Candidate> {
    let mut outputs = Vec::from_iter(report.outputs().iter().filter(|it| is_open(it)));
    // Of those on one line, a constructor has the least to do with its mutants.
    outputs.sort_by_key(|it| it.kind == OutputKind::Constructor);
    let mut mutants = Vec::from_iter(
        outputs
            .iter()
            .map(|it| pool.mutants.take_at(&it.at, survived)),
    );
    claim_for_results(report, &outputs, &mut mutants, pool);

    let candidate = |(output, mutants): (&'a Output, Vec<&Mutant>)| {
        let mut finding = describe(output, tests);
        finding.add_mutants(&mutants);
        let mut missed = pool
            .pairs
            .take_at(&output.at, |it| it.variable == output.name);
        pairs::add_uses(&mut finding, &mut missed, pool);
        // What is near a test is easy to assert on, and what many tests run seems safer than it is.
        let order = [
            i64::from(output.assert_in.is_none()),
            output.depth.map_or(0, i64::from),
            -i64::from(output.executed_by_count),
        ];
        // A new object that no test looks at says less than the fields that were written into it.
        let is_vague = output.assert_in.is_none() || output.kind == OutputKind::Constructor;
        let standing = match (mutants.is_empty(), is_vague) {
            (false, _) => Standing::Confirmed,
            (true, false) => Standing::Usual,
            (true, true) => Standing::Minor,
        };
        Candidate {
            standing,
            ..Candidate::new(finding, order)
        }
    };
    outputs.into_iter().zip(mutants).map(candidate).collect()
}

fn is_open(output: &Output) -> bool {
    output.status == OutputStatus::Unchecked && output.ignored.is_none()
}

/// Where no test checks any result of a method, that is why the mutants on the way to one survive.
fn claim_for_results<'a>(
    report: &Report,
    outputs: &[&Output],
    claimed: &mut [Vec<&'a Mutant>],
    pool: &mut Pool<'a>,
) {
    let is_return = |it: &Output| it.kind == OutputKind::Return;
    let mut methods = FxHashMap::<_, Vec<_>>::default();
    for (index, it) in outputs.iter().enumerate().filter(|(_, it)| is_return(it)) {
        let returns = methods.entry((it.at.file.as_str(), it.name.as_str()));
        returns.or_default().push((it.at.line, index));
    }
    for it in report.outputs().iter().filter(|it| is_return(it)) {
        if !is_open(it) && it.status != OutputStatus::Unexecuted {
            methods.remove(&(it.at.file.as_str(), it.name.as_str()));
        }
    }
    methods
        .values_mut()
        .for_each(|returns| returns.sort_unstable());
    for (&(file, line), mutants) in &mut pool.mutants.0 {
        mutants.retain(|mutant| {
            let name = format!("{}.{}", mutant.class, mutant.member);
            let returns = methods
                .get(&(file, name.as_str()))
                .filter(|_| survived(mutant));
            let next = returns.and_then(|all| all.get(all.partition_point(|it| it.0 < line)));
            next.map(|&(_, index)| claimed[index].push(mutant))
                .is_none()
        });
    }
}

fn describe(output: &Output, tests: &Tests<'_>) -> Finding {
    let name = short_name(&output.name);
    let class = name.rsplit('.').next().unwrap_or(name);
    let (verb, what, subject) = match output.kind {
        OutputKind::Field => ("written", format!("value of `{name}`"), format!("`{name}`")),
        OutputKind::Return => (
            "returned",
            format!("value from `{name}`"),
            format!("the result of `{name}`"),
        ),
        OutputKind::Constructor => (
            "constructed",
            format!("value, a new `{class}`"),
            format!("the new `{class}`"),
        ),
    };
    let test = output.assert_in.and_then(|id| tests.get(&id));
    let (label, place) = match test {
        Some(test) => {
            let tests = counted(output.executed_by_count as usize, "test", "tests");
            (
                format!("{verb} in {tests}, asserted in none"),
                short_name(&test.name),
            )
        }
        None => (
            format!("{verb} outside the tests, never asserted"),
            "a test",
        ),
    };
    let title = format!("no test checks this {what}");
    let next_step = format!("assert on {subject} in {place}");
    let mut finding = Finding::new(
        Rule::UncheckedOutput,
        output.id,
        &output.at,
        title,
        next_step,
    );
    finding.label = label;
    finding.test = test.map(|test| test.id);
    finding.ignore = Some(output.id);
    finding.items.outputs.push(output.id);
    finding
}
