//! The page's compact copy of the `state` section. `assets/data.js` has the types.

use rustc_hash::FxHashMap;

use super::blocks;
use super::numbers::Numbers;
use crate::Id;
use crate::wire::{Report, TestResult};

/// So that the view of one test inflates only a few results besides its own. `assets/roster.js` has it too.
const RESULTS_IN_BLOCK: usize = 256;

/// One block for the outputs, one for each test's score, and some for the tests' own results.
pub(super) fn push_blocks(page: &mut String, report: &Report, numbers: &Numbers<'_>) {
    let outputs = report.outputs().iter().map(|output| {
        (
            output.id,
            output.kind,
            &output.name,
            numbers.place(&output.at),
            output.status,
            u8::from(output.approximate),
            output.executed_by_count,
            output.assert_in.map(|test| numbers.hitters[&test]),
            &output.reason,
            &output.ignored,
        )
    });
    blocks::push(page, "outputs", &Vec::from_iter(outputs));

    let results = report.state.as_ref().map_or(&[][..], |it| &it.by_test);
    let mut result_of_test = vec![0; report.state.as_ref().map_or(0, |_| report.tests.len())];
    for (number, result) in results.iter().enumerate() {
        for test in &result.tests {
            result_of_test[numbers.hitters[test] as usize] = number;
        }
    }
    let scores = results
        .iter()
        .map(|it| (it.score.numerator, it.score.denominator));
    blocks::push(page, "scores", &(result_of_test, Vec::from_iter(scores)));

    let outputs = FxHashMap::from_iter(report.outputs().iter().map(|it| it.id).zip(0_u32..));
    let numbered = |ids: &[Id]| Vec::from_iter(ids.iter().map(|id| outputs[id]));
    let pack = |result: &TestResult| {
        let assertions = result.assertions.iter();
        (
            numbered(&result.checked),
            numbered(&result.unchecked),
            numbered(&result.unmeasured),
            numbered(&result.approximate),
            Vec::from_iter(assertions.map(|it| (numbers.place(&it.at), numbered(&it.outputs)))),
        )
    };
    for (number, some) in results.chunks(RESULTS_IN_BLOCK).enumerate() {
        let some = Vec::from_iter(some.iter().map(pack));
        blocks::push(page, &format!("results-{number}"), &some);
    }
}
