//! The operators on `declare` statements, per-clauses and Spring's `@Order`.

use pickglass_aspectj::source::{Declaration, Declared, Written};
use pickglass_aspectj::{Form, Span};

use super::advice::annotation;
use super::{Effect, Maker};
use crate::{Edit, Operator};

/// Clear of the highest precedence, which Spring keeps for the interceptor that all advice needs.
const EARLY: i32 = i32::MIN + 10;

/// The [member](super::Mutant::member) of the mutants of a `declare soft`.
pub const SOFTENING: &str = "declare soft";

/// The words for a declaration, and what tells it from others of its kind.
pub(super) fn names(declaration: &Declaration, text: &str) -> (&'static str, String) {
    let member = match declaration.kind {
        Declared::Precedence(_) => "declare precedence",
        Declared::Order(_) => "@Order",
        Declared::Soft => SOFTENING,
        Declared::Message { is_error: true, .. } => "declare error",
        Declared::Message { .. } => "declare warning",
        Declared::Annotation => "declare @",
    };
    (
        member,
        text[declaration.whole.clone()].split_whitespace().collect(),
    )
}

impl Maker<'_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration) {
        let text = self.context.text;
        let is_order = matches!(declaration.kind, Declared::Order(_));
        // Each of the two reads only its own kind of declaration.
        if is_order != self.context.is_spring {
            return;
        }
        if let Some(pointcut) = &declaration.pointcut {
            self.pointcut_operators(pointcut);
        }
        let (operator, effect) = match &declaration.kind {
            Declared::Precedence(items) => {
                for (at, one) in items.iter().enumerate() {
                    for other in &items[at + 1..] {
                        let [first, second] = [one, other].map(|it| &text[it.clone()]);
                        let edit = Edit(vec![
                            (one.clone(), second.to_owned()),
                            (other.clone(), first.to_owned()),
                        ]);
                        self.push(
                            Operator::Dapc,
                            format!("`{first}` and `{second}` change places"),
                            edit,
                            Effect::Advised,
                        );
                    }
                }
                (Operator::Dapo, Effect::Advised)
            }
            Declared::Order(value) => {
                self.order(value);
                (Operator::Dapo, Effect::Advised)
            }
            Declared::Soft => (Operator::Dssr, Effect::Advised),
            Declared::Message { keyword, is_error } => {
                let (word, name) = if *is_error {
                    ("warning", "DeclareWarning")
                } else {
                    ("error", "DeclareError")
                };
                let is_code = text[keyword.clone()].starts_with(char::is_lowercase)
                    && !text[keyword.clone()].contains('.');
                let edit = Edit::one(
                    keyword.clone(),
                    if is_code {
                        word.to_owned()
                    } else {
                        annotation(name)
                    },
                );
                self.push_code(
                    Operator::Dewc,
                    format!("it becomes `declare {word}`"),
                    edit,
                    Effect::Any,
                );
                (Operator::Dewc, Effect::Advised)
            }
            // A pointcut may select what lacks the annotation.
            Declared::Annotation => (Operator::Psdr, Effect::Any),
        };
        let description = format!("`{}` is removed", self.member);
        self.push_code(
            operator,
            description,
            Edit::one(declaration.whole.clone(), ""),
            effect,
        );
    }

    /// Moves the aspect past each other one.
    fn order(&mut self, value: &Span) {
        let own = self.context.text[value.clone()].parse::<i32>().ok();
        let others = self.context.orders.iter().filter(|&&it| Some(it) != own);
        let mut values: Vec<_> = match own {
            Some(own) => others
                .map(|&it| it.saturating_add(it.cmp(&own) as i32).max(EARLY))
                .collect(),
            None => Vec::new(),
        };
        if values.is_empty() {
            values = vec![EARLY, i32::MAX];
        }
        for new in values {
            let edit = Edit::one(value.clone(), new.to_string());
            self.push_code(
                Operator::Dapc,
                format!("the order becomes {new}"),
                edit,
                Effect::Advised,
            );
        }
    }

    pub(super) fn per_clause(&mut self, clause: &Written) {
        let tree = &clause.tree;
        if let Form::Flow { name, .. } = &tree.form {
            let kinds = ["perthis", "pertarget", "percflow", "percflowbelow"];
            for kind in &kinds[..if self.context.is_spring { 2 } else { 4 }] {
                self.replace(Operator::Daic, clause, tree, name.clone(), kind);
            }
        }
        self.replace(Operator::Daic, clause, tree, tree.span.clone(), "");
    }
}
