//! How items are grouped into findings, and how those are ranked.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_record::PointId;
use pickglass_report::wire::MutantStatus::{Killed, Survived, Uncovered};
use pickglass_report::wire::OutputKind::{Field, Return};
use pickglass_report::wire::{
    ApplicationStatus, Finding, Kind, Line, Mutant, OutputStatus, Rule, Status,
};
use pickglass_report::{Draft, Id, Pair, Report, StateFindings};
use serde_json::Value;

use crate::everything::{self, mutant};
use crate::orders::{self, COUPON, ORDER, check, output, output_id};
use crate::sample::{self, GUARD, TANK, pair_id, place};
use crate::{advice, contracts, large};

/// The report of this class, whose lines are `shift` further down, with an item ignored if one is named.
///
/// ```text
///  2  void coupon(int rate) { discount = rate; }   ran, unchecked
///  5  int due() { int sum = total - discount;      ran
///  6    return sum; }                              ran, unchecked
/// 10  int rate() {
/// 11    open = true;                               never ran
/// 12    return discount; }                         never ran
/// 16  int total() { if (open)                      ran, one way
/// 17    throw new Error();                         never ran
/// 18    return total; }                            ran, checked
/// ```
fn order(shift: u32, ignored: Option<Id>) -> Report {
    let at = |line| place(ORDER, line + shift);
    let mut draft = Draft::new("shop", &orders::run());
    let ran = [(COUPON, 1)];
    draft.set_state(StateFindings {
        outputs: vec![
            output("discount", Field, 2 + shift, &ran, &[]),
            output("due()", Return, 6 + shift, &ran, &[]),
            output("open", Field, 11 + shift, &[], &[]),
            output("rate()", Return, 12 + shift, &[], &[]),
            output(
                "total()",
                Return,
                18 + shift,
                &ran,
                &[check(COUPON, 0, false)],
            ),
        ],
        assertions: vec![place(orders::ORDER_TEST, 2)],
        ..StateFindings::default()
    });
    let pairs = [
        ("coupon-due", "shop.Order.discount", 2, 5),
        ("coupon-rate", "shop.Order.discount", 2, 12),
        ("rate-total", "shop.Order.open", 11, 16),
    ];
    draft.set_dataflow(pairs.map(|(key, variable, def, used)| Pair {
        key,
        variable,
        kind: Kind::Class,
        def: at(def),
        used: at(used),
        predicted: true,
        points: &[] as &[PointId],
    }));
    let lines = [2, 5, 6, 11, 12, 16, 17, 18].map(|line| Line {
        line: line + shift,
        ran: ![11, 12, 17].contains(&line),
        branches_taken: u32::from(line == 16),
        branches_missed: u32::from(line == 16),
    });
    draft.set_lines([("shop/Order.java", ORDER.to_owned(), lines.into())]);
    let mut report = draft
        .finish(
            4,
            &BTreeMap::from_iter(ignored.map(|id| (id, String::new()))),
        )
        .0;
    let mutants = [
        ("rate", "coupon", 2, Survived),
        ("minus", "due", 5, Survived),
        ("zero", "rate", 12, Uncovered),
        ("open", "total", 16, Killed),
        ("total", "total", 18, Survived),
    ];
    let mutants = mutants.map(|(key, member, line, status)| {
        mutant(key, &format!("shop.Order.{member}"), at(line), status)
    });
    large::add_mutants(&mut report, mutants.into());
    report
}

fn outline(report: &Report) -> Vec<(&'static str, u32, String)> {
    let findings = report.findings().into_iter();
    Vec::from_iter(findings.map(|it| (it.rule.name(), it.at.line, it.items.text())))
}

fn at_line(report: &Report, line: u32) -> Finding {
    let mut findings = report.findings().into_iter();
    findings.find(|it| it.at.line == line).unwrap()
}

#[test]
fn one_cause_is_one_finding() {
    let expected = [
        (
            "unchecked-output",
            2,
            "1 output, 2 missed pairs and 1 live mutant",
        ),
        ("surviving-mutant", 18, "1 live mutant"),
        ("unchecked-output", 6, "1 output and 1 live mutant"),
        (
            "unexecuted-code",
            11,
            "2 outputs, 1 missed pair and 1 live mutant",
        ),
        ("unexecuted-code", 17, ""),
    ];
    let expected = expected.map(|(rule, line, items)| (rule, line, items.to_owned()));
    assert_eq!(outline(&order(0, None)), expected);
}

