//! Short forms of names and places, for sentences.

use crate::wire::Place;

/// `Kettle.size` for `kettle.Kettle.size`.
pub(crate) fn short_name(name: &str) -> &str {
    // The arguments in the name of a parameterized test may hold dots of their own.
    let qualified = name.split(['[', '(']).next().unwrap_or(name);
    (qualified.rmatch_indices('.').nth(1)).map_or(name, |(dot, _)| &name[dot + 1..])
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Such as `Kettle.java:17`.
pub(crate) fn short_place(place: &Place) -> String {
    format!("{}:{}", file_name(&place.file), place.line)
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(parts: &[String]) -> String {
    match parts {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}
