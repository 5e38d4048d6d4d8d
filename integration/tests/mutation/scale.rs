//! History, `since` and shards.

use std::fs;
use std::process::Command;

use pickglass_integration::mutation::PLAIN;
use pickglass_integration::{Report, command_line};
use pickglass_testkit::{capture, jdk, run};

use crate::{statuses, text};

const OTHER: &str =
    "package plain;\npublic class Other {\n  static int next(int n) {\n    return n + 1;\n  }\n}\n";

fn other_test(body: &str) -> String {
    format!(
        "package plain; class OtherTest {{ @org.junit.jupiter.api.Test void next() {{ {body} }} }}"
    )
}

#[test]
fn a_verdict_is_reused_until_something_that_it_depends_on_changes() {
    let mut scratch = PLAIN.sources(jdk());
    scratch
        .main_source("plain/Other.java", OTHER)
        .test_source("plain/OtherTest.java", &other_test("Other.next(1);"));
    PLAIN.record(&mut scratch).succeeded();
    let first = scratch.mutate("--operators MATH");
    let again = run(&mut scratch.command("mutate --operators MATH"));
    assert!(!again.output().contains("judging"), "{again}");
    assert_eq!(Report::read(&scratch.project.output).mutants(), first);

    // A verdict that is reused keeps this mark, and one that is found again loses it.
    let history = scratch.path("target/pickglass/mutation/history.jsonl");
    let marked = fs::read_to_string(&history)
        .unwrap()
        .replace("\"reason\":null", "\"reason\":\"old\"");
    fs::write(
        &history,
        format!("\u{feff}{}{{\"id\":\"torn", marked.replace('\n', "\r\n")),
    )
    .unwrap();
    scratch.test_source(
        "plain/OtherTest.java",
        &other_test("if (Other.next(1) != 2) throw new Error();"),
    );
    PLAIN.record(&mut scratch).succeeded();
    assert!(
        scratch.report().json["mutation"].is_null(),
        "verdicts on other classes are not shown"
    );
    for (before, after) in first.iter().zip(scratch.mutate("--operators MATH")) {
        let seen = (
            text(&before["status"]),
            text(&after["status"]),
            after["reason"].as_str(),
        );
        match text(&after["class"]) {
            "plain.Other" => assert_eq!(seen, ("survived", "killed", None)),
            _ => assert_eq!(seen, ("killed", "killed", Some("old"))),
        }
    }

    fs::write(&history, "{\"pickglassHistory\":2}\n").unwrap();
    assert!(
        capture(&mut scratch.command("mutate"))
            .output()
            .contains("a later Pickglass")
    );
}

#[test]
fn merged_shards_are_the_whole_run_and_since_takes_the_changed_lines() {
    let mut scratch = PLAIN.tested(jdk());
    scratch
        .property("mutation.reuse", "false")
        .property("mutation.operators", "MATH,AORB,CONDITIONALS_BOUNDARY");
    let whole = scratch.mutate("");
    assert!(whole.iter().any(|it| it["status"] == "duplicate"));
    scratch.file("pickglass.toml", "check.mutation.all = 100");
    for shard in 1..=2 {
        assert!(scratch.mutate(&format!("--shard {shard}/2")).len() < whole.len());
        fs::copy(
            scratch.project.output.join("report.json"),
            scratch.path(&format!("{shard}.json")),
        )
        .unwrap();
    }
    let merge = |files: &[&str]| {
        capture(
            command_line(jdk())
                .current_dir(scratch.root())
                .args(["merge", "--output", "all"])
                .args(files),
        )
    };
    assert!(merge(&["2.json"]).output().contains("shard 1/2 is missing"));
    assert!(
        merge(&["2.json", "2.json"])
            .output()
            .contains("given twice")
    );
    assert_eq!(
        merge(&["2.json", "1.json"]).status.code(),
        Some(1),
        "the threshold holds for the whole"
    );
    assert_eq!(
        statuses(Report::read(&scratch.path("all")).mutants()),
        statuses(&whole)
    );

    let git = |arguments: &str| {
        run(Command::new("git")
            .current_dir(scratch.root())
            .args(arguments.split(' ')))
    };
    git("init --quiet");
    git("add src");
    git(
        "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m base",
    );
    let till = fs::read_to_string(scratch.path("src/main/java/plain/Till.java")).unwrap();
    scratch
        .main_source(
            "plain/Till.java",
            &till.replace("number + number", "number + 4"),
        )
        .main_source("plain/Other.java", OTHER);
    PLAIN.record(&mut scratch).succeeded();
    let listed = run(&mut scratch.command("mutate --operators MATH --since HEAD --list")).output();
    let places: Vec<_> = listed
        .lines()
        .map(|line| line.split("  ").nth(1).unwrap())
        .collect();
    assert_eq!(
        places,
        [
            "src/main/java/plain/Other.java:4",
            "src/main/java/plain/Till.java:34"
        ]
    );
    assert_eq!(
        capture(&mut scratch.command("mutate --since nowhere"))
            .status
            .code(),
        Some(2)
    );
}
