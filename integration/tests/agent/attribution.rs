//! Whose hit it is: other threads, overlapping tests, class initialisers, several JVMs.

use pickglass_integration::Scratch;
use pickglass_record::{ContainerKind, Ending};
use pickglass_testkit::{QUICK, capture, run, versions};

use crate::recorded::{Recorded, add_marks};

fn junit_4(body: &str) -> Scratch {
    let mut scratch = Scratch::new();
    add_marks(
        scratch.libraries(&[versions::JUNIT_4]),
        "one two three late",
    );
    let source = format!(
        "package app;\nimport org.junit.*;\n\
         @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)\n\
         public class T {{ {body} }}"
    );
    scratch.test_source("app/T.java", &source);
    scratch
}

const JUNIT_CORE: [&str; 2] = ["org.junit.runner.JUnitCore", "app.T"];

#[test]
fn a_test_owns_its_threads_hits_but_not_a_class_initialisers() {
    let mut scratch = junit_4(
        r#"
        static { Marks.three(); }
        @Test public void a() throws Exception {
          Thread thread = new Thread(Marks::one);
          thread.start();
          thread.join();
        }
        @Test public void b() { Marks.one(); Outer.use(); }
        @Test public void c() {
          Assert.assertThrows(ExceptionInInitializerError.class, Broken::use);
          Marks.two();
          Runtime.getRuntime().addShutdownHook(new Thread(Marks::late));
        }"#,
    );
    let class = |name: &str, initialiser: &str| {
        format!("package app; class {name} {{ static {{ {initialiser} }} static void use() {{}} }}")
    };
    scratch
        .main_source(
            "app/Outer.java",
            &class("Outer", "Inner.use(); Marks.two();"),
        )
        .main_source("app/Inner.java", &class("Inner", "Marks.three();"))
        .main_source(
            "app/Broken.java",
            &class(
                "Broken",
                "Marks.one(); if (true) throw new IllegalStateException();",
            ),
        )
        .javac(&[]);
    run(scratch.java().args(JUNIT_CORE));
    let recorded = Recorded::read(&scratch);
    assert_eq!(
        recorded.owners(),
        [
            "app.T.a Passed: one",
            "app.T.b Passed: one use",
            "app.T.c Passed: two",
            "Jvm: late",
            "Initializer app.Broken: <clinit> one",
            "Initializer app.Inner: <clinit> three",
            "Initializer app.Outer: <clinit> two use",
            "Initializer app.T: three",
        ]
    );
    let outer = &recorded.0.containers[3];
    assert_eq!(
        (outer.kind, &outer.during[..]),
        (ContainerKind::Initializer, &["b(app.T)".to_owned()][..])
    );
    assert_eq!(recorded.0.jvms[0].ending, Ending::Finished);
}

#[test]
fn overlapping_tests_share_what_ran_while_both_did() {
    let mut scratch = Scratch::new();
    add_marks(scratch.with_junit(), "one two alone");
    let source = r#"package app;
        import java.util.concurrent.*;
        import org.junit.jupiter.api.*;
        class Together {
          static final CyclicBarrier BOTH = new CyclicBarrier(2);
          static void meet(Runnable mark) throws Exception {
            BOTH.await(5, TimeUnit.MINUTES);
            mark.run();
            BOTH.await(5, TimeUnit.MINUTES);
          }
          @Test void a() throws Exception { meet(Marks::one); }
          @Test void b() throws Exception { meet(Marks::two); }
        }
        @org.junit.jupiter.api.parallel.Isolated
        class Alone { @Test void c() { Marks.alone(); } }"#;
    scratch.test_source("app/Together.java", source).javac(&[]);
    let parallel = [
        "enabled=true",
        "mode.default=concurrent",
        "config.strategy=fixed",
        "config.fixed.parallelism=4",
    ];
    run(scratch
        .java()
        .arg(QUICK)
        .args(parallel.map(|setting| format!("-Djunit.jupiter.execution.parallel.{setting}")))
        .args(scratch.junit_arguments()));
    assert_eq!(
        Recorded::read(&scratch).owners(),
        [
            "app.Alone.c Passed: alone",
            "app.Together.a Passed shared: one two",
            "app.Together.b Passed shared: one two",
        ]
    );
}

#[test]
fn a_killed_jvm_keeps_its_finished_tests_and_an_exit_fails_the_running_one() {
    let mut scratch = junit_4(
        r#"
        @Test public void a() { Marks.one(); }
        @Test public void b() {
          Marks.two();
          if (Boolean.getBoolean("halt")) Runtime.getRuntime().halt(9);
          System.exit(9);
        }"#,
    );
    scratch.javac(&[]);
    assert_eq!(
        capture(scratch.java().arg("-Dhalt=true").args(JUNIT_CORE))
            .status
            .code(),
        Some(9)
    );
    let recorded = Recorded::read(&scratch);
    assert_eq!(recorded.owners(), ["app.T.a Passed: one"]);
    assert_eq!(recorded.0.jvms[0].ending, Ending::CutShort);
    assert_eq!(scratch.report().tests().len(), 1);

    assert_eq!(
        capture(scratch.java().args(JUNIT_CORE)).status.code(),
        Some(9)
    );
    assert_eq!(
        Recorded::read(&scratch).owners(),
        ["app.T.a Passed: one", "app.T.b Failed: two"]
    );
}

#[test]
fn jvms_merge_until_they_are_reported_or_prepare_runs() {
    let mut scratch = junit_4(
        r#"@Test public void a() throws Exception { Marks.class.getMethod(System.getProperty("mark")).invoke(null); }"#,
    );
    scratch.javac(&[]);
    let cache = scratch.path("cache");
    let command = |mark: &str| {
        let mut command = scratch.java();
        command
            .env("PICKGLASS_CACHE", &cache)
            .arg(format!("-Dmark={mark}"))
            .args(JUNIT_CORE);
        command
    };
    // They also race to fill the empty cache with the native library.
    std::thread::scope(|scope| {
        for mut command in ["one", "two", "two"].map(command) {
            scope.spawn(move || assert_eq!(run(&mut command).stderr, ""));
        }
    });
    assert_eq!(std::fs::read_dir(&cache).unwrap().count(), 1);
    let recorded = Recorded::read(&scratch);
    assert_eq!(recorded.owners(), ["app.T.a Passed: one two"]);
    assert_eq!((recorded.0.jvms.len(), recorded.0.classes.len()), (3, 1));

    scratch.report();
    run(&mut command("three"));
    assert_eq!(Recorded::read(&scratch).owners(), ["app.T.a Passed: three"]);

    scratch.pickglass("prepare").succeeded();
    run(&mut command("one"));
    assert_eq!(Recorded::read(&scratch).owners(), ["app.T.a Passed: one"]);
}
