//! What the user chose, from pickglass.toml files and properties.

mod keys;
mod mutation;
mod state;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pickglass_report::Id;

use crate::document::{Entry, Origin};
use crate::project::Tool;
use crate::scope::Pattern;
use crate::{Message, Project, paths};
pub(crate) use mutation::MutationSettings;
pub use state::StateSettings;

pub(crate) const FILE_NAME: &str = "pickglass.toml";

/// An analysis that `analyses` may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Analysis {
    Lines,
    Dataflow,
    State,
    Advice,
    Interference,
    Contracts,
}

impl Analysis {
    pub const ALL: [Self; 6] = [
        Self::Lines,
        Self::Dataflow,
        Self::State,
        Self::Advice,
        Self::Interference,
        Self::Contracts,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Dataflow => "dataflow",
            Self::State => "state",
            Self::Advice => "advice",
            Self::Interference => "interference",
            Self::Contracts => "contracts",
        }
    }

    /// The analysis whose probes it needs.
    pub fn probes(self) -> Self {
        match self {
            Self::Interference => Self::Advice,
            own => own,
        }
    }
}

/// A percentage that `check` enforces.
#[derive(Clone, Debug)]
pub(crate) struct Limit {
    pub(crate) percent: f64,
    pub(crate) origin: Origin,
}

/// One item of `include` or `exclude`.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub(crate) pattern: Pattern,
    pub(crate) text: String,
    pub(crate) origin: Origin,
    /// As [`Ignore::inherited`].
    pub(crate) inherited: bool,
}

/// One `[[ignore]]`.
#[derive(Clone, Debug)]
pub(crate) struct Ignore {
    pub(crate) id: Id,
    pub(crate) reason: String,
    pub(crate) origin: Origin,
    /// Whether other modules read it too, so that it may be meant for one of them.
    pub(crate) inherited: bool,
}

/// The settings of one module, with every override applied.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Pickglass is turned off.
    pub skip: bool,
    /// The Git reference whose changes alone are judged.
    pub(crate) since: Option<String>,
    /// `None` when the user made no choice.
    analyses: Option<Vec<Analysis>>,
    pub(crate) interference: pickglass_interference::Options,
    /// `contracts.fail` is off.
    pub(crate) tolerates_violations: bool,
    /// `siblings` is off.
    pub(crate) spares_siblings: bool,
    /// The thresholds hold for the aggregate, and not for each module.
    pub(crate) checks_aggregate: bool,
    pub(crate) mutation: MutationSettings,
    pub(crate) include: Vec<Filter>,
    pub(crate) exclude: Vec<Filter>,
    /// By the score's name in `summary`, such as `dataflow.all`.
    pub(crate) thresholds: BTreeMap<String, Limit>,
    pub(crate) max_unmeasured: Option<Limit>,
    pub(crate) ignores: Vec<Ignore>,
    pub state: StateSettings,
}

impl Settings {
    /// Reads each pickglass.toml from the project's root down to its directory, then the project's
    /// properties, then `properties`, whose keys come without `pickglass.`. Later ones override.
    pub fn load(project: &Project, properties: &[(String, String)]) -> Result<Self, Message> {
        let project_flag = if project.tool == Some(Tool::Gradle) {
            "-P"
        } else {
            "-D"
        };
        let overrides: Vec<_> = (project
            .properties
            .iter()
            .map(|property| (project_flag, property)))
        .chain(properties.iter().map(|property| ("-D", property)))
        .map(|(flag, (key, value))| (key, Entry::from_property(flag, key, value)))
        .collect();

        // Turning Pickglass off must work even while its settings are broken.
        let mut switch = Self::default();
        for (_, table) in overrides.iter().filter(|(key, _)| *key == "skip") {
            switch.apply(table, false)?;
        }
        if switch.skip {
            return Ok(switch);
        }

        let mut settings = Self::default();
        for file in files(project) {
            let table = Entry::read(&file, paths::relative(&project.root, &file))?;
            settings.apply(&table, file.parent() != Some(&project.directory))?;
        }
        for (_, table) in &overrides {
            settings.apply(table, project.root != project.directory)?;
        }
        if !settings.mutation.has_own_since {
            settings.mutation.since.clone_from(&settings.since);
        }
        Ok(settings)
    }

    pub fn runs(&self, analysis: Analysis) -> bool {
        self.analyses
            .as_ref()
            .is_none_or(|chosen| chosen.contains(&analysis))
    }

    /// The thresholds and `max-unmeasured`, each with its name.
    pub(crate) fn limits(&self) -> impl Iterator<Item = (&str, &Limit)> {
        let thresholds = self.thresholds.iter().map(|(name, it)| (name.as_str(), it));
        thresholds.chain(self.max_unmeasured.iter().map(|it| ("max-unmeasured", it)))
    }

    /// Whether the user chose the analyses, rather than leaving them to the default.
    pub(crate) fn names_analyses(&self) -> bool {
        self.analyses.is_some()
    }
}

/// Each pickglass.toml that applies to a module, the overriding ones last.
pub(crate) fn files(project: &Project) -> impl Iterator<Item = PathBuf> {
    let folders = folders(&project.root, &project.directory).into_iter();
    folders
        .map(|it| it.join(FILE_NAME))
        .filter(|it| it.exists())
}

/// From `root` down to `directory`. A module outside the root still inherits the root's file.
fn folders(root: &Path, directory: &Path) -> Vec<PathBuf> {
    if !directory.starts_with(root) {
        return vec![root.to_owned(), directory.to_owned()];
    }
    let mut folders: Vec<_> = directory
        .ancestors()
        .take_while(|folder| folder.starts_with(root))
        .map(Path::to_owned)
        .collect();
    folders.reverse();
    folders
}
