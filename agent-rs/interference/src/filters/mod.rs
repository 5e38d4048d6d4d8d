//! Composition Filters, as the paper has them: `.cps` files, run by graph transformation.

mod bindings;
mod describe;
mod effects;
mod flow;
mod lexer;
mod limits;
mod modules;
mod rules;
mod superimposition;
mod syntax;
mod system;

use std::collections::BTreeSet;
use std::ops::Range;

use self::bindings::{Advice, Bindings};
use self::effects::Effects;
use self::flow::Flow;
use self::limits::{MAX_JOIN_POINTS, MAX_MODULES};
pub use self::rules::Rules;
pub use self::syntax::Direction;
use self::system::Filtering;
use crate::explore::{self, Orders, Precedence};
use crate::{Finding, Options};

/// Stands for every selector that no filter names.
const ANY_OTHER: &str = "*";

/// A fault in a user's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// In bytes.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: None,
        }
    }

    fn too_many_modules(first_surplus: &lexer::Word) -> Self {
        let message = format!("the files have more than {MAX_MODULES} modules or superimpositions");
        Self::new(first_surplus.span.clone(), message)
    }

    fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

/// One `.cps` file.
#[derive(Debug)]
pub struct File(syntax::File);

impl File {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        modules::file(&mut lexer::Tokens::new(text)).map(Self)
    }
}

/// A filter module where it is superimposed.
#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    /// With its concern's.
    pub full_name: String,
    /// Which file declares it, and at which byte.
    pub at: (usize, usize),
}

#[derive(Clone, Debug)]
pub struct JoinPoint {
    /// `None` for a pair of modules that is checked whatever it is superimposed on.
    pub class: Option<String>,
    /// `*` is any that no filter names.
    pub selector: String,
    pub direction: Direction,
    pub modules: Vec<Module>,
    pub finding: Finding,
}

/// Checks each selector of each class that the files name. A module whose classes only the base
/// program could tell is checked against each other module, as all are with `all_pairs`.
///
/// Each problem comes with the number of its file.
pub fn analyse(
    files: &[File],
    rules: &Rules,
    all_pairs: bool,
    options: Options,
) -> Result<Vec<JoinPoint>, Vec<(usize, Problem)>> {
    let files: Vec<_> = files.iter().map(|it| &it.0).collect();
    let bindings = Bindings::resolve(&files, rules)?;
    let mut analysed: Vec<JoinPoint> = Vec::new();
    for direction in [Direction::Input, Direction::Output] {
        let flows: Vec<_> = (bindings.advice.iter())
            .map(|it| Flow::of(it, direction, rules))
            .collect();
        let mut known = rustc_hash::FxHashMap::default();
        let mut candidates = Vec::new();
        let mut count = 0;
        for (class, members) in bindings.compositions(all_pairs) {
            let named = members.iter().flat_map(|&it| flows[it].selectors());
            let selectors = BTreeSet::from_iter(named.chain([ANY_OTHER]));
            count += selectors.len();
            if count > MAX_JOIN_POINTS {
                let message =
                    format!("the modules meet at more than {MAX_JOIN_POINTS} join points");
                let (file, problem) = bindings.advice[members[0]].problem(message);
                return Err(vec![(
                    file,
                    problem.with_help("check fewer files at a time"),
                )]);
            }
            candidates.push((class, members, selectors));
        }
        for (class, members, selectors) in candidates {
            for selector in selectors {
                let own: Vec<_> = members.iter().map(|&it| &flows[it]).collect();
                let effects = Effects::of_all(&own, selector, rules);
                let acting = members.iter().copied().zip(effects);
                let (acting, effects): (Vec<_>, Vec<_>) =
                    acting.filter(|it| !it.1.is_empty()).unzip();
                let key = (acting.clone(), selector);
                // A pair that shares a named class has been reported there.
                if acting.len() < 2 || class.is_none() && known.contains_key(&key) {
                    continue;
                }
                let advice: Vec<_> = acting.iter().map(|&it| &bindings.advice[it]).collect();
                let finding = known.entry(key).or_insert_with(|| {
                    explore::too_many(acting.len()).unwrap_or_else(|| {
                        let own: Vec<_> = acting.iter().map(|&it| &flows[it]).collect();
                        let mut system = Filtering::new(&own, effects, selector, rules, &bindings);
                        explore::decide(&mut system, &precedence(&advice), options)
                    })
                });
                analysed.push(JoinPoint {
                    class: class.map(str::to_owned),
                    selector: selector.to_owned(),
                    direction,
                    modules: advice.iter().map(|it| it.module()).collect(),
                    finding: finding.clone(),
                });
            }
        }
    }
    Ok(analysed)
}

fn precedence(advice: &[&Advice]) -> Precedence {
    let language = Orders::any(advice.len());
    let mut declared = language.clone();
    for (first, one) in advice.iter().enumerate() {
        for (second, other) in advice.iter().enumerate() {
            if one.precedes.contains(&other.number) {
                declared.require(first, second);
            }
        }
    }
    Precedence { language, declared }
}
