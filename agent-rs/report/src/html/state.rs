//! The page's compact copy of the `state` section. `assets/data.js` has the types.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::push_block;
use crate::wire::{Place, Report, State};
use crate::{Id, unchecked};

const OUTPUTS_SHOWN: usize = 10;

/// Gives outputs, tests, containers and files by their numbers.
pub(super) struct Packer<'a> {
    report: &'a Report,
    state: &'a State,
    files: &'a BTreeMap<&'a str, usize>,
    hitters: &'a FxHashMap<Id, u32>,
    outputs: FxHashMap<Id, u32>,
}

impl<'a> Packer<'a> {
    pub(super) fn new(
        report: &'a Report,
        files: &'a BTreeMap<&'a str, usize>,
        hitters: &'a FxHashMap<Id, u32>,
    ) -> Option<Self> {
        let state = report.state.as_ref()?;
        let outputs = state.outputs.iter().map(|output| output.id);
        Some(Self {
            report,
            state,
            files,
            hitters,
            outputs: outputs.zip(0..).collect(),
        })
    }

    /// What the first view needs. It names its few tests, so that their block can stay unparsed.
    pub(super) fn overview(&self) -> Value {
        let outputs: Vec<_> = (self.state.outputs.iter())
            .map(|output| {
                json!([
                    output.id,
                    output.kind,
                    output.name,
                    self.place(&output.at),
                    output.status,
                    u8::from(output.approximate),
                    output.executed_by_count,
                    output.assert_in.map(|test| self.hitters[&test]),
                    output.reason,
                    output.ignored,
                ])
            })
            .collect();
        let name = |test: Id| &self.report.tests[self.hitters[&test] as usize].name;
        let first: Vec<_> = (unchecked::outputs(self.report).iter())
            .take(OUTPUTS_SHOWN)
            .map(|output| (self.outputs[&output.id], output.assert_in.map(name)))
            .collect();
        let strained: Vec<_> = (0_u32..)
            .zip(&self.report.tests)
            .filter_map(|(number, test)| Some((number, test.strain?)))
            .collect();
        let idle: Vec<_> = (unchecked::idle_tests(self.report).iter())
            .map(|(test, _)| self.hitters[&test.id])
            .collect();
        let mut overview = json!({
            "first": first,
            "idleTests": idle,
            "strained": strained,
            "labelMemoryReached": self.state.label_memory_reached,
        });
        overview["outputs"] = Value::Array(outputs);
        overview
    }

    pub(super) fn push_blocks(&self, page: &mut String) {
        let checks: Vec<_> = (self.state.outputs.iter())
            .map(|output| {
                let listed = output.checked_by.iter().map(|check| {
                    let hitter = check.test.or(check.container).map(|id| self.hitters[&id]);
                    (hitter, self.place(&check.at), u8::from(check.approximate))
                });
                (output.checked_by_count, listed.collect::<Vec<_>>())
            })
            .collect();
        push_block(page, "checks", &checks);

        let mut result_of_test = vec![0; self.report.tests.len()];
        let mut results = Vec::new();
        for result in &self.state.by_test {
            for test in &result.tests {
                result_of_test[self.hitters[test] as usize] = results.len();
            }
            let assertions: Vec<_> = (result.assertions.iter())
                .map(|assertion| (self.place(&assertion.at), self.numbers(&assertion.outputs)))
                .collect();
            results.push((
                result.score,
                self.numbers(&result.checked),
                self.numbers(&result.unchecked),
                self.numbers(&result.unmeasured),
                self.numbers(&result.approximate),
                assertions,
            ));
        }
        push_block(page, "results", &(result_of_test, results));
    }

    fn place(&self, place: &Place) -> (usize, u32) {
        (self.files[place.file.as_str()], place.line)
    }

    fn numbers(&self, outputs: &[Id]) -> Vec<u32> {
        outputs.iter().map(|id| self.outputs[id]).collect()
    }
}
