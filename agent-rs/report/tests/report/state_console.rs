//! What the console summary says of state coverage.

use std::collections::BTreeMap;

use pickglass_record::{Outcome, Strain};
use pickglass_report::wire::OutputKind::{Constructor, Field, Return};
use pickglass_report::{Draft, OutputFinding, Report, StateFindings, console};

use crate::orders::{self, COUPON, EMPTY, SET_UP, output, output_id};
use crate::sample::{self, place};

fn summary(report: &Report) -> String {
    console::summary(report, "shop", &orders::sources(), "report.html")
}

fn lines_after<'a>(text: &'a str, words: &str) -> Vec<&'a str> {
    (text
        .lines()
        .filter_map(|line| Some(line.split_once(words)?.1)))
    .collect()
}

#[test]
fn it_gives_the_scores_the_test_to_assert_in_and_the_tests_that_check_nothing() {
    let (id, markup) = (output_id("discount"), sample::MARKUP);
    let expected = format!(
        "\
Pickglass: shop, 5 tests (1 skipped)
  checked outputs      5/7   71.4%  leaves out 1 unmeasured member
    of executed        5/6   83.3%
  unmeasured methods  1/10   10.0%  the report gives the reasons

warning: no test checks this value of `Order.discount`
 --> src/shop/Order.java:5:5
  |
5 |     this.discount = rate;
  |     ^^^^^^^^^^^^^^^^^^^^^ written in 2 tests, asserted in none
  |
  = help: assert on `Order.discount` in OrderTest.appliesCoupon
  = help: if none should, add to pickglass.toml an [[ignore]] with id = \"{id}\" and a reason

note: no test runs line 9 of Order.java
 --> src/shop/Order.java:9:3
  |
9 |   void cancel() {{ open = false; }}
  |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ never runs
  |
  = help: add a test that reaches Order.java:9

warning: 1 test checks no output
 |
 = note: OrderTest.prints{markup} executes 4 outputs
"
    );
    let text = summary(&orders::report());
    assert!(text.starts_with(&expected), "{text}");
    assert!(text.contains("`state.assertions`"), "{text}");
    assert!(text.ends_with("\nReport: report.html\n"), "{text}");

    let text = summary(&orders::ignoring(&["discount"]));
    assert!(
        text.contains("1 ignored") && !text.contains("discount"),
        "{text}"
    );
}

#[test]
fn outputs_near_many_tests_come_first_spread_over_files() {
    let (one, two) = ([(COUPON, 1)], [(COUPON, 1), (EMPTY, 1)]);
    let ranked = [
        output("often", Field, 6, &two, &[]),
        OutputFinding {
            at: place("src/shop/Cart.java", 1),
            ..output("elsewhere()", Return, 1, &[(COUPON, 3)], &[])
        },
        output("seldom", Field, 5, &one, &[]),
        output("deep", Field, 4, &[(COUPON, 2), (EMPTY, 2)], &[]),
        output("Order()", Constructor, 3, &two, &[]),
        output("limit", Field, 2, &[(SET_UP, 1)], &[]),
    ];
    let summary_from = |first: usize| {
        let findings = StateFindings {
            outputs: ranked[first..].to_vec(),
            ..StateFindings::default()
        };
        summary(&orders::report_of(&orders::run(), findings, &[]))
    };
    let text = summary_from(0);
    assert_eq!(
        lines_after(&text, "help: assert on "),
        [
            "`Order.often` in OrderTest.appliesCoupon",
            "the result of `Order.elsewhere` in OrderTest.appliesCoupon",
            "`Order.seldom` in OrderTest.appliesCoupon",
            "`Order.deep` in OrderTest.appliesCoupon",
            "the new `Order` in OrderTest.appliesCoupon",
        ]
    );
    assert!(
        text.ends_with("1 more finding is in the report: report.html\n"),
        "{text}"
    );
    assert_eq!(
        lines_after(&summary_from(3), "help: assert on "),
        [
            "`Order.deep` in OrderTest.appliesCoupon",
            "the new `Order` in OrderTest.appliesCoupon",
            "`Order.limit` in a test",
        ]
    );
}

#[test]
fn a_parameterized_test_that_checks_nothing_is_named_once() {
    let tests = [
        ("a.T.broken", Outcome::Failed),
        ("a.T.each[1]", Outcome::Passed),
        ("a.T.each[2]", Outcome::Passed),
        ("a.T.other", Outcome::Passed),
    ];
    let tests = tests.map(|(name, outcome)| sample::test(name, outcome, &[]));
    let findings = StateFindings {
        outputs: vec![output("a", Field, 1, &[(0, 1), (3, 1)], &[])],
        ..StateFindings::default()
    };
    let text = summary(&orders::report_of(
        &sample::run_of(0, tests.into()),
        findings,
        &[],
    ));
    assert_eq!(
        lines_after(&text, "note: "),
        [
            "T.other executes 1 output",
            "T.each[1] executes none",
            "T.broken executes 1 output, and failed",
            "the report lists all 4",
        ]
    );
}

#[test]
fn a_strained_test_is_blamed_on_state_coverage_only_if_that_ran() {
    assert!(!summary(&orders::report()).contains("may be the cause"));
    for (strain, words) in [
        (Strain::Timeout, "1 test timed out, and the slowdown"),
        (
            Strain::StackOverflow,
            "1 test overflowed the stack, and the larger stack frames",
        ),
    ] {
        let mut run = orders::run();
        run.tests[1].outcome = Outcome::Failed;
        run.tests[1].strain = Some(strain);
        let text = summary(&orders::report_of(&run, orders::findings(), &[]));
        for part in [
            words,
            "note: OrderTest.beginsEmpty\n",
            "`state.exclude`",
            "`analyses`",
        ] {
            assert!(text.contains(part), "no {part} in {text}");
        }
        assert_eq!(text.matches("may be the cause").count(), 1);

        let without = Draft::new("shop", &run).finish(1, &BTreeMap::new()).0;
        assert!(!summary(&without).contains("may be the cause"));
    }
}

#[test]
fn it_says_when_labels_reached_their_bound() {
    assert!(!summary(&orders::report()).contains("max-label-memory"));
    let findings = StateFindings {
        label_memory_reached: true,
        ..orders::findings()
    };
    let text = summary(&orders::report_of(&orders::run(), findings, &[]));
    assert!(
        text.contains("warning: state coverage reached `state.max-label-memory`"),
        "{text}"
    );
}
