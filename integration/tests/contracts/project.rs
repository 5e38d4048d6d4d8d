//! Projects with contracts, and what their reports say.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{Jdk, files_under, root};
use serde_json::Value;

pub const CONTRACTS: &str = "src/test/contracts";

pub fn fixture() -> PathBuf {
    root().join("integration/fixtures/contracts/notation")
}

/// Each file's path below `folder`, and its text.
pub fn texts(folder: &Path) -> Vec<(String, String)> {
    let files = ["java", "aj", "puml"]
        .into_iter()
        .flat_map(|it| files_under(folder, it));
    let name = |file: &Path| {
        file.strip_prefix(folder)
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned()
    };
    files
        .map(|file| (name(&file), fs::read_to_string(&file).unwrap()))
        .collect()
}

/// The fixture's main classes, and nothing else.
pub fn lab(jdk: &Jdk) -> Scratch {
    let mut scratch = Scratch::on(jdk);
    for (name, text) in texts(&fixture().join("main")) {
        if !name.ends_with("Launching.java") {
            scratch.main_source(&name, &text);
        }
    }
    scratch.with_api();
    scratch
}

/// A file with one diagram, whose title is on line 2.
pub fn diagram(scratch: &mut Scratch, name: &str, body: &str) {
    scratch.file(
        &format!("{CONTRACTS}/{name}.puml"),
        format!("@startuml\n{body}\n@enduml\n"),
    );
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The contract, and the text of the line at which it was violated.
pub fn place(scratch: &Scratch, violation: &Value) -> String {
    let source = fs::read_to_string(scratch.path(text(&violation["at"]["file"]))).unwrap();
    let line = source
        .lines()
        .nth(violation["at"]["line"].as_u64().unwrap() as usize - 1)
        .unwrap();
    format!("{}: {}", text(&violation["contract"]), line.trim())
}

/// Each [`place`], by test.
pub fn violations(scratch: &Scratch, report: &Report) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for violation in report.list("/contracts/violations") {
        let test = if violation["test"].is_null() {
            ""
        } else {
            report.test_name(&violation["test"])
        };
        let earlier = found.insert(test.to_owned(), place(scratch, violation));
        assert_eq!(earlier, None, "{test} has two violations: {violation}");
    }
    found
}

pub fn failed(report: &Report) -> Vec<&str> {
    let failed = report.tests().iter().filter(|it| it["outcome"] == "failed");
    let mut names = Vec::from_iter(failed.map(|it| text(&it["name"])));
    names.sort_unstable();
    names
}

pub fn contract<'a>(report: &'a Report, name: &str) -> &'a Value {
    report
        .list("/contracts/contracts")
        .iter()
        .find(|it| it["name"] == name)
        .unwrap()
}
