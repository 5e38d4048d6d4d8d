//! Published test suites cannot tell that the agent is there, and the report agrees with JUnit.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_integration::Report;
use pickglass_integration::suites::{COMMONS_CLI, COMMONS_LANG, Checkout, Outcomes, Status};
use pickglass_testkit::{full, jdks, run};

/// How often a test that ended differently is run again on each side.
const RERUNS: usize = 5;
/// Chance explains a few differences, not a crowd of them.
const MOST_FLAKY_TESTS: usize = 25;
/// Neither suite was written to run in parallel, and some of their classes share static state.
const MOST_RACING_PERCENT: usize = 2;

/// Classes overlap. The methods of one class share its static fields too freely for that.
const PARALLEL: [&str; 4] = [
    "-Djunit.jupiter.execution.parallel.enabled=true",
    "-Djunit.jupiter.execution.parallel.mode.classes.default=concurrent",
    "-Djunit.jupiter.execution.parallel.config.strategy=fixed",
    "-Djunit.jupiter.execution.parallel.config.fixed.parallelism=4",
];

// One test, so that a suite with timed tests never shares the machine with another suite.
#[test]
fn published_suites_end_the_same_under_the_agent_and_are_reported_truly() {
    for jdk in jdks() {
        check(&COMMONS_CLI.check_out(&jdk), 0);
        if full() {
            check(&COMMONS_LANG.check_out(&jdk), MOST_FLAKY_TESTS);
        }
    }
}

/// One plain run is the measure of both runs under the agent.
fn check(checkout: &Checkout, most_flaky_tests: usize) {
    eprintln!("{} on JDK {}", checkout.name, checkout.scratch.jdk.version);
    let plain = run_tests(checkout, &[], &[]);
    check_set_up(&plain);
    let report = check_run(checkout, &plain, &[], most_flaky_tests);
    check_predictions(&report);

    eprintln!("in parallel");
    let most_racing_tests = plain.tests().count() * MOST_RACING_PERCENT / 100;
    let report = check_run(checkout, &plain, &PARALLEL, most_racing_tests);
    assert!(
        report.tests().iter().any(|test| test["shared"] == true),
        "no tests overlapped"
    );
}

fn check_run(
    checkout: &Checkout,
    plain: &Outcomes,
    options: &[&str],
    most_differences: usize,
) -> Report {
    let scratch = &checkout.scratch;
    scratch.pickglass("prepare").succeeded();
    let mut all_options = scratch.agent_options().to_vec();
    all_options.extend(options.iter().map(|&option| option.to_owned()));
    let measured = run_tests(checkout, &all_options, &[]);
    // Before any rerun adds its record.
    let report = scratch.report();

    let differences = plain.differences(&measured);
    let ours: Vec<_> = (differences.iter().copied())
        .filter(|id| measured.get(id).is_some_and(|outcome| outcome.from_agent))
        .collect();
    assert!(
        ours.is_empty(),
        "the agent's own code failed:\n{}",
        describe(&ours, plain, &measured)
    );
    assert!(
        differences.len() <= most_differences,
        "{} outcomes differ:\n{}",
        differences.len(),
        describe(&differences, plain, &measured)
    );
    if !differences.is_empty() {
        eprintln!(
            "running {} again:\n{}",
            differences.len(),
            describe(&differences, plain, &measured)
        );
        let changed = lasting_differences(checkout, &differences, plain, &measured);
        assert!(
            changed.is_empty(),
            "the agent changes these outcomes:\n{}",
            describe(&changed, plain, &measured)
        );
    }
    check_reported_tests(&report, &measured);
    check_measured(&report);
    report
}

fn run_tests(checkout: &Checkout, options: &[String], only: &[&str]) -> Outcomes {
    run(&mut checkout.command(options, only));
    checkout.outcomes()
}

/// A suite that is set up wrongly would fail alike on both sides and prove nothing.
fn check_set_up(plain: &Outcomes) {
    let (passed, failed) = (plain.count(Status::Successful), plain.count(Status::Failed));
    eprintln!("without the agent, {passed} tests passed and {failed} failed");
    assert!(passed > 900 && failed * 1000 < passed);
}

