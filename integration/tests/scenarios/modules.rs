//! Aggregates of modules that are built with no build tool.

use std::fs;
use std::path::PathBuf;

use pickglass_integration::{Report, Scratch, command_line};
use pickglass_testkit::{Finished, capture, jdk};
use serde_json::json;

const METER: &str = "package grid;
public class Meter {
  protected int reading;
  public void add(int units) { reading += units; }
  public int reading() { return reading; }
}
";
const HOUSE: &str = "package grid;
public class House extends Meter {
  private int bill;
  public void use(int units) { add(units); reading += 1; bill = reading() * 2 + reading; }
  public int bill() { return bill; }
}
";
const HOUSE_TEST: &str = "package grid;
class HouseTest {
  @org.junit.jupiter.api.Test void bills() {
    House house = new House();
    house.use(3);
    org.junit.jupiter.api.Assertions.assertEquals(12, house.bill());
  }
}
";

/// A module of the build whose top folder is the temporary folder.
pub fn module(name: &str, used: &[&Scratch]) -> Scratch {
    let mut module = Scratch::new();
    module.with_junit();
    let project = &mut module.project;
    project.module = name.to_owned();
    project.root = project.directory.parent().unwrap().to_owned();
    for other in used {
        project.classpath.extend_from_slice(&other.project.classes);
        (project.sibling_classes).extend_from_slice(&other.project.classes);
    }
    module
}

pub fn output(modules: &[&Scratch]) -> PathBuf {
    modules[0].path("aggregate")
}

fn merge(modules: &[&Scratch]) -> Finished {
    let files = modules.iter().map(|it| it.project.write());
    let mut command = command_line(jdk());
    capture((command.arg("merge").args(files).arg("--output")).arg(output(modules)))
}

#[track_caller]
pub fn aggregate(modules: &[&Scratch]) -> Report {
    merge(modules).succeeded();
    Report::read(&output(modules))
}

fn grid() -> [Scratch; 2] {
    let mut meters = module("meters", &[]);
    meters.main_source("grid/Meter.java", METER).javac(&[]);
    let mut houses = module("houses", &[&meters]);
    houses.main_source("grid/House.java", HOUSE);
    houses
        .test_source("grid/HouseTest.java", HOUSE_TEST)
        .javac(&[]);
    [meters, houses]
}

#[test]
fn a_field_is_followed_across_modules_as_within_one_and_a_module_keeps_its_own_report() {
    let mut undivided = Scratch::new();
    undivided
        .main_source("grid/Meter.java", METER)
        .main_source("grid/House.java", HOUSE);
    undivided
        .test_source("grid/HouseTest.java", HOUSE_TEST)
        .with_junit();
    undivided.javac(&[]).run_junit().succeeded();

    let [meters, mut houses] = grid();
    houses.run_junit().succeeded();
    let all = aggregate(&[&meters, &houses]);
    assert_eq!(all.verdicts(), undivided.report().verdicts());
    assert_eq!(
        all.tests_covering("grid.Meter.reading", (4, 5)),
        ["grid.HouseTest.bills"]
    );
    assert_eq!(aggregate(&[&houses, &meters]), all);

    let with_siblings = houses.report();
    houses
        .property("siblings", "false")
        .pickglass("prepare")
        .succeeded();
    houses.run_junit().succeeded();
    assert_eq!(houses.report().verdicts(), with_siblings.verdicts());
    assert_eq!(with_siblings.list("/lines/files").len(), 1);
    assert_eq!(
        aggregate(&[&meters, &houses]).covered_pairs("grid.Meter.reading"),
        []
    );
}

#[test]
fn a_module_may_test_only_anothers_code_and_assert_through_it() {
    let mut meters = module("meters", &[]);
    let helper = "package grid; public class Expect { public static void is(int a, int b) {
        org.junit.jupiter.api.Assertions.assertEquals(a, b); } }";
    meters
        .main_source("grid/Meter.java", METER)
        .main_source("grid/Expect.java", helper)
        .javac(&[]);
    let mut checks = module("checks", &[&meters]);
    let test = "package grid; class MeterTest { @org.junit.jupiter.api.Test void reads() {
        Expect.is(0, new Meter().reading()); } }";
    checks.main_source("grid/Sample.java", "package grid; class Sample {}");
    checks
        .test_source("grid/MeterTest.java", test)
        .javac(&[])
        .run_junit()
        .succeeded();

    assert_eq!(checks.pickglass("report").succeeded().stderr, "");
    let own = Report::read(&checks.project.output);
    assert_eq!(
        own.json["summary"]["lines"]["all"],
        json!({"numerator": 0, "denominator": 1})
    );
    let all = aggregate(&[&meters, &checks]);
    let read = all
        .outputs()
        .iter()
        .find(|it| it["name"] == "grid.Meter.reading" && it["kind"] == "return");
    assert_eq!(read.unwrap()["status"], "checked");
}

#[test]
fn each_modules_own_settings_decide_for_its_classes() {
    let [mut meters, mut houses] = grid();
    houses.file("pickglass.toml", "include = ['grid.House']");
    houses.run_junit().succeeded();
    let all = aggregate(&[&meters, &houses]);
    assert_eq!(
        all.json["summary"]["lines"]["all"],
        json!({"numerator": 6, "denominator": 6})
    );

    let id = &all.list("/dataflow/variables")[1]["id"];
    meters.file(
        "pickglass.toml",
        format!("[[ignore]]\nid = {id}\nreason = 'known'"),
    );
    let all = aggregate(&[&meters, &houses]);
    assert_eq!(all.list("/dataflow/variables")[1]["ignored"], "known");

    for settings in ["exclude = ['grid.*']", "skip = true"] {
        meters.file("pickglass.toml", settings);
        assert_eq!(aggregate(&[&meters, &houses]).list("/lines/files").len(), 1);
    }
}

#[test]
fn wrong_aggregates_are_refused_with_the_cause() {
    let [meters, mut houses] = grid();
    let refused = |finished: Finished, words: &str| {
        assert_eq!(finished.status.code(), Some(2), "{finished}");
        assert!(finished.output().contains(words), "{finished}");
    };
    refused(merge(&[&meters, &houses]), "recorded nothing");

    let mut checks = module("checks", &[&meters]);
    let test = "class T { @org.junit.jupiter.api.Test void t() { new grid.Meter(); } }";
    (checks.test_source("T.java", test).javac(&[]).run_junit()).succeeded();
    let all = aggregate(&[&meters, &houses, &checks]);
    assert_eq!(all.json["absentModules"], json!(["houses"]));

    checks.file("aggregate/summary.md", "mine");
    refused(merge(&[&checks, &meters]), "summary.md is not Pickglass's");
    assert_eq!(
        fs::read(checks.path("aggregate/summary.md")).unwrap(),
        b"mine"
    );

    let own = fs::read_to_string(houses.project.write()).unwrap();
    houses.file("copy.toml", own);
    houses.file("all.toml", "format = 1\nmodules = ['project.toml']");
    houses.file("lost.toml", "format = 1\nmodules = ['gone/project.toml']");
    houses.file("loop.toml", "format = 1\nmodules = ['loop.toml']");
    for (arguments, words) in [
        (
            "merge project.toml copy.toml",
            "both describe the module `houses`",
        ),
        ("prepare all.toml", "`prepare` works on one module"),
        ("report lost.toml", "gone"),
        ("report loop.toml", "loop.toml is an aggregate itself"),
    ] {
        let mut command = command_line(jdk());
        refused(
            capture(
                command
                    .current_dir(houses.root())
                    .args(arguments.split(' ')),
            ),
            words,
        );
    }
}
