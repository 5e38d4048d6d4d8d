//! Aspect mutants, against real builds of their diffs.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use pickglass_integration::builds::Build;
use pickglass_integration::mutation::{
    ANNOTATION_STYLE, CODE_STYLE, Fate, SPRING, Subject, assert_sample_agrees,
};
use pickglass_testkit::{full, jdk};
use serde_json::Value;

use crate::text;

const ASPECT_OPERATORS: &str = "--operators pointcut,declare,advice";

static CODE: LazyLock<Vec<Value>> =
    LazyLock::new(|| CODE_STYLE.tested(jdk()).mutate(ASPECT_OPERATORS));

fn assert_real_builds_agree(subject: Subject, mutants: &[Value], size: usize) {
    assert_sample_agrees(mutants, size, |diff| subject.fate(jdk(), diff));
}

fn operators<'a>(mutants: impl IntoIterator<Item = &'a Value>) -> BTreeSet<&'a str> {
    mutants
        .into_iter()
        .map(|it| text(&it["operator"]))
        .collect()
}

/// The status of the one mutant whose description has these words.
#[track_caller]
pub fn status<'a>(mutants: &'a [Value], operator: &str, words: &str) -> &'a str {
    let found: Vec<_> = mutants
        .iter()
        .filter(|it| it["operator"] == operator && text(&it["description"]).contains(words))
        .collect();
    assert_eq!(found.len(), 1, "{found:#?}");
    text(&found[0]["status"])
}

#[test]
fn all_26_operators_make_mutants_that_run() {
    assert_eq!(operators(CODE.iter()).len(), 26);
    assert!(
        CODE.iter()
            .all(|it| !it["faultTypes"].as_array().unwrap().is_empty())
    );
    // These do what earlier mutants do. Alone in their members, they run.
    let alone = [
        ("PCTT", "pointcut closing"),
        ("PCCR", "pointcut opening"),
        ("DAPO", "declare precedence"),
        ("DSSR", "declare soft"),
    ]
    .map(|(operator, member)| {
        let is_it = |it: &&Value| {
            it["operator"] == operator && it["member"] == member && it["status"] == "duplicate"
        };
        text(&CODE.iter().find(is_it).expect(operator)["id"])
    });
    let alone = CODE_STYLE
        .tested(jdk())
        .mutate(&format!("--only {}", alone.join(",")));
    assert!(
        alone.iter().all(|it| it["status"] == "killed"),
        "{alone:#?}"
    );
    let ran = operators(CODE.iter().chain(&alone).filter(|it| it["testsRun"] != 0));
    // A message changes no code, so the build alone decides.
    assert_eq!(&operators(CODE.iter()) - &ran, BTreeSet::from(["DEWC"]));
    assert_eq!(
        status(&CODE, "DEWC", "becomes `declare error`"),
        "anomalous"
    );
    assert_eq!(status(&CODE, "DEWC", "is removed"), "equivalent");
}

#[test]
fn code_style_verdicts_are_those_of_real_builds() {
    assert_real_builds_agree(CODE_STYLE, &CODE, 5);
}

#[test]
fn a_pointcut_that_only_renames_its_advice_is_equivalent() {
    assert_eq!(status(&CODE, "PWIW", "`set(boolean *live)`"), "equivalent");
    // No table decides this one: the classes are compared, without the hashes in their names.
    let of_clause: Vec<_> = CODE
        .iter()
        .filter(|it| it["member"] == "per-clause")
        .cloned()
        .collect();
    assert_eq!(status(&of_clause, "PWIW", "pickUp*()"), "equivalent");
}

#[test]
fn every_diff_keeps_the_lines_below_it_in_place() {
    for mutant in CODE.iter() {
        let count = |sign| {
            text(&mutant["diff"])
                .lines()
                .filter(|line| line.starts_with(sign))
                .count()
        };
        assert_eq!(count('+'), count('-'), "{mutant:#}");
    }
}

#[test]
fn a_change_that_weave_messages_do_not_show_is_not_equivalent() {
    assert_eq!(status(&CODE, "PCCC", "cflowbelow"), "killed");
    assert_eq!(status(&CODE, "AJSC", "thisEnclosing"), "killed");
}

#[test]
fn removing_proceed_changes_the_class_in_which_the_advice_is_inlined() {
    assert_eq!(status(&CODE, "APSR", "proceed"), "killed");
}

#[test]
fn the_targets_of_declarations_are_woven_with_every_mutant() {
    // Its only join point is selected by an annotation that the aspect itself declares.
    assert_eq!(status(&CODE, "PSDR", "is removed"), "killed");
    assert_eq!(
        status(&CODE, "PWIW", "`execution(@Audited * *(..))`"),
        "equivalent"
    );
}

#[test]
fn removing_declare_soft_takes_a_full_compile() {
    let removals = CODE.iter().filter(|it| it["operator"] == "DSSR");
    // Only the second one's method declares the exception.
    assert_eq!(
        removals
            .map(|it| Fate::claimed(it, &CODE))
            .collect::<Vec<_>>(),
        [Fate::DoesNotBuild, Fate::Detected]
    );
}

#[test]
fn annotation_style_verdicts_are_those_of_real_builds_however_it_is_woven() {
    let others = if full() { &[Build::Inlined][..] } else { &[] };
    for &build in [Build::AfterJavac, Build::LoadTime].iter().chain(others) {
        let subject = Subject {
            build,
            ..ANNOTATION_STYLE
        };
        let chosen = if full() {
            ASPECT_OPERATORS
        } else {
            "--operators declare,PCGS"
        };
        let mutants = subject.tested(jdk()).mutate(chosen);
        // An annotation that was edited in the class file would be passed over, and this would survive.
        assert_eq!(status(&mutants, "PCGS", "get(boolean live)"), "killed");
        assert_eq!(status(&mutants, "DAPC", "change places"), "killed");
        // The weaver must not keep the class of one mutant for the next.
        assert_eq!(status(&mutants, "DAIC", "is removed"), "killed");
        // No test loads the class at which it points.
        let error = if build == Build::LoadTime {
            "uncovered"
        } else {
            "anomalous"
        };
        assert_eq!(status(&mutants, "DEWC", "`declare error`"), error);
        assert_real_builds_agree(subject, &mutants, 1);
    }
}

#[test]
fn spring_gets_only_mutants_with_which_it_can_start() {
    let mutants = SPRING.tested(jdk()).mutate(ASPECT_OPERATORS);
    assert!(operators(&mutants).is_disjoint(&BTreeSet::from(["PCCE", "PCGS", "PCCC", "AJSC"])));
    assert_eq!(status(&mutants, "DAPC", "becomes 3"), "killed");
    assert_eq!(
        status(&mutants, "PWIW", "Switchboard.seize*(int)"),
        "equivalent"
    );
    // That could select a library's bean, and only a run can tell what a proxy is.
    assert_eq!(
        status(&mutants, "PWIW", "`execution(* seize*(..))`"),
        "survived"
    );
    assert_eq!(
        status(&mutants, "PCTT", "this(exchange.Switchboard)"),
        "survived"
    );
    assert_real_builds_agree(SPRING, &mutants, 2);
}
