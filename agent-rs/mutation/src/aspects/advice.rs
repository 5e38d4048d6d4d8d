//! The operators on advice: its kind, its pointcut, its calls to `proceed`, and its being there.

use pickglass_aspectj::Span;
use pickglass_aspectj::source::{Advice, AdviceKind, Formal, Guard, Style, guards, proceeds};
use pickglass_program::tokens;

use super::composition::bound;
use super::{Effect, Maker};
use crate::{Edit, Operator};

const OWN_PART: &str = "thisJoinPointStaticPart";
const ENCLOSING_PART: &str = "thisEnclosingJoinPointStaticPart";

pub(super) fn words(kind: AdviceKind) -> &'static str {
    [
        "before",
        "after",
        "after returning",
        "after throwing",
        "around",
    ][kind as usize]
}

/// In full, since the file may not import it.
pub(super) fn annotation(name: &str) -> String {
    format!("org.aspectj.lang.annotation.{name}")
}

impl Maker<'_> {
    pub(super) fn advice(&mut self, advice: &Advice) {
        use AdviceKind::*;
        for kind in [Before, After, AfterReturning, AfterThrowing] {
            if advice.kind != Around
                && advice.kind != kind
                && let Some(edit) = of_kind(advice, kind)
            {
                let operator = if advice.kind == Before || kind == Before {
                    Operator::Abar
                } else {
                    Operator::Poac
                };
                let description = format!("`{}` becomes `{}`", words(advice.kind), words(kind));
                // A bound value's type may have kept it from some shadows, and after advice has no handlers.
                let effect = match advice.style {
                    Style::Code { binding: None, .. } | Style::Annotation { binding: None, .. }
                        if kind != Before =>
                    {
                        Effect::Advised
                    }
                    _ => self.widening(&advice.pointcut),
                };
                self.push_code(operator, description, edit, effect);
            }
        }
        if advice.kind == Around {
            self.remove_proceeds(advice);
            self.remove_guards(advice);
        }
        self.swap_static_parts(advice);
        self.push_code(
            Operator::Abha,
            "the advice is removed",
            Edit::one(advice.whole.clone(), ""),
            Effect::Advised,
        );
        self.rebind(advice);
    }

    fn remove_proceeds(&mut self, advice: &Advice) {
        let result = advice
            .result
            .as_deref()
            .filter(|_| advice.name.is_none())
            .unwrap_or("Object");
        for proceed in proceeds(self.context.text, advice) {
            let value = match result {
                _ if proceed.is_statement => String::new(),
                "void" => "{}".to_owned(),
                "boolean" => "false".to_owned(),
                "byte" | "char" | "short" | "long" | "float" | "double" => format!("({result}) 0"),
                "int" => "0".to_owned(),
                _ if proceed.gives_type => format!("(({result}) null)"),
                _ => "null".to_owned(),
            };
            self.push_code(
                Operator::Apsr,
                "a call to `proceed` is removed",
                Edit::one(proceed.call, value),
                Effect::Advised,
            );
        }
    }

    fn remove_guards(&mut self, advice: &Advice) {
        let text = self.context.text;
        let shown = |span: &Span| {
            text[span.clone()]
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        };
        for guard in guards(text, advice) {
            let (description, edit) = match guard {
                Guard::Then(condition) => (
                    format!("`{}` becomes `true`", shown(&condition)),
                    Edit::one(condition, "true"),
                ),
                Guard::Exit(condition) => (
                    format!("`{}` becomes `false`", shown(&condition)),
                    Edit::one(condition, "false"),
                ),
                Guard::Else(keyword) => (
                    "the `else` before `proceed` is removed".to_owned(),
                    Edit::one(keyword, ""),
                ),
                Guard::Case {
                    switch,
                    statement,
                    returns,
                } => {
                    let moved = shown(&statement);
                    let edit = match returns {
                        true => {
                            Edit::one(switch.start..switch.start, format!("if (true) {moved} "))
                        }
                        false => Edit(vec![
                            (statement, "{}".to_owned()),
                            (switch.end..switch.end, format!(" {moved}")),
                        ]),
                    };
                    ("`proceed` moves out of its `switch`".to_owned(), edit)
                }
            };
            self.push_code(Operator::Aper, description, edit, Effect::Advised);
        }
    }

    /// Spring has no enclosing join point.
    fn swap_static_parts(&mut self, advice: &Advice) {
        let start = advice.body.start;
        let in_body = tokens(&self.context.text[advice.body.clone()])
            .into_iter()
            .filter_map(|token| {
                let (from, to) = [(OWN_PART, ENCLOSING_PART), (ENCLOSING_PART, OWN_PART)]
                    .into_iter()
                    .find(|it| it.0 == token.text)?;
                Some((
                    start + token.start..start + token.end,
                    from,
                    to,
                    to.to_owned(),
                ))
                .filter(|_| advice.name.is_none())
            });
        let in_formals = advice.formals.iter().filter_map(|formal| {
            let pairs = [
                ("StaticPart", "EnclosingStaticPart"),
                ("EnclosingStaticPart", "StaticPart"),
            ];
            let (from, to) = pairs
                .into_iter()
                .find(|it| formal.type_name.rsplit('.').next() == Some(it.0))?;
            Some((
                formal.type_span.clone(),
                from,
                to,
                format!("org.aspectj.lang.JoinPoint.{to}"),
            ))
        });
        for (span, from, to, text) in in_body.chain(in_formals) {
            if !self.context.is_spring {
                self.push_code(
                    Operator::Ajsc,
                    format!("`{from}` becomes `{to}`"),
                    Edit::one(span, text),
                    Effect::Advised,
                );
            }
        }
    }

    /// Binds the advice to each other pointcut of its aspect that gives it the same formals.
    fn rebind(&mut self, advice: &Advice) {
        let (written, tree) = (&advice.pointcut, &advice.pointcut.tree);
        let own = self.bound(written, tree);
        let mut others = self.references_binding(&own);
        for other in self
            .owner
            .advice
            .iter()
            .filter(|it| it.pointcut.is_quoted == written.is_quoted)
        {
            let theirs = bound(&other.formals, &other.pointcut, &other.pointcut.tree);
            let has = |formal: &&Formal| {
                own.iter()
                    .any(|it| (&it.name, &it.type_name) == (&formal.name, &formal.type_name))
            };
            if theirs.len() == own.len() && theirs.iter().all(has) {
                others.push(other.pointcut.text().trim().to_owned());
            }
        }
        let current = written.text().replace(' ', "");
        for other in others.iter().filter(|it| it.replace(' ', "") != current) {
            self.replace(Operator::Abpr, written, tree, tree.span.clone(), other);
        }
    }
}

/// `None` where a bound value would have nothing to come from.
fn of_kind(advice: &Advice, kind: AdviceKind) -> Option<Edit> {
    let word = words(kind).split_once(' ').map(|(_, word)| word);
    let keyword = advice.keyword.clone();
    let mut parts = match &advice.style {
        Style::Code {
            binding: Some(binding),
            ..
        } if word.is_some() => vec![(binding.clone(), word?.to_owned())],
        Style::Code { clause, .. } => vec![
            (keyword, words(kind).split(' ').next()?.to_owned()),
            (
                clause.clone(),
                word.map_or_else(String::new, |word| format!(" {word}")),
            ),
        ],
        Style::Annotation { pointcut, binding } => {
            let mut parts = vec![(keyword, annotation(&format!("{kind:?}")))];
            parts.extend(
                pointcut
                    .clone()
                    .filter(|_| word.is_none())
                    .map(|it| (it, "value".to_owned())),
            );
            if let Some(binding) = binding {
                parts.push((binding.clone(), word?.to_owned()));
            }
            parts
        }
    };
    parts.sort_by_key(|(span, _)| span.start);
    Some(Edit(parts))
}