#[test]
fn each_has_a_next_step_that_names_a_test_a_method_or_a_condition() {
    let report = order(0, None);
    let write = at_line(&report, 2);
    assert_eq!(
        write.next_step,
        "assert on `Order.discount` in OrderTest.appliesCoupon"
    );
    assert_eq!(
        (write.test, write.ignore),
        (Some(report.tests[0].id), Some(output_id("discount")))
    );
    assert_eq!(
        Vec::from_iter(write.related.iter().map(|it| it.at.line)),
        [2, 5, 12]
    );

    let method = at_line(&report, 11);
    assert_eq!(method.last_line, Some(12));
    assert_eq!(
        method.next_step,
        "add a test that calls `Order.rate` and reaches Order.java:11"
    );
    assert_eq!(
        at_line(&report, 17).next_step,
        "add a test that takes the missed branch at Order.java:16 and reaches Order.java:17"
    );
}

#[test]
fn a_condition_that_ends_one_method_is_not_blamed_for_the_next() {
    let mut report = order(0, None);
    let lines = &mut report.lines.as_mut().unwrap().files[0].lines;
    (lines[2].branches_taken, lines[2].branches_missed) = (1, 1);
    lines[3].line = 7;
    assert!(!at_line(&report, 7).next_step.contains("branch"));
}

#[test]
fn ignoring_the_cause_leaves_the_other_items_to_findings_of_their_own() {
    let report = order(0, Some(output_id("discount")));
    let def = at_line(&report, 2);
    assert_eq!(
        (def.rule, &def.items.pairs[..]),
        (Rule::MissedPair, &[pair_id("coupon-due")][..])
    );
    assert!(
        at_line(&report, 11)
            .items
            .pairs
            .contains(&pair_id("coupon-rate"))
    );
    let mut ids = report
        .findings()
        .into_iter()
        .flat_map(|it| Vec::from_iter(it.items.ids()));
    assert!(ids.all(|id| id != output_id("discount")));
}

#[test]
fn ids_survive_a_move_of_the_lines_and_a_run_of_mutation() {
    let ids = |report: Report| BTreeSet::from_iter(report.findings().iter().map(|it| it.id));
    let plain = ids(Report {
        mutation: None,
        ..order(0, None)
    });
    assert_eq!(plain.len(), 4);
    assert!(plain.is_subset(&ids(order(30, None))));
}

#[test]
fn faults_of_the_program_come_first_and_plain_gaps_last() {
    let rules = Vec::from_iter(outline(&everything::report()).into_iter().map(|it| it.0));
    let first = [
        "contract-violation",
        "bypassed-advice",
        "unmatched-advice",
        "advice-interference",
        "undeployed-contract",
        "unchecked-output",
        "surviving-mutant",
    ];
    assert_eq!(rules[..7], first);
    assert_eq!(rules.last(), Some(&"unexecuted-code"));
    for rule in [
        "missed-pair",
        "unreached-advice",
        "uncovered-contract",
        "partly-executed-line",
    ] {
        assert!(rules.contains(&rule), "{rule}");
    }
}

#[test]
fn the_first_five_of_many_are_of_several_kinds_and_files() {
    let findings = large::project(20, 1).0.findings();
    let rules = BTreeSet::from_iter(findings[..5].iter().map(|it| it.rule));
    let files = BTreeSet::from_iter(findings[..5].iter().map(|it| &it.at.file));
    assert!(
        findings.len() > 100 && rules.len() >= 3 && files.len() >= 3,
        "{:#?}",
        &findings[..5]
    );
}

#[test]
fn advice_that_never_runs_has_its_body_and_its_mutants() {
    let mut report = advice::ignoring(&["log", "warn"]);
    report.lines = order(0, None).lines;
    let file = &mut report.lines.as_mut().unwrap().files[0];
    file.file = GUARD.to_owned();
    file.lines.retain(|it| !it.ran);
    report.advice.as_mut().unwrap().unmatched[0].advice.at.line = 16;
    let own = mutant("pointcut", "farm.Guard.idle", place(GUARD, 15), Survived);
    large::add_mutants(&mut report, vec![own]);
    let expected = [
        (
            "unmatched-advice",
            16,
            "1 unmatched advice and 1 live mutant".to_owned(),
        ),
        ("unexecuted-code", 11, String::new()),
    ];
    assert_eq!(outline(&report), expected);
}

#[test]
fn a_join_point_in_code_that_never_ran_is_part_of_that_finding() {
    let mut report = advice::ignoring(&["idle", "log"]);
    report.lines = sample::report().lines;
    let rules_with = |report: &Report| {
        let findings = report.findings().into_iter();
        Vec::from_iter(
            findings
                .filter(|it| !it.items.applications.is_empty())
                .map(|it| it.rule),
        )
    };
    assert_eq!(rules_with(&report), [Rule::UnreachedAdvice]);
    let applications = &mut report.advice.as_mut().unwrap().applications;
    (applications.iter_mut()).for_each(|it| it.join_point.at.line = 7);
    assert_eq!(rules_with(&report), [Rule::UnexecutedCode]);
}

