//! Settings that are inherited, idle, or changed after the run.

use pickglass_integration::{Report, command_line};
use pickglass_testkit::{capture, jdk};

use super::{assert_ends, assert_no_warning, farm, measured_farm, score};

#[test]
fn settings_that_change_after_the_run_never_make_false_misses() {
    let mut project = farm();
    project.property("analyses", "lines").run_main("farm.Demo");
    project.property("analyses", "lines,dataflow");
    assert_ends(
        &project.pickglass("report"),
        0,
        &["the tests ran without `dataflow`"],
    );
    assert_eq!(
        Report::read(&project.project.output).json.get("dataflow"),
        None
    );

    let mut project = farm();
    let both = "package farm; public class Both { public static void main(String[] a) { new Silo(1).size(); Demo.main(a); } }";
    project
        .test_source("farm/Both.java", both)
        .javac(&[])
        .run_main("farm.Both");
    assert_eq!(
        project.report().json["summary"]["dataflow"]["all"],
        score(3, 5)
    );
    let narrowed = project.property("exclude", "**.Silo").report();
    assert_eq!(narrowed.json["summary"]["dataflow"]["all"], score(2, 4));
    assert_eq!(narrowed.covered_pairs("farm.Tank.level"), [(4, 6), (5, 7)]);
}

#[test]
fn a_module_need_not_use_all_that_it_inherits() {
    let mut project = measured_farm();
    let inherited =
        "check.lines.all = 50\n[[ignore]]\nid = '0123456789abcdef'\nreason = 'a sibling has it'";
    project
        .file("pickglass.toml", inherited)
        .file("module/pickglass.toml", "check.dataflow.all = 40");
    project.project.directory = project.path("module");
    let checked = project.pickglass("check");
    assert_ends(
        &checked,
        0,
        &["`lines.all` is 4/6", "`dataflow.all` is 2/5"],
    );
    assert!(!checked.output().contains("matches nothing"), "{checked}");

    project.file(
        "module/tests-only.toml",
        "format = 1\ntool = 'maven'\nroot = '..'",
    );
    let file = project.path("module/tests-only.toml");
    let run = |command| capture(command_line(jdk()).arg(command).arg(&file));
    assert_ends(&run("report"), 0, &["has no main classes"]);
    let checked = run("check");
    assert_ends(&checked, 0, &["nothing to check in module"]);
    assert!(
        !checked.output().contains("nothing to measure"),
        "{checked}"
    );
}

#[track_caller]
#[test]
fn a_pattern_that_matches_no_class_is_named_unless_it_is_inherited() {
    let mut project = measured_farm();
    project.with_junit().file(
        "pickglass.toml",
        "include = ['farm.*', 'fram.**', 'org.opentest4j.ValueWrapper']\nexclude = ['**.Silo', 'Tank']\nstate.exclude = ['Barn']",
    );
    let reported = project.pickglass("report");
    let expected = [
        "`include` pattern `fram.**`",
        "`exclude` pattern `Tank`",
        "`state.exclude` pattern `Barn`",
        "pickglass.toml:2",
    ];
    assert_ends(&reported, 0, &expected);
    assert_eq!(reported.output().matches("matches no class").count(), 3);

    project.project.directory = project.path("module");
    assert_no_warning(&project.pickglass("report"));
}
