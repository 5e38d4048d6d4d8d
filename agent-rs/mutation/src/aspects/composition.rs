//! The operators that change how a pointcut is put together.

use pickglass_aspectj::source::{Formal, Written};
use pickglass_aspectj::{Expression, Form};

use super::Maker;
use super::formulas::is_static;
use super::patterns::without;
use crate::Operator;

impl<'a> Maker<'a> {
    pub(super) fn composition(&mut self, written: &Written, node: &Expression) {
        let text = written.text();
        let (parts, operators) = match &node.form {
            Form::All { parts, operators } | Form::Any { parts, operators } => (parts, operators),
            Form::Not(inner) => {
                return self.replace(
                    Operator::Pclo,
                    written,
                    node,
                    node.span.start..inner.span.start,
                    "",
                );
            }
            _ => return,
        };
        for operator in operators {
            let other = match &text[operator.clone()] {
                "&&" => "||",
                "||" => "&&",
                "and" => "or",
                _ => "and",
            };
            self.replace(Operator::Pclo, written, node, operator.clone(), other);
        }
        let spans: Vec<_> = parts.iter().map(|part| part.span.clone()).collect();
        for (at, part) in parts.iter().enumerate() {
            let bound = self.bound(written, part);
            // Nothing can be bound under a negation.
            if bound.is_empty() && !matches!(part.form, Form::Not(_)) {
                let first = part.span.start..text.ceil_char_boundary(part.span.start + 1);
                self.replace(
                    Operator::Pclo,
                    written,
                    part,
                    first.clone(),
                    &format!("!{}", &text[first]),
                );
            }
            let is_annotation =
                text[part.span.clone()].starts_with('@') && matches!(node.form, Form::All { .. });
            if let Some(span) = without(&spans, at).filter(|_| is_annotation && bound.is_empty()) {
                self.replace(Operator::Pwar, written, node, span, "");
            }
            for reference in self.references_binding(&bound) {
                self.replace(Operator::Pccr, written, part, part.span.clone(), &reference);
            }
        }
    }

    /// The member's formals that a part of its pointcut binds.
    pub(super) fn bound(&self, written: &Written, part: &Expression) -> Vec<&'a Formal> {
        bound(self.formals, written, part)
    }

    /// A reference to each other pointcut of the type that binds formals of just these types.
    pub(super) fn references_binding(&self, bound: &[&Formal]) -> Vec<String> {
        let others =
            (self.owner.pointcuts.iter()).filter(|it| Some(it.name.as_str()) != self.pointcut);
        let references = others.filter_map(|other| {
            let mut unused = bound.to_vec();
            let mut take = |wanted: &Formal| {
                let at = unused
                    .iter()
                    .position(|it| it.type_name == wanted.type_name)?;
                Some(unused.remove(at).name.as_str())
            };
            let arguments = other
                .formals
                .iter()
                .map(&mut take)
                .collect::<Option<Vec<_>>>()?;
            unused
                .is_empty()
                .then(|| format!("{}({})", other.name, arguments.join(", ")))
        });
        references.collect()
    }
}

pub(super) fn bound<'f>(
    formals: &'f [Formal],
    written: &Written,
    part: &Expression,
) -> Vec<&'f Formal> {
    let binding = part
        .primitives(written.text())
        .filter(|(name, _)| *name != "if" && !is_static(name));
    let names: Vec<_> = binding
        .flat_map(|(_, operand)| operand.split(',').map(str::trim))
        .collect();
    formals
        .iter()
        .filter(|it| names.contains(&it.name.as_str()))
        .collect()
}
