//! The `state` section of report.json.

use pickglass_record::Outcome;
use pickglass_report::wire::{CHECKS_LISTED, Output, OutputKind, Score, TestResult};
use pickglass_report::{Id, OutputFinding, Report, StateFindings};
use serde_json::json;

use crate::orders::{self, COUPON, EMPTY, HASHES, ORDER_TEST, PRINTS, SET_UP, check, output_id};
use crate::sample::{self, place};

fn fraction(score: Score) -> (u32, u32) {
    (score.numerator, score.denominator)
}

fn scores(report: &Report) -> [(u32, u32); 2] {
    ["state.all", "state.executed"].map(|name| fraction(report.summary.score(name).unwrap()))
}

fn output<'a>(report: &'a Report, key: &str) -> &'a Output {
    let mut outputs = report.state.as_ref().unwrap().outputs.iter();
    outputs.find(|output| output.id == output_id(key)).unwrap()
}

fn result(report: &Report, test: u32) -> &TestResult {
    let id = report.tests[test as usize].id;
    let mut results = report.state.as_ref().unwrap().by_test.iter();
    results.find(|result| result.tests.contains(&id)).unwrap()
}

fn ids(keys: &[&str]) -> Vec<Id> {
    keys.iter().map(|key| output_id(key)).collect()
}

fn only(output: OutputFinding) -> StateFindings {
    StateFindings {
        outputs: vec![output],
        ..orders::findings()
    }
}

#[test]
fn scores_leave_out_unmeasured_and_ignored_outputs() {
    assert_eq!(scores(&orders::report()), [(5, 7), (5, 6)]);
    assert_eq!(scores(&orders::ignoring(&["open"])), [(5, 6), (5, 6)]);
    let report = orders::ignoring(&["discount", "total"]);
    assert_eq!(scores(&report), [(4, 5), (4, 4)]);
    assert_eq!(fraction(result(&report, COUPON).score), (2, 2));
    assert_eq!(result(&report, COUPON).unchecked, ids(&["discount"]));
}

#[test]
fn an_output_has_its_checks_or_the_test_to_add_one_to() {
    let report = orders::ignoring(&["discount"]);
    let test = |owner: u32| report.tests[owner as usize].id;
    assert_eq!(
        json!(output(&report, "discount")),
        json!({
            "id": output_id("discount"), "kind": "field", "name": "shop.Order.discount",
            "at": { "file": orders::ORDER, "line": 5 }, "status": "unchecked", "approximate": false,
            "checkedBy": [], "checkedByCount": 0, "executedByCount": 2,
            "assertIn": test(COUPON), "depth": 1, "ignored": "only logged",
        })
    );
    let limit = output(&report, "limit");
    let at = place(ORDER_TEST, 4);
    assert_eq!(
        json!(limit.checked_by),
        json!([
            { "test": test(EMPTY), "at": at, "approximate": false },
            { "test": null, "container": report.containers[0].id, "at": at, "approximate": false },
        ])
    );
    assert_eq!((limit.executed_by_count, limit.assert_in), (0, None));
    assert_eq!(output(&report, "total").assert_in, None);
}

#[test]
fn an_output_is_approximate_only_if_every_check_is() {
    let report = orders::report();
    let approximate = ["items()", "Order()", "open"].map(|key| output(&report, key).approximate);
    assert_eq!(approximate, [true, false, false]);

    // Two assertions on one line are one, and the exact one counts.
    let checks = [check(EMPTY, 0, true), check(EMPTY, 1, false)];
    let findings = StateFindings {
        assertions: vec![place(ORDER_TEST, 2); 2],
        ..only(orders::output("a", OutputKind::Field, 1, &[], &checks))
    };
    let report = orders::report_of(&orders::run(), findings, &[]);
    let output = output(&report, "a");
    assert_eq!((output.checked_by_count, output.approximate), (1, false));
}

#[test]
fn the_test_to_assert_in_is_the_nearest_and_then_the_most_trustworthy() {
    use Outcome::{Failed, Passed, Skipped};
    // From the best to the worst.
    let candidates = [
        ("z.OrderTest.a", 1, Passed, false),
        ("z.OrderTest.b", 1, Passed, false),
        ("e.CartTest.a", 1, Passed, false),
        ("d.OrderTest.a", 1, Passed, true),
        ("c.OrderTest.a", 1, Failed, false),
        ("b.OrderTest.a", 2, Passed, false),
        ("a.OrderTest.a", 1, Skipped, false),
    ];
    let tests = candidates.map(|(name, _, outcome, shared)| pickglass_record::Test {
        shared,
        ..sample::test(name, outcome, &[])
    });
    let run = sample::run_of(0, tests.into());
    for best in 0..candidates.len() {
        let executions: Vec<_> = ((best..candidates.len()).rev())
            .map(|owner| (owner as u32, candidates[owner].1))
            .collect();
        let findings = only(orders::output("a", OutputKind::Field, 1, &executions, &[]));
        let report = orders::report_of(&run, findings, &[]);
        assert_eq!(output(&report, "a").assert_in, Some(report.tests[best].id));
    }
}

