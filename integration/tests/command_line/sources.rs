//! Finding and reading source files, and noticing that they have changed.

use std::fs;

use pickglass_integration::{Report, Scratch, command_line};
use pickglass_testkit::{capture, jdk, maven, root, versions};

use super::{TANK, assert_ends, assert_no_warning, farm, measured_farm, score};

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
