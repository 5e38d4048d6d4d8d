//! Finds the aspects whose order hangs on the length of their pointcuts.
//!
//! Where no precedence is declared, the weaver sorts advice by its offset in its file. So a mutant
//! that selects the same join points can still run in another order.

use std::collections::BTreeSet;

use pickglass_aspectj::source::{Declared, SourceFile};

/// One advice, and the shadows at which it may apply.
pub struct Claim<'a> {
    /// The internal name.
    pub aspect: &'a str,
    pub shadows: BTreeSet<usize>,
}

/// `files` are all those with aspects, each with its text.
pub fn rivals<'a>(claims: &[Claim<'a>], files: &[(&str, &SourceFile)]) -> BTreeSet<&'a str> {
    let mut lists: Vec<Vec<&str>> = Vec::new();
    for (text, file) in files {
        for declaration in file.types.iter().flat_map(|it| &it.declarations) {
            if let Declared::Precedence(items) = &declaration.kind {
                lists.push(
                    items
                        .iter()
                        .map(|it| simple_name(&text[it.clone()]))
                        .collect(),
                );
            }
        }
    }
    let are_ordered = |one: &str, other: &str| {
        lists.iter().any(|list| {
            let rank = |name| list.iter().position(|it| *it == simple_name(name));
            let rest = list.iter().position(|it| *it == "*");
            matches!((rank(one).or(rest), rank(other).or(rest)), (Some(a), Some(b)) if a != b)
        })
    };
    let has_rival = |one: &&Claim| {
        claims.iter().any(|other| {
            other.aspect != one.aspect
                && !other.shadows.is_disjoint(&one.shadows)
                && !are_ordered(one.aspect, other.aspect)
        })
    };
    claims
        .iter()
        .filter(has_rival)
        .map(|it| it.aspect)
        .collect()
}

/// A pattern such as `shop.*` stays whole, so that it does not pass for a lone `*`.
fn simple_name(name: &str) -> &str {
    name.rsplit(['/', '$', '.'])
        .next()
        .filter(|it| *it != "*")
        .unwrap_or(name)
}
