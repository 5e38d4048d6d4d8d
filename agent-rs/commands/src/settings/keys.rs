//! Every key of pickglass.toml, and the values that it takes.

use pickglass_report::Id;

use super::{Analysis, Filter, Ignore, Limit, Settings};
use crate::Message;
use crate::document::Entry;
use crate::scope::Pattern;

const TOP_KEYS: &[&str] = &[
    "analyses",
    "include",
    "exclude",
    "skip",
    "siblings",
    "since",
    "check",
    "state",
    "interference",
    "contracts",
    "mutation",
    "ignore",
];

/// The scores that `[check]` may name, by analysis.
const SCORES: &[(&str, &[&str])] = &[
    ("lines", &["all", "branches"]),
    (
        "dataflow",
        &[
            "all",
            "class",
            "observation",
            "activation",
            "aspect",
            "multi-aspect",
        ],
    ),
    ("state", &["all", "executed"]),
    ("advice", &["all", "branches", "matched", "unbypassed"]),
    ("interference", &["all", "decided"]),
    (
        "contracts",
        &[
            "all", "messages", "operands", "strings", "values", "deployed",
        ],
    ),
    ("mutation", &["all"]),
];

impl Settings {
    /// Overrides these settings with one file or property.
    pub(super) fn apply(&mut self, table: &Entry, inherited: bool) -> Result<(), Message> {
        for entry in table.table()? {
            match entry.key.as_str() {
                "analyses" => self.analyses = Some(analyses(entry)?),
                "include" => self.include = filters(entry, inherited)?,
                "exclude" => self.exclude = filters(entry, inherited)?,
                "skip" => self.skip = entry.boolean()?,
                "since" => self.since = reference(entry)?,
                "siblings" => self.spares_siblings = !entry.boolean()?,
                "check" => self.apply_check(entry)?,
                "state" => self.state.apply(entry, inherited)?,
                "interference" => self.apply_interference(entry)?,
                "contracts" => self.apply_contracts(entry)?,
                "mutation" => self.mutation.apply(entry, inherited)?,
                "ignore" => self.apply_ignores(entry, inherited)?,
                key if key == "max-unmeasured"
                    || SCORES.iter().any(|(analysis, _)| *analysis == key) =>
                {
                    return Err(entry.stray_key().with_help(format!(
                        "the nearest valid one is `check.{key}`, under `[check]`"
                    )));
                }
                _ => return Err(entry.unknown_key(TOP_KEYS)),
            }
        }
        Ok(())
    }

    fn apply_interference(&mut self, table: &Entry) -> Result<(), Message> {
        for entry in table.table()? {
            match entry.key.as_str() {
                "shortcuts" => self.interference.shortcuts = entry.boolean()?,
                "max-states" => {
                    let count = Some(entry.number()?).filter(|it| *it >= 1.0 && it.fract() == 0.0);
                    self.interference.max_states =
                        count.ok_or_else(|| entry.invalid("a whole number, 1 or more"))? as usize;
                }
                "all" | "decided" => {
                    return Err(entry.stray_key().with_help(
                        "a threshold belongs under `[check]`, as in `interference = { all = 100 }`",
                    ));
                }
                _ => return Err(unknown_in_table(entry, &["max-states", "shortcuts"])),
            }
        }
        Ok(())
    }

    fn apply_contracts(&mut self, table: &Entry) -> Result<(), Message> {
        for entry in table.table()? {
            match entry.key.as_str() {
                "fail" => self.tolerates_violations = !entry.boolean()?,
                key if SCORES
                    .iter()
                    .any(|it| it.0 == "contracts" && it.1.contains(&key)) =>
                {
                    return Err(entry.stray_key().with_help(
                        "a threshold belongs under `[check]`, as in `contracts = { all = 80 }`",
                    ));
                }
                _ => return Err(unknown_in_table(entry, &["fail"])),
            }
        }
        Ok(())
    }

    fn apply_check(&mut self, check: &Entry) -> Result<(), Message> {
        for entry in check.table()? {
            if entry.key == "max-unmeasured" {
                self.max_unmeasured = Some(limit(entry)?);
                continue;
            }
            if entry.key == "aggregate" {
                self.checks_aggregate = entry.boolean()?;
                continue;
            }
            let Some((analysis, names)) =
                SCORES.iter().find(|(analysis, _)| *analysis == entry.key)
            else {
                let valid: Vec<_> = SCORES
                    .iter()
                    .map(|(analysis, _)| *analysis)
                    .chain(["max-unmeasured", "aggregate"])
                    .collect();
                return Err(unknown_in_table(entry, &valid));
            };
            let scores = entry.table().map_err(|error| {
                error.with_help(if entry.is_property() {
                    format!("name the score, as in `pickglass.check.{analysis}.all=80`")
                } else {
                    format!("name the score, as in `{analysis} = {{ all = 80 }}`")
                })
            })?;
            for score in scores {
                if !names.contains(&score.key.as_str()) {
                    return Err(score.unknown_key(names));
                }
                self.thresholds
                    .insert(format!("{analysis}.{}", score.key), limit(score)?);
            }
        }
        Ok(())
    }

