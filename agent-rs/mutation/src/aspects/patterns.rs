//! The operators that change one designator, or the pattern that it holds.

use pickglass_aspectj::source::Written;
use pickglass_aspectj::{Expression, Form, Parts, Role, Span, TypeName};

use super::{Maker, resolve};
use crate::Operator;

const KEYWORDS: [&str; 9] = [
    "void", "boolean", "byte", "char", "short", "int", "long", "float", "double",
];

/// An operator, a span of the pointcut's text, and what replaces that.
type Replacement = (Operator, Span, String);

impl Maker<'_> {
    pub(super) fn patterns(&mut self, written: &Written, node: &Expression) {
        let text = written.text();
        let found = match &node.form {
            Form::Flow { name, .. } => match &text[name.clone()] {
                "cflow" => vec![(Operator::Pccc, name.clone(), "cflowbelow".to_owned())],
                "cflowbelow" => vec![(Operator::Pccc, name.clone(), "cflow".to_owned())],
                _ => Vec::new(),
            },
            Form::Primitive { name, operand } => {
                let designator = &text[name.clone()];
                let parts = Parts::of(text, designator, operand.clone());
                // These take no wildcard but a lone `*`.
                let is_dynamic = matches!(designator, "this" | "target" | "args");
                let mut found = self.designators(designator, name, &parts, text);
                for name in parts
                    .types
                    .iter()
                    .filter(|it| !is_dynamic || !self.is_formal(&text[it.span.clone()]))
                {
                    found.extend(self.relatives(written, name));
                    found.extend(type_wildcards(text, name, is_dynamic));
                }
                found.extend(members(text, &parts));
                found.extend(self.parameters(text, &parts, is_dynamic));
                found.extend(thrown(text, &parts));
                found.extend(operators(text, &parts));
                found
            }
            _ => Vec::new(),
        };
        for (operator, span, replacement) in found {
            self.replace(operator, written, node, span, &replacement);
        }
    }

    /// Spring has only `execution`, and refuses to start with the other kinds.
    fn designators(
        &self,
        designator: &str,
        span: &Span,
        parts: &Parts,
        text: &str,
    ) -> Vec<Replacement> {
        let is_constructor = parts.name.clone().is_some_and(|name| &text[name] == "new");
        let (operator, family): (_, &[&str]) = match designator {
            "this" | "target" => (Operator::Pctt, &["this", "target"]),
            "@this" | "@target" if !self.context.is_spring => {
                (Operator::Pctt, &["@this", "@target"])
            }
            _ if self.context.is_spring => return Vec::new(),
            "get" | "set" => (Operator::Pcgs, &["get", "set"]),
            "call" | "execution" if !is_constructor => (Operator::Pcce, &["call", "execution"]),
            "call" | "execution" | "initialization" | "preinitialization" => (
                Operator::Pcce,
                &["call", "execution", "initialization", "preinitialization"],
            ),
            _ => return Vec::new(),
        };
        family
            .iter()
            .map(|other| (operator, span.clone(), (*other).to_owned()))
            .collect()
    }

    fn relatives(&self, written: &Written, name: &TypeName) -> Vec<Replacement> {
        let hierarchy = self.context.hierarchy;
        let spelled = &written.text()[name.span.clone()];
        let Some(class) = resolve(
            spelled,
            self.context.file,
            self.owner,
            written.is_quoted,
            hierarchy,
        ) else {
            return Vec::new();
        };
        let mut supertypes = hierarchy.supertypes(&class).unwrap_or_default();
        if supertypes.len() > 1 {
            supertypes.retain(|it| it != "java/lang/Object");
        }
        let wider = supertypes.into_iter().map(|it| (Operator::Pwsr, it));
        let narrower = hierarchy
            .subtypes(&class)
            .into_iter()
            .map(|it| (Operator::Pssr, it));
        let relatives = wider.chain(narrower);
        relatives
            .map(|(operator, it)| (operator, name.span.clone(), it.replace(['/', '$'], ".")))
            .collect()
    }

    fn parameters(&self, text: &str, parts: &Parts, is_dynamic: bool) -> Vec<Replacement> {
        let Some(list) = &parts.parameters else {
            return Vec::new();
        };
        let items: Vec<_> = list.items.iter().map(|it| &text[it.clone()]).collect();
        let mut lists = Vec::from_iter(items.is_empty().then(|| vec![".."]));
        for (at, &item) in items.iter().enumerate() {
            let mut changed = items.clone();
            match item {
                ".." => drop(changed.remove(at)),
                // `args` may hold one `..`, and must go on binding its formals.
                _ if is_dynamic && (items.contains(&"..") || self.is_formal(item)) => continue,
                _ => changed[at] = "..",
            }
            lists.push(changed);
        }
        let spelled = lists
            .into_iter()
            .map(|items| format!("({})", items.join(", ")));
        spelled
            .map(|it| (Operator::Popl, list.span.clone(), it))
            .collect()
    }
}

