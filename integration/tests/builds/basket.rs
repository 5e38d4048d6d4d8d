//! The Basket example under each test framework, and the pairs that each of its tests runs.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use pickglass_integration::Report;
use pickglass_testkit::{Finished, run, versions};
use serde_json::Value;

use super::{Build, Expected, Project, example, text};

pub const MAIN: &str = "src/main/java/shop/Basket.java";
pub const TEST: &str = "src/test/java/shop/BasketTest.java";

/// The tests of `BasketTest`, each with the defs and uses that it joins.
pub const TESTS: [(&str, &[&str]); 4] = [
    ("emptyBasketIsFree", &["empty due"]),
    ("pricesAddUp", &["add add", "add due", "empty add"]),
    (
        "voucherLowersTheTotal",
        &["add redeem", "empty add", "redeem due"],
    ),
    (
        "shoppingGoesOnAfterVoucher",
        &["add due", "add redeem", "empty add", "redeem add"],
    ),
];

/// The one test of [`second_class`].
pub const SECOND_TEST: (&str, &[&str]) = (
    "vouchersAddUp",
    &["add redeem", "empty add", "redeem due", "redeem redeem"],
);

pub struct Framework {
    pub coordinates: &'static str,
    annotation: &'static str,
    assertions: &'static str,
}

pub const JUNIT_4: Framework = Framework {
    coordinates: versions::JUNIT_4,
    annotation: "org.junit.Test",
    assertions: "org.junit.Assert",
};

pub const JUNIT_5: Framework = Framework {
    coordinates: "org.junit.jupiter:junit-jupiter:5.14.5",
    ..JUNIT_6
};

pub const JUNIT_6: Framework = Framework {
    coordinates: "org.junit.jupiter:junit-jupiter:6.1.3",
    annotation: "org.junit.jupiter.api.Test",
    assertions: "org.junit.jupiter.api.Assertions",
};

pub const TESTNG: Framework = Framework {
    coordinates: versions::TESTNG,
    annotation: "org.testng.annotations.Test",
    assertions: "org.testng.Assert",
};

pub fn source(file: &str) -> String {
    fs::read_to_string(example("basket").join(file)).unwrap()
}

/// Writes the example's class, and its tests for `framework`, into a module's folder.
pub fn write_module(project: &Project, module: &str, framework: &Framework) {
    let tests = source(TEST)
        .replace(JUNIT_6.annotation, framework.annotation)
        .replace(JUNIT_6.assertions, framework.assertions);
    project.write(&format!("{module}/{MAIN}"), source(MAIN));
    project.write(&format!("{module}/{TEST}"), tests);
}

/// A JUnit 6 class that covers one of the two pairs that `BasketTest` misses.
pub fn second_class(name: &str) -> String {
    format!(
        "package shop;

        class {name} {{
          @org.junit.jupiter.api.Test
          void vouchersAddUp() {{
            Basket basket = new Basket();
            basket.add(1200);
            basket.redeemVoucher();
            basket.redeemVoucher();
            org.junit.jupiter.api.Assertions.assertEquals(200, basket.centsDue());
          }}
        }}"
    )
}

