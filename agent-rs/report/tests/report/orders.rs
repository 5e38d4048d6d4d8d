//! A small run with one of everything that state coverage has.

use std::collections::BTreeMap;

use pickglass_record::{Container, ContainerKind, Outcome, Run};
use pickglass_report::wire::{OutputKind, OutputStatus};
use pickglass_report::{
    CheckFinding, Draft, Gap, Id, OutputFinding, Report, SourceTexts, StateFindings,
};

use crate::sample::{self, MARKUP, place};

pub const ORDER: &str = "src/shop/Order.java";
pub const ORDER_TEST: &str = "test/shop/OrderTest.java";

const ORDER_TEXT: &str = "class Order {
  static int limit = 9;
  Order() { total = 0; }
  void coupon(int rate) {
    this.discount = rate;
  }
  int total() { return total; }
  List<Item> items() { return items; }
  void cancel() { open = false; }
  int hash() { return Huge.mix(total); }
}
";
const TEST_TEXT: &str = "class OrderTest {
  assertEquals(0, order.total()); // </script><img src=x>
  assertTrue(order.items().isEmpty());
  assertEquals(9, Order.limit);
}
";

/// Owners: the tests in the order of their names, then the one container.
pub const COUPON: u32 = 0;
pub const EMPTY: u32 = 1;
pub const HASHES: u32 = 2;
pub const PRINTS: u32 = 3;
pub const SET_UP: u32 = 5;

pub fn sources() -> SourceTexts<'static> {
    SourceTexts::from([(ORDER, ORDER_TEXT), (ORDER_TEST, TEST_TEXT)])
}

pub fn run() -> Run {
    let tests = [
        ("appliesCoupon", Outcome::Passed),
        ("beginsEmpty", Outcome::Passed),
        ("hashes", Outcome::Passed),
        (&format!("prints{MARKUP}"), Outcome::Passed),
        ("waits", Outcome::Skipped),
    ];
    let tests =
        tests.map(|(name, outcome)| sample::test(&format!("shop.OrderTest.{name}"), outcome, &[]));
    Run {
        containers: vec![Container {
            kind: ContainerKind::TestClass,
            name: "shop.OrderTest".to_owned(),
            during: Vec::new(),
            hits: Vec::new(),
        }],
        ..sample::run_of(0, tests.into())
    }
}

pub fn check(owner: u32, assertion: u32, approximate: bool) -> CheckFinding {
    CheckFinding {
        assertion,
        owner,
        approximate,
    }
}

/// The key is the name without its class.
pub fn output(
    key: &str,
    kind: OutputKind,
    line: u32,
    executions: &[(u32, u8)],
    checks: &[CheckFinding],
) -> OutputFinding {
    OutputFinding {
        key: key.to_owned(),
        kind,
        name: match kind {
            OutputKind::Constructor => "shop.Order".to_owned(),
            _ => format!("shop.Order.{}", key.trim_end_matches("()")),
        },
        at: place(ORDER, line),
        status: match (checks, executions) {
            ([], []) => OutputStatus::Unexecuted,
            ([], _) => OutputStatus::Unchecked,
            _ => OutputStatus::Checked,
        },
        checks: checks.to_vec(),
        executions: executions.to_vec(),
        losses: Vec::new(),
        reason: None,
        gap: None,
    }
}

/// Of eight outputs, five are checked, and one each is unchecked, unexecuted and unmeasured.
pub fn findings() -> StateFindings {
    use OutputKind::{Constructor, Field, Return};
    let all = [(COUPON, 1), (EMPTY, 1), (HASHES, 1), (PRINTS, 1)];
    let on_total = [check(EMPTY, 0, false), check(COUPON, 0, false)];
    let reason = "its value passed through a method that has no taint probes";
    let lost = OutputFinding {
        status: OutputStatus::Unmeasured,
        losses: vec![HASHES],
        reason: Some(reason.to_owned()),
        gap: Some(Gap {
            class: "shop.Order".to_owned(),
            at: place(ORDER, 10),
            reason: reason.to_owned(),
            ..sample::gap("state", "hash", &["hash"])
        }),
        ..output("hash()", Return, 10, &[(HASHES, 1), (PRINTS, 2)], &[])
    };
    let outputs = vec![
        lost,
        output(
            "limit",
            Field,
            2,
            &[(SET_UP, 1)],
            &[check(SET_UP, 2, false), check(EMPTY, 2, false)],
        ),
        OutputFinding {
            losses: vec![HASHES],
            ..output("total", Field, 3, &all, &on_total)
        },
        output(
            "Order()",
            Constructor,
            3,
            &all,
            &[&on_total[..], &[check(EMPTY, 1, true)]].concat(),
        ),
        output("discount", Field, 5, &[(COUPON, 1), (PRINTS, 2)], &[]),
        output("total()", Return, 7, &all[..2], &on_total),
        output(
            "items()",
            Return,
            8,
            &[(EMPTY, 1)],
            &[check(EMPTY, 1, true)],
        ),
        output("open", Field, 9, &[], &[]),
    ];
    StateFindings {
        outputs,
        assertions: [2, 3, 4].map(|line| place(ORDER_TEST, line)).into(),
        ..StateFindings::default()
    }
}

pub fn report_of(run: &Run, findings: StateFindings, ignored: &[&str]) -> Report {
    let reasons: BTreeMap<_, _> = (ignored.iter())
        .map(|key| (output_id(key), "only logged".to_owned()))
        .collect();
    let mut draft = Draft::new("shop", run);
    draft.set_state(findings);
    draft.finish(10, &reasons).0
}

pub fn ignoring(keys: &[&str]) -> Report {
    report_of(&run(), findings(), keys)
}

pub fn report() -> Report {
    ignoring(&[])
}

pub fn output_id(key: &str) -> Id {
    Id::of("output", &[key])
}
