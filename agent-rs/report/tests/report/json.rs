//! report.json and its schema.

use std::collections::BTreeMap;

use pickglass_report::{Id, Report};
use serde_json::{Value, json};

use crate::sample::{self, pair_id};
use crate::{advice, orders};

fn json_of(report: &Report) -> Value {
    serde_json::from_slice(&report.to_json()).unwrap()
}

fn score(numerator: u32, denominator: u32) -> Value {
    json!({ "numerator": numerator, "denominator": denominator })
}

fn association(report: &Value, key: &str) -> Value {
    let all = report["dataflow"]["associations"].as_array().unwrap();
    all.iter()
        .find(|pair| pair["id"] == pair_id(key).to_string())
        .unwrap()
        .clone()
}

#[test]
fn the_schema_in_docs_is_current() {
    let path = pickglass_testkit::root().join("docs/report.schema.json");
    if std::env::var_os("PICKGLASS_UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, Report::schema()).unwrap();
    }
    let kept: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let current: Value = serde_json::from_str(&Report::schema()).unwrap();
    assert!(
        kept == current,
        "run this test with PICKGLASS_UPDATE_SCHEMA=1 to rewrite {}",
        path.display()
    );
}

#[test]
fn the_schema_accepts_a_report_and_refuses_a_broken_one() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler
        .add_resource(
            "urn:report",
            serde_json::from_str(&Report::schema()).unwrap(),
        )
        .unwrap();
    let schema = compiler.compile("urn:report", &mut schemas).unwrap();
    let report = json_of(&sample::ignoring(&[pair_id("fill-empty")]));
    schemas.validate(&report, schema).unwrap();
    for (pointer, value) in [
        ("/format", json!(2)),
        ("/tests/0/id", json!("12")),
        ("/dataflow/associations/0/kind", json!("other")),
    ] {
        let mut broken = report.clone();
        *broken.pointer_mut(pointer).unwrap() = value;
        assert!(schemas.validate(&broken, schema).is_err(), "{pointer}");
    }

    schemas
        .validate(&json_of(&advice::ignoring(&[])), schema)
        .unwrap();

    let mut report = json_of(&orders::ignoring(&["discount"]));
    schemas.validate(&report, schema).unwrap();
    report["state"]["outputs"][0]["status"] = json!("covered");
    assert!(schemas.validate(&report, schema).is_err());
}

#[test]
fn ids_never_change() {
    // From the reference implementation: printf 'association\0key\0' | xxhsum -H64
    assert_eq!(pair_id("key").to_string(), "baa5ca11a197232b");
    assert_eq!(
        Id::parse("00000000000000AB").unwrap().to_string(),
        "00000000000000ab"
    );
    assert_eq!(Id::parse("+0000000000000ab"), None);
}

#[test]
fn scores_leave_out_unpredicted_pairs() {
    let report = json_of(&sample::report());
    let expected = json!({
        "dataflow": {
            "all": score(3, 7), "class": score(2, 5), "observation": score(1, 2),
            "activation": score(0, 0), "aspect": score(0, 0), "multi-aspect": score(0, 0),
        },
        "lines": { "all": score(4, 6), "branches": score(1, 2) },
        "unmeasured": score(1, 10),
    });
    assert_eq!(report["summary"], expected);
    assert_eq!(
        report["dataflow"]["classes"][0]["summary"],
        expected["dataflow"]
    );
    assert_eq!(
        report["dataflow"]["variables"][0]["summary"]["all"],
        score(3, 6)
    );
    let surprise = association(&report, "surprise");
    assert_eq!(
        (&surprise["predicted"], &surprise["status"]),
        (&json!(false), &json!("covered"))
    );
}

#[test]
fn a_pair_names_each_of_its_tests_once_and_its_containers_apart() {
    let report = json_of(&sample::report());
    assert_eq!(
        association(&report, "fill-level")["tests"],
        json!([report["tests"][1]["id"], report["tests"][2]["id"]])
    );
    let by_initializer = association(&report, "fill-guard");
    assert_eq!(by_initializer["status"], "covered");
    assert_eq!(by_initializer["tests"], json!([]));
    assert_eq!(
        by_initializer["containers"],
        json!([report["containers"][0]["id"]])
    );
}

#[test]
fn an_ignored_item_keeps_its_status_and_leaves_the_scores() {
    let report = json_of(&sample::ignoring(&[
        pair_id("fill-empty"),
        pair_id("fill-level"),
    ]));
    let ignored = association(&report, "fill-empty");
    assert_eq!(
        (&ignored["status"], &ignored["ignored"]),
        (&json!("missed"), &json!("cannot happen"))
    );
    assert_eq!(report["summary"]["dataflow"]["all"], score(2, 5));
}

#[test]
fn ignoring_a_variable_a_class_a_file_or_a_gap_takes_out_all_of_it() {
    let plain = sample::report();
    let (dataflow, lines) = (plain.dataflow.unwrap(), plain.lines.unwrap());
    for (id, pointer, expected) in [
        (
            dataflow.variables[0].id,
            "/summary/dataflow/all",
            score(0, 1),
        ),
        (dataflow.classes[0].id, "/summary/dataflow/all", score(0, 0)),
        (lines.files[0].id, "/summary/lines/all", score(0, 0)),
        (plain.unmeasured[0].id, "/summary/unmeasured", score(0, 10)),
    ] {
        assert_eq!(
            json_of(&sample::ignoring(&[id])).pointer(pointer),
            Some(&expected),
            "{pointer}"
        );
    }
}

#[test]
fn only_ids_that_match_are_returned() {
    let ignores = [pair_id("fill-empty"), pair_id("gone")].map(|id| (id, String::new()));
    let (_, matched) = sample::draft(&sample::run()).finish(10, &ignores.into());
    assert_eq!(Vec::from_iter(matched), [pair_id("fill-empty")]);
}

#[test]
fn a_method_is_unmeasured_once_however_many_give_up_on_it() {
    let mut draft = sample::draft(&sample::run());
    draft.add_gap(sample::gap("lines", "huge", &["huge"]));
    draft.add_gap(sample::gap("dataflow", "level", &["huge", "fill"]));
    let (report, _) = draft.finish(10, &BTreeMap::new());
    assert_eq!(report.unmeasured.len(), 2);
    assert_eq!(json_of(&report)["summary"]["unmeasured"], score(2, 10));
}
