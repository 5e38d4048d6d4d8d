//! Turns what is known of each output into what each test did.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::OutputFinding;
use crate::Id;
use crate::wire::{Assertion, Outcome, Output, OutputStatus, Place, Score, Test, TestResult};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Event {
    Executed,
    Lost,
    Checked { assertion: u32, approximate: bool },
}

/// For each test, its events with the numbers of their outputs, ascending.
pub(super) struct ByTest(Vec<Vec<(u32, Event)>>);

impl ByTest {
    pub(super) fn new(tests: usize) -> Self {
        Self(vec![Vec::new(); tests])
    }

    /// Outputs must come in the order of their numbers.
    pub(super) fn add(&mut self, number: u32, finding: &OutputFinding) {
        let mut note = |owner: u32, event| {
            if let Some(events) = self.0.get_mut(owner as usize) {
                events.push((number, event));
            }
        };
        for &(owner, _) in &finding.executions {
            note(owner, Event::Executed);
        }
        for &owner in &finding.losses {
            note(owner, Event::Lost);
        }
        for check in &finding.checks {
            let event = Event::Checked {
                assertion: check.assertion,
                approximate: check.approximate,
            };
            note(check.owner, event);
        }
    }

    pub(super) fn checking_nothing(&self, tests: &[Test], obscured: &[u32]) -> Vec<Id> {
        let mut in_doubt = vec![false; tests.len()];
        for &owner in obscured {
            if let Some(flag) = in_doubt.get_mut(owner as usize) {
                *flag = true;
            }
        }
        (tests.iter().zip(&self.0).zip(in_doubt))
            .filter(|((test, events), in_doubt)| {
                test.outcome != Outcome::Skipped
                    && !in_doubt
                    && events.iter().all(|(_, event)| *event == Event::Executed)
            })
            .map(|((test, _), _)| test.id)
            .collect()
    }

    /// One result for each distinct list of events. Most invocations of a parameterized test do the
    /// same, and a result for each would be many times the size of the rest of the report.
    pub(super) fn results(
        &self,
        tests: &[Test],
        outputs: &[Output],
        places: &[Place],
    ) -> Vec<TestResult> {
        let mut results = Vec::new();
        let mut numbers = FxHashMap::default();
        for (test, events) in tests.iter().zip(&self.0) {
            let number = *numbers.entry(events).or_insert_with(|| {
                results.push(result(events, outputs, places));
                results.len() - 1
            });
            results[number].tests.push(test.id);
        }
        results
    }
}

fn result(events: &[(u32, Event)], outputs: &[Output], places: &[Place]) -> TestResult {
    let mut result = TestResult {
        tests: Vec::new(),
        score: Score::default(),
        checked: Vec::new(),
        unchecked: Vec::new(),
        unmeasured: Vec::new(),
        assertions: Vec::new(),
        approximate: Vec::new(),
    };
    let mut assertions: BTreeMap<u32, Vec<Id>> = BTreeMap::new();
    for of_one in events.chunk_by(|a, b| a.0 == b.0) {
        let output = &outputs[of_one[0].0 as usize];
        let (mut executed, mut lost, mut checked, mut exactly) = (false, false, false, false);
        for &(_, event) in of_one {
            match event {
                Event::Executed => executed = true,
                Event::Lost => lost = true,
                Event::Checked {
                    assertion,
                    approximate,
                } => {
                    checked = true;
                    exactly |= !approximate;
                    assertions.entry(assertion).or_default().push(output.id);
                }
            }
        }
        if checked && !exactly {
            result.approximate.push(output.id);
        }
        if !executed {
            continue;
        }
        if !checked && (lost || output.status == OutputStatus::Unmeasured) {
            result.unmeasured.push(output.id);
            continue;
        }
        if checked {
            result.checked.push(output.id);
        } else {
            result.unchecked.push(output.id);
        }
        if output.ignored.is_none() {
            result.score.add(u32::from(checked), 1);
        }
    }
    result.assertions = (assertions.into_iter())
        .map(|(place, outputs)| Assertion {
            at: places[place as usize].clone(),
            outputs,
        })
        .collect();
    result
}
