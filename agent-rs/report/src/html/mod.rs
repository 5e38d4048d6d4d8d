//! report.html: the page's assets and a compact copy of the report, in one file.
//!
//! The data is split into blocks that the page parses only when a view needs them: one for the
//! overview, one for the tests' names, one each for the checks of outputs and for the tests' own
//! results, and one for each source file. `assets/data.js` has their types.

mod advice;
mod contracts;
mod interference;
mod mutation;
mod state;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::{Value, json};

use crate::wire::{Origin, Place, Report, Status};
use crate::{Id, SourceTexts, misses};

const PAGE: &str = include_str!("../../assets/page.html");
const STYLE: &str = include_str!("../../assets/report.css");
const SCRIPTS: [&str; 17] = [
    include_str!("../../assets/data.js"),
    include_str!("../../assets/elements.js"),
    include_str!("../../assets/highlight.js"),
    include_str!("../../assets/pairs.js"),
    include_str!("../../assets/outputs.js"),
    include_str!("../../assets/tests.js"),
    include_str!("../../assets/tables.js"),
    include_str!("../../assets/advice.js"),
    include_str!("../../assets/matrix.js"),
    include_str!("../../assets/transitions.js"),
    include_str!("../../assets/interference.js"),
    include_str!("../../assets/sequence.js"),
    include_str!("../../assets/contracts.js"),
    include_str!("../../assets/mutants.js"),
    include_str!("../../assets/overview.js"),
    include_str!("../../assets/source.js"),
    include_str!("../../assets/main.js"),
];

const DEFS_SHOWN: usize = 10;

/// The whole page. It refers to no other file and to no address.
pub fn page(report: &Report, module: &str, sources: &SourceTexts<'_>) -> String {
    let files = file_numbers(report);
    let mut page = PAGE.replace("/* report.css */", STYLE);
    let hitter_ids = (report.tests.iter().map(|test| test.id))
        .chain(report.containers.iter().map(|container| container.id));
    let hitters: FxHashMap<_, _> = hitter_ids.zip(0..).collect();
    let mut overview = overview(report, module, &files, &hitters);
    if let Some(packer) = state::Packer::new(report, &files, &hitters) {
        overview["state"] = packer.overview();
        packer.push_blocks(&mut page);
    }
    if let Some(section) = &report.advice {
        overview["advice"] = advice::pack(section, &files, &hitters);
    }
    if let Some(section) = &report.interference {
        overview["interference"] = interference::pack(section, &files);
    }
    if let Some(section) = &report.contracts {
        overview["contracts"] = contracts::pack(section, &files, &hitters);
    }
    if let Some(section) = &report.mutation {
        overview["mutation"] = mutation::pack(section, &files, &hitters);
    }
    push_block(&mut page, "overview", &overview);
    let tests: Vec<_> = report
        .tests
        .iter()
        .map(|test| (&test.name, test.outcome, test.shared))
        .collect();
    push_block(&mut page, "tests", &tests);

    let lines: FxHashMap<_, _> = report
        .line_files()
        .iter()
        .map(|file| (file.file.as_str(), &file.lines))
        .collect();
    for (file, number) in &files {
        let marks: Vec<_> = (lines.get(file).copied().into_iter().flatten())
            .map(|line| {
                (
                    line.line,
                    u8::from(line.ran),
                    line.branches_taken,
                    line.branches_missed,
                )
            })
            .collect();
        push_block(
            &mut page,
            &format!("file-{number}"),
            &(sources.get(file), marks),
        );
    }
    page + "<script>\n\"use strict\";\n" + &SCRIPTS.concat() + "</script>\n</body>\n</html>\n"
}

/// Numbers every file that the report names, in the order of their paths.
fn file_numbers(report: &Report) -> BTreeMap<&str, usize> {
    let mut files = BTreeSet::new();
    files.extend(report.files().chain(report.assertion_files()));
    let others = [Origin::Test, Origin::Library].map(|it| report.advice_places(it));
    files.extend(others.into_iter().flatten().map(|it| it.file.as_str()));
    files.extend(report.contract_places().map(|it| it.file.as_str()));
    files.into_iter().zip(0..).collect()
}

