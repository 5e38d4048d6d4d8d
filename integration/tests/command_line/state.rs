//! State coverage in the summary, in report.json and in `check`.

use std::fs;

use pickglass_classfile::{ClassFile, Instruction};
use pickglass_integration::{Report, Scratch};
use pickglass_record::{
    self as record, Assertion, Jvm, Loss, MethodName, Outcome, Point, Site, Unmeasured, Writer,
};
use serde_json::{Value, json};

use super::{assert_ends, assert_fits_schema, score};

const ORDER: &str = "package shop;
public class Order { public Order() {}
  private int total;
  private int discount;
  public void add(int cents) { total += cents; }
  public void coupon(int rate) { discount = rate; }
  public void sale() { coupon(10); }
  public int total() { return total; }
  public int discount() { return discount; }
}
";
const ORDER_TEST: &str = "package shop;
import org.junit.jupiter.api.*;
class OrderTest {
  @Test void addsUp() {
    Order order = new Order();
    order.add(5);
    order.sale();
    Assertions.assertEquals(5, order.total());
  }
  @Test void appliesCoupon() { new Order().coupon(20); }
  @Test @Disabled void waits() {}
}
";

fn shop() -> Scratch {
    let mut project = Scratch::new();
    project
        .main_source("shop/Order.java", ORDER)
        .test_source("shop/OrderTest.java", ORDER_TEST)
        .with_junit()
        .javac(&[]);
    project
}

fn output_on(report: &Report, line: u32) -> &Value {
    let mut outputs = report.outputs().iter();
    outputs.find(|output| output["at"]["line"] == line).unwrap()
}

fn statuses(report: &Report) -> Vec<(u64, &str)> {
    (report.outputs().iter())
        .map(|output| (output["at"]["line"].as_u64(), output["status"].as_str()))
        .map(|(line, status)| (line.unwrap(), status.unwrap()))
        .collect()
}

/// Writes the record of two tests. `addsUp` checks `total()` and loses the write in `add` to the
/// bound on labels. `appliesCoupon` runs `coupon`, which has no taint probes.
fn record_by_hand(project: &Scratch) {
    let jvm = Jvm {
        analyses: vec!["lines".to_owned(), "state".to_owned()],
        ..Jvm::default()
    };
    let mut writer = Writer::create(&project.project.output.join("records"), &jvm).unwrap();
    let bytes = fs::read(project.path("target/classes/shop/Order.class")).unwrap();
    let class = writer.class("shop/Order", &bytes);
    let file = ClassFile::parse(&bytes).unwrap();
    // The last instruction of a method that is not a bare `return`.
    let site = |name: &str| {
        let mut methods = (0..).zip(file.methods());
        let (method, info) = methods.find(|(_, info)| info.name() == name).unwrap();
        let code = info.code().unwrap().unwrap();
        let own = (code.iter()).filter(|(_, each)| !matches!(each, Instruction::Return(None)));
        Site {
            class,
            method,
            instruction: own.last().unwrap().0.0,
        }
    };
    let by = writer.assertion(&Assertion {
        class: "shop/OrderTest".to_owned(),
        method: "addsUp".to_owned(),
        source_file: None,
        line: Some(8),
    });
    let (add, total, coupon) = (site("add"), site("total"), site("coupon"));
    let adds_up = vec![
        Point::Executed {
            output: add,
            depth: 2,
        },
        Point::Lost {
            output: add,
            why: Loss::Memory,
        },
        Point::Executed {
            output: total,
            depth: 2,
        },
        Point::Checked {
            output: total,
            by,
            approximate: true,
        },
    ];
    let applies_coupon = vec![Point::Stretch {
        start: coupon,
        end: coupon.instruction + 1,
    }];
    for (name, points) in [("addsUp", adds_up), ("appliesCoupon", applies_coupon)] {
        let hits = points
            .into_iter()
            .map(|point| writer.point(point))
            .collect();
        writer.test(&record::Test {
            name: format!("shop.OrderTest.{name}"),
            unique_id: name.to_owned(),
            outcome: Outcome::Passed,
            shared: false,
            strain: None,
            hits,
        });
    }
    writer.unmeasured(&Unmeasured {
        analysis: "state".to_owned(),
        class: "shop/Order".to_owned(),
        method: Some(MethodName {
            name: "coupon".to_owned(),
            descriptor: "(I)V".to_owned(),
        }),
        reason: "it is too large".to_owned(),
    });
    writer.finish();
    writer.flush().unwrap();
}

