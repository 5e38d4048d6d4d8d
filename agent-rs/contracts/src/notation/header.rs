//! The title, and the declarations of participants.

use super::lines::{Line, Lines, is_end, keyword};
use super::{arrow, label};
use crate::fault::{Fault, Result};
use crate::java;

const KINDS: &[&str] = &[
    "participant",
    "actor",
    "boundary",
    "control",
    "entity",
    "database",
    "collections",
    "queue",
];

#[derive(Debug)]
pub struct Title {
    pub name: String,
    pub is_always: bool,
    /// Each type and name.
    pub parameters: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    pub type_name: String,
    pub is_actor: bool,
}

pub fn is_kind(word: &str) -> bool {
    KINDS.iter().any(|kind| word.eq_ignore_ascii_case(kind))
}

impl Title {
    pub fn read(line: Line, rest: &str, lines: &mut Lines) -> Result<Self> {
        let mut text = rest.trim_start_matches(':').trim();
        if text.is_empty() {
            let body = lines.until(line, "end title", |it| is_end(it, &["title"]))?;
            text = body.first().map_or("", |first| first.text);
        }
        let text = label::unstyled(text);
        let (marks, text) = label::stereotypes(&text, &["always"], line.number)?;
        let form = || {
            Fault::new(
                line.number,
                "write the title as `title Name(Type first, Type second)`",
            )
        };
        if ["<always", "always>"]
            .iter()
            .any(|it| text.to_lowercase().contains(it))
        {
            return Err(Fault::new(
                line.number,
                "write this as `title <<always>> Name`",
            ));
        }
        let named = java::application(text).filter(|it| !it.0.is_empty());
        let (name, parameters, _) = named.ok_or_else(form)?;
        let parameter = |text: &str| {
            let end = text.trim_end_matches(|it: char| it.is_alphanumeric() || "_$".contains(it));
            let (type_name, name) = (end.trim(), &text[end.len()..]);
            let is_whole =
                !type_name.is_empty() && !type_name.ends_with('.') && java::is_identifier(name);
            let parameter = is_whole.then(|| (type_name.to_owned(), name.to_owned()));
            parameter.ok_or_else(|| form().on(text))
        };
        let parameters = java::split_declarations(parameters.unwrap_or_default());
        Ok(Self {
            name: name.to_owned(),
            is_always: !marks.is_empty(),
            parameters: parameters
                .into_iter()
                .map(parameter)
                .collect::<Result<_>>()?,
        })
    }
}

impl Declaration {
    pub fn read(line: Line, kind: &str, rest: &str, lines: &mut Lines) -> Result<Self> {
        let form = || {
            Fault::new(
                line.number,
                format!("write this as `{kind} \"app.Type\" as name`"),
            )
        };
        let (first, after) = arrow::name(rest).ok_or_else(form)?;
        let (name, shown) = match keyword(after, "as") {
            None => (first, first),
            Some(second) => match arrow::name(second).ok_or_else(form)? {
                (shown, _) if second.starts_with('"') => (first, shown),
                (name, _) => (name, first),
            },
        };
        if rest.ends_with('[') {
            lines.until(line, "]", |it| it == "]")?;
        }
        // UML writes an object as `name : Type`.
        let shown = label::unstyled(shown);
        let type_name = shown.rsplit(':').next().unwrap_or_default();
        Ok(Self {
            name: name.to_owned(),
            type_name: label::unstyled(type_name),
            is_actor: kind.eq_ignore_ascii_case("actor"),
        })
    }

    /// From what follows `create`.
    pub fn created(line: Line, rest: &str, lines: &mut Lines) -> Result<Self> {
        let kind = KINDS
            .iter()
            .find_map(|kind| keyword(rest, kind))
            .filter(|it| !it.is_empty());
        Self::read(line, "create", kind.unwrap_or(rest), lines)
    }
}
