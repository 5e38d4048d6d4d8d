//! report.html. In full mode it is also driven in headless Chromium.

use pickglass_record::{Outcome, Strain};
use pickglass_report::{StateFindings, html};
use serde_json::json;

use crate::reader::{Reader, drive};
use crate::sample::{self, MARKUP, TANK};
use crate::{everything, orders};

fn sample_page() -> String {
    html::page(&sample::report(), MARKUP, &sample::sources())
}

fn state_page() -> String {
    let mut run = orders::run();
    run.tests[2].outcome = Outcome::Failed;
    run.tests[2].strain = Some(Strain::Timeout);
    let findings = StateFindings {
        label_memory_reached: true,
        ..orders::findings()
    };
    let report = orders::report_of(&run, findings, &["open"]);
    html::page(&report, "shop", &orders::sources())
}

#[test]
fn users_text_cannot_end_a_script_and_the_page_fetches_nothing() {
    let page = sample_page();
    // The overview, the code, nine lists and two files.
    assert_eq!(
        (
            page.matches("<script").count(),
            page.matches("</script").count()
        ),
        (13, 13)
    );
    for foreign in ["<img", "<!--", "http:", "https:", "@import", "url("] {
        assert!(!page.contains(foreign), "{foreign}");
    }
    assert_eq!(page, sample_page());
}

#[test]
fn choosing_a_def_shows_its_uses_and_their_tests() {
    if !pickglass_testkit::full() {
        return;
    }
    let expected = json!({
        "errors": [],
        "heading": MARKUP,
        "scores": ["42.8%", "66.6%", "50.0%"],
        "line": format!("  void fill() {{ level = 9; }} // {MARKUP}"),
        "marks": ["", "✓", "✓", "✓", "◐", "✗", "✗", ""],
        "address": format!("#view=source&file={TANK}&line=2&def=farm.Tank.level"),
        "uses": [
            ["✗ missed", "Tank.java:5"],
            ["✓ covered", "Guard.aj:2", "the initialiser of farm.Tank"],
            ["✓ covered", "Tank.java:4", "farm.TankTest.fills", format!("farm.TankTest.odd{MARKUP}")],
        ],
        "flagged": ["4 ✓ covered", "5 ✗ missed"],
        "defs": [["✗ missed", "Tank.java:2"], ["✓ covered", "Tank.java:3", "farm.TankTest.drainsfailed"]],
        "afterEscape": [],
        "afterNext": "6",
        "found": ["farm.Tank.valve"],
        "tabs": ["Findings", "Code", "Tests", "Classes", "Variables", "Files", "Unmeasured", "Ignored"],
        "images": 0,
    });
    assert_eq!(drive(&sample_page(), "mainInteraction"), expected);
}

#[test]
fn users_text_cannot_end_a_block_of_state_coverage() {
    let page = state_page();
    // As above, and the tests' own results.
    assert_eq!(page.matches("</script").count(), 14);
    assert!(!page.contains("<img") && !page.contains("<!--"));
}