fn overview(
    report: &Report,
    module: &str,
    files: &BTreeMap<&str, usize>,
    hitters: &FxHashMap<Id, u32>,
) -> Value {
    let variables = report
        .dataflow
        .as_ref()
        .map_or(&[][..], |dataflow| &dataflow.variables);
    let classes = report
        .dataflow
        .as_ref()
        .map_or(&[][..], |dataflow| &dataflow.classes);
    let variable_numbers: FxHashMap<_, _> = variables
        .iter()
        .map(|variable| &variable.name)
        .zip(0_usize..)
        .collect();
    let place = |place: &Place| (files[place.file.as_str()], place.line);

    // Many pairs are covered by just the same tests.
    let mut sets = Vec::new();
    let mut set_numbers = FxHashMap::default();
    let pairs: Vec<_> = (report.associations().iter())
        .map(|pair| {
            let set = *set_numbers
                .entry((&pair.tests, &pair.containers))
                .or_insert_with(|| {
                    sets.push(runs(&pair.tests, &pair.containers, hitters));
                    sets.len() - 1
                });
            let (variable, covered) = (
                variable_numbers[&pair.variable],
                pair.status == Status::Covered,
            );
            let flags = (u8::from(covered), u8::from(pair.predicted));
            json!([
                pair.id,
                variable,
                pair.kind,
                place(&pair.def),
                place(&pair.used),
                flags.0,
                flags.1,
                set,
                pair.ignored
            ])
        })
        .collect();

    let line_files: FxHashMap<_, _> = report
        .line_files()
        .iter()
        .map(|file| (file.file.as_str(), file))
        .collect();
    let measured: FxHashSet<_> = report.files().collect();
    let file_rows: Vec<_> = (files.keys())
        .map(|path| match line_files.get(path) {
            Some(file) => json!({ "name": path, "id": file.id, "summary": file.summary, "ignored": file.ignored }),
            None => json!({ "name": path, "ofTests": !measured.contains(path) }),
        })
        .collect();
    let first: Vec<_> = misses::rank(report)
        .iter()
        .take(DEFS_SHOWN)
        .map(|def| (def.missed[0].association.id, def.missed[0].both_ran))
        .collect();
    let mut overview = json!({
        "module": module,
        "summary": report.summary,
        "cutShort": report.cut_short,
        "testCount": report.tests.len(),
        "containers": report.containers,
        "unmeasured": report.unmeasured,
        "classes": classes,
        "variables": variables,
        "files": file_rows,
        "sets": sets,
        "first": first,
    });
    overview["pairs"] = Value::Array(pairs);
    overview
}

/// The numbers of some tests and containers, as a gap and a length for each unbroken run. Tests
/// are sorted by name, so the thousands of invocations of one parameterized test make one run.
fn runs(tests: &[Id], containers: &[Id], numbers: &FxHashMap<Id, u32>) -> String {
    let numbers: Vec<u32> = tests
        .iter()
        .chain(containers)
        .map(|id| numbers[id])
        .collect();
    let mut text = String::new();
    let mut end = 0;
    for run in numbers.chunk_by(|a, b| a + 1 == *b) {
        let separator = if text.is_empty() { "" } else { "," };
        let _ = write!(text, "{separator}{},{}", i64::from(run[0]) - end, run.len());
        end = i64::from(run[0]) + run.len() as i64;
    }
    text
}

/// Only `<` can end a script element or open a comment in it, and in JSON it occurs only in strings.
fn push_block(page: &mut String, name: &str, data: &impl Serialize) {
    let json = serde_json::to_string(data)
        .expect("every key is a string")
        .replace('<', "\\u003c");
    let _ = writeln!(
        page,
        "<script type=\"application/json\" id=\"data-{name}\">{json}</script>"
    );
}
