//! `java -jar pickglass.jar`, as a user without a build plugin runs it.

mod check;
mod exports;
mod readers;
mod settings;
mod since;
mod sources;
mod state;

use std::fs;

use pickglass_integration::{Report, Scratch, command_line};
use pickglass_testkit::{Finished, capture, files_under, jdk, root};
use serde_json::{Value, json};

/// `Demo` covers (4, 6) and (5, 7). It runs every line, but misses (4, 7) and (5, 6).
const TANK: &str = "package farm;
public class Tank {
  private int level;
  public Tank() { level = 1; }
  public void fill() { level = 9; }
  public int level() { return level; }
  public int twice() { return level * 2; } // größe
}
";
/// Nothing loads it. Its one pair is (4, 5).
const SILO: &str = "package farm;
public class Silo {
  private final int size;
  public Silo(int size) { this.size = size; }
  public int size() { return size; }
}
";
const DEMO: &str = "package farm;
public class Demo {
  public static void main(String[] arguments) {
    Tank tank = new Tank();
    tank.level();
    if (arguments.length == 0) { tank.fill(); tank.twice(); }
  }
  public static class Idle { public static void main(String[] arguments) {} }
  public static class Dying {
    public static void main(String[] arguments) { new Tank(); Runtime.getRuntime().halt(0); }
  }
}
";

fn farm() -> Scratch {
    let mut project = Scratch::new();
    project
        .main_source("farm/Tank.java", TANK)
        .main_source("farm/Silo.java", SILO);
    project.test_source("farm/Demo.java", DEMO).javac(&[]);
    project
}

fn measured_farm() -> Scratch {
    let project = farm();
    project.run_main("farm.Demo");
    project
}

#[track_caller]
fn assert_ends(finished: &Finished, code: i32, parts: &[&str]) {
    let output = finished.output();
    assert_eq!(finished.status.code(), Some(code), "{output}");
    assert!(
        parts.iter().all(|part| output.contains(part)),
        "expected {parts:?} in:\n{output}"
    );
}

fn score(numerator: u32, denominator: u32) -> Value {
    json!({ "numerator": numerator, "denominator": denominator })
}

fn has_report(project: &Scratch) -> bool {
    ["report.json", "report.html"]
        .iter()
        .any(|name| project.project.output.join(name).exists())
}

fn missed_ids(report: &Report) -> Vec<String> {
    let missed = report
        .associations()
        .iter()
        .filter(|pair| pair["status"] == "missed");
    missed
        .map(|pair| pair["id"].as_str().unwrap().to_owned())
        .collect()
}

#[track_caller]
fn assert_fits_schema(report: &Report) {
    let schema = root().join("docs/report.schema.json");
    readers::validate(&schema, &report.json).unwrap_or_else(|error| panic!("{error}"));
}

fn assert_no_warning(finished: &Finished) {
    assert_ends(finished, 0, &[]);
    assert!(!finished.stderr.contains("warning"), "{finished}");
}

#[test]
fn help_version_and_wrong_usage() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        |arguments: &[&str]| capture(command_line(jdk()).current_dir(&folder).args(arguments));
    assert_ends(&run(&["--version"]), 0, &[env!("CARGO_PKG_VERSION")]);
    assert_ends(
        &run(&["--help"]),
        0,
        &["prepare", "report", "check", "-javaagent"],
    );
    assert_ends(&run(&[]), 2, &["Usage"]);
    assert_ends(&run(&["reprot"]), 2, &["'report'"]);
    assert_ends(&run(&["report"]), 2, &["there is no file project.toml"]);
}

#[test]
fn a_report_counts_classes_that_never_loaded_and_is_the_same_each_time() {
    let mut project = farm();
    let test = "package farm; class TankTest { @org.junit.jupiter.api.Test void demo() { Demo.main(new String[0]); } }";
    project
        .test_source("farm/TankTest.java", test)
        .with_junit()
        .javac(&[]);
    project.run_junit().succeeded();
    let first_miss = [
        "1 test",
        "2/5",
        "40.0%",
        "--> src/main/java/farm/Tank.java:4",
        "ran, but never with that value",
    ];
    assert_ends(&project.pickglass("report"), 0, &first_miss);

    let report = Report::read(&project.project.output);
    assert_fits_schema(&report);
    assert_eq!(
        report.tests_covering("farm.Tank.level", (5, 7)),
        ["farm.TankTest.demo"]
    );
    let summary = &report.json["summary"];
    assert_eq!(
        (&summary["dataflow"]["all"], &summary["lines"]["all"]),
        (&score(2, 5), &score(4, 6))
    );
    assert_eq!(summary["unmeasured"], score(0, 6));

    let read = || {
        [
            "report.json",
            "report.html",
            "report.sarif",
            "summary.md",
            "jacoco.xml",
        ]
        .map(|name| fs::read(project.project.output.join(name)).unwrap())
    };
    let first = read();
    project.pickglass("report").succeeded();
    assert!(first == read(), "the same records gave other bytes");
}

#[test]
fn a_run_with_nothing_in_it_is_explained_and_leaves_no_report() {
    let mut project = measured_farm();
    project.report();
    project.run_main("farm.Demo$Idle");
    let idle = project.pickglass("report");
    assert_ends(&idle, 2, &["no class in scope was loaded"]);
    assert!(!idle.output().contains('%') && !has_report(&project));

    project.pickglass("prepare").succeeded();
    assert_ends(
        &project.pickglass("report"),
        2,
        &["recorded nothing", "-javaagent:pickglass.jar="],
    );
    project.property("check.lines.all", "0");
    assert_ends(&project.pickglass("check"), 2, &["recorded nothing"]);
    let file = project.project.write();
    for (tool, advice) in [
        ("maven", "tests that another plugin runs"),
        ("gradle", "`Test` task"),
    ] {
        let text = fs::read_to_string(project.project.write()).unwrap();
        fs::write(&file, format!("tool = '{tool}'\n{text}")).unwrap();
        assert_ends(
            &capture(command_line(jdk()).arg("report").arg(&file)),
            2,
            &[advice],
        );
    }
    project.property("include", "fram.**");
    assert_ends(
        &project.pickglass("report"),
        2,
        &["no class is in scope", "`include`"],
    );
}

#[test]
fn prepare_checks_the_settings_and_removes_only_the_last_run() {
    let mut project = measured_farm();
    project.report();
    project
        .file("target/pickglass/records/notes.txt", "mine")
        .file("pickglass.toml", "\nexlude = []");
    assert_ends(
        &project.pickglass("prepare"),
        2,
        &["pickglass.toml:2", "`exclude`"],
    );
    project.property("skip", "");
    assert_ends(&project.pickglass("prepare"), 0, &[]);
    assert_eq!(files_under(&project.project.output, "record").len(), 1);

    project.property("skip", "false").file("pickglass.toml", "");
    assert_ends(&project.pickglass("prepare"), 0, &[]);
    assert!(files_under(&project.project.output, "record").is_empty() && !has_report(&project));
    assert!(project.path("target/pickglass/records/notes.txt").exists());
}

#[test]
fn a_jvm_that_was_cut_short_is_named() {
    let project = measured_farm();
    project.run_main("farm.Demo$Dying");
    assert_ends(
        &project.pickglass("report"),
        0,
        &["1 test JVM was cut short", "2/5"],
    );
}
