//! The example of contracts, under either tool.

use pickglass_testkit::Finished;

use super::{Build, Project};

const TREE: &str = "src/main/java/btree/BTree.java";

/// `run` builds up to the check.
pub fn assert_contracts_checked(output: &str, run: impl Fn(&Project) -> Finished) {
    let project = Project::example("contracts");
    run(&project).succeeded().says("`contracts.values` is 3/3");
    assert!(
        project
            .report(output)
            .list("/contracts/violations")
            .is_empty()
    );

    project.edit(
        "src/main/java/app/LoginDialog.java",
        "attempt < 3",
        "attempt < 4",
    );
    run(&project)
        .failed()
        .says("refusesAStranger")
        .says("contract Login is violated");
    let report = project.report(output);
    let [violation] = report.list("/contracts/violations") else {
        panic!("one test has a fourth attempt");
    };
    assert_eq!(
        violation["at"],
        serde_json::json!({ "file": "src/test/contracts/login.puml", "line": 10 })
    );
    assert_eq!(
        report.test_name(&violation["test"]),
        "app.LoginTest.refusesAStranger"
    );

    if pickglass_testkit::full() {
        project.edit(
            "src/main/java/app/LoginDialog.java",
            "attempt < 4",
            "attempt < 3",
        );
        run(&project).succeeded();
    }
    // No class changes.
    project.edit(TREE, "deploy TreeInsertion", "deploy TreeInsertoin");
    run(&project)
        .failed()
        .says(&format!("{TREE}:10:"))
        .says("the nearest is `TreeInsertion`")
        .never_says("refusesAStranger");
}
