//! The `advice` section: its scores, and its part of the page.

use pickglass_record::PointId;
use pickglass_report::wire::{
    Advice, AdviceKind, AdviceSection, Application, ApplicationStatus, Branch, Bypass, JoinPoint,
    Mechanism, Origin, Unmatched,
};
use pickglass_report::{AdviceFindings, Draft, Id, Report, html};
use serde_json::json;

use crate::reader::drive;
use crate::sample::{self, GUARD, MARKUP, TANK, place};

fn id(name: &str) -> Id {
    Id::of("sample", &[name])
}

fn advice(name: &str) -> Advice {
    Advice {
        id: id(name),
        name: format!("farm.Guard.{name}"),
        kind: AdviceKind::Before,
        at: place(GUARD, 2),
        origin: Origin::Main,
    }
}

fn unreached(name: &str, order: u32, method: &str, line: u32) -> Application {
    Application {
        id: id(&format!("{name} {method}")),
        advice: advice(name),
        join_point: JoinPoint {
            id: id(method),
            name: format!("method-execution(void farm.Tank.{method}())"),
            within: format!("farm.Tank.{method}"),
            at: place(TANK, line),
            origin: Origin::Main,
        },
        by: Mechanism::Proxy,
        order,
        residues: Vec::new(),
        status: ApplicationStatus::Unreached,
        tests: Vec::new(),
        containers: Vec::new(),
        around: None,
        branches: Vec::new(),
        bypasses: Vec::new(),
        ignored: None,
    }
}

pub fn ignoring(names: &[&str]) -> Report {
    let mut draft = Draft::new("farm", &sample::run());
    let (tests, containers) = draft.hitters(&[PointId(4)]);
    let branch = |taken| Branch {
        line: 2,
        to: Some(2),
        taken,
    };
    let ran = Application {
        status: ApplicationStatus::Ran,
        tests: tests.clone(),
        branches: vec![branch(true), branch(false)],
        ..unreached("log", 1, "fill", 2)
    };
    let bypassed = Application {
        status: ApplicationStatus::Bypassed,
        bypasses: vec![Bypass {
            at: place(TANK, 6),
            origin: Origin::Main,
            tests,
            containers,
        }],
        ..unreached("log", 1, "drain", 3)
    };
    let section = AdviceSection {
        applications: vec![bypassed, unreached("warn", 2, "fill", 2), ran],
        unmatched: vec![Unmatched {
            advice: advice("idle"),
            nearest: vec![MARKUP.to_owned()],
            reason: None,
            ignored: None,
        }],
    };
    let matched = vec![id("log"), id("warn")];
    draft.set_advice(AdviceFindings { section, matched });
    let ignored = names.iter().map(|name| (id(name), "later".to_owned()));
    draft.finish(1, &ignored.collect()).0
}

#[test]
fn ignoring_an_application_or_its_advice_takes_it_out_of_the_scores() {
    let scores = |names: &[&str]| {
        let summary = ignoring(names).summary;
        ["all", "branches", "matched", "unbypassed"].map(|name| {
            let score = summary.score(&format!("advice.{name}")).unwrap();
            (score.numerator, score.denominator)
        })
    };
    assert_eq!(scores(&[]), [(1, 3), (1, 2), (2, 3), (2, 3)]);
    assert_eq!(
        scores(&["log drain", "idle"]),
        [(1, 2), (1, 2), (2, 2), (2, 2)]
    );
    assert_eq!(scores(&["log"]), [(0, 1), (0, 0), (1, 2), (1, 1)]);
}

#[test]
fn a_cell_of_the_matrix_leads_to_its_join_point_in_the_marked_source() {
    let page = html::page(&ignoring(&[]), "farm", &sample::sources());
    assert!(!page.contains("<img") && !page.contains("<!--"));
    if pickglass_testkit::full() {
        let expected = json!({
            "errors": [],
            "nearest": [MARKUP],
            "matrix": [["◐ 1", "✗ 2"], ["⤳", ""]],
            "panel": ["◐ ran, but a branch was missed", "✗ not reached"],
            "tests": ["farm.TankTest.fills"],
            "gutter": ["2 ⬖", "3 ◇", "6 ↷"],
            "images": 0,
        });
        assert_eq!(drive(&page, "adviceCoverage"), expected);
    }
}