/// The tests that never end alike on the two sides, however often they are run.
fn lasting_differences<'a>(
    checkout: &Checkout,
    differences: &[&'a str],
    plain: &Outcomes,
    measured: &Outcomes,
) -> Vec<&'a str> {
    let agent_options = checkout.scratch.agent_options();
    let (mut plain, mut measured) = (vec![plain.clone()], vec![measured.clone()]);
    let mut lasting = differences.to_vec();
    for _ in 0..RERUNS {
        plain.push(run_tests(checkout, &[], &lasting));
        measured.push(run_tests(checkout, &agent_options, &lasting));
        lasting.retain(|id| statuses(&plain, id).is_disjoint(&statuses(&measured, id)));
        if lasting.is_empty() {
            break;
        }
    }
    lasting
}

/// A run that did not come to the test says nothing of it.
fn statuses(runs: &[Outcomes], id: &str) -> BTreeSet<Status> {
    runs.iter()
        .filter_map(|outcomes| outcomes.status(id))
        .collect()
}

fn describe(ids: &[&str], plain: &Outcomes, measured: &Outcomes) -> String {
    let ending = |outcomes: &Outcomes, id| match outcomes.get(id) {
        Some(outcome) => format!("{:?} {:.300}", outcome.status, outcome.cause),
        None => "did not run".to_owned(),
    };
    let lines: Vec<_> = ids
        .iter()
        .take(MOST_FLAKY_TESTS)
        .map(|id| {
            format!(
                "{id}\n  plain: {}\n  agent: {}",
                ending(plain, id),
                ending(measured, id)
            )
        })
        .collect();
    lines.join("\n")
}

fn check_reported_tests(report: &Report, measured: &Outcomes) {
    let reported: BTreeMap<_, _> = report
        .tests()
        .iter()
        .map(|test| {
            (
                test["uniqueId"].as_str().unwrap(),
                test["outcome"].as_str().unwrap(),
            )
        })
        .collect();
    assert_eq!(
        reported.len(),
        report.tests().len(),
        "a test is reported twice"
    );
    for test in measured.tests() {
        let expected = match test.status {
            Status::Successful => "passed",
            Status::Failed => "failed",
            Status::Aborted | Status::Skipped => "skipped",
        };
        assert_eq!(
            reported.get(test.id.as_str()),
            Some(&expected),
            "{}",
            test.id
        );
    }
    for id in reported.keys() {
        assert!(
            measured.get(id).is_some_and(|outcome| outcome.test),
            "JUnit ran no test {id}"
        );
    }
}

/// Every analysis found something, and under 0.5% of the methods escaped any of them.
fn check_measured(report: &Report) {
    let score = |name: &str| {
        let score = report.json["summary"].pointer(name).expect(name);
        ["numerator", "denominator"].map(|part| score[part].as_u64().unwrap())
    };
    for name in ["/lines/all", "/dataflow/all", "/state/all"] {
        let [covered, all] = score(name);
        eprintln!("{name}: {covered} of {all}");
        assert!(covered > 0, "{name}");
    }
    let [unmeasured, methods] = score("/unmeasured");
    eprintln!("{unmeasured} of {methods} methods are unmeasured");
    assert!(unmeasured * 200 < methods, "{:#?}", report.unmeasured());
}

fn check_predictions(report: &Report) {
    let ran: Vec<_> = report
        .associations()
        .iter()
        .filter(|pair| pair["status"] == "covered")
        .collect();
    let mut unpredicted_by_variable = BTreeMap::<_, usize>::new();
    for pair in ran
        .iter()
        .filter(|pair| !pair["predicted"].as_bool().unwrap())
    {
        *unpredicted_by_variable
            .entry(pair["variable"].as_str().unwrap())
            .or_default() += 1;
    }
    let unpredicted: usize = unpredicted_by_variable.values().sum();
    eprintln!(
        "{unpredicted} of the {} pairs that ran are unpredicted",
        ran.len()
    );
    assert!(
        unpredicted * 100 < ran.len() * 2,
        "not fewer than 2% are unpredicted: {unpredicted_by_variable:#?}"
    );
}
