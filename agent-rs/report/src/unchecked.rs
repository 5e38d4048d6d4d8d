//! Which unchecked outputs, and which tests that check nothing, a reader should see first.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::wire::{Outcome, Output, OutputKind, OutputStatus, Report, Test};

/// Every unchecked output that is not ignored, the most useful first, and spread over files.
pub(crate) fn outputs(report: &Report) -> Vec<&Output> {
    let mut outputs: Vec<_> = (report.outputs().iter())
        .filter(|output| output.status == OutputStatus::Unchecked && output.ignored.is_none())
        .collect();
    // A new object that no test looks at says less than the fields that were written into it.
    let is_vague = |output: &Output| {
        (
            output.assert_in.is_none(),
            output.kind == OutputKind::Constructor,
        )
    };
    // What is near a test is easy to assert on, and what many tests run seems safer than it is.
    outputs.sort_by_key(|output| {
        (
            is_vague(output),
            output.depth,
            Reverse(output.executed_by_count),
        )
    });
    let mut turns = FxHashMap::default();
    let mut ranked: Vec<_> = (outputs.into_iter())
        .map(|output| {
            let turn = turns.entry(&output.at.file).or_insert(0_u32);
            *turn += 1;
            ((is_vague(output), *turn), output)
        })
        .collect();
    ranked.sort_by_key(|(order, _)| *order);
    ranked.into_iter().map(|(_, output)| output).collect()
}

/// The tests that check nothing, each with the number of outputs that it executes. Those that pass
/// while executing the most give the most false comfort, and come first.
pub(crate) fn idle_tests(report: &Report) -> Vec<(&Test, usize)> {
    let Some(state) = &report.state else {
        return Vec::new();
    };
    let idle: FxHashSet<_> = state.tests_checking_nothing.iter().collect();
    let mut executed = FxHashMap::default();
    for result in &state.by_test {
        let count = result.unchecked.len() + result.unmeasured.len();
        let tests = result.tests.iter().filter(|test| idle.contains(test));
        executed.extend(tests.map(|test| (test, count)));
    }
    let mut tests: Vec<_> = (report.tests.iter())
        .filter_map(|test| Some((test, *executed.get(&test.id)?)))
        .collect();
    tests.sort_by_key(|&(test, count)| (test.outcome != Outcome::Passed, Reverse(count)));
    tests
}
