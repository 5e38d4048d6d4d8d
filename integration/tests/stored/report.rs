//! `merge` reads a stored report.json, and writes it again as this release has it.

use pickglass_integration::{Report, command_line};
use pickglass_testkit::run;
use serde_json::{Value, json};

use crate::samples::{REPORT, lift};

/// What `merge` is meant to change, and the format's own number.
const CHANGED: [&str; 2] = ["/format", "/mutation/shard"];

/// The JSON pointers to what `old` has and `new` lacks or has changed. `new` may have more fields.
fn losses(old: &Value, new: Option<&Value>, pointer: &str) -> Vec<String> {
    let below = |key: String, old, new| losses(old, new, &format!("{pointer}/{key}"));
    match (old, new) {
        _ if CHANGED.contains(&pointer) => Vec::new(),
        (Value::Object(old), Some(Value::Object(new))) => (old.iter())
            .flat_map(|(key, old)| below(key.clone(), old, new.get(key)))
            .collect(),
        (Value::Array(old), Some(Value::Array(new))) if old.len() == new.len() => (0..old.len())
            .flat_map(|at| below(at.to_string(), &old[at], new.get(at)))
            .collect(),
        _ if Some(old) == new => Vec::new(),
        _ => vec![pointer.to_owned()],
    }
}

#[test]
fn a_loss_is_noticed_and_an_addition_is_not() {
    let old = json!({"a": [{"b": 1, "c": null}], "d": [1], "e": 2});
    let new = json!({"a": [{"b": 1, "more": 0}], "d": [], "e": 3, "more": 0});
    assert_eq!(losses(&old, Some(&new), ""), ["/a/0/c", "/d", "/e"]);
}

#[test]
fn merge_loses_nothing_of_a_stored_report() {
    for (number, bytes) in REPORT.samples() {
        let stored: Value = serde_json::from_slice(&bytes).unwrap();
        for list in [
            "/tests",
            "/findings",
            "/unmeasured",
            "/lines/files",
            "/dataflow/associations",
            "/state/outputs",
            "/advice/applications",
            "/advice/unmatched",
            "/interference/joinPoints",
            "/contracts/violations",
            "/mutation/mutants",
        ] {
            assert!(stored.pointer(&format!("{list}/0")).is_some(), "{list}");
        }
        let scratch = lift();
        run((command_line(&scratch.jdk).current_dir(scratch.root()))
            .args(["merge", "--output", "merged"])
            .arg(REPORT.path(number)));
        let merged = Report::read(&scratch.path("merged")).json;
        assert_eq!(losses(&stored, Some(&merged), ""), [""; 0]);
    }
}
