//! The numbers by which the page's data refers to files, tests and containers.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Id;
use crate::wire::{Origin, Place, Report};

pub(super) struct Numbers<'a> {
    /// Every file that the report names, in the order of their paths.
    pub(super) files: BTreeMap<&'a str, usize>,
    /// The tests, and then the containers.
    pub(super) hitters: FxHashMap<Id, u32>,
}

impl<'a> Numbers<'a> {
    pub(super) fn new(report: &'a Report) -> Self {
        let of_libraries = report
            .advice_places(Origin::Library)
            .map(|it| it.file.as_str());
        let named = report
            .all_files()
            .chain(report.assertion_files())
            .chain(of_libraries);
        let mut files = Vec::from_iter(FxHashSet::from_iter(named));
        files.sort_unstable();
        let hitters = (report.tests.iter().map(|test| test.id))
            .chain(report.containers.iter().map(|container| container.id));
        Self {
            files: files.into_iter().zip(0..).collect(),
            hitters: hitters.zip(0..).collect(),
        }
    }

    pub(super) fn place(&self, place: &Place) -> (usize, u32) {
        (self.files[place.file.as_str()], place.line)
    }

    /// The numbers of some tests and containers, as a gap and a length for each unbroken run. Tests
    /// are sorted by name, so the thousands of invocations of one parameterized test make one run.
    pub(super) fn runs(&self, tests: &[Id], containers: &[Id]) -> String {
        let numbers = Vec::from_iter(tests.iter().chain(containers).map(|id| self.hitters[id]));
        let mut text = String::new();
        let mut end = 0;
        for run in numbers.chunk_by(|a, b| a + 1 == *b) {
            let separator = if text.is_empty() { "" } else { "," };
            let _ = write!(text, "{separator}{},{}", i64::from(run[0]) - end, run.len());
            end = i64::from(run[0]) + run.len() as i64;
        }
        text
    }
}
