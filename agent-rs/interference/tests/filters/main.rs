//! Composition Filters, judged by the paper's figures and by direct enumeration.

mod enumeration;
mod limits;
mod semantics;
mod syntax;

use pickglass_interference::filters::{File, JoinPoint, Problem, Rules, analyse};
use pickglass_interference::{Finding, Options, Verdict};

fn try_check(text: &str, rules: &str, options: Options) -> Result<Vec<JoinPoint>, Problem> {
    let mut all = Rules::default();
    all.add(rules)?;
    analyse(&[File::parse(text)?], &all, false, options).map_err(|mut it| it.remove(0).1)
}

#[track_caller]
fn check(text: &str) -> Vec<JoinPoint> {
    try_check(text, "", Options::default()).unwrap()
}

/// A concern with one module for each of these filter sets, all on one class. Each module may use
/// the conditions `c0` to `c11`.
fn concern(filters: &[impl AsRef<str>]) -> String {
    let conditions: String = (0..12)
        .map(|it| format!("c{it} : inner.c{it}(); "))
        .collect();
    let mut text = "concern C {\n".to_owned();
    for (number, own) in filters.iter().map(AsRef::as_ref).enumerate() {
        text += &format!(
            "filtermodule M{number} {{ externals x : X; y : Y; conditions {conditions} inputfilters {own} }}\n"
        );
    }
    let names: Vec<_> = (0..filters.len()).map(|it| format!("M{it}")).collect();
    text + &format!(
        "superimposition {{ selectors s = {{ * = Server }}; filtermodules s <- {}; }} }}",
        names.join(", ")
    )
}

fn word(finding: &Finding) -> &'static str {
    match finding.verdict {
        Verdict::Commutes => "commutes",
        Verdict::Interferes(_) => "interferes",
        Verdict::Unknown(_) => "unknown",
    }
}

/// The count of the one case that has these values.
#[track_caller]
fn outcomes(finding: &Finding, value: impl Fn(&str) -> bool) -> u32 {
    let mut cases = finding.cases.iter();
    let cases: Vec<_> = (cases.by_ref())
        .filter(|case| {
            case.conditions
                .iter()
                .all(|(name, own)| value(name) == *own)
        })
        .collect();
    assert!(
        matches!(cases[..], [only] if only.is_exact),
        "{:?}",
        finding.cases
    );
    cases[0].outcomes
}
