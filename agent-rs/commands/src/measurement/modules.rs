//! The modules that a report covers: one, or all those of an aggregate.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use pickglass_advice::Standing;
use pickglass_classfile::ClassFile;
use pickglass_program::{closure_host, expected_source, source_path};
use pickglass_record::{Origins, Run};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::sources::Sources;
use crate::{Message, Project, Scope, Settings};

pub(super) struct Module<'a> {
    pub(super) project: &'a Project,
    pub(super) settings: Cow<'a, Settings>,
    pub(super) scope: Scope,
    /// What [`pickglass_record::join`] leaves of its own run.
    pub(super) run: Run,
    /// The measured classes that its JVMs loaded.
    pub(super) loaded: FxHashSet<String>,
}

pub(super) struct Modules<'a> {
    pub(super) all: Vec<Module<'a>>,
    pub(super) origins: Origins,
    /// Whether the records may hold classes that the report must not.
    has_guests: bool,
    /// For each main class, the modules that have it.
    owners: FxHashMap<String, Vec<usize>>,
    /// By the name that several modules give to different classes.
    pub(super) clashes: BTreeMap<String, Clash>,
}

pub(super) struct Clash {
    /// Their names, between commas.
    pub(super) modules: String,
    /// The classes' sources, as in places.
    pub(super) files: BTreeSet<String>,
}

impl<'a> Modules<'a> {
    /// Also gives the run of them all.
    pub(super) fn open(
        project: &'a Project,
        settings: &'a Settings,
    ) -> Result<(Self, Run), Message> {
        let (mut all, mut runs) = (Vec::new(), Vec::new());
        for member in project.members() {
            let settings = match project.is_aggregate() {
                true => Cow::Owned(Settings::load(member, &[])?),
                false => Cow::Borrowed(settings),
            };
            if settings.skip {
                continue;
            }
            let scope = Scope::open(member, &settings)?;
            let run = pickglass_record::read(&member.records)
                .map_err(|error| Message::error(error.to_string()))?;
            all.push(Module {
                project: member,
                loaded: run.classes.iter().map(|it| it.name.clone()).collect(),
                run: Run::default(),
                settings,
                scope,
            });
            runs.push(run);
        }
        let (run, origins) = pickglass_record::join(&mut runs);
        let mut owners = FxHashMap::<_, Vec<_>>::default();
        for (at, (module, rest)) in all.iter_mut().zip(runs).enumerate() {
            module.run = rest;
            for name in module.scope.main_classes().names() {
                owners.entry(name.to_owned()).or_default().push(at);
            }
        }
        let has_guests = project.is_aggregate() || !project.sibling_classes.is_empty();
        let modules = Self {
            clashes: clashes(&all, &owners),
            all,
            origins,
            has_guests,
            owners,
        };
        Ok((modules, run))
    }

    pub(super) fn have_classes(&self) -> bool {
        !self.owners.is_empty()
    }

    /// Whether the agent was at work, if only on other modules' classes or on those that clash.
    pub(super) fn ran_guests(&self) -> bool {
        self.has_guests && self.all.iter().any(|it| !it.loaded.is_empty())
    }

    /// The modules that have this among their main classes.
    pub(super) fn owners(&self, name: &str) -> impl Iterator<Item = &Module<'a>> + Clone {
        let owners = self.owners.get(closure_host(name).unwrap_or(name));
        owners.into_iter().flatten().map(|&at| &self.all[at])
    }

    /// A class's own module decides, whatever the others' `include` says.
    pub(super) fn standing(&self, name: &str) -> Standing {
        let measures = |it: &Module| it.scope.standing(name) == Standing::Measured;
        let mut owners = self.owners(name);
        if owners.clone().next().is_some() {
            let clashes = (self.clashes).contains_key(closure_host(name).unwrap_or(name));
            return match owners.any(measures) && !clashes {
                true => Standing::Measured,
                false => Standing::Excluded,
            };
        }
        let standings = || self.all.iter().map(|it| it.scope.standing(name));
        [Standing::Test, Standing::Measured, Standing::Excluded]
            .into_iter()
            .find(|wanted| standings().any(|it| it == *wanted))
            .unwrap_or(Standing::Library)
    }

    /// Whether a class of the records is in the report. It may be gone from the disk.
    pub(super) fn keep(&self, name: &str) -> bool {
        match self.has_guests {
            true => self.standing(name) == Standing::Measured,
            false => self.all.iter().any(|it| it.scope.patterns_allow(name)),
        }
    }

    /// The modules whose classes this one's tests can use, itself first.
    pub(super) fn seen_by<'m>(&'m self, module: &'m Module<'a>) -> Vec<&'m Module<'a>> {
        let siblings = (self.all.iter()).filter(|it| module.project.can_use(it.project));
        std::iter::once(module).chain(siblings).collect()
    }
}

/// A class that is copied or woven into another module is still one class, with one source file.
fn clashes(all: &[Module], owners: &FxHashMap<String, Vec<usize>>) -> BTreeMap<String, Clash> {
    let sources =
        Vec::from_iter((all.iter()).map(|it| Sources::new(it.project, &it.project.sources)));
    let mut clashes = BTreeMap::new();
    for (name, owners) in owners.iter().filter(|(_, owners)| owners.len() > 1) {
        let (mut contents, mut files) = (BTreeSet::new(), BTreeSet::new());
        for &at in owners {
            let bytes = all[at].scope.main_classes().bytes(name).unwrap_or_default();
            let source = source_of(&bytes).unwrap_or_else(|| expected_source(name));
            files.extend(sources[at].get(&source).map(|it| it.path.clone()));
            contents.insert(bytes);
        }
        let is_wanted = owners.iter().any(|&at| all[at].scope.patterns_allow(name));
        if is_wanted && (files.len() > 1 || files.is_empty() && contents.len() > 1) {
            let names = Vec::from_iter(owners.iter().map(|&at| all[at].project.module.as_str()));
            let modules = names.join(", ");
            clashes.insert(name.clone(), Clash { modules, files });
        }
    }
    clashes
}

/// The package's path and the file's name.
fn source_of(class: &[u8]) -> Option<String> {
    let class = ClassFile::parse(class).ok()?;
    Some(source_path(class.name(), class.source_file().ok()??))
}
