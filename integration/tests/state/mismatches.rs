//! Compares `report.json` with the fixtures' comments.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_integration::Report;
use serde::Deserialize;
use serde_json::Value;

use crate::comments::{Expectation, Place, Precision, Status};
use crate::project::{Project, is_meant_to_fail};

const MAIN_SOURCES: &str = "src/main/java/";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub id: String,
    pub kind: String,
    pub name: String,
    pub at: Place,
    pub status: Status,
    pub approximate: bool,
    pub checked_by: Vec<Check>,
    pub reason: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Check {
    pub test: Option<String>,
    pub at: Place,
}

pub fn outputs(report: &Report) -> Vec<Output> {
    let read = |output| Output::deserialize(output).expect("an output has its documented fields");
    report.list("/state/outputs").iter().map(read).collect()
}

/// Runs the tests, and panics with every way in which the report differs from the comments.
#[track_caller]
pub fn measure(project: &Project, context: &str) -> Report {
    let finished = project.run_tests();
    assert!(!finished.stderr.contains("Pickglass"), "{finished}");
    let report = project.scratch.report();
    assert!(!report.tests().is_empty(), "{finished}");
    for test in report.tests() {
        let outcome = match is_meant_to_fail(method(test)) {
            true => "failed",
            false => "passed",
        };
        assert_eq!(test["outcome"], outcome, "{}\n{finished}", test["name"]);
    }
    project.assert_none(mismatches(&project.expected, &report), context);
    report
}

fn mismatches(expected: &BTreeMap<Place, Expectation>, report: &Report) -> Vec<(Place, String)> {
    let mut found = Vec::new();
    let mut unmet = expected.clone();
    for output in outputs(report) {
        let place = Place {
            file: output.at.file.trim_start_matches(MAIN_SOURCES).to_owned(),
            line: output.at.line,
        };
        unmet.remove(&place);
        let tests = tests_of(&output, report);
        let reported = describe(&output, &tests);
        match expected.get(&place) {
            Some(expectation) if meets(&output, &tests, expectation) => {}
            Some(Expectation { text, .. }) => {
                found.push((place.clone(), format!("expected {text}; {reported}")));
            }
            None => found.push((place.clone(), format!("no comment; {reported}"))),
        }
        // Fixtures share a JVM, so a label that outlives its test shows here.
        let fixture = place.file.split('/').next().unwrap();
        for Check { at, .. } in &output.checked_by {
            if at.file.rsplit('/').nth(1) != Some(fixture) || !at.file.ends_with("Test.java") {
                let finding = format!("checked at {at}, which is no test of this fixture");
                found.push((place.clone(), finding));
            }
        }
    }
    found.extend(unmet.into_iter().map(|(place, Expectation { text, .. })| {
        (place, format!("expected {text}; the line has no output"))
    }));
    found
}

fn meets(output: &Output, tests: &BTreeSet<String>, expectation: &Expectation) -> bool {
    let is_as_precise = match expectation.precision {
        Precision::Exact => !output.approximate,
        Precision::Approximate => output.approximate,
        Precision::Either => true,
    };
    output.status == expectation.reported
        && is_as_precise
        && (expectation.tests.is_empty() || expectation.tests == *tests)
        && output.checked_by.is_empty() == (output.status != Status::Checked)
        && output.reason.is_some() == (output.status == Status::Unmeasured)
}

/// The methods of the tests that check an output, or else of those that execute it.
fn tests_of(output: &Output, report: &Report) -> BTreeSet<String> {
    let ids: Vec<&str> = match output.status {
        Status::Checked => (output.checked_by.iter())
            .filter_map(|check| check.test.as_deref())
            .collect(),
        _ => (report.list("/state/byTest").iter())
            .filter(|result| strings(&result["unchecked"]).any(|id| id == output.id))
            .flat_map(|result| strings(&result["tests"]))
            .collect(),
    };
    (report.tests().iter())
        .filter(|test| ids.iter().any(|&id| test["id"] == id))
        .map(|test| method(test).to_owned())
        .collect()
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    let items = list.as_array().expect("a list");
    items.iter().map(|item| item.as_str().expect("a string"))
}

fn method(test: &Value) -> &str {
    let name = test["name"].as_str().expect("a test has a name");
    name.rsplit('.').next().unwrap()
}

fn describe(output: &Output, tests: &BTreeSet<String>) -> String {
    let status = format!("{:?}", output.status).to_lowercase();
    let approximate = if output.approximate {
        ", approximate"
    } else {
        ""
    };
    let reason = output.reason.as_deref().unwrap_or_default();
    let (kind, name) = (&output.kind, &output.name);
    format!("{kind} `{name}` is {status}{approximate} {tests:?} {reason}")
}