pub fn with_second_test() -> Vec<(&'static str, &'static [&'static str])> {
    TESTS.into_iter().chain([SECOND_TEST]).collect()
}

/// The report has all nine associations, just these tests, and just their pairs covered.
#[track_caller]
pub fn assert_report(project: &Project, output: &str, tests: &[(&str, &[&str])]) -> Report {
    let report = project.report(output);
    assert_eq!(project.kinds(&report), Expected::of("basket").kinds);

    let mut expected = BTreeMap::new();
    for (method, pairs) in tests {
        let pairs: Vec<_> = pairs.iter().map(|pair| format!("total {pair}")).collect();
        expected.insert(*method, pairs);
    }
    let mut attributed = BTreeMap::new();
    for test in report.tests() {
        let mut pairs: Vec<_> = (report.associations().iter())
            .filter(|item| item["tests"].as_array().unwrap().contains(&test["id"]))
            .map(|item| project.pair(item))
            .collect();
        pairs.sort();
        attributed.insert(method(text(&test["name"])), pairs);
    }
    assert_eq!(attributed, expected, "{output}");
    assert_eq!(report.tests().len(), tests.len(), "{output}");

    let mut covered: Vec<_> = expected.into_values().flatten().collect();
    covered.sort();
    covered.dedup();
    assert_eq!(project.pairs(&report, "covered"), covered, "{output}");
    assert_checked_outputs(project, &report, tests);
    report
}

/// Each test asserts on the total, to which every statement that it ran has contributed.
#[track_caller]
fn assert_checked_outputs(project: &Project, report: &Report, tests: &[(&str, &[&str])]) {
    for test in report.tests() {
        let name = text(&test["name"]);
        let (_, pairs) = tests.iter().find(|it| it.0 == method(name)).unwrap();
        let mut ran: Vec<_> = pairs.iter().flat_map(|pair| pair.split(' ')).collect();
        ran.retain(|label| *label != "empty");
        ran.sort_unstable();
        ran.dedup();
        let checked = report.state_of_test(name)["checked"].as_array().unwrap();
        let is_checked = |output: &Value| checked.contains(&output["id"]);
        assert_eq!(project.outputs(report, is_checked), ran, "{name}");
    }
}

/// JaCoCo's own table says that every method and line ran.
#[track_caller]
pub fn assert_jacoco(table: &str) {
    let rows: Vec<Vec<_>> = table.lines().map(|row| row.split(',').collect()).collect();
    let cell = |name| rows[1][rows[0].iter().position(|title| *title == name).unwrap()];
    assert_eq!((cell("METHOD_COVERED"), cell("LINE_MISSED")), ("4", "0"));
}

/// `first` runs `BasketTest`, makes the file `waiting` once its JVM has ended, and reports when
/// there is a file `go`. `second` runs `VoucherTest` meanwhile.
#[track_caller]
pub fn assert_two_builds_lose_nothing(
    project: &Project,
    output: &str,
    first: impl FnOnce() -> Finished + Send,
    second: impl FnOnce() -> Finished,
) {
    project.write(
        "src/test/java/shop/VoucherTest.java",
        second_class("VoucherTest"),
    );
    let [first, second] = thread::scope(|scope| {
        let first = scope.spawn(first);
        while !project.path("waiting").exists() && !first.is_finished() {
            thread::sleep(Duration::from_millis(50));
        }
        let second = second();
        project.write("go", "");
        [first.join().unwrap(), second]
    });
    first
        .succeeded()
        .summarizes(&["basket"])
        .says("Another build has been at work");
    second.succeeded().says("another build is at work");
    assert_report(project, output, &with_second_test());
}

/// `run` runs the tests with these JVM options, and with Pickglass unless told to skip it.
#[track_caller]
pub fn assert_recursion_goes_as_deep(project: &Project, run: impl Fn(&str, bool) -> Finished) {
    let main = "package shop; class Pit { int depth;
        long dig(long a, long b) { depth++; return a > b ? dig(a + 1, b) + depth : dig(a, b - 1); } }";
    let test = "package shop; class PitTest { @org.junit.jupiter.api.Test void digs() throws Exception {
        Pit pit = new Pit();
        org.junit.jupiter.api.Assertions.assertThrows(StackOverflowError.class, () -> pit.dig(0, 0));
        java.nio.file.Files.writeString(java.nio.file.Path.of(\"depth\"), \"\" + pit.depth); } }";
    project.write("src/main/java/shop/Pit.java", main);
    project.write("src/test/java/shop/PitTest.java", test);
    // Only the interpreter's frames are of one size.
    for options in ["-Xint", "-Xint -Xss6m"] {
        let [plain, measured] = [true, false].map(|is_skipped| {
            run(options, is_skipped).succeeded();
            project.read("depth").parse::<u32>().unwrap()
        });
        assert!(
            measured >= plain,
            "{options}: {measured} frames, and {plain} without the agent"
        );
    }
}

/// `build` must read the sources as ISO-8859-1, and judge the changes since `HEAD`.
#[track_caller]
pub fn assert_encoding_and_since_are_passed_on(
    project: &Project,
    output: &str,
    build: impl Fn() -> Finished,
) {
    let identity = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
    for arguments in ["init -q", "add src", &format!("{identity} commit -qm base")] {
        run((Command::new("git").current_dir(project.root())).args(arguments.split(' ')));
    }
    build()
        .succeeded()
        .says("nothing that is measured has changed");
    drop_voucher_assertions(project);
    let main = project.read(MAIN).replace("// redeem", "// größe");
    project.write(MAIN, Vec::from_iter(main.chars().map(|it| it as u8)));
    build().says("on changed lines is");
    let page = project.read(&format!("{output}/report.html"));
    assert!(page.contains("größe"));
}

/// Leaves the two tests that redeem a voucher with no assertion.
pub fn drop_voucher_assertions(project: &Project) {
    for due in [300, 400] {
        let assertion = format!("assertEquals({due}, basket.centsDue());");
        project.edit(TEST, &assertion, "basket.centsDue();");
    }
}

/// A build after [`drop_voucher_assertions`], with a threshold of 100 on state coverage.
#[track_caller]
pub fn assert_voucher_unchecked(project: &Project, output: &str, build: Finished) {
    build
        .failed()
        .summarizes(&["basket"])
        .says("no test checks this value")
        .says("Basket.java:15")
        .says("below the threshold of 100%");
    let report = project.report(output);
    let having = |status: &str| project.outputs(&report, |output| output["status"] == status);
    assert_eq!(having("checked"), ["add", "due"]);
    assert_eq!(having("unchecked"), ["redeem"]);
    let mut idle: Vec<_> = report.tests_checking_nothing();
    idle.sort_unstable();
    assert_eq!(
        idle,
        [
            "shop.BasketTest.shoppingGoesOnAfterVoucher",
            "shop.BasketTest.voucherLowersTheTotal"
        ]
    );
}

/// Makes `pricesAddUp` fail at its assertion, after it has run all its pairs.
pub fn break_one_test(project: &Project) {
    project.edit(TEST, "assertEquals(750,", "assertEquals(751,");
}

#[track_caller]
pub fn assert_one_test_failed(report: &Report) {
    for test in report.tests() {
        let broken = method(text(&test["name"])) == "pricesAddUp";
        assert_eq!(test["outcome"], if broken { "failed" } else { "passed" });
    }
}

/// Adds an `[[ignore]]` for each missed association to the example's settings.
pub fn ignore_misses(project: &Project, report: &Report) {
    let mut settings = project.read("pickglass.toml");
    for item in report.associations() {
        if item["status"] == "missed" {
            settings += &format!("[[ignore]]\nid = {}\nreason = \"accepted\"\n", item["id"]);
        }
    }
    project.write("pickglass.toml", settings);
}

fn method(name: &str) -> &str {
    name.rsplit('.').next().unwrap()
}
