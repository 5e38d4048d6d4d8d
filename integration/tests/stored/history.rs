//! `mutate` takes its verdicts from a stored history.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use pickglass_testkit::{capture, full, run};
use serde_json::Value;

use crate::samples::{HISTORY, HISTORY_FILE, RECORD, built, recorded, text};

fn verdicts(history: &[u8]) -> BTreeMap<String, Value> {
    let lines = str::from_utf8(history).unwrap().lines().skip(1);
    let verdicts = lines.map(|it| serde_json::from_str::<Value>(it).unwrap());
    verdicts
        .map(|it| (text(&it["id"]).to_owned(), it))
        .collect()
}

#[test]
fn the_survivors_are_those_of_a_stored_history() {
    for (_, history) in HISTORY.samples() {
        let mut scratch = recorded(&RECORD.newest().1);
        scratch.file(HISTORY_FILE, &history);
        let listed = run(&mut scratch.command("mutate --survivors --list")).stdout;
        let listed = BTreeSet::from_iter(listed.lines().map(|it| &it[..16]));

        let mut missed = verdicts(&history);
        let all = missed.len();
        missed.retain(|_, it| matches!(text(&it["status"]), "survived" | "uncovered"));
        assert!((1..all).contains(&missed.len()));
        assert_eq!(listed, missed.keys().map(String::as_str).collect());
    }
}

/// A verdict holds for one JDK and one version of Pickglass, so each gets the digest that it would have here.
#[test]
fn every_stored_verdict_is_reused_with_no_worker() {
    if !full() {
        return;
    }
    for (_, history) in HISTORY.samples() {
        let (mut scratch, stored) = (built(), verdicts(&history));
        capture(scratch.java().args(scratch.junit_arguments()));
        let (id, killed) = stored.iter().find(|it| it.1["status"] == "killed").unwrap();
        scratch.mutate(&format!("--matrix --only {id}"));
        let own = verdicts(&fs::read(scratch.path(HISTORY_FILE)).unwrap());
        let digests = [killed, &own[id]].map(|it| it["whole"].to_string());
        let history = String::from_utf8(history).unwrap();
        scratch.file(HISTORY_FILE, history.replace(&digests[0], &digests[1]));

        let said = run(&mut scratch.command("mutate --matrix"));
        assert!(!said.output().contains("judging"), "{said}");
        let report = pickglass_integration::Report::read(&scratch.project.output);
        assert_eq!(report.mutants().len(), stored.len());
        for mutant in report.mutants() {
            for field in ["status", "killedBy", "testsRun"] {
                assert_eq!(
                    mutant[field],
                    stored[text(&mutant["id"])][field],
                    "{mutant}"
                );
            }
        }
    }
}
