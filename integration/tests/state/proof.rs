//! The fixtures' comments are true, by a proof that knows nothing of taint and runs no Pickglass.
//!
//! The changer puts a switch on every output, and runs a fixture's tests with one
//! value changed at a time. Some change to a checked value must fail a test, and no change to an
//! unchecked one may alter any outcome.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use pickglass_integration::{Scratch, changer};
use pickglass_testkit::{QUICK, jdk, join_paths, maven, run, versions};
use serde::Deserialize;

use crate::comments::{Expectation, Place, Status};
use crate::groups::{self, Group};
use crate::project::{Build, Project, Runner, is_meant_to_fail};

/// What came of changing the outputs on a line.
#[derive(Debug, Deserialize)]
struct Trial {
    place: String,
    executed: bool,
    /// The methods of the tests that fail with nothing changed, between spaces.
    baseline: String,
    /// The same, under the first change that alters an outcome, or else under the last.
    failing: String,
}

fn prove(group: Group, build: Build) {
    let Some(files) = group.files() else { return };
    let mut project = Project::new(group, &files, jdk(), Runner::Junit6);
    if group.libraries.contains(&versions::TESTNG) {
        let engine = maven::artifact(versions::TESTNG_ENGINE);
        project.scratch.project.classpath.push(engine);
    }
    project.build(build);
    let switched = add_switches(&mut project.scratch);
    if !matches!(build, Build::Javac) {
        weave(&project.scratch);
    }
    let trials = run_trials(&project);
    let disproved = (project.expected.iter()).filter_map(|(place, expectation)| {
        let finding = match switched.contains(&place.to_string()) {
            true => objection(expectation, &trials[&place.to_string()])?,
            false => "the line has no output".to_owned(),
        };
        Some((
            place.clone(),
            format!("{}, but {finding}", expectation.text),
        ))
    });
    project.assert_none(disproved.collect(), "by changing values");
}

fn objection(expectation: &Expectation, trial: &Trial) -> Option<String> {
    let set =
        |names: &str| -> BTreeSet<_> { names.split_whitespace().map(str::to_owned).collect() };
    let (baseline, failing) = (set(&trial.baseline), set(&trial.failing));
    let broken = &failing - &baseline;
    if !baseline.iter().all(|test| is_meant_to_fail(test)) {
        return Some(format!("{baseline:?} fail with nothing changed"));
    }
    match (expectation.truth, trial.executed) {
        (Status::Unexecuted, true) => Some("it runs".to_owned()),
        (Status::Unexecuted, false) | (Status::Unmeasured, true) => None,
        (_, false) => Some("it does not run".to_owned()),
        (Status::Unchecked, _) => {
            (failing != baseline).then(|| format!("a change fails {failing:?}"))
        }
        (Status::Checked, _) if broken.is_empty() => Some("no change fails a test".to_owned()),
        (Status::Checked, _) => (!expectation.tests.is_empty() && expectation.tests != broken)
            .then(|| format!("a change fails {broken:?}")),
    }
}

/// Gives the places that got a switch.
fn add_switches(scratch: &mut Scratch) -> BTreeSet<String> {
    scratch.project.classpath.extend(changer::classpath());
    let finished = run(scratch
        .plain_java()
        .args([QUICK, "changer.Rewriter", "Switch"])
        .args(&scratch.project.classes)
        .args(&scratch.project.test_classes));
    finished.stdout.lines().map(str::to_owned).collect()
}

/// The switches go in before the weaver moves any code, so they need not know what it does.
fn weave(scratch: &Scratch) {
    let (classes, unwoven) = (&scratch.project.classes[0], scratch.path("unwoven"));
    fs::rename(classes, &unwoven).unwrap();
    run(jdk()
        .ajc(classes, &changer::classpath())
        .arg("-inpath")
        .arg(unwoven));
}

fn run_trials(project: &Project) -> BTreeMap<String, Trial> {
    let scratch = &project.scratch;
    // The fixtures' own classes are loaded afresh for each trial.
    let (own, shared): (Vec<_>, Vec<_>) = (scratch.project.classpath.iter().cloned())
        .partition(|entry| entry.starts_with(scratch.root()));
    let results = scratch.path("trials");
    run(jdk()
        .java()
        .args([QUICK, "-XX:+UseSerialGC", "-ea"])
        .args(project.group.jvm_options)
        .current_dir(scratch.root())
        .arg("-cp")
        .arg(join_paths(&shared))
        .arg("changer.Trials")
        .arg(&results)
        .arg(join_paths(&own))
        .arg(project.test_classes.join(","))
        .args(project.expected.keys().map(Place::to_string)));
    (fs::read_to_string(results).unwrap().lines())
        .map(|line| serde_urlencoded::from_str::<Trial>(line).unwrap())
        .map(|trial| (trial.place.clone(), trial))
        .collect()
}

#[test]
fn the_papers_examples() {
    prove(groups::PAPER, Build::Javac);
}

#[test]
fn the_language() {
    prove(groups::LANGUAGE, Build::Javac);
}

#[test]
fn models_of_the_jdk() {
    prove(groups::JDK, Build::Javac);
}

#[test]
fn libraries() {
    prove(groups::LIBRARIES, Build::Javac);
}

#[test]
fn springs_web_tests() {
    prove(groups::WEB, Build::Javac);
}

#[test]
fn jupiter() {
    prove(groups::JUPITER, Build::Javac);
}

#[test]
fn junit_4() {
    prove(groups::JUNIT_4, Build::Javac);
}

#[test]
fn testng() {
    prove(groups::TESTNG, Build::Javac);
}

#[test]
fn settings() {
    prove(groups::SETTINGS, Build::Javac);
}

#[test]
fn advice() {
    prove(
        groups::ASPECTJ,
        Build::Ajc(&["-XterminateAfterCompilation"]),
    );
}

#[test]
fn tests_in_trouble() {
    prove(groups::TROUBLE, Build::Javac);
}
