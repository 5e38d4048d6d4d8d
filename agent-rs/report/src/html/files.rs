//! Each file's row in the overview, and its block: the text with all that only its view needs.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::numbers::Numbers;
use super::{blocks, findings, packages};
use crate::wire::{DataflowScores, Finding, LineFile, Mutant, Output, Report, Score, StateScores};
use crate::{Id, SourceTexts, mutants};

pub(super) struct Files<'a> {
    report: &'a Report,
    numbers: &'a Numbers<'a>,
    sources: &'a SourceTexts<'a>,
    live_mutants: FxHashMap<Id, &'a Mutant>,
    all: Vec<File<'a>>,
}

#[derive(Default)]
struct File<'a> {
    path: &'a str,
    lines: Option<&'a LineFile>,
    /// With their numbers.
    outputs: Vec<(usize, &'a Output)>,
    findings: Vec<&'a Finding>,
    /// Of the pairs whose defs are here.
    pairs: DataflowScores,
    mutants: Score,
    gaps: usize,
}

impl<'a> Files<'a> {
    pub(super) fn new(
        report: &'a Report,
        findings: &'a [Finding],
        numbers: &'a Numbers<'a>,
        sources: &'a SourceTexts<'a>,
    ) -> Self {
        let mut all = Vec::from_iter(numbers.files.keys().map(|path| File {
            path,
            ..File::default()
        }));
        let file = |place| numbers.place(place).0;
        for it in report.line_files() {
            all[numbers.files[it.file.as_str()]].lines = Some(it);
        }
        for (number, it) in report.outputs().iter().enumerate() {
            all[file(&it.at)].outputs.push((number, it));
        }
        (findings.iter()).for_each(|it| all[file(&it.at)].findings.push(it));
        (report.associations().iter()).for_each(|it| all[file(&it.def)].pairs.count(it));
        (report.mutants().iter()).for_each(|it| mutants::count(&mut all[file(&it.at)].mutants, it));
        (report.unmeasured.iter()).for_each(|it| all[file(&it.at)].gaps += 1);
        let live = report.mutants().iter().filter(|it| it.status.is_missed());
        Self {
            report,
            numbers,
            sources,
            live_mutants: live.map(|it| (it.id, it)).collect(),
            all,
        }
    }

    pub(super) fn rows(&self) -> Value {
        let measured = FxHashSet::from_iter(self.report.files());
        let row = |file: &File<'_>| {
            let text = self.sources.get(file.path).copied();
            let (module, package) = packages::locate(file.path, text);
            let mut outputs = StateScores::default();
            (file.outputs.iter()).for_each(|(_, it)| outputs.count(it));
            let lines = file.lines.map(|it| it.summary).unwrap_or_default();
            let scores = [
                outputs.all,
                file.pairs.all,
                file.mutants,
                lines.all,
                lines.branches,
            ];
            json!([
                file.path,
                module,
                package,
                u8::from(measured.contains(file.path)),
                file.findings.len(),
                file.gaps,
                scores.map(|it| [it.numerator, it.denominator]),
                file.lines.map(|it| it.id),
                file.lines.map(|it| &it.ignored),
            ])
        };
        self.all.iter().map(row).collect()
    }

    pub(super) fn push_block(&self, page: &mut String, number: usize) {
        let file = &self.all[number];
        let marks = (file.lines.iter().flat_map(|it| &it.lines)).map(|it| {
            (
                it.line,
                u8::from(it.ran),
                it.branches_taken,
                it.branches_missed,
            )
        });
        let checks = file.outputs.iter().map(|(number, output)| {
            let listed = output.checked_by.iter().map(|check| {
                let hitter = check
                    .test
                    .or(check.container)
                    .map(|id| self.numbers.hitters[&id]);
                (
                    hitter,
                    self.numbers.place(&check.at),
                    u8::from(check.approximate),
                )
            });
            (number, output.checked_by_count, Vec::from_iter(listed))
        });
        let findings = (file.findings.iter())
            .map(|it| findings::details(it, self.report, self.numbers, &self.live_mutants));
        let changes = (self.report.since.as_ref()).and_then(|it| it.files.get(file.path));
        let block = (
            self.sources.get(file.path),
            Vec::from_iter(marks),
            Vec::from_iter(checks),
            Vec::from_iter(findings),
            changes.map_or(&[][..], Vec::as_slice),
        );
        blocks::push(page, &format!("file-{number}"), &block);
    }
}
