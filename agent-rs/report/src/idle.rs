//! Which tests that check nothing a reader should see first.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::wire::{Outcome, Report, Test};

/// The tests that check nothing, each with the number of outputs that it executes. Those that pass
/// while executing the most give the most false comfort, and come first.
pub(crate) fn tests(report: &Report) -> Vec<(&Test, usize)> {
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
