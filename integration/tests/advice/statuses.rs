//! What AspectJ's advice did at each join point, and in which tests.

use std::collections::BTreeSet;

use pickglass_integration::builds::{Build, add_fixtures};
use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{Jdk, jdk, jdks, run, versions};
use serde_json::Value;

use crate::rows::{assert_rows, rows};

const TEST: &str = "package gate;
  import static org.junit.jupiter.api.Assertions.*;
  import org.junit.jupiter.api.Test;
  class GateTest {
    @Test void admits() { assertEquals(1, new Gate().enter(1)); }
    @Test void refuses() { assertEquals(0, new Gate().enter(-1)); }
    @Test void leaves() { assertEquals(-2, new Gate().leave(2)); }
    @Test void jams() { assertThrows(IllegalStateException.class, () -> new Gate().leave(99)); }
    @Test void signs() { new Gate().sign(5); }
  }";

const EXPECTED: &str = "
    Gate.enter 1 Guard.around#1: ran admits refuses, proceeded, skipped, +negative, +count, -crowd, +allow
    Gate.enter field-set 1 Guard.after#2: ran admits, tests cflow
    Gate.leave 1 Guard.around#1: ran jams leaves, proceeded, skipped, -negative, +count, +crowd, +allow
    Gate.leave field-set 1 Guard.after#2: declined, tests cflow
    Gate.lock 1 Guard.after#1: unreached
    Gate.sign 1 Guard.before#1: declined, tests type
    Gate.sign 2 Guard.before#2: ran signs, tests type, +malformed, -illegal
    Gate.sign 3 Guard.around#2: declined, tests if
    Gate.sign 4 Guard.afterThrowing#1: unreached";

pub fn gate(jdk: &Jdk, build: Build) -> Scratch {
    let mut scratch = Scratch::on(jdk);
    add_fixtures(&mut scratch, "advice", &["gate"]);
    scratch.with_junit().test_source("gate/GateTest.java", TEST);
    build.apply(&mut scratch, 17);
    run(build.java(&scratch).args(scratch.junit_arguments()));
    scratch
}

fn ids(report: &Report) -> BTreeSet<String> {
    let applications = report.applications().iter();
    applications
        .map(|it| {
            format!(
                "{} {} {}",
                it["id"], it["advice"]["name"], it["joinPoint"]["id"]
            )
        })
        .collect()
}

#[test]
fn statuses_tests_proceeding_and_branches_however_it_is_woven() {
    let mut all_ids = Vec::new();
    for jdk in jdks() {
        for build in Build::WEAVING {
            let scratch = gate(&jdk, build);
            let report = scratch.report();
            assert_rows(&rows(&scratch, &report), EXPECTED, &format!("{build:?}"));
            assert_eq!(report.unmeasured(), &[] as &[Value]);
            all_ids.push(ids(&report));
        }
    }
    for ids in &all_ids {
        assert_eq!(*ids, all_ids[0]);
    }
}

#[test]
fn a_threshold_fails_until_the_misses_are_ignored() {
    let mut scratch = gate(jdk(), Build::Inlined);
    let threshold = "[check]\nadvice.all = 100\n";
    let failed = scratch.file("pickglass.toml", threshold).pickglass("check");
    assert_eq!(failed.status.code(), Some(1), "{failed}");
    assert!(failed.output().contains("`advice.all` is"), "{failed}");

    let report = scratch.report();
    let misses = report
        .applications()
        .iter()
        .filter(|it| it["status"] != "ran");
    let ignored: String = misses
        .map(|it| format!("[[ignore]]\nid = {}\nreason = 'later'\n", it["id"]))
        .collect();
    scratch.file("pickglass.toml", threshold.to_owned() + &ignored);
    scratch.pickglass("check").succeeded();
}

#[test]
fn a_librarys_aspect_is_listed_where_it_applies() {
    let mut library = Scratch::new();
    let aspects = [
        (
            "Timing",
            "public aspect Timing { before(): execution(* app..run()) {} before(): execution(* absent()) {} }",
        ),
        (
            "Tracing",
            "public abstract aspect Tracing { public abstract pointcut traced(); void around(): traced() { proceed(); } }",
        ),
    ];
    for (name, source) in aspects {
        library.main_source(
            &format!("lib/{name}.aj"),
            &format!("package lib;\n{source}"),
        );
    }
    library.ajc(&[]);
    let jar = library.path("library.jar");
    run((jdk().tool("jar").arg("cf").arg(&jar).arg("-C"))
        .arg(&library.project.classes[0])
        .arg("."));

    let mut scratch = Scratch::new();
    scratch.project.classpath.push(jar.clone());
    scratch
        .main_source("app/Job.java", "package app; public class Job {\n static void run() {}\n static void idle() {}\n public static void main(String[] a) { run(); } }")
        .main_source("app/Traced.aj", "package app;\naspect Traced extends lib.Tracing { public pointcut traced(): execution(* idle()); }")
        .ajc(&["-aspectpath", jar.to_str().unwrap()])
        .run_main("app.Job");
    let report = scratch.report();
    let expected = "Job.idle 1 Traced.around#1: unreached\nJob.run 1 Timing.before#1: ran";
    assert_rows(&rows(&scratch, &report), expected, "");
    assert_eq!(report.list("/advice/unmatched"), &[] as &[Value]);
    assert_eq!(report.unmeasured(), &[] as &[Value]);
}

#[test]
fn a_project_without_aspects_hears_nothing_of_advice() {
    let mut scratch = Scratch::new();
    let source = "public class Plain { int one() { return 1; } public static void main(String[] a) { new Plain().one(); } }";
    scratch.libraries(&[versions::SPRING_AOP, versions::ASPECTJ_WEAVER]);
    let ran = scratch
        .main_source("Plain.java", source)
        .javac(&[])
        .run_main("Plain");
    assert_eq!(ran.output(), "");
    let summary = scratch.pickglass("report").succeeded().output();
    assert!(!summary.to_lowercase().contains("advice"), "{summary}");
    let report = scratch.report();
    assert_eq!(report.json.get("advice"), None);
    assert_eq!(report.json["summary"].get("advice"), None);
}