#[test]
fn an_unchecked_output_is_shown_with_its_test_and_fails_check_until_it_is_ignored() {
    let mut project = shop();
    project.run_junit().succeeded();
    let expected = [
        "--> src/main/java/shop/Order.java:6",
        "written in 2 tests, asserted in none",
        "assert on `Order.discount` in OrderTest.appliesCoupon",
        "1 test checks no output",
        "OrderTest.appliesCoupon executes 2 outputs",
    ];
    assert_ends(&project.pickglass("report"), 0, &expected);

    let report = Report::read(&project.project.output);
    assert_fits_schema(&report);
    assert_eq!(
        statuses(&report),
        [
            (2, "checked"),
            (5, "checked"),
            (6, "unchecked"),
            (8, "checked"),
            (9, "unexecuted")
        ]
    );
    assert_eq!(
        report.json["summary"]["state"],
        json!({ "all": score(3, 5), "executed": score(3, 4) })
    );
    let check = &output_on(&report, 5)["checkedBy"][0];
    assert_eq!(report.test_name(&check["test"]), "shop.OrderTest.addsUp");
    assert_eq!(
        check["at"],
        json!({ "file": "src/test/java/shop/OrderTest.java", "line": 8 })
    );
    assert_eq!(
        report.state_of_test("shop.OrderTest.addsUp")["score"],
        score(3, 4)
    );
    assert_eq!(
        report.tests_checking_nothing(),
        ["shop.OrderTest.appliesCoupon"]
    );

    let thresholds = "check.state = { all = 75, executed = 100 }";
    project.file("pickglass.toml", thresholds);
    let failures = [
        "`state.all` is 3/5",
        "`state.executed` is 3/4",
        "check 1 more",
    ];
    assert_ends(&project.pickglass("check"), 1, &failures);

    // The id must outlast an edit that moves the statement.
    let id = &output_on(&report, 6)["id"];
    project
        .file(
            "pickglass.toml",
            format!("{thresholds}\n[[ignore]]\nid = {id}\nreason = 'only logged'"),
        )
        .main_source("shop/Order.java", &format!("\n{ORDER}"))
        .javac(&[]);
    project.run_junit().succeeded();
    let met = ["`state.all` is 3/4", "`state.executed` is 3/3"];
    assert_ends(&project.pickglass("check"), 0, &met);
}

#[test]
fn what_taint_could_not_follow_is_unmeasured_and_check_limits_that() {
    let mut project = shop();
    record_by_hand(&project);
    let bound = "warning: state coverage reached `state.max-label-memory`";
    assert_ends(
        &project.pickglass("report"),
        0,
        &[bound, "leaves out 2 unmeasured members"],
    );
    let report = Report::read(&project.project.output);
    assert_fits_schema(&report);
    assert_eq!(
        statuses(&report),
        [
            (2, "unexecuted"),
            (5, "unmeasured"),
            (6, "unmeasured"),
            (8, "checked"),
            (9, "unexecuted")
        ]
    );
    assert_eq!(output_on(&report, 6)["reason"], "it is too large");
    assert_eq!(output_on(&report, 8)["approximate"], true);
    let gaps: Vec<_> = (report.unmeasured().iter())
        .map(|item| json!([item["analysis"], item["member"], item["at"]["line"]]))
        .collect();
    assert_eq!(
        gaps,
        [json!(["state", "add", 5]), json!(["state", "coupon", 6])]
    );
    assert!(report.tests_checking_nothing().is_empty());

    project.property("check.max-unmeasured", "20");
    assert_ends(
        &project.pickglass("check"),
        1,
        &[bound, "2/6", "shop.Order.add (state)"],
    );
    project.property("ignore", output_on(&report, 5)["id"].as_str().unwrap());
    assert_ends(&project.pickglass("check"), 0, &["1/6"]);
}

#[test]
fn an_assertion_whose_source_is_not_found_keeps_its_place() {
    let mut project = shop();
    record_by_hand(&project);
    assert!(!project.pickglass("report").output().contains("not found"));
    project.project.test_sources.clear();
    let note = "1 source file was not found under `test-sources`: shop/OrderTest.java";
    assert_ends(&project.pickglass("report"), 0, &[note]);
    let report = Report::read(&project.project.output);
    assert_eq!(
        output_on(&report, 8)["checkedBy"][0]["at"],
        json!({ "file": "shop/OrderTest.java", "line": 8 })
    );
}
