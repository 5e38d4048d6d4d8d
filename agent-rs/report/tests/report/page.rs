//! report.html. In full mode it is also driven in headless Chromium.

use std::collections::BTreeMap;
use std::process::Command;

use pickglass_record::{Outcome, PointId, Strain};
use pickglass_report::wire::{Kind, Line};
use pickglass_report::{Draft, Pair, SourceTexts, StateFindings, html};
use serde_json::{Value, json};

use crate::orders;
use crate::sample::{self, MARKUP, TANK, place};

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

/// 50,000 tests, 400 files of 500 lines, and 8,000 pairs, half of them covered by 250 tests each.
fn large_page() -> String {
    let test = |number: u32| {
        let first = number / 250 * 20;
        let hits: Vec<_> = (first..first + 20).collect();
        sample::test(
            &format!(
                "org.acme.Part{}Test.handlesInput[{number:05}]",
                number / 250
            ),
            Outcome::Passed,
            &hits,
        )
    };
    let mut draft = Draft::new(
        "large",
        &sample::run_of(4000, (0..50_000).map(test).collect()),
    );
    let files: Vec<_> = (0..400)
        .map(|number| format!("src/org/acme/Part{number}.java"))
        .collect();
    let names: Vec<_> = (0..8000)
        .map(|number| {
            (
                number.to_string(),
                format!("org.acme.Part{}.size", number / 20),
            )
        })
        .collect();
    let points: Vec<_> = (0..4000).map(PointId).collect();
    draft.set_dataflow(
        names
            .iter()
            .enumerate()
            .map(|(number, (key, variable))| Pair {
                key,
                variable,
                kind: Kind::Class,
                def: place(&files[number / 20], 400 + number as u32 % 4),
                used: place(&files[number / 20], 1 + number as u32 % 20),
                predicted: true,
                points: points.get(number..=number).unwrap_or_default(),
            }),
    );
    let line = |line| Line {
        line,
        ran: true,
        branches_taken: 0,
        branches_missed: 0,
    };
    draft.set_lines(
        files
            .iter()
            .map(|file| (file.as_str(), file.clone(), (1..=500).map(line).collect())),
    );
    let text = "    this.size = size + 1; // grows\n".repeat(500);
    let sources: SourceTexts<'_> = files
        .iter()
        .map(|file| (file.as_str(), text.as_str()))
        .collect();
    html::page(&draft.finish(400, &BTreeMap::new()).0, "large", &sources)
}

/// Opens the page with one scenario of driver.js, and returns what the scenario saw.
pub fn drive(page: &str, scenario: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("report.html");
    let driver = include_str!("driver.js");
    std::fs::write(
        &file,
        format!("{page}<script>{driver}\ndrive({scenario});</script>"),
    )
    .unwrap();
    let browser = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find(|name| {
            Command::new(name)
                .arg("--version")
                .output()
                .is_ok_and(|output| output.status.success())
        })
        .expect("the full tests need Chromium on the PATH");
    let mut command = Command::new(browser);
    command.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    command.args([
        "--window-size=1400,900",
        "--virtual-time-budget=10000",
        "--dump-dom",
    ]);
    // Chromium refuses to start its sandbox as root.
    if Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|output| output.stdout == b"0\n")
    {
        command.arg("--no-sandbox");
    }
    let output = command
        .arg(format!(
            "--user-data-dir={}",
            folder.path().join("profile").display()
        ))
        .arg(&file)
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let seen = dom
        .split_once("<output>")
        .and_then(|(_, rest)| rest.split_once("</output>"));
    let (seen, _) = seen.unwrap_or_else(|| {
        panic!(
            "the scenario did not end: {}",
            String::from_utf8_lossy(&output.stderr)
        )
    });
    serde_json::from_str(seen).unwrap()
}

#[test]
fn users_text_cannot_end_a_script_and_the_page_fetches_nothing() {
    let page = sample_page();
    // The overview, the tests, two files, and the code.
    assert_eq!(
        (
            page.matches("<script").count(),
            page.matches("</script").count()
        ),
        (5, 5)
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
        "tabs": ["Classes", "Variables", "Files", "Tests", "Unmeasured", "Ignored"],
        "images": 0,
    });
    assert_eq!(drive(&sample_page(), "mainInteraction"), expected);
}

#[test]
fn users_text_cannot_end_a_block_of_state_coverage() {
    let page = state_page();
    // The overview, the tests, their results, the checks, two files, and the code.
    assert_eq!(page.matches("</script").count(), 7);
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
        "notices": 3,
        "testsParsedAtFirst": false,
        "first": [["shop.Order.discount", "Order.java:5this.discount = rate;", "2", coupon]],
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
fn a_large_report_is_compact_and_shown_a_little_at_a_time() {
    let page = large_page();
    // Sources take 7.2 MB and test names 3 MB. A million test ids alone would take 19 MB.
    assert!(page.len() < 15_000_000, "{} bytes", page.len());
    if pickglass_testkit::full() {
        let expected = json!({ "errors": [], "testsParsedAtFirst": false, "testRows": 200, "rowsAreDeferred": true, "rowsAtLast": 500, "chosenIsInSight": true, "testsOfFirstUse": 5, "more": "Show more (245 left)" });
        assert_eq!(drive(&page, "largeReport"), expected);
    }
}