#[test]
fn a_tests_score_counts_only_what_it_executed_and_could_be_followed() {
    let report = orders::report();
    let coupon = result(&report, COUPON);
    assert_eq!(fraction(coupon.score), (3, 4));
    assert_eq!(coupon.checked, ids(&["Order()", "total", "total()"]));
    assert_eq!(coupon.unchecked, ids(&["discount"]));

    // It checks `limit`, which a container wrote.
    let empty = result(&report, EMPTY);
    assert_eq!(fraction(empty.score), (4, 4));
    let assertions: Vec<_> = (empty.assertions.iter())
        .map(|assertion| (assertion.at.line, assertion.outputs.clone()))
        .collect();
    assert_eq!(
        assertions,
        [
            (2, ids(&["Order()", "total", "total()"])),
            (3, ids(&["Order()", "items()"])),
            (4, ids(&["limit"])),
        ]
    );
    assert_eq!(empty.approximate, ids(&["items()"]));

    // Other tests check `total`, but this one lost track of it.
    let hashes = result(&report, HASHES);
    assert_eq!(fraction(hashes.score), (0, 1));
    assert_eq!(hashes.unmeasured, ids(&["total", "hash()"]));
}

#[test]
fn a_test_checks_nothing_only_if_it_ran_and_all_of_it_was_seen() {
    let idle = |findings| {
        let report = orders::report_of(&orders::run(), findings, &[]);
        let idle = report.state.unwrap().tests_checking_nothing;
        let owners = (0..).zip(report.tests);
        Vec::from_iter(owners.filter_map(|(owner, test)| idle.contains(&test.id).then_some(owner)))
    };
    assert_eq!(idle(orders::findings()), [PRINTS]);
    let obscured = StateFindings {
        obscured: vec![EMPTY, SET_UP],
        ..StateFindings::default()
    };
    assert_eq!(idle(obscured), [COUPON, HASHES, PRINTS]);
}

#[test]
fn a_lost_output_makes_its_method_unmeasured_unless_it_is_ignored() {
    let report = orders::report();
    assert_eq!(fraction(report.summary.unmeasured), (1, 10));
    assert_eq!(report.unmeasured[0].at, output(&report, "hash()").at);
    assert!(output(&report, "hash()").reason.is_some());
    let report = orders::ignoring(&["hash()"]);
    assert_eq!(fraction(report.summary.unmeasured), (0, 10));
}

#[test]
fn thousands_of_like_tests_share_a_result_and_crowd_out_no_assertion() {
    let test = |number| sample::test(&format!("a.T.each[{number:04}]"), Outcome::Passed, &[]);
    let run = sample::run_of(0, (0..3000).map(test).collect());
    let executions: Vec<_> = (0..3000).map(|owner| (owner, 1)).collect();
    let mut checks: Vec<_> = (0..2999)
        .map(|owner| check(owner, 0, owner < 2998))
        .collect();
    checks.push(check(2999, 2, true));
    let findings = only(orders::output(
        "a",
        OutputKind::Field,
        1,
        &executions,
        &checks,
    ));
    let report = orders::report_of(&run, findings, &[]);

    let output = output(&report, "a");
    assert_eq!(
        (output.checked_by.len(), output.checked_by_count),
        (CHECKS_LISTED, 3000)
    );
    let last: Vec<_> = (output.checked_by[CHECKS_LISTED - 2..].iter())
        .map(|check| (check.at.line, check.approximate))
        .collect();
    assert_eq!(last, [(2, false), (4, true)]);
    let results = &report.state.as_ref().unwrap().by_test;
    let sizes: Vec<_> = results.iter().map(|result| result.tests.len()).collect();
    assert_eq!(sizes, [2998, 1, 1]);
}

#[test]
fn the_order_of_the_findings_does_not_show() {
    let mut findings = orders::findings();
    findings.outputs.reverse();
    for output in &mut findings.outputs {
        output.checks.reverse();
        output.executions.reverse();
    }
    assert_eq!(
        orders::report_of(&orders::run(), findings, &[]),
        orders::report()
    );
}
