//! What every build of the Kettle example must give.

use std::collections::BTreeMap;
use std::fs;

use super::{Build, Expected, Project, text};

pub const WEAVINGS: [&str; 3] = ["inlined", "no-inline", "load-time"];

/// Each association's id, by its labels.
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
    (report.associations().iter())
        .map(|item| (project.pair(item), text(&item["id"]).to_owned()))
        .collect()
}
