//! What `mutate` must make of the examples, in either build tool.

use pickglass_integration::mutation::{Fate, apply, assert_sample_agrees};
use pickglass_testkit::full;
use serde_json::Value;

use super::{Project, text};

/// The property that chooses the operators: all for aspects, or a few that keep a test short.
pub fn operators() -> &'static str {
    match full() || std::env::var_os("PICKGLASS_MUTANTS").is_some() {
        true => "pickglass.mutation.operators=pointcut,declare,advice,java",
        false => "pickglass.mutation.operators=declare,APSR,ABHA,PCTT,MATH",
    }
}

pub fn mutants(project: &Project, output: &str) -> Vec<Value> {
    project.report(output).mutants().to_vec()
}

/// Basket's tests notice a wrong sum, a wrong difference and a wrong result.
#[track_caller]
pub fn assert_basket(project: &Project, output: &str) {
    let mutants = mutants(project, output);
    let verdicts: Vec<_> = (mutants.iter())
        .map(|it| (project.label(&it["at"]), text(&it["status"])))
        .collect();
    assert_eq!(
        verdicts,
        ["add", "redeem", "due"].map(|line| (line.to_owned(), "killed"))
    );
}

/// Patches copies of an example, and has Maven build and test them with Pickglass off.
#[track_caller]
#[allow(dead_code, reason = "Maven's verdicts are held against real builds")]
pub fn assert_maven_agrees(example: &str, option: &str, mutants: &[Value], size: usize) {
    let mut of_aspects = mutants.to_vec();
    of_aspects.retain(|it| it["faultTypes"][0].is_string());
    assert_sample_agrees(&of_aspects, size, |diff| {
        let project = Project::example(example);
        apply(project.root(), diff);
        let finished = project.maven(&format!(
            "test -Dpickglass.skip -Dsurefire.timeout=60 {option}"
        ));
        let said = finished.output();
        // The load-time weaver meets a broken aspect only once the tests have begun.
        let is_refused = !said.contains("T E S T S") || said.contains("] error ");
        match finished.status.success() {
            _ if is_refused => Fate::DoesNotBuild,
            true => Fate::Unnoticed,
            false => Fate::Detected,
        }
    });
}
