//! What every build of the project on the module path must give, once it has run `mutate`.

use super::{Project, text};

pub const VAULT: &str = "fixtures/projects/vault";

#[track_caller]
pub fn assert_report(project: &Project, output: &str) {
    let report = project.report(output);
    let outcomes = Vec::from_iter(report.tests().iter().map(|it| &it["outcome"]));
    assert_eq!(outcomes, ["passed"; 2]);
    let having = |status: &str| project.outputs(&report, |it| it["status"] == status);
    assert_eq!(
        [having("checked"), having("unchecked")],
        [&["read", "turn"][..], &["count"]]
    );
    let verdicts = report.mutants().iter();
    let verdicts =
        Vec::from_iter(verdicts.map(|it| (project.label(&it["at"]), text(&it["status"]))));
    let expected = [
        ("turn", "killed"),
        ("count", "survived"),
        ("read", "killed"),
    ];
    assert_eq!(
        verdicts,
        expected.map(|(at, status)| (at.to_owned(), status))
    );
}
