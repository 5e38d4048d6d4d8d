//! Turns pointcuts into the formulas that the shadow table compares.

use pickglass_aspectj::source::{Formal, Type, Written};
use pickglass_aspectj::{Expression, Form, Span};

use super::{Effect, Maker};
use crate::table::{Comparison, Formula, Primitive};

/// Named pointcuts are followed this many times in one formula, which also ends a cycle.
const MAX_REFERENCES: usize = 50;

/// Whether the weaver decides a designator by the shadow alone.
pub(super) fn is_static(designator: &str) -> bool {
    matches!(
        designator,
        "call"
            | "execution"
            | "get"
            | "set"
            | "handler"
            | "initialization"
            | "preinitialization"
            | "staticinitialization"
            | "within"
            | "withincode"
    )
}

/// The formula of a pointcut in this type, whose file has these imports.
pub fn formula(owner: &Type, imports: &[String], formals: &[Formal], written: &Written) -> Formula {
    Builder::new(owner, imports).build(&written.tree, written.text(), formals)
}

struct Builder<'a> {
    owner: &'a Type,
    imports: &'a [String],
    references_left: usize,
    /// The text of each `cflow` and its inner pointcut, whose shadows the weaver changes too.
    flows: Vec<(String, Formula)>,
    /// The named pointcuts that it could not follow, which may hold one.
    unknown: Vec<String>,
}

impl<'a> Builder<'a> {
    fn new(owner: &'a Type, imports: &'a [String]) -> Self {
        Self {
            owner,
            imports,
            references_left: MAX_REFERENCES,
            flows: Vec::new(),
            unknown: Vec::new(),
        }
    }

    fn build(&mut self, node: &Expression, text: &str, formals: &[Formal]) -> Formula {
        let spelled = text[node.span.clone()].to_owned();
        let mut all = |parts: &[Expression]| {
            parts
                .iter()
                .map(|it| self.build(it, text, formals))
                .collect()
        };
        let (name, operand) = match &node.form {
            Form::All { parts, .. } => return Formula::All(all(parts)),
            Form::Any { parts, .. } => return Formula::Any(all(parts)),
            Form::Not(inner) => return Formula::Not(Box::new(self.build(inner, text, formals))),
            Form::Group(inner) => return self.build(inner, text, formals),
            Form::Flow { inner, .. } => {
                let entries = self.build(inner, text, formals);
                self.flows.push((spelled.clone(), entries));
                return opaque(spelled);
            }
            Form::Primitive { name, operand } => (&text[name.clone()], &text[operand.clone()]),
        };
        let question = match name {
            _ if is_static(name) => spelled.clone(),
            "this" | "target" | "args" | "@annotation" | "@within" | "@withincode" => {
                let type_of = |item: &'_ str| {
                    let formal = formals.iter().find(|it| it.name == item.trim());
                    formal.map_or_else(|| item.to_owned(), |it| self.qualified(&it.type_name))
                };
                format!(
                    "{name}({})",
                    operand
                        .split(',')
                        .map(type_of)
                        .collect::<Vec<_>>()
                        .join(",")
                )
            }
            "if" | "bean" | "adviceexecution" | "@this" | "@target" | "@args" => {
                return opaque(spelled);
            }
            _ => return self.reference(name, spelled),
        };
        Formula::Primitive(Primitive {
            text: spelled,
            question: Some(question),
            is_static: is_static(name),
        })
    }

    /// A formal's type is named with the file's imports, which a pointcut in a string does not see.
    fn qualified(&self, name: &str) -> String {
        let first = name.split(['.', '[', '<']).next().unwrap_or(name);
        let mut imports = self.imports.iter().filter_map(|it| it.rsplit_once('.'));
        match imports.find(|(_, simple)| *simple == first) {
            Some((package, _)) => format!("{package}.{name}"),
            None => name.to_owned(),
        }
    }

    /// A subaspect can override the pointcuts of an abstract one, so those are not followed.
    fn reference(&mut self, name: &str, spelled: String) -> Formula {
        let owner = self.owner;
        let named = owner.pointcuts.iter().find(|it| it.name == name);
        match named.and_then(|it| Some((it, it.definition.as_ref()?))) {
            Some((named, written)) if !owner.is_abstract && self.references_left > 0 => {
                self.references_left -= 1;
                // The reference itself stands for what it binds, and for the types of its arguments.
                let inner = self.build(&written.tree, written.text(), &named.formals);
                if named.formals.is_empty() {
                    inner
                } else {
                    Formula::All(vec![inner, opaque(spelled)])
                }
            }
            _ => {
                self.unknown.push(spelled.clone());
                opaque(spelled)
            }
        }
    }
}

fn opaque(text: String) -> Formula {
    Formula::Primitive(Primitive {
        text,
        question: None,
        is_static: false,
    })
}

/// The pointcut of the innermost `cflow` around an offset, or else the whole.
fn root(tree: &Expression, offset: usize) -> &Expression {
    let flows = tree
        .nodes()
        .into_iter()
        .filter_map(|node| match &node.form {
            Form::Flow { inner, .. } => Some(&**inner),
            _ => None,
        });
    flows
        .rev()
        .find(|inner| inner.span.contains(&offset))
        .unwrap_or(tree)
}

impl Maker<'_> {
    /// What it can do to replace a span of a pointcut with this text.
    pub(super) fn effect(&self, written: &Written, span: &Span, replacement: &str) -> Effect {
        let old = written.text();
        let new = [&old[..span.start], replacement, &old[span.end..]].concat();
        let is_per_clause = self
            .owner
            .per_clause
            .as_ref()
            .is_some_and(|it| std::ptr::eq(it, written));
        let Some(tree) = Expression::parse(&new)
            .ok()
            .filter(|_| !written.is_shared() && !is_per_clause)
        else {
            return Effect::Any;
        };
        let is_decisive = written.tree.nodes().iter().any(|node| match &node.form {
            Form::Primitive { name, operand } => {
                is_static(&old[name.clone()])
                    && (span == name || operand.start <= span.start && span.end <= operand.end)
            }
            _ => false,
        });
        let (old_root, new_root) = match is_decisive {
            true => (root(&written.tree, span.start), root(&tree, span.start)),
            false => (&written.tree, &tree),
        };
        let builder = || Builder::new(self.owner, &self.context.file.imports);
        let (mut before, mut after) = (builder(), builder());
        let old = before.build(old_root, old, self.formals);
        let new = after.build(new_root, &new, self.formals);
        if !after.unknown.iter().all(|it| before.unknown.contains(it)) {
            return Effect::Any;
        }
        let flows = after.flows.into_iter();
        let new_flows = flows.filter(|it| !before.flows.contains(it));
        let entries: Vec<_> = new_flows.map(|(_, entries)| entries).collect();
        Effect::Shadows(Comparison {
            old,
            new,
            is_decisive: is_decisive && entries.is_empty(),
            besides: Formula::Any(entries),
            place: old_root.span.start,
        })
    }

    /// What it can do to make an advice apply at more of the shadows that its pointcut selects.
    pub(super) fn widening(&self, written: &Written) -> Effect {
        let nowhere = || Formula::Any(Vec::new());
        Effect::Shadows(Comparison {
            old: nowhere(),
            new: nowhere(),
            besides: formula(
                self.owner,
                &self.context.file.imports,
                self.formals,
                written,
            ),
            is_decisive: false,
            place: written.tree.span.start,
        })
    }
}
