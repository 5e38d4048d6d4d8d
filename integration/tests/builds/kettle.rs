//! What every build of the Kettle example must give.

use std::collections::BTreeMap;
use std::fs;

use pickglass_testkit::full;

use super::{Build, Expected, Project, text};

pub const WEAVINGS: [&str; 3] = ["inlined", "no-inline", "load-time"];

pub fn weavings() -> &'static [&'static str] {
    &WEAVINGS[..if full() { 3 } else { 1 }]
}

/// The writes and returns on which an assertion depends. `K8` and `K13` decide a branch in advice.
const CHECKED: [&str; 18] = [
    "H10", "H12", "H18", "H25", "H30", "H33", "K11", "K12", "K13", "K17", "K20", "K22", "K23",
    "K24", "K6", "K7", "K8", "S6",
];

/// Each association's id by its labels, and each output's by its place.
pub type Ids = BTreeMap<String, String>;

pub fn build_with_maven(project: &Project, weaving: &str) -> Ids {
    project
        .maven(&format!("test -Dweaving={weaving}"))
        .succeeded()
        .summarizes(&["kettle"])
        .says("54/57");
    assert_woven(project, "target/classes", weaving);
    assert_report(project, "target/pickglass")
}

/// The sources in two modules: the classes in `plain`, and the aspects and the tests in `woven`.
pub fn divided() -> Project {
    let project = Project::example("kettle");
    for (module, folder) in [
        ("plain", "src/main/java"),
        ("woven", "src/main/aspect"),
        ("woven", "src/test"),
    ] {
        let moved = project.path(module).join(folder);
        fs::create_dir_all(moved.parent().unwrap()).unwrap();
        fs::rename(project.path(folder), moved).unwrap();
    }
    project
}

/// Shows that the builds differ as they claim to.
#[track_caller]
pub fn assert_woven(project: &Project, classes: &str, weaving: &str) {
    let class = fs::read(project.path(classes).join("kettle/Kettle.class")).unwrap();
    let names = |name: &str| {
        class
            .windows(name.len())
            .any(|bytes| bytes == name.as_bytes())
    };
    let found = match (names("$advice"), names("$AjcClosure"), names("HeatControl")) {
        (true, false, true) => "inlined",
        (false, true, true) => "no-inline",
        (false, false, false) => "load-time",
        other => panic!("Kettle is woven in an unknown way: {other:?}"),
    };
    assert_eq!(found, weaving);
}

#[track_caller]
pub fn assert_report(project: &Project, output: &str) -> Ids {
    let report = project.report(output);
    let expected = Expected::of("kettle");
    assert_eq!((expected.kinds.len(), expected.feasible.len()), (57, 54));
    assert_eq!(project.kinds(&report), expected.kinds);
    assert_eq!(project.pairs(&report, "covered"), expected.feasible);
    assert_eq!(report.tests().len(), 22);
    assert!(report.unmeasured().is_empty(), "{:?}", report.unmeasured());
    let shared = report.list("/interference/joinPoints").iter();
    let verdicts: Vec<_> = shared
        .map(|it| (text(&it["verdict"]), it["ordered"] == true))
        .collect();
    assert_eq!(
        verdicts,
        ["commutes", "commutes", "interferes", "interferes"].map(|it| (it, true))
    );
    let having = |status: &str| project.outputs(&report, |output| output["status"] == status);
    assert_eq!(having("checked"), CHECKED);
    assert_eq!(having("unchecked"), [""; 0]);

    let pairs = (report.associations().iter()).map(|item| (project.pair(item), item));
    let outputs = (report.outputs().iter()).map(|item| (item["at"].to_string(), item));
    (pairs.chain(outputs))
        .map(|(key, item)| (key, text(&item["id"]).to_owned()))
        .collect()
}
