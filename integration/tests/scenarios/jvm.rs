//! Classes that other tools change again, or that have no room to be changed.

use std::fs;

use pickglass_classfile::ClassFile;
use pickglass_integration::Scratch;
use pickglass_testkit::{full, maven, run, versions};

const SAFE: &str = "package bank;
public final class Safe {
  private int coins;
  public void fill() {
    coins = 5;
  }
  public int coins() {
    return coins;
  }
  public static int fee() {
    return 1;
  }
}
";
const GUARD: &str = "package bank;
public aspect Guard {
  public static int calls;
  int around(): execution(int Safe.*()) { calls++; return proceed(); }
}
";
const SAFE_TEST: &str = "package bank;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.*;
class SafeTest {
  @org.junit.jupiter.api.Test void mocks() {
    Safe mock = mock(Safe.class);
    when(mock.coins()).thenReturn(7);
    assertEquals(7, mock.coins());
    Safe spy = spy(new Safe());
    spy.fill();
    assertEquals(5, spy.coins());
    verify(spy).coins();
    try (var statics = mockStatic(Safe.class)) {
      statics.when(Safe::fee).thenReturn(9);
      assertEquals(9, Safe.fee());
    }
    assertEquals(1, Safe.fee());
    assertEquals(2, Guard.calls);
  }
}
";

#[test]
fn mocks_spies_and_static_mocks_of_a_woven_final_class_work_and_count_once() {
    for options in [&[][..], &["-XnoInline"]].into_iter().filter(|_| full()) {
        let mut project = Scratch::new();
        project.with_junit().libraries(&[versions::MOCKITO]);
        project
            .main_source("bank/Safe.java", SAFE)
            .main_source("bank/Guard.aj", GUARD);
        project
            .test_source("bank/SafeTest.java", SAFE_TEST)
            .ajc(options);
        let mockito = format!(
            "-javaagent:{}",
            maven::artifact(versions::MOCKITO).display()
        );
        run(project
            .plain_java()
            .arg(&mockito)
            .args(project.junit_arguments()));
        let said = run(project.java().arg(&mockito).args(project.junit_arguments()));
        assert!(!said.output().contains("Pickglass"), "{said}");

        let records = pickglass_record::read(&[project.project.output.join("records")]).unwrap();
        let safes = records.classes.iter().filter(|it| it.name == "bank/Safe");
        assert_eq!(safes.count(), 1);
        let report = project.report();
        assert!(report.unmeasured().is_empty(), "{:?}", report.unmeasured());
        assert_eq!(report.covered_pairs("bank.Safe.coins"), [(5, 8)]);
        let statuses = Vec::from_iter(report.applications().iter().map(|it| &it["status"]));
        assert_eq!(statuses, ["ran"; 2]);
    }
}

#[test]
fn a_class_with_a_full_pool_is_unmeasured_and_what_passes_through_it_is_not_unchecked() {
    const TEST: &str = "package big; class PipeTest { @org.junit.jupiter.api.Test void passes() {
        Pipe pipe = new Pipe();
        pipe.put(new Well().draw());
        org.junit.jupiter.api.Assertions.assertEquals(4, pipe.take()); } }";
    const LARGEST: usize = 65_535;
    for room in [2, 40].into_iter().filter(|_| full()) {
        let mut project = Scratch::new();
        project.with_junit().test_source("big/PipeTest.java", TEST);
        project.main_source(
            "big/Well.java",
            "package big; class Well { int draw() { return 4; } }",
        );
        // Each constant takes two entries: its name and its value.
        let mut compile = |constants: usize| {
            let fields = (0..constants).map(|it| format!("static final int C{it} = {it};\n"));
            let source = format!(
                "package big; class Pipe {{ int held; void put(int it) {{ held = it; }}
                 int take() {{ return held; }}\n{} }}",
                String::from_iter(fields)
            );
            project.main_source("big/Pipe.java", &source).javac(&[]);
            let class = fs::read(project.path("target/classes/big/Pipe.class")).unwrap();
            ClassFile::parse(&class).unwrap().pool().count()
        };
        let constants = 1 + (LARGEST - room - compile(1)) / 2;
        assert!(compile(constants) >= LARGEST - room - 1);

        project.run_junit().succeeded();
        let report = project.report();
        let is_of_pipe = |it: &serde_json::Value| {
            it["class"] == "big.Pipe" && it["reason"].as_str().unwrap().contains("constant pool")
        };
        assert!(
            report.unmeasured().iter().any(is_of_pipe),
            "{room}: {:?}",
            report.unmeasured()
        );
        let drawn = report
            .outputs()
            .iter()
            .find(|it| it["name"] == "big.Well.draw")
            .unwrap();
        assert!(
            drawn["status"] == "checked" || drawn["status"] == "unmeasured",
            "{room}: {drawn}"
        );
    }
}

#[test]
fn what_a_test_in_groovy_may_have_checked_is_unmeasured() {
    if !full() {
        return;
    }
    let mut project = Scratch::new();
    project.with_junit().libraries(&[versions::GROOVY]);
    let idle =
        "package bank; class IdleTest { @org.junit.jupiter.api.Test void idles() { Safe.fee(); } }";
    let spec = "package bank; class SafeSpec { @org.junit.jupiter.api.Test void 'holds five coins'() {
        def safe = new Safe(); safe.fill(); org.junit.jupiter.api.Assertions.assertEquals(5, safe.coins()) } }";
    project
        .main_source("bank/Safe.java", SAFE)
        .test_source("bank/IdleTest.java", idle);
    project.test_source("bank/SafeSpec.groovy", spec).javac(&[]);
    let compiler = "org.codehaus.groovy.tools.FileSystemCompiler";
    run(project.plain_java().args([
        compiler,
        "-d",
        "target/test-classes",
        "src/test/java/bank/SafeSpec.groovy",
    ]));
    project.run_junit().succeeded();

    let report = project.report();
    let status = |name: &str, kind: &str| {
        let mut outputs = report.outputs().iter();
        &outputs
            .find(|it| it["name"] == name && it["kind"] == kind)
            .unwrap()["status"]
    };
    assert_eq!(status("bank.Safe.coins", "field"), "unmeasured");
    assert_eq!(status("bank.Safe.fee", "return"), "unchecked");
    assert_eq!(report.tests_checking_nothing(), ["bank.IdleTest.idles"]);
}
