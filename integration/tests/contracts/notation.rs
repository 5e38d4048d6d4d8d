//! Every part of the notation, and every way to deploy. A comment before each test of the fixture
//! that must fail gives the line that it violates.

use std::collections::BTreeMap;

use pickglass_integration::builds::Build;
use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{Jdk, capture, files_under, full, jdk, jdks};

use crate::project::{CONTRACTS, failed, fixture, lab, texts, violations};

pub const PARALLEL: [&str; 4] = [
    "-Djunit.jupiter.execution.parallel.enabled=true",
    "-Djunit.jupiter.execution.parallel.mode.default=concurrent",
    "-Djunit.jupiter.execution.parallel.config.strategy=fixed",
    "-Djunit.jupiter.execution.parallel.config.fixed.parallelism=8",
];

fn project(jdk: &Jdk, save: impl Fn(String) -> String) -> Scratch {
    let mut scratch = lab(jdk);
    for (part, folder) in [
        ("main", "src/main/java"),
        ("test", "src/test/java"),
        ("contracts", CONTRACTS),
    ] {
        for (name, text) in texts(&fixture().join(part)) {
            scratch.file(
                &format!("{folder}/{name}"),
                if part == "contracts" {
                    save(text)
                } else {
                    text
                },
            );
        }
    }
    scratch.with_junit();
    scratch
}

fn expected() -> (BTreeMap<String, String>, usize) {
    let (mut expected, mut tests) = (BTreeMap::new(), 0);
    for (file, text) in texts(&fixture().join("test")) {
        let lines = Vec::from_iter(text.lines().map(str::trim));
        for pair in lines.windows(2).filter(|it| it[1].starts_with("@Test")) {
            let method = pair[1]
                .split_once("void ")
                .unwrap()
                .1
                .split_once('(')
                .unwrap()
                .0;
            let name = format!(
                "{}.{method}",
                file.trim_end_matches(".java").replace('/', ".")
            );
            expected.extend(pair[0].strip_prefix("// ").map(|it| (name, it.to_owned())));
            tests += 1;
        }
    }
    (expected, tests)
}

#[track_caller]
fn assert_verdicts(scratch: &Scratch, build: Build, options: &[&str]) -> Report {
    let classes = || {
        Vec::from_iter(
            files_under(&scratch.path("target"), "class")
                .iter()
                .map(|it| std::fs::read(it).unwrap()),
        )
    };
    let before = classes();
    let run = capture(
        build
            .java(scratch)
            .args(options)
            .args(scratch.junit_arguments()),
    );
    assert!(!run.stderr.contains("Pickglass"), "{run}");
    assert!(before == classes(), "a class on disk has changed");
    assert!(run.stdout.contains("tests found"), "{run}");
    let report = scratch.report();
    let ((expected, tests), found) = (expected(), violations(scratch, &report));
    let names = expected.keys().chain(found.keys());
    let wrong = BTreeMap::from_iter(
        names
            .map(|it| (it, (expected.get(it), found.get(it))))
            .filter(|it| it.1.0 != it.1.1),
    );
    assert!(
        wrong.is_empty(),
        "{build:?}, expected and found: {wrong:#?}\n{run}"
    );
    assert_eq!(failed(&report), Vec::from_iter(expected.keys()), "{run}");
    assert_eq!(report.tests().len(), tests);
    assert_eq!(report.unmeasured(), &[] as &[serde_json::Value]);
    report
}

#[test]
fn each_test_fails_at_its_line_or_passes_alone_and_in_parallel() {
    for jdk in jdks() {
        let mut scratch = project(&jdk, |text| text);
        Build::Javac.apply(&mut scratch, 17);
        let alone = assert_verdicts(&scratch, Build::Javac, &[]);
        let parallel = assert_verdicts(&scratch, Build::Javac, &PARALLEL);
        assert_eq!(
            alone.list("/contracts/contracts"),
            parallel.list("/contracts/contracts")
        );
    }
}

#[test]
fn woven_code_gives_the_same_verdicts() {
    let builds = if full() {
        &Build::WEAVING[..]
    } else {
        &[Build::Closures]
    };
    for &build in builds {
        // Saved as Windows does.
        let mut scratch = project(jdk(), |text| {
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
        });
        build.apply(&mut scratch, 17);
        let report = assert_verdicts(&scratch, build, &[]);
        assert!(report.applications().iter().any(|it| it["status"] == "ran"));
    }
}
