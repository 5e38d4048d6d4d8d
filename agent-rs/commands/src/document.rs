//! TOML files and properties as one kind of tree, in which every key and value knows its place.
//!
//! Settings are read from this tree, not through serde, so that a mistake in a property gets the
//! same message as one in a file.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use pickglass_report::message::{Excerpt, Mark};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::limits::{self, MAX_TOML_BYTES};
use crate::{Message, paths};

#[derive(Debug, PartialEq, Eq)]
struct Text {
    path: Option<String>,
    content: String,
}

/// Where a key or a value was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    text: Arc<Text>,
    pub(crate) span: Range<usize>,
}

impl Origin {
    pub(crate) fn excerpt(&self, label: &str) -> Excerpt {
        Excerpt::Text {
            path: self.text.path.clone(),
            text: self.text.content.clone(),
            marks: vec![Mark {
                span: self.span.clone(),
                label: label.to_owned(),
                primary: true,
            }],
        }
    }

    fn with_span(&self, span: Range<usize>) -> Self {
        Self {
            text: Arc::clone(&self.text),
            span,
        }
    }
}

/// A key with its value. The items of a list carry the list's key.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) key: String,
    /// The keys from the top down to this one, joined with dots.
    pub(crate) name: String,
    pub(crate) key_origin: Origin,
    pub(crate) origin: Origin,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    String(String),
    Number(f64),
    Boolean(bool),
    Date,
    List(Vec<Entry>),
    Table(Vec<Entry>),
    /// A property's text, which becomes whatever type its key asks for.
    Untyped(String),
}

impl Entry {
    /// Reads a TOML file as a table. Messages call the file `shown`.
    pub(crate) fn read(path: &Path, shown: String) -> Result<Self, Message> {
        let bytes = limits::read(path, MAX_TOML_BYTES)
            .map_err(|cause| paths::failure("read", path, cause))?;
        Self::parse(&bytes, shown)
    }

