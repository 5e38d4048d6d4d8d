//! The table `[mutation]`.

use std::path::PathBuf;
use std::time::Duration;

use pickglass_mutation::{Group, Operator};
use pickglass_report::Id;
use pickglass_report::wire::Shard;

use super::Filter;
use super::keys::{filters, read_id, reference, unknown_in_table};
use crate::Message;
use crate::document::Entry;

const KEYS: &[&str] = &[
    "operators",
    "targets",
    "tests",
    "since",
    "shard",
    "only",
    "survivors",
    "list",
    "matrix",
    "verify",
    "threads",
    "timeout",
    "history",
    "reuse",
    "jvm-options",
    "ajc-options",
    "weave-tests",
];
const MAX_THREADS: f64 = 256.0;
const MAX_SECONDS: f64 = 86_400.0;

#[derive(Clone, Debug)]
pub(crate) struct MutationSettings {
    pub operators: Vec<Operator>,
    pub targets: Vec<Filter>,
    pub tests: Vec<Filter>,
    pub since: Option<String>,
    /// If not, `since` is the top-level one.
    pub has_own_since: bool,
    pub shard: Option<Shard>,
    pub only: Vec<Id>,
    pub survivors: bool,
    pub list: bool,
    pub matrix: bool,
    pub verify: bool,
    pub threads: Option<usize>,
    /// Added to what the baseline suggests, before a worker counts as hung.
    pub timeout: Duration,
    /// From the module's folder.
    pub history: Option<PathBuf>,
    pub reuse: bool,
    pub jvm_options: Vec<String>,
    pub ajc_options: Option<Vec<String>>,
    pub weave_tests: Option<bool>,
}

impl Default for MutationSettings {
    fn default() -> Self {
        Self {
            operators: Operator::all()
                .filter(|it| it.group() != Group::JavaExtended)
                .collect(),
            targets: Vec::new(),
            tests: Vec::new(),
            since: None,
            has_own_since: false,
            shard: None,
            only: Vec::new(),
            survivors: false,
            list: false,
            matrix: false,
            verify: false,
            threads: None,
            timeout: Duration::from_secs(4),
            history: None,
            reuse: true,
            jvm_options: Vec::new(),
            ajc_options: None,
            weave_tests: None,
        }
    }
}

impl MutationSettings {
    pub(super) fn apply(&mut self, table: &Entry, inherited: bool) -> Result<(), Message> {
        for entry in table.table()? {
            match entry.key.as_str() {
                "operators" => self.operators = operators(entry)?,
                "targets" => self.targets = filters(entry, inherited)?,
                "tests" => self.tests = filters(entry, inherited)?,
                "since" => (self.since, self.has_own_since) = (reference(entry)?, true),
                "shard" => self.shard = Some(shard(entry)?),
                "only" => {
                    self.only = entry
                        .list()?
                        .iter()
                        .map(read_id)
                        .collect::<Result<_, _>>()?
                }
                "survivors" => self.survivors = entry.boolean()?,
                "list" => self.list = entry.boolean()?,
                "matrix" => self.matrix = entry.boolean()?,
                "verify" => self.verify = entry.boolean()?,
                "threads" => match entry.number()? {
                    count @ 1.0..=MAX_THREADS if count.fract() == 0.0 => {
                        self.threads = Some(count as usize)
                    }
                    _ => {
                        return Err(
                            entry.invalid(&format!("a whole number from 1 to {MAX_THREADS}"))
                        );
                    }
                },
                "timeout" => match entry.number()? {
                    seconds @ 0.1..=MAX_SECONDS => self.timeout = Duration::from_secs_f64(seconds),
                    _ => {
                        return Err(entry
                            .invalid(&format!("a number of seconds from 0.1 to {MAX_SECONDS}")));
                    }
                },
                "history" => self.history = Some(entry.string()?.into()),
                "reuse" => self.reuse = entry.boolean()?,
                "jvm-options" => self.jvm_options = entry.strings()?,
                "ajc-options" => self.ajc_options = Some(entry.strings()?),
                "weave-tests" => self.weave_tests = Some(entry.boolean()?),
                _ => return Err(unknown_in_table(entry, KEYS)),
            }
        }
        Ok(())
    }
}

fn operators(entry: &Entry) -> Result<Vec<Operator>, Message> {
    let groups = Group::ALL.map(Group::name);
    let names: Vec<_> = groups
        .into_iter()
        .chain(Operator::all().map(Operator::name))
        .collect();
    let chosen = (entry.list()?.iter())
        .map(|item| Ok(names[item.one_of("operator", &names)?]))
        .collect::<Result<Vec<_>, Message>>()?;
    if chosen.is_empty() {
        return Err(entry.invalid("a list of at least one operator or group"));
    }
    Ok((Operator::all()
        .filter(|it| chosen.contains(&it.name()) || chosen.contains(&it.group().name())))
    .collect())
}

fn shard(entry: &Entry) -> Result<Shard, Message> {
    let number = |text: &str| text.trim().parse::<u32>().ok();
    let parts = entry
        .string()?
        .split_once('/')
        .and_then(|(index, count)| number(index).zip(number(count)));
    match parts {
        Some((number, count)) if (1..=count).contains(&number) => Ok(Shard { number, count }),
        _ => Err(entry.invalid("a shard counted from 1, such as \"1/4\"")),
    }
}
