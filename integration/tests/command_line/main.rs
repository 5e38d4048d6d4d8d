//! `java -jar pickglass.jar`, as a user without a build plugin runs it.

mod state;

use std::fs;

use pickglass_integration::{Report, Scratch, command_line};
use pickglass_testkit::{Finished, capture, files_under, jdk, maven, root, versions};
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
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let text = fs::read(root().join("docs/report.schema.json")).unwrap();
    compiler
        .add_resource("urn:report", serde_json::from_slice(&text).unwrap())
        .unwrap();
    let schema = compiler.compile("urn:report", &mut schemas).unwrap();
    schemas
        .validate(&report.json, schema)
        .unwrap_or_else(|error| panic!("{error:#}"));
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
        ["report.json", "report.html"]
            .map(|name| fs::read(project.project.output.join(name)).unwrap())
    };
    let first = read();
    project.pickglass("report").succeeded();
    assert!(first == read(), "the same records gave other bytes");
}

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
        "analyses = ['lines']\n[check]\ndataflow.all = 0\nadvice.all = 0",
    );
    let unmeasured = [
        "`dataflow.all` has a threshold, but was not measured",
        "does not have the analysis `advice`",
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

#[test]
fn sources_are_found_by_package_in_their_encoding_or_said_to_be_missing() {
    let mut project = measured_farm();
    fs::remove_dir_all(project.path("src/main/java/farm")).unwrap();
    let latin1: Vec<u8> = format!("/* package barn; */ {TANK}")
        .replace('\n', "\r\n")
        .chars()
        .map(|character| character as u8)
        .collect();
    project
        .file("src/main/java/a/Tank.java", "package barn;")
        .file("src/main/java/elsewhere/Tank.java", latin1);
    project.project.encoding = "ISO-8859-1".to_owned();
    let expected = [
        "--> src/main/java/elsewhere/Tank.java:4",
        "// größe\n",
        "not found under the source roots: farm/Silo.java",
    ];
    assert_ends(&project.pickglass("report"), 0, &expected);
    assert_eq!(
        Report::read(&project.project.output).json["summary"]["dataflow"]["all"],
        score(2, 5)
    );
}

#[test]
fn settings_that_change_after_the_run_never_make_false_misses() {
    let mut project = farm();
    project.property("analyses", "lines").run_main("farm.Demo");
    project.property("analyses", "lines,dataflow,contracts");
    assert_ends(
        &project.pickglass("report"),
        0,
        &[
            "the tests ran without `dataflow`",
            "does not have: contracts",
        ],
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
fn a_jvm_that_was_cut_short_is_named() {
    let project = measured_farm();
    project.run_main("farm.Demo$Dying");
    assert_ends(
        &project.pickglass("report"),
        0,
        &["1 test JVM was cut short", "2/5"],
    );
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
fn assert_no_warning(finished: &Finished) {
    assert_ends(finished, 0, &[]);
    assert!(!finished.stderr.contains("warning"), "{finished}");
}

#[test]
fn a_class_whose_lines_moved_after_the_run_is_named() {
    let mut project = measured_farm();
    project
        .property("check.lines.all", "0")
        .javac(&["-parameters"]);
    assert_no_warning(&project.pickglass("report"));

    let without_last_method = TANK.replace("public int twice()", "// ");
    project.test_source("farm/Demo.java", "package farm; class Demo {}");
    for edited in [format!("\n{TANK}"), without_last_method] {
        project.main_source("farm/Tank.java", &edited).javac(&[]);
        for command in ["report", "check"] {
            let expected = [
                "1 class has changed since the tests ran: farm.Tank\n",
                "run the tests again",
                "4/6",
            ];
            assert_ends(&project.pickglass(command), 0, &expected);
        }
    }
}

#[test]
fn load_time_weaving_is_not_taken_for_an_edit() {
    let aspect = "package farm;
public aspect Meter {
  private interface Counted {}
  declare parents: Tank implements Counted;




  private int Counted.count = 1;
  public int Counted.count() { return count; }
  public int Tank.spare = 2;
  public int Tank.spare() { return spare; }
  int around(): execution(int Tank.level()) {
    return proceed() + 1;
  }
  void around(): execution(void Tank.fill()) {
    new Runnable() { public void run() { proceed(); } }.run();
  }
  after(): initialization(Tank.new()) || staticinitialization(Tank) || get(int Tank.level) {
    System.out.println(\"advised \" + thisJoinPoint);
  }
}
";
    let mut project = farm();
    project.main_source("farm/Meter.aj", aspect).ajc(&[]);
    // Only the aspect stays as ajc compiled it.
    project.javac(&[]).file(
        "target/classes/META-INF/aop.xml",
        "<aspectj><aspects><aspect name='farm.Meter'/></aspects><weaver options='-Xlint:ignore'><include within='farm.*'/></weaver></aspectj>",
    );
    let mut command = project.jdk.java();
    command.arg(format!(
        "-javaagent:{}",
        maven::artifact(versions::ASPECTJ_WEAVER).display()
    ));
    command
        .args(project.java().get_args())
        .current_dir(project.root())
        .arg("farm.Demo");
    assert_ends(&capture(&mut command), 0, &["advised"]);
    assert_no_warning(&project.pickglass("report"));

    project
        .main_source("farm/Tank.java", &format!("\n{TANK}"))
        .javac(&[]);
    assert_ends(
        &project.pickglass("report"),
        0,
        &["changed since the tests ran: farm.Tank\n"],
    );
}

#[test]
fn an_encoding_that_cannot_be_read_costs_only_text_outside_ascii() {
    let mut project = farm();
    project.project.encoding = "IBM850".to_owned();
    assert_no_warning(&project.pickglass("prepare"));
    project.run_main("farm.Demo");
    let (before, after) = TANK.split_once("öß").unwrap();
    let bytes = [before.as_bytes(), b"\x94\xe1", after.as_bytes()].concat();
    let reported = project
        .file("src/main/java/farm/Tank.java", bytes)
        .pickglass("report");
    assert_ends(
        &reported,
        0,
        &[
            "cannot read the encoding `IBM850`",
            "2/5",
            "return level * 2;",
        ],
    );
    assert_eq!(reported.stderr.matches("warning").count(), 1);
}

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

#[test]
fn the_plugins_name_an_encoding_so_that_the_jar_can_read_it() {
    let shared = "dev/pickglass/plugin/ProjectFile.java";
    let describe = r#"public class Describe {
  public static void main(String[] arguments) throws Exception {
    for (String name : new String[] {"ISO8859_1", "Cp850", "no such"}) {
      new dev.pickglass.plugin.ProjectFile().encoding(name)
          .write(java.nio.file.Path.of(name, "project.toml"), java.util.Map.of());
    }
  }
}"#;
    let text =
        fs::read_to_string(root().join("maven-plugin/src/shared/java").join(shared)).unwrap();
    let mut project = Scratch::new();
    project
        .main_source(shared, &text)
        .test_source("Describe.java", describe)
        .javac(&[]);
    capture(project.plain_java().arg("Describe")).succeeded();
    for (given, written) in [
        ("ISO8859_1", "ISO-8859-1"),
        ("Cp850", "IBM850"),
        ("no such", "no such"),
    ] {
        let file = project.path(given).join("project.toml");
        let text = fs::read_to_string(&file).unwrap();
        assert!(
            text.contains(&format!("encoding = \"{written}\"")),
            "{text}"
        );
        assert_no_warning(&capture(command_line(jdk()).arg("prepare").arg(&file)));
    }
}