#[test]
fn choosing_an_output_shows_its_assertions_or_the_test_to_add_one_to() {
    if !pickglass_testkit::full() {
        return;
    }
    let (coupon, empty) = ("shop.OrderTest.appliesCoupon", "shop.OrderTest.beginsEmpty");
    let expected = json!({
        "errors": [],
        "scores": ["83.3%", "83.3%"],
        "notices": 2,
        "facts": ["5 tests", "1 failed", "1 skipped", "1 test checks no output", "1 of 10 methods unmeasured"],
        "testsParsedAtFirst": false,
        "first": [
            "No test checks this value of Order.discount", "Unchecked output", "Order.java:5", "written in 2 tests, asserted in none",
            "this.discount = rate;", "Assert on Order.discount in OrderTest.appliesCoupon",
        ],
        "chips": [
            "✓ checked limit", "✓ checked new", "✓ checked total", "✗ unchecked discount", "✓ checked return",
            "≈ checked return", "○ unexecuted open (ignored)", "? unmeasured return",
        ],
        "advice": [coupon],
        "assertions": [["OrderTest.java:2", coupon, empty], ["OrderTest.java:3", "≈ approximate", empty]],
        "byContainer": [["OrderTest.java:4", empty, "set-up or tear-down of shop.OrderTest"]],
        "reason": true,
        "afterNext": "5",
        "assertionLine": "  assertEquals(0, order.total()); // </script><img src=x>",
        "files": [orders::ORDER],
        "statuses": ["✗ unchecked", "○ unexecuted", "? unmeasured", "≈ checked (approximate)", "✓ checked", "✓ checked", "✓ checked", "✓ checked"],
        "tests": [["passed", "75.0%3/4"], ["passed", "100.0%4/4"], ["failedtimed out", "0.0%0/1"], ["passed✗ checks no output", "0.0%0/3"], ["skipped", "n/a"]],
        "ofOneTest": [
            ["shop.Order.items", "≈ checked (approximate)", "OrderTest.java:3", ""],
            ["shop.Order.limit", "✓ checked", "OrderTest.java:4", "It ran outside this test"],
            ["shop.Order", "✓ checked", "OrderTest.java:2OrderTest.java:3", ""],
            ["shop.Order.total", "✓ checked", "OrderTest.java:2", ""],
            ["shop.Order.total", "✓ checked", "OrderTest.java:2", ""],
        ],
        "idle": [format!("shop.OrderTest.prints{MARKUP}")],
        "ofIdleTest": [
            ["shop.Order", "✗ unchecked", "", "Checked elsewhere"],
            ["shop.Order.total", "✗ unchecked", "", "Checked elsewhere"],
            ["shop.Order.discount", "✗ unchecked", "", ""],
            ["shop.Order.hash", "? unmeasured", "", ""],
        ],
        "strained": ["shop.OrderTest.hashes"],
        "ignored": ["shop.Order.open"],
        "found": ["shop.Order.discount"],
        "images": 0,
    });
    assert_eq!(drive(&state_page(), "stateCoverage"), expected);
}

#[test]
fn control_characters_and_markup_are_spelt_out_in_every_view() {
    let text = format!("\u{1b}[31m\u{202e}\u{2066}\0{MARKUP}");
    let source = format!("class Tank {{ // {text}\n").repeat(400);
    let mut sources = everything::sources();
    sources.insert(TANK, &source);
    let page = html::page(&everything::with_text(&text), &text, &sources);
    assert!(!page.contains("<img") && !page.contains("<!--"));
    assert!(page.contains(r#"type="application/zlib" id="data-file-"#));
    if !pickglass_testkit::full() {
        return;
    }
    let spelt = format!(r"\u{{1b}}[31m\u{{202e}}\u{{2066}}\u{{0}}{MARKUP}");
    let mut reader = Reader::of(&page);
    assert_eq!(reader.texts("h1, #module"), [spelt.as_str(); 2]);
    for address in reader.one_address_of_each_view() {
        reader.go(&address);
        let seen =
            reader.ask("[/[\\0\\x1b\\u202e\\u2066]/.test(shownMarkup()), document.images.length]");
        assert_eq!(seen, json!([false, 0]), "{address}");
    }
    reader.go(&format!("#view=source&file={TANK}"));
    assert_eq!(
        reader.texts("[data-line='1'] code"),
        [format!("class Tank {{ // {spelt}")]
    );
    reader.finish();
}

#[test]
fn a_page_that_was_cut_short_says_so() {
    if !pickglass_testkit::full() {
        return;
    }
    let page = sample_page();
    let mut reader = Reader::of(&page[..page.find(r#"id="data-pairs""#).unwrap() + 30]);
    assert_eq!(reader.texts(".score strong").len(), 3);
    reader.go("#view=variables");
    assert_eq!(
        reader.texts("[role=alert] h1"),
        ["This view cannot be shown"]
    );
}
