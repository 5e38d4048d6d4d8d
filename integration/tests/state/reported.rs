//! The report says of each fixture what its comments say.

use std::collections::BTreeSet;

use pickglass_testkit::{full, jdk, jdks};
use serde_json::json;

use crate::groups::{self, Group};
use crate::mismatches::{measure, outputs};
use crate::project::{Build, Project, Runner};

#[track_caller]
fn check(group: Group, build: Build, runner: Runner) {
    let Some(files) = group.files() else { return };
    for jdk in jdks() {
        let context = format!("{build:?}, {runner:?}, JDK {}", jdk.release);
        let mut project = Project::new(group, &files, &jdk, runner);
        measure(project.build(build), &context);
    }
}

#[test]
fn the_papers_examples() {
    check(groups::PAPER, Build::Javac, Runner::Junit6);
}

#[test]
fn the_papers_figure_has_the_papers_score_and_assertion() {
    let mut files = groups::PAPER.files().unwrap_or_default();
    files.retain(|file| file.name.starts_with("humanname/"));
    let Some(test) = files.iter().find(|file| file.name.ends_with("Test.java")) else {
        return;
    };
    let mut project = Project::new(groups::PAPER, &files, jdk(), Runner::Junit6);
    let report = measure(project.build(Build::Javac), "alone");
    assert_eq!(
        report.json["summary"]["state"],
        json!({
            "all": {"numerator": 3, "denominator": 7},
            "executed": {"numerator": 3, "denominator": 4},
        })
    );
    let outputs = outputs(&report);
    let kinds: Vec<_> = outputs.iter().map(|output| output.kind.as_str()).collect();
    let constructor = ["field", "field", "constructor"];
    assert_eq!(
        kinds,
        [&constructor[..], &constructor, &["return"]].concat()
    );
    let assertions: BTreeSet<_> = (outputs.iter().flat_map(|output| &output.checked_by))
        .map(|check| test.text.lines().nth(check.at.line - 1).unwrap().trim())
        .collect();
    assert_eq!(assertions, ["assertTrue(pele.isCelebrity());"].into());
}

#[test]
fn the_language() {
    check(groups::LANGUAGE, Build::Javac, Runner::Junit6);
}

/// Its compiler lays out loops, switches and handlers otherwise than javac.
#[test]
fn the_language_compiled_by_ajc() {
    check(groups::LANGUAGE, Build::Ajc(&[]), Runner::Junit6);
}

#[test]
fn models_of_the_jdk() {
    check(groups::JDK, Build::Javac, Runner::Junit6);
}

#[test]
fn libraries() {
    check(groups::LIBRARIES, Build::Javac, Runner::Junit6);
}

#[test]
fn springs_web_tests() {
    check(groups::WEB, Build::Javac, Runner::Junit6);
}

#[test]
fn junit_6() {
    check(groups::JUPITER, Build::Javac, Runner::Junit6);
}

#[test]
fn junit_5() {
    check(groups::JUPITER, Build::Javac, Runner::Junit5);
}

#[test]
fn junit_4() {
    check(groups::JUNIT_4, Build::Javac, Runner::Junit4);
    if full() {
        check(groups::JUNIT_4, Build::Javac, Runner::Junit6);
    }
}

#[test]
fn testng() {
    check(groups::TESTNG, Build::Javac, Runner::TestNg);
}

#[test]
fn settings() {
    check(groups::SETTINGS, Build::Javac, Runner::Junit6);
}

#[test]
fn advice_inlined() {
    check(groups::ASPECTJ, Build::Ajc(&[]), Runner::Junit6);
}

#[test]
fn advice_not_inlined() {
    check(groups::ASPECTJ, Build::Ajc(&["-XnoInline"]), Runner::Junit6);
}

#[test]
fn advice_woven_at_load_time() {
    check(groups::ASPECTJ, Build::WovenAtLoadTime, Runner::Junit6);
}

#[test]
fn the_test_after_one_in_trouble() {
    check(groups::TROUBLE, Build::Javac, Runner::Junit6);
}
