//! The `contracts` section: its scores, and the diagrams in the page.

use pickglass_report::wire::{
    Contract, ContractItem, ContractItemKind, ContractScores, Contracts, Participant, Row, RowKind,
    Status, TracedMessage, Violation,
};
use pickglass_report::{Draft, Id, Report, html};
use serde_json::json;

use crate::reader::drive;
use crate::sample::{self, MARKUP, TANK, place};

fn id(name: &str) -> Id {
    Id::of("test", &[name])
}

fn contract(name: &str, deployed: bool) -> Contract {
    let row = |line, kind, from, to, label: &str| Row {
        line,
        kind,
        from,
        to,
        label: label.to_owned(),
    };
    let item = |line: u32, kind, is_covered| ContractItem {
        id: id(&format!("{name} {line} {kind:?}")),
        kind,
        name: MARKUP.to_owned(),
        lines: vec![line],
        context: None,
        status: if deployed && is_covered {
            Status::Covered
        } else {
            Status::Missed
        },
        wanted: true,
        tests: Vec::new(),
        ignored: None,
    };
    Contract {
        id: id(name),
        name: name.to_owned(),
        at: place(TANK, 1),
        always: false,
        deployed,
        contexts: Vec::new(),
        participants: ["tank", MARKUP]
            .map(|name| Participant {
                name: name.to_owned(),
                type_name: "farm.Tank".to_owned(),
            })
            .to_vec(),
        rows: vec![
            row(2, RowKind::Call, None, Some(0), "fill()"),
            row(3, RowKind::Opt, None, None, MARKUP),
            row(4, RowKind::Call, Some(0), Some(1), "drain()"),
            row(5, RowKind::End, None, None, ""),
            row(6, RowKind::Return, Some(0), None, MARKUP),
        ],
        items: vec![
            item(2, ContractItemKind::Message, true),
            item(3, ContractItemKind::Operand, true),
            item(3, ContractItemKind::Skipped, false),
            item(4, ContractItemKind::Message, true),
            item(6, ContractItemKind::Message, false),
        ],
        unlisted: Vec::new(),
        summary: ContractScores::default(),
        ignored: None,
    }
}

pub fn ignoring(names: &[&str]) -> Report {
    let violation = Violation {
        id: id("violation"),
        contract: "Filling".to_owned(),
        test: None,
        message: MARKUP.to_owned(),
        at: place(TANK, 6),
        expected: MARKUP.to_owned(),
        happened: MARKUP.to_owned(),
        trace: [2, 4]
            .map(|line| TracedMessage {
                contract: "Filling".to_owned(),
                line,
            })
            .to_vec(),
        omitted: 7,
    };
    let mut draft = Draft::new("farm", &sample::run_of(0, Vec::new()));
    draft.set_contracts(Contracts {
        contracts: vec![contract("Filling", true), contract("Idle", false)],
        violations: vec![violation],
    });
    draft
        .finish(
            0,
            &names
                .iter()
                .map(|name| (id(name), "infeasible".to_owned()))
                .collect(),
        )
        .0
}

#[test]
fn an_ignored_item_or_contract_is_in_no_score() {
    let scores = |ignored: &[&str]| {
        let summary = ignoring(ignored).summary;
        ["messages", "operands", "all", "deployed"].map(|name| {
            let score = summary.score(&format!("contracts.{name}")).unwrap();
            (score.numerator, score.denominator)
        })
    };
    assert_eq!(scores(&[]), [(2, 6), (1, 4), (3, 10), (1, 2)]);
    assert_eq!(
        scores(&["Idle", "Filling 3 Skipped"]),
        [(2, 3), (1, 1), (3, 4), (1, 1)]
    );
}

#[test]
fn the_page_draws_coverage_and_the_trace_of_a_violation_on_the_diagram() {
    let page = html::page(&ignoring(&[]), "farm", &sample::sources());
    assert!(!page.contains("<img") && !page.contains("<!--"));
    if pickglass_testkit::full() {
        let expected = json!({
            "errors": [],
            "states": ["✗ 1 violation", "? never deployed"],
            "coverage": ["2 ✓ ", "3 ◐ never skipped", "4 ✓ ", "6 ✗ missed"],
            "trace": ["2  #8", "3  ", "4  #9", "6 ✗ violated here"],
            "message": MARKUP,
            "images": 0,
        });
        assert_eq!(drive(&page, "contracts"), expected);
    }
}
