//! Java mutants, against the comments of their fixtures and against real builds of their diffs.

use std::collections::BTreeSet;
use std::fs;

use pickglass_integration::Scratch;
use pickglass_integration::builds::Build;
use pickglass_integration::mutation::{CODE_STYLE, Fate, PLAIN, Subject};
use pickglass_testkit::{full, jdk, jdks};
use serde_json::Value;

use crate::{statuses, text};

/// Checks comments such as `// MATH ROR: killed or duplicate; COI: none`, and gives their operators.
#[track_caller]
pub fn assert_comments(scratch: &Scratch, file: &str, mutants: &[Value]) -> BTreeSet<String> {
    let mut operators = BTreeSet::new();
    for (line, number) in fs::read_to_string(scratch.path(file))
        .unwrap()
        .lines()
        .zip(1..)
    {
        let claims = line
            .split_once("// ")
            .into_iter()
            .flat_map(|(_, comment)| comment.split("; "));
        for (names, expected) in claims.filter_map(|claim| claim.split_once(": ")) {
            for operator in names.split(' ') {
                let here = mutants.iter().filter(|it| {
                    it["at"]["file"] == file
                        && it["at"]["line"] == number
                        && it["operator"] == operator
                });
                let found: BTreeSet<_> = here.map(|it| text(&it["status"])).collect();
                let allowed: BTreeSet<_> =
                    expected.split(" or ").filter(|it| *it != "none").collect();
                assert!(
                    found.is_subset(&allowed) && found.is_empty() == allowed.is_empty(),
                    "{operator} is {found:?} in {line}"
                );
                operators.insert(operator.to_owned());
            }
        }
    }
    operators
}

#[test]
fn each_operator_changes_what_its_name_says() {
    let verify = if full() { "--verify" } else { "" };
    for jdk in jdks() {
        let scratch = PLAIN.tested(&jdk);
        let mutants = scratch.mutate(&format!("--operators java,java-extended {verify}"));
        let operators = assert_comments(&scratch, "src/main/java/plain/Till.java", &mutants);
        assert_eq!(operators.len(), 13 + 7, "{operators:?}");
        let copies = mutants
            .iter()
            .filter(|it| text(&it["description"]).contains("`note`"));
        assert_eq!(
            copies.count(),
            1,
            "the copies of a finally block are one mutant"
        );

        let with_diffs = mutants.iter().filter(|it| it["diff"].is_string());
        for mutant in with_diffs.step_by(if full() && jdk.release == 17 { 2 } else { 25 }) {
            assert_eq!(
                PLAIN.fate(&jdk, text(&mutant["diff"])),
                Fate::claimed(mutant, &mutants),
                "{mutant:#}"
            );
        }
    }
}

#[test]
fn woven_code_has_the_same_mutants_and_verdicts_whether_advice_is_inlined_or_not() {
    let [inlined, closures] = [Build::Inlined, Build::Closures].map(|build| {
        Subject {
            build,
            ..CODE_STYLE
        }
        .tested(jdk())
        .mutate("--operators java")
    });
    assert_eq!(statuses(&inlined), statuses(&closures));

    let of_billing: Vec<_> = (inlined
        .iter()
        .filter(|it| it["class"] == "exchange.Billing"))
    .map(|it| {
        format!(
            "{} {} {}",
            it["at"]["line"],
            text(&it["operator"]),
            text(&it["status"])
        )
    })
    .collect();
    // All that the aspect's author wrote, and none of the weaver's residues, handlers and accessors.
    let expected = [
        "12 MATH killed",
        "12 MATH killed",
        "16 CONDITIONALS_BOUNDARY killed",
        "16 NEGATE_CONDITIONALS killed",
        "16 REMOVE_CONDITIONALS_ORDER_ELSE killed",
        "17 PRIMITIVE_RETURNS killed",
        "19 PRIMITIVE_RETURNS killed",
    ];
    assert_eq!(of_billing, expected);
}

#[test]
fn neither_leftovers_nor_the_names_of_tests_decide_a_verdict() {
    let subject = Subject {
        folders: &["leftovers/main", "leftovers/test"],
        ..PLAIN
    };
    let mut scratch = subject.sources(jdk());
    scratch.file(
        "target/classes/META-INF/services/java.util.function.IntSupplier",
        "plain.Vat",
    );
    subject.record(&mut scratch).succeeded();
    let mutants = scratch.mutate("--threads 1 --verify");
    for file in ["Leftovers", "Vat"] {
        assert!(
            !assert_comments(
                &scratch,
                &format!("src/main/java/plain/{file}.java"),
                &mutants
            )
            .is_empty()
        );
    }
    let of = |member: &'static str| mutants.iter().filter(move |it| it["member"] == member);
    assert_eq!(of("maker").count(), 1, "the compiler's lambda has none");
    // Nothing says which branch is the `if`'s.
    assert_eq!(
        of("twoBranches")
            .map(|it| it["diff"].is_null())
            .collect::<Vec<_>>(),
        [true; 4]
    );
}
