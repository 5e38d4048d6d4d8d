//! What every build of the example with three modules must give.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{Finished, files_under};

use super::{Build, Project, example, text};

pub const MODULES: [&str; 3] = ["api", "stock", "acceptance"];
pub const NAME: &str = "all modules of depot";

/// The verdicts, mutants' included, where all the code and all the tests are one module.
static UNDIVIDED: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let mut project = Scratch::new();
    for module in MODULES.map(|it| example("depot").join(it)) {
        for folder in ["src/main", "src/test"].map(|it| module.join(it)) {
            let exists = [folder].into_iter().filter(|it| it.is_dir());
            for file in exists.flat_map(|it| files_under(&it, "java")) {
                let name = file.strip_prefix(&module).unwrap().to_str().unwrap();
                project.file(name, fs::read(&file).unwrap());
            }
        }
    }
    project.with_junit().javac(&[]).run_junit().succeeded();
    project.pickglass("mutate").succeeded();
    Report::read(&project.project.output).verdicts()
});

/// `output` is a module's folder of reports, such as `target/pickglass`.
#[track_caller]
pub fn assert_reports(project: &Project, output: &str, has_mutants: bool) {
    let all = project.report(&format!("{output}/aggregate"));
    let mut expected = UNDIVIDED.clone();
    expected.retain(|key, _| has_mutants || !key.starts_with("/mutation"));
    assert_eq!(all.verdicts(), expected);
    assert_eq!(all.json.get("absentModules"), None);

    let modules: Vec<_> = all.tests().iter().map(|it| text(&it["module"])).collect();
    assert_eq!(modules, ["acceptance", "acceptance", "stock"]);
    let having = |report, status: &str| project.outputs(report, |it| it["status"] == status);
    assert_eq!(having(&all, "unexecuted"), ["dozens", "label"]);
    assert_eq!(having(&all, "unchecked"), ["count"]);
    if has_mutants {
        let mut killers = BTreeMap::new();
        for mutant in all.mutants().iter().filter(|it| it["operator"] == "MATH") {
            let first = mutant["killedBy"].get(0).map(|it| all.test_name(it));
            let class = first.and_then(|it| it.rsplit('.').nth(1));
            killers.insert(project.label(&mutant["at"]), class.is_some());
            assert!(project.label(&mutant["at"]) != "minus" || class == Some("OrderTest"));
        }
        let expected = [
            ("count", false),
            ("dozens", false),
            ("minus", true),
            ("plus", true),
        ];
        assert_eq!(killers, expected.map(|(at, is)| (at.to_owned(), is)).into());
        assert_eq!(all.json["mutation"]["partial"], false);
    }

    // A module's own report has its own classes and its own tests.
    let stock = project.report(&format!("stock/{output}"));
    assert_eq!(having(&stock, "checked"), ["empty", "left", "put"]);
    assert_eq!(
        having(&stock, "unexecuted"),
        ["count", "grant", "refuse", "take"]
    );
    for module in ["api", "acceptance"] {
        assert!(
            !project
                .path(module)
                .join(output)
                .join("report.json")
                .exists()
        );
    }
}

/// Makes a test of the last module fail.
pub fn break_acceptance(project: &Project) {
    let test = "acceptance/src/test/java/depot/acceptance/OrderTest.java";
    project.edit(test, "assertEquals(3,", "assertEquals(4,");
}

#[track_caller]
pub fn assert_outcomes(project: &Project, output: &str, expected: &[&str]) -> Report {
    let all = project.report(&format!("{output}/aggregate"));
    let outcomes: Vec<_> = all.tests().iter().map(|it| text(&it["outcome"])).collect();
    assert_eq!(outcomes, expected);
    all
}

/// Stock's own tests run 5 of its 10 lines. All the tests run 16 of the depot's 18.
pub fn hold_aggregate_to(project: &Project, percent: u32) {
    let settings = format!("[check]\naggregate = true\nlines = {{ all = {percent} }}\n");
    project.write("pickglass.toml", settings);
}

/// `check` runs the aggregate's check.
#[track_caller]
pub fn assert_stray_limits_are_refused(project: &Project, check: impl Fn() -> Finished) {
    hold_aggregate_to(project, 10);
    project.write("stock/pickglass.toml", "check.lines.all = 100");
    let refusal = "leaves this limit on `lines.all` to the aggregate";
    check().failed().says(refusal).says("stock/pickglass.toml");
    fs::remove_file(project.path("stock/pickglass.toml")).unwrap();
}