#[test]
fn a_branch_of_advice_is_a_finding_where_it_is_taken_at_another_join_point() {
    let mut report = advice::ignoring(&["idle", "warn", "log drain"]);
    assert_eq!(outline(&report), []);
    let applications = &mut report.advice.as_mut().unwrap().applications;
    let mut other = applications[0].clone();
    assert_eq!(other.status, ApplicationStatus::Ran);
    other.branches[1].taken = true;
    applications.push(other);
    assert_eq!(
        outline(&report),
        [(
            "missed-advice-branch",
            2,
            "1 application of advice".to_owned()
        )]
    );
}

#[test]
fn every_open_item_is_in_exactly_one_finding_and_no_other_item_in_any() {
    for seed in 0..12 {
        let (mut report, _) = large::project(3, seed);
        match seed % 4 {
            1 => report.lines = None,
            2 => report.state = None,
            3 => report.lines.as_mut().unwrap().files[0].ignored = Some(String::new()),
            _ => {}
        }
        let outputs = report.state.iter().flat_map(|it| &it.outputs).filter(|it| {
            it.ignored.is_none()
                && matches!(
                    it.status,
                    OutputStatus::Unchecked | OutputStatus::Unexecuted
                )
        });
        let pairs = report.dataflow.iter().flat_map(|it| &it.associations);
        let pairs = pairs.filter(|it| it.ignored.is_none() && it.status == Status::Missed);
        let is_live =
            |it: &&Mutant| it.ignored.is_none() && matches!(it.status, Survived | Uncovered);
        let mutants = report.mutants().iter().filter(is_live);
        let open = (outputs.map(|it| it.id))
            .chain(pairs.map(|it| it.id))
            .chain(mutants.map(|it| it.id));
        let findings = report.findings();
        let mut ids = [
            Vec::from_iter(open),
            Vec::from_iter(findings.iter().flat_map(|it| it.items.ids())),
        ];
        ids.iter_mut().for_each(|it| it.sort());
        assert!(ids[0].len() > 10 && ids[0] == ids[1], "seed {seed}");
        assert_eq!(
            BTreeSet::from_iter(findings.iter().map(|it| it.id)).len(),
            findings.len()
        );

        for file in (report.lines.iter().flat_map(|it| &it.files)).filter(|it| it.ignored.is_none())
        {
            for line in file.lines.iter().filter(|it| !it.ran) {
                let has_it = |it: &&Finding| {
                    let lines = it.at.line..=it.last_line.unwrap_or(it.at.line);
                    it.rule == Rule::UnexecutedCode
                        && it.at.file == file.file
                        && lines.contains(&line.line)
                };
                assert_eq!(
                    findings.iter().filter(has_it).count(),
                    1,
                    "seed {seed}, {line:?}"
                );
            }
        }
    }
}

#[test]
fn since_keeps_what_a_change_touches_by_any_of_its_places() {
    let lines = |line| {
        let report = sample::changed(order(0, None), ORDER, [line, line]);
        Vec::from_iter(report.findings().iter().map(|it| it.at.line))
    };
    assert_eq!(lines(5), [2, 6]);
    assert_eq!(lines(12), [2, 11]);
    assert_eq!(lines(16), [11, 17]);
    assert_eq!(lines(18), [18]);
    assert_eq!(lines(20), [0; 0]);
}

#[test]
fn since_never_hides_a_violation() {
    let rules = |file| {
        let report = sample::changed(contracts::ignoring(&[]), file, [3, 3]);
        Vec::from_iter(report.findings().iter().map(|it| it.rule))
    };
    assert_eq!(rules(ORDER), [Rule::ContractViolation]);
    assert_eq!(
        rules(TANK),
        [
            Rule::ContractViolation,
            Rule::UndeployedContract,
            Rule::UncoveredContract
        ]
    );
}

#[test]
fn report_json_has_them_and_opens_without_them() {
    let report = everything::report();
    let mut json: Value = serde_json::from_slice(&report.to_json()).unwrap();
    let listed = json.as_object_mut().unwrap().remove("findings").unwrap();
    let older: Report = serde_json::from_value(json).unwrap();
    assert_eq!(
        serde_json::from_value::<Vec<Finding>>(listed).unwrap(),
        older.findings()
    );
    for rule in Rule::ALL {
        assert_eq!(serde_json::to_value(rule).unwrap(), rule.name());
    }
}
