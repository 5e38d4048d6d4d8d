//! The `interference` section: its scores, its warning, its graph and its views.

use std::collections::BTreeMap;

use pickglass_report::wire::{
    AdviceClass, AdviceKind, Group, Interference, Origin, SharedAdvice, SharedJoinPoint,
    Transition, Verdict, Witness,
};
use pickglass_report::{Draft, Id, Report, console, dot, html};
use serde_json::json;

use crate::reader::drive;
use crate::sample::{self, MARKUP, TANK, place};

fn id(name: &str) -> Id {
    Id::of("test", &[name])
}

fn join_point(name: &str, group: &str, verdict: Verdict, ordered: bool) -> SharedJoinPoint {
    let advice = ["a.A.one", "a.B.two"].map(|name| SharedAdvice {
        id: id(name),
        name: name.to_owned(),
        kind: Some(AdviceKind::Before),
        class: AdviceClass::Invasive,
        at: place(TANK, 3),
        origin: Origin::Main,
    });
    let results = [MARKUP, "\\N \"2\""].map(str::to_owned);
    SharedJoinPoint {
        id: id(name),
        name: format!("method-execution(void farm.Tank.{name}())"),
        at: place(TANK, 2),
        origin: Origin::Main,
        group: id(group),
        ordered,
        verdict,
        cases: Vec::new(),
        witness: (verdict == Verdict::Interferes).then(|| Witness {
            conditions: BTreeMap::from([("level > 1".to_owned(), false)]),
            values: BTreeMap::new(),
            orders: [[0, 1], [1, 0]].map(|order| order.map(|it| advice[it].name.clone()).to_vec()),
            subject: "the result".to_owned(),
            examples: results.clone(),
            results,
        }),
        advice: advice.to_vec(),
        reason: None,
        suggestion: None,
        ignored: None,
    }
}

pub fn ignoring(names: &[&str]) -> Report {
    let step = |from, to, advice, path: usize| Transition {
        from,
        to,
        advice: Some(advice),
        conditions: BTreeMap::new(),
        paths: [path == 0, path == 1],
    };
    let group = |name| Group {
        id: id(name),
        states: vec![
            None,
            None,
            None,
            Some(MARKUP.to_owned()),
            Some("\\N \"2\"".to_owned()),
        ],
        transitions: vec![
            step(0, 1, 0, 0),
            step(0, 2, 1, 1),
            step(1, 3, 1, 0),
            step(2, 4, 0, 1),
        ],
        whole: true,
    };
    let mut draft = Draft::new("farm", &sample::run_of(0, Vec::new()));
    draft.set_interference(Interference {
        join_points: vec![
            join_point("seal", "declared", Verdict::Interferes, true),
            join_point("fill", "open", Verdict::Interferes, false),
            join_point("drain", "open", Verdict::Interferes, false),
            join_point("stir", "unknown", Verdict::Unknown, false),
        ],
        groups: ["declared", "open", "unknown"].map(group).to_vec(),
    });
    let ignored = names.iter().map(|name| (id(name), "later".to_owned()));
    draft.finish(1, &ignored.collect()).0
}

#[test]
fn only_undeclared_interference_is_a_warning_and_a_miss() {
    let seen = |names: &[&str]| {
        let report = ignoring(names);
        let scores = ["all", "decided"].map(|name| {
            let score = report
                .summary
                .score(&format!("interference.{name}"))
                .unwrap();
            (score.numerator, score.denominator)
        });
        let summary = console::summary(&report, "farm", &sample::sources(), "");
        (
            scores,
            summary.matches("warning:").count(),
            summary.contains("1 more join point"),
        )
    };
    assert_eq!(seen(&[]), ([(1, 3), (3, 4)], 1, true));
    assert_eq!(seen(&["fill", "stir"]), ([(1, 2), (2, 2)], 1, false));
    assert_eq!(seen(&["open"]), ([(1, 1), (1, 2)], 0, false));
}

#[test]
fn users_text_stays_text_in_the_graph_and_the_page_marks_both_paths() {
    let report = ignoring(&[]);
    let graphs = dot::graphs(report.interference.as_ref().unwrap());
    assert!(
        graphs.contains(r#"s4 [shape=box, label="\\N \"2\""];"#),
        "{graphs}"
    );
    let page = html::page(&report, "farm", &sample::sources());
    assert!(!page.contains("<img") && !page.contains("<!--"));
    if pickglass_testkit::full() {
        let expected = json!({
            "errors": [],
            "groups": ["✗ interferes, and no order is declared", "? unknown", "✓ interferes, but the order is declared"],
            "paths": [["A.one", "B.two"], ["B.two", "A.one"]],
            "finals": [MARKUP, "\\N \"2\""],
            "joinPoints": ["execution Tank.fill()", "execution Tank.drain()"],
            "images": 0,
        });
        assert_eq!(drive(&page, "interference"), expected);
    }
}
