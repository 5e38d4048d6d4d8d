//! The `[state]` table: what taint leaves out, what counts as an assertion, and models of libraries.

use std::str::FromStr;

use pickglass_state::{BUILT_IN, Flow, MessageAt, Model, Reads};

use super::Filter;
use super::keys::{filters, unknown_in_table};
use crate::Message;
use crate::document::Entry;

const KEYS: &[&str] = &["exclude", "assertions", "max-label-memory", "model"];
const MODEL_KEYS: &[&str] = &[
    "type",
    "methods",
    "descriptor",
    "flow",
    "approximate",
    "reads",
    "watches",
    "message",
    "arguments",
];

const DEFAULT_MEGABYTES: f64 = 256.0;

#[derive(Clone, Debug, Default)]
pub struct StateSettings {
    pub(crate) exclude: Vec<Filter>,
    assertions: Vec<Model>,
    /// A module's own before its parent's.
    models: Vec<Model>,
    megabytes: Option<f64>,
}

impl StateSettings {
    pub fn max_label_bytes(&self) -> usize {
        (self.megabytes.unwrap_or(DEFAULT_MEGABYTES) * 1024.0 * 1024.0) as usize
    }

    /// The user's models, then the built-in ones.
    pub fn models(&self) -> Result<Vec<Model>, Message> {
        let mut models = [&self.models[..], &self.assertions].concat();
        for (name, text) in BUILT_IN {
            let mut built_in = Self::default();
            for table in Entry::parse(text.as_bytes(), (*name).to_owned())?.table()? {
                built_in.apply(table, true)?;
            }
            models.append(&mut built_in.models);
        }
        Ok(models)
    }

    pub(super) fn apply(&mut self, table: &Entry, inherited: bool) -> Result<(), Message> {
        for entry in table.table()? {
            match entry.key.as_str() {
                "exclude" => self.exclude = filters(entry, inherited)?,
                "assertions" => {
                    self.assertions = entry
                        .list()?
                        .iter()
                        .map(assertion)
                        .collect::<Result<_, _>>()?;
                }
                "max-label-memory" => {
                    let megabytes = Some(entry.number()?).filter(|it| it.is_finite() && *it >= 0.0);
                    let megabytes =
                        megabytes.ok_or_else(|| entry.invalid("a number of megabytes"))?;
                    self.megabytes = Some(megabytes);
                }
                "model" => {
                    let items = entry.list().map_err(|error| {
                        error.with_help(
                            "start each model with `[[state.model]]`, in double brackets",
                        )
                    })?;
                    let own = items.iter().map(model).collect::<Result<Vec<_>, _>>()?;
                    self.models.splice(..0, own);
                }
                "all" | "executed" => {
                    return Err(entry.stray_key().with_help(format!(
                        "the nearest valid one is `check.state.{}`, under `[check]`",
                        entry.key
                    )));
                }
                _ => return Err(unknown_in_table(entry, KEYS)),
            }
        }
        Ok(())
    }
}

fn assertion(item: &Entry) -> Result<Model, Message> {
    let parts = item.string()?.trim().rsplit_once('.');
    let (class, method) = parts
        .filter(|(class, method)| is_name(class) && is_name(method))
        .ok_or_else(|| {
            item.invalid(
                "a list of methods with their classes, such as `com.acme.Checks.assertOrder`",
            )
            .with_note("`*` stands for any characters, as in `com.acme.Checks.*`")
        })?;
    Ok(Model {
        reads: Reads::All,
        watches: true,
        ..Model::new(spellings(class), vec![method.to_owned()], Flow::Check)
    })
}

fn model(item: &Entry) -> Result<Model, Message> {
    let (mut model, mut flow) = (Model::new(Vec::new(), Vec::new(), Flow::Summary), None);
    for entry in item.table()? {
        match entry.key.as_str() {
            "type" => {
                let names = names(entry, "a class's name with dots, such as `com.acme.Bag`")?;
                model.types = names.iter().flat_map(|name| spellings(name)).collect();
            }
            "methods" => model.methods = names(entry, "a list of methods' names, such as `add*`")?,
            "descriptor" => model.descriptor = Some(descriptor(entry)?),
            "flow" => flow = Some(choice(entry, "flow", Flow::names())?),
            "approximate" => model.approximate = entry.boolean()?,
            "reads" => model.reads = choice(entry, "extent", Reads::NAMES)?,
            "watches" => model.watches = entry.boolean()?,
            "message" => model.message = Some(choice(entry, "place", MessageAt::NAMES)?),
            "arguments" => {
                let count = Some(entry.number()?).filter(|it| it.fract() == 0.0 && *it >= 0.0);
                model.arguments =
                    count.ok_or_else(|| entry.invalid("a number of arguments"))? as usize;
            }
            _ => return Err(unknown_in_table(entry, MODEL_KEYS)),
        }
    }
    let missing = |key| {
        Message::error(format!("this `[[state.model]]` has no `{key}`")).at(item.origin.excerpt(""))
    };
    for (key, patterns) in [("type", &model.types), ("methods", &model.methods)] {
        if patterns.is_empty() {
            return Err(missing(key));
        }
    }
    model.flow = flow.ok_or_else(|| missing("flow"))?;
    for entry in item.table()? {
        let needs = match entry.key.as_str() {
            "reads" | "message" if model.flow != Flow::Check => "`flow = \"check\"`",
            "watches" if !matches!(model.flow, Flow::Check | Flow::Subject) => {
                "the flow `check` or `subject`"
            }
            "arguments" if model.message.is_none() => "`message`",
            _ => continue,
        };
        let title = format!("`{}` has no effect without {needs}", entry.key);
        return Err(Message::error(title).at(entry.origin.excerpt("")));
    }
    Ok(model)
}

fn descriptor(entry: &Entry) -> Result<String, Message> {
    let text = Some(entry.string()?.trim()).filter(|text| text.starts_with(['(', '*']));
    text.map(str::to_owned)
        .ok_or_else(|| entry.invalid("a JVM method descriptor, such as `(I)V` or `(I*`"))
}

fn choice<T: FromStr>(entry: &Entry, what: &str, names: &[&str]) -> Result<T, Message> {
    let name = names[entry.one_of(what, names)?];
    name.parse().map_err(|_| entry.invalid(what))
}

/// One name, or a list of them.
fn names(entry: &Entry, expected: &str) -> Result<Vec<String>, Message> {
    let items = entry
        .string()
        .map_or_else(|_| entry.list(), |_| Ok(vec![entry.clone()]))?;
    if items.is_empty() {
        return Err(entry.invalid(expected));
    }
    let names = items.iter().map(|item| {
        let name = Some(item.string()?.trim()).filter(|name| is_name(name));
        name.map(str::to_owned)
            .ok_or_else(|| item.invalid(expected))
    });
    names.collect()
}

fn is_name(text: &str) -> bool {
    let is_foreign =
        |character: char| character.is_whitespace() || "/\\,;:#[](){}".contains(character);
    !text.contains(is_foreign) && !text.split('.').any(str::is_empty)
}

/// A nested class is written with a dot in source, and with a `$` in its class file.
fn spellings(class: &str) -> Vec<String> {
    let mut spellings = vec![class.to_owned()];
    let outer = class.match_indices('.').map(|(at, _)| at + 1).chain([0]);
    let outer = outer
        .filter(|&at| class[at..].starts_with(char::is_uppercase))
        .min();
    if let Some((package, nested)) = outer
        .map(|at| class.split_at(at))
        .filter(|(_, it)| it.contains('.'))
    {
        spellings.push([package, &nested.replace('.', "$")].concat());
    }
    spellings
}