    fn apply_ignores(&mut self, list: &Entry, inherited: bool) -> Result<(), Message> {
        let items = list.list().map_err(|error| {
            error.with_help("start each entry with `[[ignore]]`, in double brackets")
        })?;
        for item in &items {
            let (id, reason) = if item.is_property() {
                (item, "given as a property")
            } else {
                id_and_reason(item)?
            };
            let origin = id.origin.clone();
            let id = read_id(id)?;
            self.ignores.retain(|earlier| earlier.id != id);
            self.ignores.push(Ignore {
                id,
                reason: reason.to_owned(),
                origin,
                inherited,
            });
        }
        Ok(())
    }
}

/// A top-level key added at the end of a file lands in the last table, which is easy to overlook.
pub(super) fn unknown_in_table(entry: &Entry, valid: &[&str]) -> Message {
    if TOP_KEYS.contains(&entry.key.as_str()) {
        entry.stray_key().with_help(format!(
            "`{}` is a top-level key: move it above the first `[table]`",
            entry.key
        ))
    } else {
        entry.unknown_key(valid)
    }
}

fn analyses(entry: &Entry) -> Result<Vec<Analysis>, Message> {
    let names = Analysis::ALL.map(Analysis::name);
    let mut chosen = (entry.list()?.iter())
        .map(|item| Ok(Analysis::ALL[item.one_of("analysis", &names)?]))
        .collect::<Result<Vec<_>, Message>>()?;
    if chosen.is_empty() {
        return Err(entry
            .invalid("a list of at least one analysis")
            .with_help("to turn Pickglass off, set `skip`"));
    }
    chosen.sort();
    chosen.dedup();
    Ok(chosen)
}

pub(super) fn filters(entry: &Entry, inherited: bool) -> Result<Vec<Filter>, Message> {
    (entry.list()?.iter())
        .map(|item| {
            let text = item.string()?.trim();
            let pattern = Pattern::new(text).ok_or_else(|| {
                item.invalid("a list of class names with dots, such as `com.acme.**`")
                    .with_note(
                        "`*` stands for part of one name, and `**` for any number of packages",
                    )
            })?;
            Ok(Filter {
                pattern,
                text: text.to_owned(),
                origin: item.origin.clone(),
                inherited,
            })
        })
        .collect()
}

/// An empty one is none, so that a CI job can pass a variable that only pull requests set.
pub(super) fn reference(entry: &Entry) -> Result<Option<String>, Message> {
    let name = entry.string()?.trim();
    if name.starts_with('-') {
        return Err(entry.invalid("a Git commit or branch, such as `origin/main`"));
    }
    Ok((!name.is_empty()).then(|| name.to_owned()))
}

fn limit(entry: &Entry) -> Result<Limit, Message> {
    let percent = entry.number()?;
    if !(0.0..=100.0).contains(&percent) {
        return Err(entry.invalid("a percentage from 0 to 100"));
    }
    Ok(Limit {
        percent,
        origin: entry.origin.clone(),
    })
}

fn id_and_reason(item: &Entry) -> Result<(&Entry, &str), Message> {
    let (mut id, mut reason) = (None, None);
    for entry in item.table()? {
        match entry.key.as_str() {
            "id" => id = Some(entry),
            "reason" => reason = Some(entry.string()?.trim()),
            _ => return Err(unknown_in_table(entry, &["id", "reason"])),
        }
    }
    let missing = |key| {
        Message::error(format!("this `[[ignore]]` has no `{key}`")).at(item.origin.excerpt(""))
    };
    let id = id.ok_or_else(|| missing("id"))?;
    let reason = reason.filter(|reason| !reason.is_empty()).ok_or_else(|| {
        missing("reason").with_help("say why, for the next reader: `reason = \"...\"`")
    })?;
    Ok((id, reason))
}

pub(super) fn read_id(entry: &Entry) -> Result<Id, Message> {
    Id::parse(entry.string()?.trim()).ok_or_else(|| {
        (entry.invalid("16 hex digits")).with_help("copy the id from the summary or from a report")
    })
}