    pub(crate) fn parse(bytes: &[u8], shown: String) -> Result<Self, Message> {
        let (content, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let text = Arc::new(Text {
            path: Some(shown),
            content: content.into_owned(),
        });
        let whole = Origin {
            text: Arc::clone(&text),
            span: 0..0,
        };
        if malformed && let Some(start) = text.content.find(char::REPLACEMENT_CHARACTER) {
            let span = start..start + char::REPLACEMENT_CHARACTER.len_utf8();
            return Err(
                Message::error("this file is not UTF-8, which TOML requires")
                    .at(whole.with_span(span).excerpt(""))
                    .with_help("save the file as UTF-8"),
            );
        }
        let table = DeTable::parse(&text.content).map_err(|error| syntax_error(&whole, &error))?;
        let mut top = Self::top(whole);
        top.value = top.convert_table(table.get_ref());
        Ok(top)
    }

    /// Makes the table that says the same as `-Dpickglass.KEY=VALUE`.
    pub(crate) fn from_property(flag: &str, key: &str, value: &str) -> Self {
        let prefix = format!("{flag}pickglass.");
        let content = format!("{prefix}{key}={value}");
        let value_span = content.len() - value.len()..content.len();
        let origin = Origin {
            text: Arc::new(Text {
                path: None,
                content,
            }),
            span: value_span,
        };
        let mut value = Value::Untyped(value.trim().to_owned());
        let mut end = key.len();
        for part in key.rsplit('.') {
            let start = end - part.len();
            value = Value::Table(vec![Self {
                key: part.to_owned(),
                name: key[..end].to_owned(),
                key_origin: origin.with_span(prefix.len() + start..prefix.len() + end),
                origin: origin.clone(),
                value,
            }]);
            end = start.saturating_sub(1);
        }
        Self {
            value,
            ..Self::top(origin)
        }
    }

    fn top(origin: Origin) -> Self {
        Self {
            key: String::new(),
            name: String::new(),
            key_origin: origin.clone(),
            origin,
            value: Value::Table(Vec::new()),
        }
    }

    fn convert_table(&self, table: &DeTable<'_>) -> Value {
        let mut entries: Vec<Self> = table
            .iter()
            .map(|(key, value)| {
                let dot = if self.name.is_empty() { "" } else { "." };
                let child = Self {
                    key: key.get_ref().to_string(),
                    name: format!("{}{dot}{}", self.name, key.get_ref()),
                    ..Self::top(self.origin.with_span(key.span()))
                };
                child.holding(value)
            })
            .collect();
        // The first mistake in the file is the one to report.
        entries.sort_by_key(|entry| entry.key_origin.span.start);
        Value::Table(entries)
    }

    fn holding(&self, value: &Spanned<DeValue<'_>>) -> Self {
        let converted = match value.get_ref() {
            DeValue::String(text) => Value::String(text.to_string()),
            DeValue::Integer(number) => Value::Number(
                i64::from_str_radix(number.as_str(), number.radix())
                    .map_or(f64::NAN, |number| number as f64),
            ),
            DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(truth) => Value::Boolean(*truth),
            DeValue::Datetime(_) => Value::Date,
            DeValue::Array(items) => {
                Value::List(items.iter().map(|item| self.holding(item)).collect())
            }
            DeValue::Table(table) => self.convert_table(table),
        };
        Self {
            origin: self.origin.with_span(value.span()),
            value: converted,
            ..self.clone()
        }
    }

    pub(crate) fn is_property(&self) -> bool {
        matches!(self.value, Value::Untyped(_))
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    pub(crate) fn table(&self) -> Result<&[Self], Message> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.mistyped("a table of keys")),
        }
    }

    pub(crate) fn list(&self) -> Result<Vec<Self>, Message> {
        match &self.value {
            Value::List(items) => Ok(items.clone()),
            Value::Untyped(text) => Ok(text
                .split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .map(|item| Self {
                    value: Value::Untyped(item.to_owned()),
                    ..self.clone()
                })
                .collect()),
            Value::String(text) => Err(self
                .mistyped("a list")
                .with_help(format!("write {} = [{text:?}]", self.key))),
            _ => Err(self.mistyped("a list")),
        }
    }

    pub(crate) fn string(&self) -> Result<&str, Message> {
        match &self.value {
            Value::String(text) | Value::Untyped(text) => Ok(text),
            _ => Err(self.mistyped("a string in quotes")),
        }
    }

    pub(crate) fn strings(&self) -> Result<Vec<String>, Message> {
        (self.list()?.iter())
            .map(|item| Ok(item.string()?.to_owned()))
            .collect()
    }

    pub(crate) fn number(&self) -> Result<f64, Message> {
        match &self.value {
            Value::Number(number) => Ok(*number),
            Value::Untyped(text) => text
                .parse()
                .map_err(|_| self.mistyped("a number, such as 80 or 72.5")),
            _ => Err(self.mistyped("a number, such as 80 or 72.5")),
        }
    }

    pub(crate) fn boolean(&self) -> Result<bool, Message> {
        match &self.value {
            Value::Boolean(truth) => Ok(*truth),
            // A bare `-Dpickglass.skip` reaches us as an empty value.
            Value::Untyped(text) if text.is_empty() || text.eq_ignore_ascii_case("true") => {
                Ok(true)
            }
            Value::Untyped(text) if text.eq_ignore_ascii_case("false") => Ok(false),
            _ => Err(self.mistyped("true or false")),
        }
    }

    /// The position of this string among `choices`.
    pub(crate) fn one_of(&self, what: &str, choices: &[&str]) -> Result<usize, Message> {
        let text = self.string()?;
        choices
            .iter()
            .position(|choice| choice.eq_ignore_ascii_case(text))
            .ok_or_else(|| {
                let message =
                    Message::error(format!("unknown {what} `{text}`")).at(self.origin.excerpt(""));
                suggest(message, text, choices)
            })
    }

    /// The error for a key that is none of `valid`.
    pub(crate) fn unknown_key(&self, valid: &[&str]) -> Message {
        suggest(self.stray_key(), &self.key, valid)
    }

    /// The error for a key that does not belong here, with no guess at what was meant.
    pub(crate) fn stray_key(&self) -> Message {
        Message::error(format!("unknown key `{}`", self.name)).at(self.key_origin.excerpt(""))
    }

    /// The error for a value that its key cannot take.
    pub(crate) fn invalid(&self, expected: &str) -> Message {
        Message::error(format!("`{}` must be {expected}", self.name)).at(self.origin.excerpt(""))
    }

    fn mistyped(&self, expected: &str) -> Message {
        let found = match self.value {
            Value::String(_) => "this is a string",
            Value::Number(_) => "this is a number",
            Value::Boolean(_) => "this is a boolean",
            Value::Date => "this is a date",
            Value::List(_) => "this is a list",
            Value::Table(_) => "this is a table",
            Value::Untyped(_) => "",
        };
        Message::error(format!("`{}` must be {expected}", self.name)).at(self.origin.excerpt(found))
    }
}

fn syntax_error(file: &Origin, error: &toml::de::Error) -> Message {
    let span = error.span().unwrap_or(0..0);
    let message = Message::error(format!("this is not valid TOML: {}", error.message()))
        .at(file.with_span(span.clone()).excerpt(""));
    // Text pasted from a web page brings characters that look right, so the excerpt alone would puzzle.
    let marked = file.text.content.get(span).unwrap_or_default();
    match marked
        .chars()
        .find(|character| "\u{a0}\u{200b}\u{202f}\u{3000}‘’“”".contains(*character))
    {
        Some(character) => message.with_help(format!(
            "replace the character U+{:04X} with a plain space or quote",
            u32::from(character)
        )),
        None => message,
    }
}

fn suggest(message: Message, written: &str, valid: &[&str]) -> Message {
    let written = written.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::jaro_winkler(&written, &name)
            + strsim::normalized_damerau_levenshtein(&written, &name)
    };
    let nearest = valid
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        Some(nearest) => message
            .with_help(format!("the nearest valid one is `{nearest}`"))
            .with_note(format!("valid here: {}", valid.join(", "))),
        None => message,
    }
}
