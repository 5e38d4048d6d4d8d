//! Mutants, tests and sources that misbehave.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use pickglass_integration::Report;
use pickglass_integration::mutation::{HOSTILE, PLAIN, SPRING, apply};
use pickglass_testkit::{capture, files_under, jdk, run};

use crate::java::assert_comments;
use crate::{statuses, text};

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60));
        thread::sleep(Duration::from_millis(20));
    }
}

fn have_ended(pids: &str) -> bool {
    let is_running = |pid| {
        let state = capture(Command::new("ps").args(["-o", "stat=", "-p", pid])).output();
        !state.trim().is_empty() && !state.trim().starts_with('Z')
    };
    !pids.split(' ').any(is_running)
}

fn contents(folder: &Path) -> Vec<Vec<u8>> {
    let files = ["java", "class"]
        .map(|extension| files_under(folder, extension))
        .concat();
    files
        .iter()
        .filter(|it| !it.to_string_lossy().contains("/pickglass/"))
        .map(|it| fs::read(it).unwrap())
        .collect()
}

#[test]
fn a_hostile_mutant_costs_one_verdict_and_an_interruption_none() {
    let mut scratch = HOSTILE.tested(jdk());
    scratch.project.jvm_options.push("-Xmx128m".to_owned());
    let before = contents(scratch.root());
    let flags = "--operators NEGATE_CONDITIONALS --threads 1";
    let pids = || fs::read_to_string(scratch.path("pids")).unwrap_or_default();

    let mut mutate = scratch
        .command(&format!("mutate {flags}"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| !pids().is_empty());
    run(Command::new("kill").arg(mutate.id().to_string()));
    mutate.wait().unwrap();
    wait_until(|| have_ended(&pids()));
    let history =
        fs::read_to_string(scratch.path("target/pickglass/mutation/history.jsonl")).unwrap();
    let finished = history.lines().count() - 1;
    assert!(finished >= 2, "{history}");

    let resumed = run(&mut scratch.command(&format!("mutate {flags}")));
    assert!(
        resumed
            .output()
            .contains(&format!("judging {} mutant", 8 - finished)),
        "{resumed}"
    );
    assert_comments(
        &scratch,
        "src/main/java/hostile/Hazards.java",
        Report::read(&scratch.project.output).mutants(),
    );
    wait_until(|| have_ended(&pids()));
    assert!(before == contents(scratch.root()));
}

#[test]
fn tests_that_fail_before_any_mutation_are_named() {
    let mut scratch = PLAIN.sources(jdk());
    let test = |body: &str| {
        format!(
            "package plain; class FlagTest {{ @org.junit.jupiter.api.Test void needsIt() {{ {body} }} }}"
        )
    };
    // It passes in the build, whose JVM has the agent, and fails in a worker.
    scratch.test_source(
        "plain/FlagTest.java",
        &test("Class.forName(Object.class.getModule(), \"java.lang.PickglassRuntime\").getName();"),
    );
    PLAIN.record(&mut scratch).succeeded();
    let in_worker = capture(&mut scratch.command("mutate"));
    scratch.test_source("plain/FlagTest.java", &test("throw new Error();"));
    PLAIN.record(&mut scratch);
    for finished in [in_worker, capture(&mut scratch.command("mutate"))] {
        assert_eq!(finished.status.code(), Some(3), "{finished}");
        assert!(
            finished.output().contains("plain.FlagTest.needsIt"),
            "{finished}"
        );
    }
    assert!(
        !scratch
            .mutate("--tests plain.TillTest --operators INVERT_NEGS")
            .is_empty()
    );
}

#[test]
fn an_aspect_that_cannot_be_read_is_reported_at_its_line_and_the_others_go_on() {
    const FILE: &str = "src/main/java/exchange/Noting.java";
    let mut scratch = SPRING.tested(jdk());
    let source = fs::read_to_string(scratch.path(FILE)).unwrap();
    scratch.file(FILE, source.replace("&& target", "&& && target"));
    let finished = run(&mut scratch.command("mutate --operators ABHA"));
    assert!(finished.output().contains("Noting.java:10:"), "{finished}");
    let report = Report::read(&scratch.project.output);
    assert_eq!(report.unmeasured()[0]["at"]["line"], 10);
    let judged: Vec<_> = report
        .mutants()
        .iter()
        .map(|it| (text(&it["class"]), text(&it["status"])))
        .collect();
    assert_eq!(judged, [("exchange.Guarding", "killed")]);

    // However the file is saved, its mutants are the same and their diffs apply.
    scratch.file(FILE, &source);
    let clean = scratch.mutate("--operators ABHA,PCTT");
    let saved = format!(
        "\u{feff}{}",
        source
            .replace("seized\");", "seized\"); // größe")
            .replace('\n', "\r\n")
    );
    scratch
        .file(FILE, &saved)
        .property("mutation.reuse", "false");
    let mutants = scratch.mutate("--operators ABHA,PCTT");
    assert_eq!(statuses(&mutants), statuses(&clean));
    apply(
        scratch.root(),
        text(&mutants.iter().find(|it| it["operator"] == "PCTT").unwrap()["diff"]),
    );
    assert_eq!(
        fs::read_to_string(scratch.path(FILE)).unwrap(),
        saved.replace("target(", "this(")
    );
}
