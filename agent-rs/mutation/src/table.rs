//! Compares two pointcuts at every shadow, from a matcher's answers about their primitives.
//!
//! At one shadow a pointcut comes down to true, false, or a residue of the primitives that only
//! running can decide. Where two pointcuts leave the same residue, the weaver does the same.

use std::sync::Arc;

use crate::digest;

/// A matcher's answer for each shadow: [`NEVER`], [`ALWAYS`], or any other byte for "perhaps".
pub type Answers = Arc<[u8]>;
pub const NEVER: u8 = b'0';
pub const ALWAYS: u8 = b'1';

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Not(Box<Formula>),
    Primitive(Primitive),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Primitive {
    /// As written, which stands for it in a residue.
    pub text: String,
    /// What to ask the matcher, with types in the place of formals. `None` if it cannot say.
    pub question: Option<String>,
    /// Whether it binds nothing and tests nothing at run time, so that "always" is all there is to it.
    pub is_static: bool,
}

/// A pointcut before and after a mutation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub old: Formula,
    pub new: Formula,
    /// Where the weaver may do something new even if the two agree, as at the entries of a new `cflow`.
    pub besides: Formula,
    /// Whether the change is within one static pattern. Any other may break the rules of binding,
    /// which only the compiler knows.
    pub is_decisive: bool,
    /// The same for comparisons whose `old` is the same piece of source.
    pub place: usize,
}

/// The shadows at which two pointcuts may differ.
pub struct Differences {
    pub shadows: Vec<usize>,
    /// The same for mutants that do the same.
    pub signature: u64,
}

const FALSE: u64 = 0;
const TRUE: u64 = 1;

impl Formula {
    /// For each shadow, `FALSE`, `TRUE` or a hash of the residue.
    fn residues(&self, count: usize, ask: &mut dyn FnMut(&str) -> Option<Answers>) -> Vec<u64> {
        let (parts, neutral) = match self {
            Self::All(parts) => (parts, TRUE),
            Self::Any(parts) => (parts, FALSE),
            Self::Not(inner) => {
                let negate = |it| if it <= TRUE { it ^ 1 } else { mix(2, it, it) };
                return inner.residues(count, ask).into_iter().map(negate).collect();
            }
            Self::Primitive(primitive) => {
                let symbol = digest(&primitive.text) | 2;
                let residue = |&answer: &u8| match answer {
                    NEVER => FALSE,
                    ALWAYS if primitive.is_static => TRUE,
                    _ => symbol,
                };
                let answers = primitive.question.as_deref().and_then(ask);
                return answers.map_or_else(
                    || vec![symbol; count],
                    |all| all.iter().map(residue).collect(),
                );
            }
        };
        let mut all = vec![neutral; count];
        for part in parts {
            for (sum, next) in all.iter_mut().zip(part.residues(count, ask)) {
                *sum = match (*sum, next) {
                    (one, other) if one == neutral ^ 1 || other == neutral => one,
                    (one, other) if other == neutral ^ 1 || one == neutral => other,
                    (one, other) => mix(neutral, one, other),
                };
            }
        }
        all
    }

    /// The shadows at which it is not sure to be false.
    pub fn candidates(
        &self,
        count: usize,
        ask: &mut dyn FnMut(&str) -> Option<Answers>,
    ) -> Vec<usize> {
        let residues = self.residues(count, ask);
        (0..count)
            .filter(|&shadow| residues[shadow] != FALSE)
            .collect()
    }
}

fn mix(operator: u64, one: u64, other: u64) -> u64 {
    let bytes = [operator, one, other].map(u64::to_le_bytes);
    xxhash_rust::xxh3::xxh3_64(bytes.as_flattened()) | 2
}

impl Comparison {
    /// `ask` gives an answer for each of `count` shadows, or `None` if the matcher has no opinion.
    pub fn differences(
        &self,
        count: usize,
        ask: &mut dyn FnMut(&str) -> Option<Answers>,
    ) -> Differences {
        let (old, new) = (self.old.residues(count, ask), self.new.residues(count, ask));
        let besides = self.besides.residues(count, ask);
        let shadows: Vec<_> = (0..count)
            .filter(|&shadow| old[shadow] != new[shadow] || besides[shadow] != FALSE)
            .collect();
        let changed: Vec<_> = shadows
            .iter()
            .map(|&shadow| (shadow, new[shadow]))
            .collect();
        Differences {
            shadows,
            signature: digest(&(self.place, changed)),
        }
    }
}
