//! A text, both as a pointcut and as a source file whose aspects are then mutated.

use pickglass_aspectj::source::{SourceFile, Written};
use pickglass_aspectj::{Error, Expression, Form, Parts, Pointcut};
use pickglass_mutation::aspects::{Context, Hierarchy, formula, mutants};

use crate::fixtures::texts;

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = texts("aj");
    seeds.extend(
        texts("java")
            .into_iter()
            .filter(|it| it.contains("@Aspect")),
    );
    let files = Vec::from_iter(seeds.iter().map(|it| SourceFile::parse(it)));
    let written = files.iter().flat_map(pointcuts);
    seeds.extend(written.step_by(8).map(|it| it.text().to_owned()));
    seeds.into_iter().map(String::into_bytes).collect()
}

pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    pointcut(&text) | source(&text)
}

pub fn pointcuts(file: &SourceFile) -> impl Iterator<Item = &Written> {
    file.types.iter().flat_map(|it| {
        let named = it.pointcuts.iter().flat_map(|it| &it.definition);
        let declared = it.declarations.iter().flat_map(|it| &it.pointcut);
        let advised = it.advice.iter().map(|it| &it.pointcut);
        named.chain(declared).chain(advised).chain(&it.per_clause)
    })
}

fn pointcut(text: &str) -> bool {
    let tree = match Expression::parse(text) {
        Ok(tree) => tree,
        Err(Error::Expected { position, .. }) => {
            assert!((1..=text.chars().count() + 1).contains(&position));
            return false;
        }
        Err(Error::TooDeep) => return false,
    };
    for node in tree.nodes() {
        assert!(text.get(node.span.clone()).is_some());
        if let Form::Primitive { name, operand } = &node.form {
            let parts = Parts::of(text, &text[name.clone()], operand.clone());
            let types = parts.types.into_iter().map(|it| it.span);
            let spans = types.chain(parts.annotations).chain(parts.modifiers);
            assert!(spans.chain(parts.name).all(|it| text.get(it).is_some()));
        }
    }
    let reduced: Pointcut = text.parse().expect("it has been read before");
    reduced.judge(&|primitive| {
        if let Pointcut::Member(_, signature) = primitive {
            signature.declaring.may_name("shop/Order$Line");
        }
        None
    });
    true
}

fn source(text: &str) -> bool {
    let file = SourceFile::parse(text);
    for problem in &file.problems {
        assert!(text.is_char_boundary(problem.offset), "{problem:?}");
    }
    for owner in &file.types {
        for advice in &owner.advice {
            formula(owner, &file.imports, &advice.formals, &advice.pointcut);
        }
    }
    let context = Context {
        text,
        file: &file,
        hierarchy: &Invented,
        is_spring: text.len().is_multiple_of(4),
        orders: &[1, 2],
    };
    for mutant in mutants(&context) {
        mutant.edit.apply(text);
    }
    file.problems.is_empty() && pointcuts(&file).next().is_some()
}

/// Knows every class that has a package, and gives it one relative either way.
struct Invented;

impl Hierarchy for Invented {
    fn supertypes(&self, class: &str) -> Option<Vec<String>> {
        class.contains('/').then(|| vec!["shop/Base".to_owned()])
    }

    fn subtypes(&self, _: &str) -> Vec<String> {
        vec!["shop/Special".to_owned()]
    }
}
