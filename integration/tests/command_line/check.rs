//! `check`: thresholds, ignored items and the limit on what is unmeasured.

use pickglass_testkit::capture;
use serde_json::json;

use super::{
    TANK, assert_ends, assert_fits_schema, farm, has_report, measured_farm, missed_ids, score,
};

#[test]
fn check_names_each_failure_with_its_figures() {
    let mut project = measured_farm();
    assert_ends(&project.pickglass("check"), 0, &["nothing to check"]);

    project.file(
        "pickglass.toml",
        "[check]\nmax-unmeasured = 0\ndataflow = { all = 40, aspect = 100 }\nmutation.all = 60",
    );
    assert_ends(
        &project.pickglass("check"),
        0,
        &[
            "2/5",
            "`dataflow.aspect` has nothing to cover",
            "mutation has not run",
        ],
    );
    assert!(!has_report(&project));

    let stricter = [
        "-Dpickglass.check.dataflow.all=40.1",
        "-Dpickglass.check.lines.all=100",
        "-jar",
    ];
    let mut command = project.jdk.java();
    command
        .current_dir(project.root())
        .args(stricter)
        .arg(pickglass_testkit::jar())
        .arg("check");
    let failures = [
        "`dataflow.all` is 2/5 = 40.0%, below the threshold of 40.1%",
        "`lines.all` is 4/6",
        "cover 2 more",
    ];
    assert_ends(&capture(&mut command), 1, &failures);

    project.file(
        "pickglass.toml",
        "analyses = ['lines']\n[check]\ndataflow.all = 0\ncontracts.all = 0",
    );
    let unmeasured = [
        "`dataflow.all` has a threshold, but was not measured",
        "`contracts.all` has a threshold, but was not measured",
        "pickglass.toml:4",
    ];
    assert_ends(&project.pickglass("check"), 1, &unmeasured);
}

#[test]
fn an_ignored_pair_stays_ignored_when_lines_shift() {
    let mut project = measured_farm();
    let entry = |id: &str| format!("[[ignore]]\nid = '{id}'\nreason = 'not needed'\n");
    let entries: String = missed_ids(&project.report())
        .iter()
        .map(|id| entry(id))
        .collect();
    project.file(
        "pickglass.toml",
        format!(
            "check.dataflow.all = 100\n{}{entries}",
            entry("0123456789abcdef")
        ),
    );
    let shifted = TANK.replace(
        "  private int level;",
        "  private int level;\n\n  static void added() {}",
    );
    project.main_source("farm/Tank.java", &shifted).javac(&[]);
    project.run_main("farm.Demo");

    let checked = project.pickglass("check");
    assert_ends(
        &checked,
        0,
        &[
            "2/2",
            "0123456789abcdef matches nothing",
            "pickglass.toml:3",
        ],
    );
    assert_eq!(checked.output().matches("matches nothing").count(), 1);
    let report = project.report();
    assert_eq!(
        report
            .associations()
            .iter()
            .filter(|pair| pair["ignored"] == "not needed" && pair["status"] == "missed")
            .count(),
        3
    );
}

#[test]
fn an_unreadable_class_is_unmeasured_and_check_limits_that() {
    let mut project = measured_farm();
    project.file("target/classes/farm/Silo.class", b"\xca\xfe\xba\xbe");
    let report = project.report();
    assert_fits_schema(&report);
    let items: Vec<_> = report
        .unmeasured()
        .iter()
        .map(|item| json!([item["analysis"], item["class"], item["at"]["file"]]))
        .collect();
    assert_eq!(
        items,
        ["dataflow", "lines", "state"].map(|analysis| json!([
            analysis,
            "farm.Silo",
            "src/main/java/farm/Silo.java"
        ]))
    );
    assert_eq!(report.json["summary"]["unmeasured"], score(1, 5));
    assert_ends(
        &project
            .property("check.max-unmeasured", "19")
            .pickglass("check"),
        1,
        &["1/5 = 20.0%", "farm.Silo"],
    );
    assert_ends(
        &project
            .property("check.max-unmeasured", "20")
            .pickglass("check"),
        0,
        &[],
    );
}

#[test]
fn code_without_line_numbers_meets_no_threshold() {
    let mut project = farm();
    project.javac(&["-g:none"]).run_main("farm.Demo");
    assert_eq!(project.report().json["summary"]["unmeasured"], score(6, 6));
    project
        .property("check.lines.all", "1")
        .property("check.dataflow.all", "1");
    let checked = project.pickglass("check");
    assert_ends(&checked, 1, &[]);
    assert_eq!(
        checked
            .output()
            .matches("all that it could count is unmeasured")
            .count(),
        2
    );
}
