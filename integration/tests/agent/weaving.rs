//! Beside the AspectJ load-time weaver.

use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{Jdk, QUICK, jdk, jdks, maven, run, versions};

use crate::recorded::Recorded;

const COUNTING: &str = r#"package app;
public aspect Counting {
  interface Counted {}
  declare parents: Door implements Counted;
  private int Counted.calls;
  private int Door.opened;
  void Door.count() { opened = 1; ((Counted) this).calls = 1; }
  int Door.readOpened() { return opened; }
  int Door.readCalls() { return ((Counted) this).calls; }
  after(Door door): execution(void Door.open()) && this(door) {
    door.count();
    System.out.print(door.readOpened() + door.readCalls());
  }
  void around(Window window): execution(void Window.open()) && this(window) {
    window.wide = true;
    proceed(window);
  }
  before(): execution(* *(..)) && !within(app..*) { System.out.print(thisJoinPointStaticPart); }
}"#;

const WINDOW: &str = r#"package app;
public class Window {
  static { System.err.print("initialised"); new java.io.File("initialised").mkdir(); }
  public boolean wide;
  public void open() {
    System.out.print(wide);
  }
}"#;

/// The aspect is compiled apart, so that the classes on disk are not woven.
fn project(jdk: &Jdk) -> Scratch {
    let mut scratch = Scratch::on(jdk);
    let main = "package app; public class Main { public static void main(String[] a) {
        new Door().open(); if (a.length > 0) new Window().open(); } }";
    scratch
        .main_source(
            "app/Door.java",
            "package app; public class Door { public void open() {} }",
        )
        .main_source("app/Window.java", WINDOW)
        .main_source("app/Main.java", main)
        .javac(&[])
        .main_source("app/Counting.aj", COUNTING)
        .file(
            "target/classes/custom.xml",
            r#"<aspectj><aspects><aspect name="app.Counting"/></aspects></aspectj>"#,
        );
    let aspects = scratch.path("target/aspects");
    run(jdk
        .ajc(&aspects, &scratch.project.classpath)
        .args(["-Xlint:ignore", "-XterminateAfterCompilation"])
        .arg(scratch.path("src/main/java/app/Counting.aj")));
    scratch.project.classes.push(aspects.clone());
    scratch.project.classpath.push(aspects);
    scratch
}

fn weaver(jdk: &Jdk) -> Vec<String> {
    let mut options = vec![
        format!(
            "-javaagent:{}",
            maven::artifact(versions::ASPECTJ_WEAVER).display()
        ),
        "-Dorg.aspectj.weaver.loadtime.configuration=custom.xml;org/aspectj/aop.xml".to_owned(),
    ];
    options.extend((jdk.release >= 23).then(|| "--sun-misc-unsafe-memory-access=allow".to_owned()));
    options
}

#[test]
fn introduced_fields_are_followed_in_either_order_of_the_agents() {
    for jdk in jdks() {
        let scratch = project(&jdk);
        let (weaver, ours) = (weaver(&jdk), scratch.agent_options());
        let runs = [[&weaver[..], &ours].concat(), [&ours[..], &weaver].concat()].map(|options| {
            scratch.pickglass("prepare").succeeded();
            let finished =
                run(scratch
                    .plain_java()
                    .args(options)
                    .args([QUICK, "-Dsecret=1", "app.Main"]));
            // The last advice would print the name of any method of the agent's that it reached.
            assert_eq!(finished.output(), "2");
            Recorded::read(&scratch)
        });
        assert_eq!(runs[0].0, runs[1].0);
        assert_eq!(runs[0].0.unmeasured, []);
        let seen = runs[0].definitions_seen();
        for reader in ["readOpened", "readCalls"] {
            let (_, writers) = seen
                .iter()
                .find(|(name, _)| name.ends_with(reader))
                .expect(reader);
            assert!(
                writers.len() == 1 && writers.iter().all(|name| name.ends_with("$count")),
                "{seen:?}"
            );
        }
        let mut flags = runs[0].0.jvms[0].weaver.clone().unwrap().flags;
        flags.rotate_right(1);
        assert_eq!(flags, weaver);
    }
}

fn requirements(report: &Report) -> Vec<String> {
    let predicted = report
        .associations()
        .iter()
        .filter(|item| item["predicted"] == true);
    predicted
        .map(|it| {
            format!(
                "{} {} {} {} {}",
                it["id"], it["variable"], it["kind"], it["def"], it["use"]
            )
        })
        .collect()
}

#[test]
fn a_class_that_no_test_loaded_is_woven_for_the_report() {
    let mut scratch = project(jdk());
    let measure = |scratch: &Scratch, arguments: &[&str]| {
        run(scratch
            .java()
            .args(weaver(jdk()))
            .args([QUICK, "app.Main"])
            .args(arguments));
        scratch.report()
    };
    let never_loaded = measure(&scratch, &[]);
    assert!(!scratch.path("initialised").exists());
    assert!(
        never_loaded.unmeasured().is_empty(),
        "{:?}",
        never_loaded.unmeasured()
    );
    let loaded = measure(&scratch, &["window"]);
    assert_eq!(requirements(&never_loaded), requirements(&loaded));
    let is_advised = |item: &&serde_json::Value| {
        item["variable"] == "app.Window.wide" && item["kind"] != "class"
    };
    assert_eq!(
        never_loaded
            .associations()
            .iter()
            .filter(is_advised)
            .count(),
        1,
        "{:#?}",
        requirements(&never_loaded)
    );

    let orphan = "package app; class Gone {} class Orphan extends Gone { void open() {} }";
    scratch.main_source("app/Orphan.java", orphan);
    run(jdk()
        .javac(&scratch.project.classes[0], &[])
        .arg(scratch.path("src/main/java/app/Orphan.java")));
    std::fs::remove_file(scratch.path("target/classes/app/Gone.class")).unwrap();
    let report = measure(&scratch, &[]);
    assert!(!report.unmeasured().is_empty());
    for item in report.unmeasured() {
        let reason = item["reason"].as_str().unwrap();
        assert!(
            item["class"] == "app.Orphan"
                && reason.contains("cannot be woven")
                && reason.contains("app.Gone"),
            "{item}"
        );
    }
}
