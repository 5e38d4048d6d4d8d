//! Reads the associations that a fixture states in its line comments.
//!
//! `// def NAME` names the line's def. `// FIELD <- A B` lists every def that the line's use of
//! the field pairs with. A name may be followed by `?` for a pair that is required but cannot run,
//! or `!` for one that runs but is not predicted, and then by `:KIND` where that is not `class`.
//! Clauses are parted by `;`, and names hold throughout a package.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use pickglass_integration::Report;
use serde_json::Value;

fn describe(field: &str, def: &str, used: &str, kind: &str, state: &str) -> String {
    format!("{field}: {def} -> {used}, {kind}, {state}")
}

/// `sources` holds each file's name under the source root, and its text.
pub fn stated(sources: &[(String, String)]) -> BTreeSet<String> {
    let mut clauses = Vec::new();
    for (name, text) in sources {
        let package = Path::new(name).parent().unwrap();
        for (line, text) in (1..).zip(text.lines()) {
            let comment = text.split_once("// ").map_or("", |(_, comment)| comment);
            clauses.extend(
                comment
                    .split("; ")
                    .map(|clause| (package, format!("{name}:{line}"), clause)),
            );
        }
    }
    let defs: BTreeMap<_, _> = (clauses.iter())
        .filter_map(|(package, place, clause)| {
            Some(((*package, clause.strip_prefix("def ")?), place))
        })
        .collect();
    let mut pairs = BTreeSet::new();
    for (package, place, clause) in &clauses {
        let Some((field, names)) = clause.split_once(" <- ") else {
            continue;
        };
        for name in names.split(' ') {
            let (name, kind) = name.split_once(':').unwrap_or((name, "class"));
            let state = match name.chars().last() {
                Some('?') => "missed",
                Some('!') => "covered, unpredicted",
                _ => "covered",
            };
            let def = defs.get(&(*package, name.trim_end_matches(['?', '!'])));
            let def = def.unwrap_or_else(|| panic!("{place}: no def is named {name}"));
            pairs.insert(describe(field, def, place, kind, state));
        }
    }
    pairs
}

pub fn reported(report: &Report) -> BTreeSet<String> {
    let place = |at: &Value| {
        let file = at["file"]
            .as_str()
            .unwrap()
            .trim_start_matches("src/main/java/");
        format!("{file}:{}", at["line"])
    };
    let pairs = report.associations().iter().map(|pair| {
        let text = |key: &str| pair[key].as_str().unwrap();
        let unpredicted = if pair["predicted"] == true {
            ""
        } else {
            ", unpredicted"
        };
        describe(
            text("variable").rsplit('.').next().unwrap(),
            &place(&pair["def"]),
            &place(&pair["use"]),
            text("kind"),
            &format!("{}{unpredicted}", text("status")),
        )
    });
    let pairs: BTreeSet<_> = pairs.collect();
    assert_eq!(
        pairs.len(),
        report.associations().len(),
        "a pair is listed twice"
    );
    pairs
}
