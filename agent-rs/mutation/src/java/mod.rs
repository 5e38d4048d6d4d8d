//! The mutants of Java code, in classes and in aspects. They are found in woven code, and each is
//! switched on in every copy that compilers and the weaver made of its instruction.

mod defaults;
mod extended;
mod returns;
mod site;
mod source;

use pickglass_classfile::InstructionIndex;
use pickglass_instrument::Op;
use pickglass_program::{MemberId, MethodId, Position, Program, SourceText, Whole, idioms};
use rustc_hash::{FxHashMap, FxHashSet};

use self::site::Site;
use self::source::Shown;
pub use self::source::edit;
use crate::{Group, Operator};

#[derive(Clone, Debug)]
pub struct Mutant {
    /// Names it in source terms, without lines.
    pub key: String,
    pub operator: Operator,
    pub at: Position,
    pub description: String,
    pub copies: Vec<Switch>,
    /// Why no test can tell it from the original.
    pub equivalence: Option<&'static str>,
    shown: Shown,
}

/// What one copy of the instruction does instead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub method: MethodId,
    pub at: InstructionIndex,
    pub ops: Vec<Op>,
    /// Whether `ops` are for the method's returns, once control has passed this instruction.
    pub is_deferred: bool,
}

struct Change {
    operator: Operator,
    description: String,
    ops: Vec<Op>,
    is_deferred: bool,
    equivalence: Option<&'static str>,
    shown: Shown,
}

impl Change {
    fn new(operator: Operator, description: impl Into<String>, ops: Vec<Op>) -> Self {
        Self {
            operator,
            description: description.into(),
            ops,
            is_deferred: false,
            equivalence: None,
            shown: Shown::Unknown,
        }
    }

    fn shown(self, shown: Shown) -> Self {
        Self { shown, ..self }
    }
}

/// The mutants of the wanted members and operators, sorted by file and line. Neither choice
/// changes a mutant's key.
pub fn mutants(
    program: &Program,
    sources: &dyn SourceText,
    is_wanted: impl Fn(MemberId) -> bool,
    operators: &[Operator],
) -> Vec<Mutant> {
    let mut found: Vec<Mutant> = Vec::new();
    if operators.iter().all(|it| it.group() < Group::Java) {
        return found;
    }
    let mut numbers = FxHashMap::default();
    let mut compound_lines = FxHashMap::default();
    let needs_source = operators
        .iter()
        .any(|it| matches!(it, Operator::Asrs | Operator::Aorb));
    for whole in program.wholes(is_wanted) {
        let mut ranks = FxHashMap::default();
        let mut counts = FxHashMap::default();
        for site in sites(program, &whole) {
            let file = &program[site.position.member].file;
            let compound = compound_lines.entry(file).or_insert_with(|| {
                let text = needs_source.then(|| sources.text(file)).flatten();
                source::compound_assignments(&text.unwrap_or_default())
            });
            let mut changes = defaults::changes(&site);
            changes.extend(returns::changes(&site));
            changes.extend(extended::changes(&site, compound));
            for change in changes
                .into_iter()
                .filter(|it| operators.contains(&it.operator))
            {
                let kind = (
                    site.position.line,
                    change.operator,
                    change.description.clone(),
                );
                let rank = *ranks
                    .entry((site.original, kind.clone()))
                    .or_insert_with(|| {
                        let count = counts.entry(kind.clone()).or_insert(0);
                        *count += 1;
                        *count
                    });
                let origin = program.origin_in(&whole, site.position);
                let number = *numbers.entry((origin, kind, rank)).or_insert(found.len());
                if number == found.len() {
                    found.push(Mutant {
                        key: String::new(),
                        operator: change.operator,
                        at: site.position,
                        description: change.description,
                        copies: Vec::new(),
                        equivalence: change.equivalence,
                        shown: change.shown,
                    });
                }
                found[number].equivalence = found[number].equivalence.and(change.equivalence);
                found[number].copies.push(Switch {
                    method: site.method,
                    at: site.at,
                    ops: change.ops,
                    is_deferred: change.is_deferred,
                });
            }
        }
    }
    found.sort_by_key(|it| (&program[it.at.member].file, it.at.line));
    let mut counts = FxHashMap::default();
    for mutant in &mut found {
        let key = format!(
            "{} {} {}",
            program[mutant.at.member].key,
            mutant.operator.name(),
            mutant.description
        );
        let count = counts.entry(key.clone()).or_insert(0);
        mutant.key = format!("{key}#{count}");
        *count += 1;
    }
    found
}

/// The author's instructions in a whole, each once.
fn sites<'p>(program: &'p Program<'p>, whole: &Whole) -> Vec<Site<'p>> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for &(part, ref authorship) in &whole.parts {
        let Some(code) = program[part]
            .code
            .as_ref()
            .filter(|_| program[part].problem.is_none())
        else {
            continue;
        };
        let plumbing = idioms::loop_plumbing(code, program[part].info.pool());
        let returns: FxHashMap<_, _> = program.returns(part).into_iter().collect();
        for (at, _) in code.iter() {
            let returned = returns.get(&at);
            if returned.is_none() && (!authorship.is_authored(at) || plumbing.contains(&at)) {
                continue;
            }
            let interception = authorship.interception(at);
            let (method, place) = interception.map_or((part, at), |it| it.shadow);
            // A load stands for itself, so its copies are told by the step that takes its value.
            let step = (at.0..code.end().0)
                .map(InstructionIndex)
                .find(|&it| !site::is_move(&code[it]));
            let step = step.unwrap_or(at);
            if let Some(position) = returned
                .copied()
                .or_else(|| program.position(method, place))
                && let Some(code) = &program[method].code
                && seen.insert((method, place))
            {
                found.push(Site {
                    program,
                    method,
                    code,
                    at: place,
                    position,
                    original: (part, authorship.original(step), step.0 - at.0),
                    is_return: returned.is_some(),
                });
            }
        }
    }
    found
}
