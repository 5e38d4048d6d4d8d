//! The page's compact copy of the tests. `assets/roster.js` has the types.

use serde::Serialize;

use super::numbers::Numbers;
use crate::idle;
use crate::wire::{Container, Report, Strain, Test};

#[derive(Serialize)]
pub(super) struct Tests<'a> {
    /// Each with its module, and the end of each invocation's name.
    methods: Vec<(&'a str, &'a str, Vec<&'a str>)>,
    /// A digit for each test: twice its outcome, and one more if it is shared.
    flags: String,
    containers: &'a [Container],
    idle: Vec<u32>,
    strained: Vec<(u32, Strain)>,
}

pub(super) fn pack<'a>(report: &'a Report, numbers: &Numbers<'_>) -> Tests<'a> {
    let is_same = |a: &Test, b: &Test| a.module == b.module && split(a).0 == split(b).0;
    let methods = report.tests.chunk_by(is_same).map(|tests| {
        let ends = tests.iter().map(|it| split(it).1).collect();
        (split(&tests[0]).0, tests[0].module.as_str(), ends)
    });
    let flag = |it: &Test| char::from(b'0' + 2 * it.outcome as u8 + u8::from(it.shared));
    let strained = (0..).zip(&report.tests).filter(|_| report.state.is_some());
    let idle = idle::tests(report);
    Tests {
        methods: methods.collect(),
        flags: report.tests.iter().map(flag).collect(),
        containers: &report.containers,
        idle: idle.iter().map(|(it, _)| numbers.hitters[&it.id]).collect(),
        strained: strained
            .filter_map(|(number, it)| Some((number, it.strain?)))
            .collect(),
    }
}

/// The method, and which invocation of it this is.
fn split(test: &Test) -> (&str, &str) {
    (test.name).split_at(test.name.find('[').unwrap_or(test.name.len()))
}
