//! Patterns of types and members, as far as names go.

use wildmatch::WildMatch;

/// Whether a name fits a pattern in which `*` stands for any characters.
pub fn wildcard(pattern: &str, name: &str) -> bool {
    WildMatch::new(pattern).matches(name)
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypePattern {
    /// With dots and wildcards. `None` where it is left out, or built with operators.
    pub name: Option<String>,
    /// Whether it ends in `+`.
    pub subtypes: bool,
}

impl TypePattern {
    /// Whether the pattern may stand for the type with this binary name. Imports are not known, so
    /// any package may come before it.
    pub fn may_name(&self, class: &str) -> bool {
        let Some(pattern) = &self.name else {
            return true;
        };
        let class = class.replace(['/', '$'], ".");
        let pattern = pattern.replace('$', ".");
        let (patterns, parts): (Vec<_>, Vec<_>) =
            (pattern.split('.').collect(), class.split('.').collect());
        // For each count of the name's parts: whether the patterns so far can take that many.
        let mut reached = vec![true; parts.len() + 1];
        for pattern in patterns {
            let before = std::mem::replace(&mut reached, vec![false; parts.len() + 1]);
            for count in 0..=parts.len() {
                reached[count] = match pattern {
                    "" => before[count] || count > 0 && reached[count - 1],
                    _ => count > 0 && before[count - 1] && wildcard(pattern, parts[count - 1]),
                };
            }
        }
        reached[parts.len()]
    }
}

/// The pattern of a method, a constructor or a field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// The annotations that the member must have, as they are written.
    pub annotations: Vec<String>,
    pub declaring: TypePattern,
    /// With wildcards; `new` for a constructor.
    pub name: String,
    /// How many parameters it lists, apart from `..`.
    pub parameters: usize,
    /// Whether it lists `..`.
    pub is_open: bool,
}

impl Signature {
    pub fn is_constructor(&self) -> bool {
        self.name == "new"
    }

    pub fn takes(&self, parameters: usize) -> bool {
        parameters == self.parameters || self.is_open && parameters > self.parameters
    }
}
