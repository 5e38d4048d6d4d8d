//! The shares of equivalent and of anomalous aspect mutants, counted as in Ferrari's thesis.

use anyhow::{Result, ensure};
use pickglass_integration::mutation::{ANNOTATION_STYLE, CODE_STYLE, SPRING, lang_with_aspects};
use pickglass_testkit::jdk;
use serde_json::Value;

use super::kettle::{add_own_tests, kettle};
use super::share;

pub fn study() -> Result<()> {
    let mut lang = lang_with_aspects(jdk());
    lang.ajc(&[]).run_junit().succeeded();
    let mut kettle = kettle()?;
    add_own_tests(&mut kettle)?.run_junit().succeeded();
    println!(
        "{:28}{:>8}{:>10}{:>12}{:>11}{:>11}{:>13}",
        "", "mutants", "pointcut", "equivalent", "duplicate", "anomalous", "PWIW equiv."
    );
    let mut all = Vec::new();
    for (name, scratch) in [
        ("Kettle", kettle),
        ("Exchange, code style", CODE_STYLE.tested(jdk())),
        ("Exchange, annotations", ANNOTATION_STYLE.tested(jdk())),
        ("Exchange, Spring AOP", SPRING.tested(jdk())),
        ("Commons Lang", lang),
    ] {
        let mutants = scratch.mutate("--operators pointcut,declare,advice");
        let unjudged = mutants.iter().find(|it| it["status"] == "error");
        ensure!(unjudged.is_none(), "not judged: {unjudged:#?}");
        show(name, &mutants);
        all.extend(mutants);
    }
    show("All", &all);
    Ok(())
}

/// The thesis takes the equivalent ones over the pointcut mutants, and the anomalous ones over all.
fn show(name: &str, mutants: &[Value]) {
    let of = |prefix: &str| {
        let fits = |it: &&Value| {
            it["operator"]
                .as_str()
                .is_some_and(|it| it.starts_with(prefix))
        };
        Vec::from_iter(mutants.iter().filter(fits))
    };
    let having = |status: &str, among: &[&Value]| {
        share(
            among.iter().filter(|it| it["status"] == status).count(),
            among.len(),
        )
    };
    let (all, pointcut) = (of(""), of("P"));
    println!(
        "{name:28}{:8}{:10}{:11.0}%{:10.0}%{:10.0}%{:12.0}%",
        all.len(),
        pointcut.len(),
        having("equivalent", &pointcut),
        having("duplicate", &pointcut),
        having("anomalous", &all),
        having("equivalent", &of("PWIW"))
    );
}
