//! Choosing, showing and marking mutants; the kill matrix; the exports; and the test frameworks.

use std::collections::BTreeSet;
use std::fs;

use pickglass_integration::mutation::PLAIN;
use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{capture, jdk, run, versions};
use serde_json::Value;

use crate::text;

#[test]
fn a_mutant_can_be_listed_shown_run_marked_and_unmarked() {
    let mut scratch = PLAIN.tested(jdk());
    let settings = "\u{feff}# größe\r\n[mutation]\r\noperators = ['conditionals_boundary', 'INVERT_NEGS']\r\n[check]\r\nmutation.all = 100\r\n";
    scratch.file("pickglass.toml", settings);
    let say = |arguments: &str| capture(&mut scratch.command(arguments));
    let listed = say("mutate --list").succeeded().output();
    assert_eq!(listed.lines().count(), 2, "{listed}");
    let id = &listed[..16];
    assert!(
        say(&format!("show {id}"))
            .output()
            .contains("+    if (price >= 100) {")
    );
    assert_eq!(say("show 0123456789abcdef").status.code(), Some(2));

    let failed = say("mutate");
    assert_eq!(failed.status.code(), Some(1), "{failed}");
    assert!(
        failed.output().contains("+    if (price >= 100) {"),
        "{failed}"
    );
    assert_eq!(say("check").status.code(), Some(1));
    for flags in ["--survivors".to_owned(), format!("--only {id}")] {
        let ids: Vec<_> = scratch
            .mutate(&flags)
            .iter()
            .map(|it| text(&it["id"]).to_owned())
            .collect();
        assert_eq!(ids, [id]);
    }

    say(&format!("mark {id} --reason \"<\\>")).succeeded();
    assert_eq!(scratch.mutate("")[0]["ignored"], "\"<\\>");
    fs::remove_file(scratch.path("target/pickglass/mutation/results.json")).unwrap();
    assert!(
        !say("report")
            .succeeded()
            .output()
            .contains("matches nothing")
    );
    say(&format!("unmark {id}")).succeeded();
    assert_eq!(
        fs::read_to_string(scratch.path("pickglass.toml")).unwrap(),
        settings
    );
}

#[test]
fn the_matrix_gives_every_killer_and_the_exports_agree_with_the_report() {
    let scratch = PLAIN.tested(jdk());
    let mutants = scratch.mutate("--matrix");
    let report = Report::read(&scratch.project.output);
    let ids = |list: &Value| {
        list.as_array()
            .unwrap()
            .iter()
            .map(|it| text(it).to_owned())
            .collect::<BTreeSet<_>>()
    };
    let negation = mutants
        .iter()
        .find(|it| it["operator"] == "NEGATE_CONDITIONALS" && it["member"] == "isRound")
        .unwrap();
    assert_eq!(ids(&negation["killedBy"]).len(), 3);

    let minimal = ids(&report.json["mutation"]["minimalTests"]);
    let killers: Vec<_> = mutants
        .iter()
        .filter(|it| it["status"] == "killed")
        .map(|it| &ids(&it["killedBy"]) & &minimal)
        .collect();
    assert!(killers.iter().all(|it| !it.is_empty()));
    assert!(
        minimal
            .iter()
            .all(|test| killers.contains(&BTreeSet::from([test.clone()])))
    );

    let score = &report.json["summary"]["mutation"]["all"];
    let read = |name| fs::read_to_string(scratch.project.output.join(name)).unwrap();
    let xml = read("mutations.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let detected: Vec<_> = xml
        .descendants()
        .filter_map(|it| it.attribute("detected"))
        .collect();
    assert_eq!(score["denominator"], detected.len());
    assert_eq!(
        score["numerator"],
        detected.iter().filter(|it| **it == "true").count()
    );
    let elements: Value = serde_json::from_str(&read("mutation-testing-report.json")).unwrap();
    let exported = elements["files"]["src/main/java/plain/Till.java"]["mutants"]
        .as_array()
        .unwrap();
    assert_eq!(
        score["numerator"],
        exported
            .iter()
            .filter(|it| it["status"] == "Killed")
            .count()
    );
}

#[test]
fn junit_4_and_testng_kill_mutants_and_dependent_tests_run_together() {
    let junit = "@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)";
    for (library, annotation, order, main) in [
        (
            versions::JUNIT_4,
            "@org.junit.Test",
            junit,
            &["org.junit.runner.JUnitCore", "a.SumTest"][..],
        ),
        (
            versions::TESTNG,
            "@org.testng.annotations.Test",
            "",
            &["org.testng.TestNG", "-testclass", "a.SumTest"],
        ),
    ] {
        let mut scratch = Scratch::new();
        let test = format!(
            "package a; {order} public class SumTest {{ static int seed;
               {annotation} public void a() {{ seed = 3; }}
               {annotation} public void b() {{ int was = seed; seed = 0; Sum.idle(was); if (Sum.of(was, 1) != 4) throw new Error(); }} }}"
        );
        let sum = "package a; public class Sum {\nstatic int of(int a, int b) { return a + b; }\nstatic int idle(int a) { return a + 1; } }";
        scratch
            .libraries(&[library])
            .main_source("a/Sum.java", sum)
            .test_source("a/SumTest.java", &test)
            .javac(&[]);
        run(scratch.java().args(main));
        let mutants = scratch.mutate("--operators MATH --threads 1");
        let verdicts: Vec<_> = mutants
            .iter()
            .map(|it| (text(&it["member"]), text(&it["status"])))
            .collect();
        assert_eq!(
            verdicts,
            [("of", "killed"), ("idle", "survived")],
            "{library}"
        );
    }
}
