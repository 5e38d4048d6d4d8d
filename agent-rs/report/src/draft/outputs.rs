//! The `state` section: each output with its checks, and the test to add an assertion to.

use super::by_test::ByTest;
use super::{Gap, Reason};
use crate::Id;
use crate::wire::{
    CHECKS_LISTED, Check, Container, Outcome, Output, OutputKind, OutputStatus, Place, State,
    StateScores, Test,
};

/// State coverage, as its analysis knows it.
///
/// An *owner* is an index into the run's tests followed by its containers.
#[derive(Clone, Debug, Default)]
pub struct StateFindings {
    pub outputs: Vec<OutputFinding>,
    /// The place of each assertion that a [`CheckFinding`] may name.
    pub assertions: Vec<Place>,
    /// The owners that ran code without taint probes, and so may have checked more than was seen.
    pub obscured: Vec<u32>,
    pub label_memory_reached: bool,
}

#[derive(Clone, Debug)]
pub struct OutputFinding {
    /// Names the output in source terms, without line numbers.
    pub key: String,
    pub kind: OutputKind,
    pub name: String,
    pub at: Place,
    pub status: OutputStatus,
    pub checks: Vec<CheckFinding>,
    /// Each owner once, with the least call depth at which it ran the output.
    pub executions: Vec<(u32, u8)>,
    /// The owners in which its value went where it could not be followed.
    pub losses: Vec<u32>,
    /// Why it is unmeasured.
    pub reason: Option<String>,
    /// What it adds to `unmeasured`, unless it is ignored.
    pub gap: Option<Gap>,
}

/// Of two that differ only in `approximate`, the exact one sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CheckFinding {
    pub assertion: u32,
    pub owner: u32,
    pub approximate: bool,
}

pub(super) fn finish(
    findings: StateFindings,
    tests: &[Test],
    containers: &[Container],
    gaps: &mut Vec<Gap>,
    reason: &mut Reason<'_>,
) -> (State, StateScores) {
    let (places, place_numbers) = distinct(findings.assertions);
    let mut found = findings.outputs;
    found.sort_by(|a, b| (&a.at, &a.key).cmp(&(&b.at, &b.key)));

    let mut scores = StateScores::default();
    let mut by_test = ByTest::new(tests.len());
    let mut outputs = Vec::with_capacity(found.len());
    for (number, mut finding) in (0..).zip(found) {
        for check in &mut finding.checks {
            check.assertion = place_numbers[check.assertion as usize];
        }
        finding.checks.sort_unstable();
        (finding.checks).dedup_by_key(|check| (check.assertion, check.owner));
        by_test.add(number, &finding);

        let id = Id::of("output", &[&finding.key]);
        let ignored = reason(id);
        gaps.extend(finding.gap.take().filter(|_| ignored.is_none()));
        let checked_by = listed(&finding.checks).into_iter().map(|check| {
            let owner = check.owner as usize;
            Check {
                test: tests.get(owner).map(|test| test.id),
                container: (owner.checked_sub(tests.len())).map(|index| containers[index].id),
                at: places[check.assertion as usize].clone(),
                approximate: check.approximate,
            }
        });
        let nearest = nearest_test(&finding, tests);
        let output = Output {
            id,
            kind: finding.kind,
            status: finding.status,
            approximate: !finding.checks.is_empty()
                && finding.checks.iter().all(|check| check.approximate),
            checked_by: checked_by.collect(),
            checked_by_count: finding.checks.len() as u32,
            executed_by_count: executing_tests(&finding, tests).count() as u32,
            assert_in: nearest.map(|(test, _)| test.id),
            depth: nearest.map(|(_, depth)| depth),
            name: finding.name,
            at: finding.at,
            reason: finding.reason,
            ignored,
        };
        scores.count(&output);
        outputs.push(output);
    }
    let state = State {
        tests_checking_nothing: by_test.checking_nothing(tests, &findings.obscured),
        by_test: by_test.results(tests, &outputs, &places),
        outputs,
        label_memory_reached: findings.label_memory_reached,
    };
    (state, scores)
}

/// The places in order, each once, and the number that each of the given ones has among them.
fn distinct(given: Vec<Place>) -> (Vec<Place>, Vec<u32>) {
    let mut places = given.clone();
    places.sort_unstable();
    places.dedup();
    let number = |place| places.partition_point(|other| *other < place) as u32;
    let numbers = given.into_iter().map(number).collect();
    (places, numbers)
}

/// The checks to list, of `checks`, which are sorted. Assertions take turns, so that the thousands
/// of invocations of one parameterized test crowd out no other.
fn listed(checks: &[CheckFinding]) -> Vec<CheckFinding> {
    let mut ranked = Vec::new();
    for of_one in checks.chunk_by(|a, b| a.assertion == b.assertion) {
        let those = |approximate| {
            (of_one.iter().copied()).filter(move |check| check.approximate == approximate)
        };
        let turns = (0..CHECKS_LISTED).zip(those(false).chain(those(true)));
        ranked.extend(turns.map(|(turn, check)| (turn, check.approximate, check)));
    }
    ranked.sort_unstable();
    ranked.truncate(CHECKS_LISTED);
    let mut listed: Vec<_> = ranked.into_iter().map(|(.., check)| check).collect();
    listed.sort_unstable();
    listed
}

fn executing_tests<'a>(
    finding: &OutputFinding,
    tests: &'a [Test],
) -> impl Iterator<Item = (&'a Test, u8)> {
    (finding.executions.iter())
        .filter_map(|&(owner, depth)| Some((tests.get(owner as usize)?, depth)))
}

/// Where to add an assertion on an unchecked output, and the call depth at which that test runs it.
fn nearest_test<'a>(finding: &OutputFinding, tests: &'a [Test]) -> Option<(&'a Test, u8)> {
    if finding.status != OutputStatus::Unchecked {
        return None;
    }
    let file_name = finding.at.file.rsplit('/').next().unwrap_or_default();
    let subject = file_name.split('.').next().unwrap_or_default();
    executing_tests(finding, tests).min_by_key(|&(test, depth)| {
        let class = test.name.rsplit('.').nth(1).unwrap_or_default();
        (
            // An assertion added to a test that an assumption stops would not run.
            test.outcome == Outcome::Skipped,
            depth,
            test.outcome != Outcome::Passed,
            test.shared,
            !class.contains(subject),
            (&test.name, &test.unique_id),
        )
    })
}
