//! The mutants of aspects: Ferrari's 26 operators, as edits of the source.

mod advice;
mod composition;
mod declarations;
mod formulas;
mod patterns;
mod rivals;
mod types;

use pickglass_aspectj::source::{Advice, Formal, SourceFile, Type, Written};
use pickglass_aspectj::{Expression, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::declarations::SOFTENING;
pub use self::formulas::formula;
pub use self::rivals::{Claim, rivals};
pub use self::types::{Hierarchy, resolve};
use crate::table::Comparison;
use crate::{Edit, Operator};

#[derive(Clone, Debug)]
pub struct Mutant {
    /// Names it in source terms, without lines.
    pub key: String,
    pub operator: Operator,
    /// The position, among the file's, of the type that it is in.
    pub owner: usize,
    /// Such as `pointcut adding`. The mutants of one member may turn out to be duplicates.
    pub member: String,
    pub member_key: String,
    pub description: String,
    pub edit: Edit,
    pub effect: Effect,
    /// The pointcut that it changes, if that has a name.
    pub pointcut: Option<String>,
}

/// Which classes the weaver may treat differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Only those that it changes already.
    Advised,
    /// Those, and the ones with a shadow at which these differ.
    Shadows(Comparison),
    Any,
}

/// A file, and what its mutants need to know of the project.
pub struct Context<'a> {
    pub text: &'a str,
    pub file: &'a SourceFile,
    pub hierarchy: &'a dyn Hierarchy,
    /// Whether no weaver reads it, so that only Spring AOP's part of the language may be used.
    pub is_spring: bool,
    /// The values of all aspects' `@Order`.
    pub orders: &'a [i32],
}

/// Gathers the mutants of one member.
struct Maker<'a> {
    context: &'a Context<'a>,
    owner: &'a Type,
    number: usize,
    member: String,
    member_key: String,
    formals: &'a [Formal],
    /// The member's name, if it is a pointcut.
    pointcut: Option<&'a str>,
    found: Vec<Mutant>,
}

/// All mutants of a file, member by member.
pub fn mutants(context: &Context) -> Vec<Mutant> {
    let mut all = Vec::new();
    for (number, owner) in context.file.types.iter().enumerate() {
        let mut ranks = FxHashMap::default();
        let mut of_member =
            |member: String, key: String, formals, pointcut, make: &dyn Fn(&mut Maker)| {
                let rank = ranks.entry(key.clone()).or_insert(0);
                let mut maker = Maker {
                    context,
                    owner,
                    number,
                    member,
                    member_key: format!("{} {key}#{rank}", owner.name),
                    formals,
                    pointcut,
                    found: Vec::new(),
                };
                *rank += 1;
                make(&mut maker);
                all.extend(maker.finish());
            };
        if let Some(clause) = &owner.per_clause {
            of_member(
                "per-clause".to_owned(),
                "per-clause".to_owned(),
                &[],
                None,
                &|maker| {
                    maker.per_clause(clause);
                    maker.pointcut_operators(clause);
                },
            );
        }
        for declaration in &owner.declarations {
            let (member, key) = declarations::names(declaration, context.text);
            of_member(member.to_owned(), key, &[], None, &|maker| {
                maker.declaration(declaration)
            });
        }
        for pointcut in &owner.pointcuts {
            if let Some(written) = &pointcut.definition {
                let member = format!("pointcut {}", pointcut.name);
                of_member(
                    member.clone(),
                    member,
                    &pointcut.formals,
                    Some(&pointcut.name),
                    &|maker| maker.pointcut_operators(written),
                );
            }
        }
        for advice in &owner.advice {
            let (member, key) = advice_names(advice);
            of_member(member, key, &advice.formals, None, &|maker| {
                maker.pointcut_operators(&advice.pointcut);
                maker.advice(advice);
            });
        }
    }
    all
}

fn advice_names(advice: &Advice) -> (String, String) {
    match &advice.name {
        Some(name) => (name.clone(), name.clone()),
        None => {
            let member = format!("{} advice", advice::words(advice.kind));
            let key = format!("{member} {}", advice.pointcut.text().replace(' ', ""));
            (member, key)
        }
    }
}

impl Maker<'_> {
    fn pointcut_operators(&mut self, written: &Written) {
        for node in written.tree.nodes() {
            self.patterns(written, node);
            self.composition(written, node);
        }
    }

    fn push(&mut self, operator: Operator, description: String, edit: Edit, effect: Effect) {
        self.found.push(Mutant {
            key: String::new(),
            operator,
            owner: self.number,
            member: self.member.clone(),
            member_key: self.member_key.clone(),
            description,
            edit,
            effect,
            pointcut: self.pointcut.map(str::to_owned),
        });
    }

    /// Adds a mutant that edits code, and not the inside of a string.
    fn push_code(
        &mut self,
        operator: Operator,
        description: impl Into<String>,
        edit: Edit,
        effect: Effect,
    ) {
        self.push(
            operator,
            description.into(),
            edit.keeping_lines(self.context.text),
            effect,
        );
    }

    /// Adds a mutant that replaces a span of a pointcut's text, within `node`.
    fn replace(
        &mut self,
        operator: Operator,
        written: &Written,
        node: &Expression,
        span: Span,
        text: &str,
    ) {
        let Some(place) = written.locate(&span) else {
            return;
        };
        let all = written.text();
        let changed = [
            &all[node.span.start..span.start],
            text,
            &all[span.end..node.span.end],
        ]
        .concat();
        let description = match changed.trim() {
            "" => format!("`{}` is removed", &all[node.span.clone()]),
            changed => format!("`{}` becomes `{changed}`", &all[node.span.clone()]),
        };
        let description = description.split_whitespace().collect::<Vec<_>>().join(" ");
        let effect = self.effect(written, &span, text);
        match written.is_quoted {
            true => self.push(operator, description, Edit::one(place, text), effect),
            false => self.push_code(operator, description, Edit::one(place, text), effect),
        }
    }

    /// Leaves out what changes nothing, and what the same operator has made already.
    fn finish(mut self) -> Vec<Mutant> {
        let (text, mut seen, mut ranks) = (
            self.context.text,
            FxHashSet::default(),
            FxHashMap::default(),
        );
        self.found.retain(|it| {
            let edited = it.edit.apply(text);
            edited != text && seen.insert((it.operator, crate::digest(&edited)))
        });
        self.found.sort_by_key(|it| it.operator);
        for mutant in &mut self.found {
            let what = mutant.description.replace(' ', "");
            let key = format!("{} {} {what}", mutant.member_key, mutant.operator.name());
            let rank = ranks.entry(key.clone()).or_insert(0);
            mutant.key = format!("{key}#{rank}");
            *rank += 1;
        }
        self.found
    }

    fn is_formal(&self, name: &str) -> bool {
        self.formals.iter().any(|formal| formal.name == name)
    }
}