fn type_wildcards(text: &str, name: &TypeName, is_dynamic: bool) -> Vec<Replacement> {
    let (span, spelled) = (&name.span, &text[name.span.clone()]);
    let with_plus = span.start..span.end + usize::from(name.has_plus);
    // Type arguments cannot follow a wildcard.
    let is_generic = text[with_plus.end..].trim_start().starts_with('<');
    let mut found =
        Vec::from_iter((!is_generic).then(|| (Operator::Pwiw, with_plus.clone(), "*".to_owned())));
    if name.has_plus {
        found.push((Operator::Pswr, with_plus, spelled.to_owned()));
    }
    if is_dynamic || is_generic || KEYWORDS.contains(&spelled) {
        return found;
    }
    if !name.has_plus && !spelled.ends_with(['*', '.']) {
        found.push((Operator::Pwiw, span.clone(), format!("{spelled}+")));
    }
    let mut start = span.start;
    for segment in spelled.split('.') {
        found.extend(word_wildcards(segment, start..start + segment.len()));
        start += segment.len() + 1;
    }
    let gaps = spelled.match_indices("..").map(|(at, _)| span.start + at);
    found.extend(gaps.map(|at| (Operator::Pswr, at..at + 2, ".".to_owned())));
    // In `a..*(..)` the second dot is not part of the type's name.
    if name.role == Role::Subject && spelled.ends_with('.') {
        found.push((Operator::Pswr, span.end - 1..span.end, ".*".to_owned()));
    }
    found
}

fn word_wildcards(word: &str, span: Span) -> Vec<Replacement> {
    if matches!(word, "" | "*" | "new") {
        return Vec::new();
    }
    let wider = [
        Some("*".to_owned()),
        (!word.ends_with('*')).then(|| format!("{word}*")),
        (!word.starts_with('*')).then(|| format!("*{word}")),
    ];
    let narrower = word
        .match_indices('*')
        .map(|(at, _)| [&word[..at], &word[at + 1..]].concat());
    (wider.into_iter().flatten().map(|it| (Operator::Pwiw, it)))
        .chain(narrower.map(|it| (Operator::Pswr, it)))
        .map(|(operator, it)| (operator, span.clone(), it))
        .collect()
}

fn members(text: &str, parts: &Parts) -> Vec<Replacement> {
    let name = parts
        .name
        .iter()
        .flat_map(|name| word_wildcards(&text[name.clone()], name.clone()));
    let modifiers = parts
        .modifiers
        .iter()
        .map(|it| (Operator::Pwiw, it.clone(), String::new()));
    let annotations = parts
        .annotations
        .iter()
        .map(|it| (Operator::Pwar, it.clone(), String::new()));
    name.chain(modifiers).chain(annotations).collect()
}

fn thrown(text: &str, parts: &Parts) -> Vec<Replacement> {
    let Some((clause, items)) = &parts.throws else {
        return Vec::new();
    };
    let mut found = vec![(Operator::Poec, clause.clone(), String::new())];
    for (at, item) in items.iter().enumerate() {
        let spelled = &text[item.clone()];
        let negated = spelled
            .strip_prefix('!')
            .map_or_else(|| format!("!{spelled}"), str::to_owned);
        found.push((Operator::Poec, item.clone(), negated));
        found.extend(without(items, at).map(|span| (Operator::Poec, span, String::new())));
    }
    found
}

/// The span of one item of several, with the separator on one side of it.
pub(super) fn without(items: &[Span], at: usize) -> Option<Span> {
    match items.get(at + 1) {
        Some(next) => Some(items[at].start..next.start),
        None => Some(items[at.checked_sub(1)?].end..items[at].end),
    }
}

fn operators(text: &str, parts: &Parts) -> Vec<Replacement> {
    let is_thrown = |span: &&Span| {
        parts
            .throws
            .as_ref()
            .is_some_and(|(clause, _)| clause.contains(&span.start))
    };
    let mut found = Vec::new();
    for span in parts.operators.iter().filter(|it| !is_thrown(it)) {
        let other = match &text[span.clone()] {
            "&&" => "||",
            "||" => "&&",
            _ => "",
        };
        found.push((Operator::Pclo, span.clone(), other.to_owned()));
    }
    found
}
