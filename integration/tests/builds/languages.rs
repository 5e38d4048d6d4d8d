//! What every build of the projects in Kotlin, and with generated code, must give. Each has run `mutate`.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Project, text};

pub const CAFE: &str = "fixtures/projects/cafe";
pub const LEDGER: &str = "fixtures/projects/ledger";

/// The second marks nothing that it generates.
pub const LOMBOKS: [&str; 2] = ["1.18.48", "1.18.30"];

/// Its tests run every line and branch that its sources spell out.
#[track_caller]
pub fn assert_kotlin(project: &Project, output: &str) {
    let report = project.report(output);
    assert!(report.tests().iter().all(|it| it["outcome"] == "passed") && report.tests().len() == 4);
    for place in report.places("") {
        let line = project.line(&place);
        let code = line.trim();
        let is_code = !["/*", "import ", "package "]
            .iter()
            .any(|it| code.starts_with(it));
        assert!(is_code && !code.is_empty(), "{place} is `{line}`");
    }
    for file in report.list("/lines/files") {
        for line in file["lines"].as_array().unwrap() {
            assert!(
                line["ran"] == true && line["branchesMissed"] == 0,
                "{} {line}",
                file["file"]
            );
        }
    }
    // Two each for the filter, `?.`, and the `when` on sizes and on payments; four for drinks.
    let branches = &report.json["summary"]["lines"]["branches"];
    assert_eq!(*branches, json!({"numerator": 12, "denominator": 12}));

    let is_declared = |name: &str| {
        let sources = ["Order", "Kitchen", "Timing"];
        let sources = sources.map(|it| project.read(&format!("src/main/kotlin/cafe/{it}.kt")));
        let field = name.rsplit('.').next().unwrap();
        ["val", "var"]
            .iter()
            .any(|word| sources.concat().contains(&format!("{word} {field}")))
    };
    let writes = report.outputs().iter().filter(|it| it["kind"] == "field");
    for item in report.list("/dataflow/variables").iter().chain(writes) {
        assert!(is_declared(text(&item["name"])), "{item}");
    }
    // Nothing but a setter that nobody calls is unexecuted: no way out of a suspended function is.
    for output in report
        .outputs()
        .iter()
        .filter(|it| it["status"] == "unexecuted")
    {
        let line = project.line(&output["at"]);
        assert!(line.contains("var ") || line.contains("val "), "{output}");
    }
    let written = |code: &str| {
        let mut outputs = report.outputs().iter();
        let found = outputs.find(|it| project.line(&it["at"]).trim() == code);
        text(&found.unwrap_or_else(|| panic!("no output is `{code}`"))["status"])
    };
    assert_eq!(
        ["total += cents", "lastDish = dish"].map(written),
        ["checked"; 2]
    );

    let unmeasured = BTreeSet::from_iter(report.unmeasured().iter().map(|it| text(&it["member"])));
    assert_eq!(unmeasured, ["counted"].into());
    assert!(report.mutants().len() > 20);
    for mutant in report.mutants() {
        let line = project.line(&mutant["at"]);
        let is_accessor = line.contains("var ") || line.contains("val ");
        assert!(
            mutant["status"] != "error" && mutant["diff"].is_null(),
            "{mutant}"
        );
        assert!(mutant["status"] != "uncovered" || is_accessor, "{mutant}");
        assert!(
            !text(&mutant["description"]).contains("checkNotNull"),
            "{mutant}"
        );
    }
}

#[track_caller]
pub fn assert_generated_code_left_out(project: &Project, output: &str) {
    let report = project.report(output);
    for part in [
        "/lines",
        "/dataflow",
        "/state/outputs",
        "/mutation",
        "/findings",
    ] {
        let places = report.places(part);
        assert!(!places.is_empty(), "{part}");
        for place in places
            .iter()
            .filter(|it| !text(&it["file"]).contains("/test/"))
        {
            assert_eq!(project.label(place), "written", "{part} {place}");
        }
    }
    assert!(report.unmeasured().is_empty(), "{:?}", report.unmeasured());
    let lines = &report.json["summary"]["lines"];
    assert_eq!(lines["all"]["numerator"], lines["all"]["denominator"]);
    assert_eq!(lines["branches"]["denominator"], 0);
    assert_eq!(
        report.covered_pairs("ledger.Account.balance"),
        [(19, 19), (19, 20)]
    );

    let statuses = Vec::from_iter(report.applications().iter().map(|it| text(&it["status"])));
    assert_eq!(statuses, ["ran"; 2]);
    let of_pointcuts = report
        .mutants()
        .iter()
        .filter(|it| text(&it["operator"]).starts_with('P'));
    let statuses = BTreeSet::from_iter(of_pointcuts.map(|it| text(&it["status"])));
    assert!(
        statuses.contains("killed") && !statuses.contains("error"),
        "{statuses:?}"
    );
}
