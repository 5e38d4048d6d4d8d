//! What the tests cover of a contract. The expected items were worked out from the diagrams.

use pickglass_integration::{Report, Scratch};
use pickglass_testkit::jdk;
use serde_json::json;

use crate::project::{contract, diagram, lab, text};

/// Its messages are on lines 6, 8, 11 and 13.
const VISIT: &str = "title Visit(lab.Stock stock)
participant \"lab.Desk\" as desk
note over desk : <<policy>> triples: strings 3
note over desk : <<cover>> count: 1, 2
[-> desk : serve(..)
opt
  desk -> stock : open()
end
loop
  desk -> stock : take(..)
end
desk -> stock : close()
note over desk : <<monitor>> cover(\"count\", desk.served);";

const CALLER: &str = "title Caller(lab.Stock stock)
participant \"lab.Desk\" as desk
note over desk : <<policy>> apart: messages, fragments, by context
[-> desk : serve(..)
ref over stock : Called <<use>> apart <<context>> early
desk -> stock : open()
ref over stock : Called <<use>> apart";

const CALLED: &str = "title Called
participant \"lab.Stock\" as stock
[-> stock : seal()
opt
  [-> stock : close()
end";

const TESTS: &str = r#"package lab;
import dev.pickglass.api.*;
import org.junit.jupiter.api.Test;
class Tests {
  Desk desk = new Desk();
  Stock stock = new Stock();
  @Test @Deploy("Visit(stock)") void opens() { desk.serve(() -> { stock.open(); stock.close(); }); }
  @Test void takes() {
    Contracts.named("Visit").policy(System.getProperty("policy", "default")).deploy(stock);
    desk.serve(() -> { stock.open(); stock.take("a", 1); stock.take("b", 1); stock.close(); });
  }
  @Test void uncounted() {
    Contracts.named("Visit").policy("off").deploy(stock);
    desk.serve(() -> stock.close());
  }
  @Test @Deploy("Caller(stock)") void refers() { desk.serve(() -> { stock.seal(); stock.close(); stock.open(); stock.seal(); }); }
}"#;

/// Each as its lines, its context and the tests that cover it.
fn items(report: &Report, name: &str, kind: &str) -> Vec<String> {
    let items = contract(report, name)["items"].as_array().unwrap().iter();
    let describe = |item: &serde_json::Value| {
        let tests = item["tests"].as_array().unwrap();
        assert_eq!(
            item["status"],
            if tests.is_empty() {
                "missed"
            } else {
                "covered"
            }
        );
        let tests = tests
            .iter()
            .map(|it| report.test_name(it).replace("lab.Tests.", " "));
        let context = item["context"].as_str().map(|it| format!(" in {it}"));
        format!(
            "{}{}:{}",
            item["lines"],
            context.unwrap_or_default(),
            String::from_iter(tests)
        )
    };
    items
        .filter(|it| it["kind"] == kind)
        .map(describe)
        .collect()
}

fn project() -> Scratch {
    let mut scratch = lab(jdk());
    for (name, body) in [
        ("visit", VISIT),
        ("caller", CALLER),
        ("called", CALLED),
        (
            "idle",
            "title Idle\nparticipant Stock\n[-> Stock : weigh(..)",
        ),
    ] {
        diagram(&mut scratch, name, body);
    }
    scratch
        .with_junit()
        .test_source("lab/Tests.java", TESTS)
        .javac(&[]);
    scratch
}

#[test]
fn strings_operands_values_contexts_and_policies_are_counted_and_checked() {
    let mut scratch = project();
    scratch.run_junit().succeeded();
    let summary = scratch.pickglass("report").succeeded().stdout;
    let report = Report::read(&scratch.project.output);
    assert_eq!(
        items(&report, "Visit", "message"),
        [
            "[6]: opens takes",
            "[8]: opens takes",
            "[11]: takes",
            "[13]: opens takes"
        ]
    );
    assert_eq!(
        items(&report, "Visit", "operand"),
        ["[7]: opens takes", "[10]: takes"]
    );
    assert_eq!(items(&report, "Visit", "skipped"), ["[7]:", "[10]: opens"]);
    let pairs = [
        "[6,8]: opens takes",
        "[6,11]:",
        "[6,13]:",
        "[8,11]: takes",
        "[8,13]: opens",
        "[11,11]: takes",
        "[11,13]: takes",
    ];
    assert_eq!(items(&report, "Visit", "string"), pairs);
    assert_eq!(
        items(&report, "Visit", "value"),
        ["[5]: opens takes", "[5]:"]
    );
    assert_eq!(
        items(&report, "Called", "operand"),
        [
            "[5] in early: refers",
            "[5] in lab.Tests.refers > Caller:8:"
        ]
    );
    assert_eq!(
        items(&report, "Called", "skipped"),
        [
            "[5] in early:",
            "[5] in lab.Tests.refers > Caller:8: refers"
        ]
    );
    assert_eq!(
        contract(&report, "Visit")["summary"]["all"],
        json!({ "numerator": 13, "denominator": 17 })
    );
    assert_eq!(contract(&report, "Idle")["deployed"], false);
    assert!(
        summary.contains("contract Idle was never deployed"),
        "{summary}"
    );

    scratch.file(
        "pickglass.toml",
        "[check]\ncontracts = { deployed = 100 }\n",
    );
    let check = scratch.pickglass("check");
    assert_eq!(check.status.code(), Some(1), "{check}");
    assert!(
        check.stderr.contains("`contracts.deployed` is 3/4 = 75.0%"),
        "{check}"
    );
    let idle = text(&contract(&report, "Idle")["id"]);
    scratch.file("pickglass.toml", format!("[check]\ncontracts = {{ deployed = 100 }}\n[[ignore]]\nid = '{idle}'\nreason = 'later'\n"));
    scratch.pickglass("check").succeeded();

    // Ids outlast a move, and a policy adds what it asks for.
    diagram(&mut scratch, "visit", &format!("\n{VISIT}"));
    pickglass_testkit::run(
        scratch
            .java()
            .arg("-Dpolicy=triples")
            .args(scratch.junit_arguments()),
    );
    let moved = scratch.report();
    let ids = |report| {
        Vec::from_iter(
            contract(report, "Visit")["items"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| &it["id"]),
        )
    };
    assert!(ids(&report).iter().all(|it| ids(&moved).contains(it)));
    let mut triples = items(&moved, "Visit", "string");
    triples.retain(|it| it.matches(',').count() == 2);
    let expected = [
        "[7,9,12]: takes",
        "[7,9,14]:",
        "[7,12,12]:",
        "[7,12,14]:",
        "[9,12,12]: takes",
        "[9,12,14]:",
        "[12,12,12]:",
        "[12,12,14]: takes",
    ];
    assert_eq!(triples, expected);
}
