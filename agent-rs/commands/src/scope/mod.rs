//! Which classes are measured. Names here are internal ones: `kettle/Kettle$Lid`.

mod index;
mod pattern;

use std::io;

pub use index::ClassIndex;
pub(crate) use pattern::Pattern;
use pickglass_advice::Standing;
use pickglass_program::closure_host;

use crate::settings::Filter;
use crate::{Message, Project, Settings};

/// Packages that no `include` reaches, since the probes themselves run on them.
const PLATFORM_PACKAGES: &[&str] = &["java/", "jdk/", "sun/", "com/sun/proxy/", "dev/pickglass/"];

/// What marks the names of the classes that mocking and proxy libraries, and we, make at run time.
const GENERATED_MARKS: &[&str] = &[
    "$$",
    "$MockitoMock$",
    "$ByteBuddy$",
    "$HibernateProxy",
    pickglass_contracts::SCRIPT_NAME,
];

/// What Pickglass does with a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Membership {
    Measured,
    /// A test class, or a main class that the settings leave out. Its writes end a def.
    Bystander,
    Outside,
}

/// The project's classes, sorted by `include` and `exclude`.
#[derive(Debug)]
pub struct Scope {
    main: ClassIndex,
    tests: ClassIndex,
    /// Empty but in the agent.
    siblings: ClassIndex,
    include: Vec<Filter>,
    exclude: Vec<Filter>,
    untainted: Vec<Filter>,
}

impl Scope {
    /// Lists the main and test classes, without reading any.
    pub fn open(project: &Project, settings: &Settings) -> Result<Self, Message> {
        Ok(Self {
            main: ClassIndex::open(&project.classes)?,
            tests: ClassIndex::open(&project.test_classes)?,
            siblings: ClassIndex::default(),
            include: settings.include.clone(),
            exclude: settings.exclude.clone(),
            untainted: settings.state.exclude.clone(),
        })
    }

    /// Also measures the other modules' classes, whose hits only an aggregate shows.
    pub(crate) fn with_siblings(self, project: &Project) -> Result<Self, Message> {
        let siblings = ClassIndex::open(&project.sibling_classes)?;
        Ok(Self { siblings, ..self })
    }

    pub fn membership(&self, name: &str) -> Membership {
        let name = closure_host(name).unwrap_or(name);
        if !self.main.contains(name) {
            if self.tests.contains(name) {
                return Membership::Bystander;
            }
            // A module's `include` is about its own report, and would hide nearly every sibling.
            if self.siblings.contains(name) && !any_matches(&self.exclude, name) {
                return Membership::Measured;
            }
            if !any_matches(&self.include, name) || self.is_beyond_include(name) {
                return Membership::Outside;
            }
        }
        if self.patterns_allow(name) {
            Membership::Measured
        } else {
            Membership::Bystander
        }
    }

    pub(crate) fn standing(&self, name: &str) -> Standing {
        match self.membership(name) {
            Membership::Measured => Standing::Measured,
            Membership::Bystander if self.is_test(name) => Standing::Test,
            Membership::Bystander => Standing::Excluded,
            Membership::Outside => Standing::Library,
        }
    }

    /// Whether `include` and `exclude` let a class be measured, wherever it comes from.
    pub(crate) fn patterns_allow(&self, name: &str) -> bool {
        (self.include.is_empty() || any_matches(&self.include, name))
            && !any_matches(&self.exclude, name)
    }

    /// Whether `name` is a main, test or included class.
    pub fn in_project(&self, name: &str) -> bool {
        self.membership(name) != Membership::Outside
    }

    /// Whether `state.exclude` leaves a class without taint probes.
    pub(crate) fn is_untainted(&self, name: &str) -> bool {
        any_matches(&self.untainted, name)
    }

    pub(crate) fn is_test(&self, name: &str) -> bool {
        !self.main.contains(name) && self.tests.contains(name)
    }

    pub fn main_classes(&self) -> &ClassIndex {
        &self.main
    }

    pub fn test_classes(&self) -> &ClassIndex {
        &self.tests
    }

    /// The classes of the class path, which only `include` can bring into scope.
    pub(crate) fn dependencies(&self, project: &Project) -> ClassIndex {
        if self.include.is_empty() {
            ClassIndex::default()
        } else {
            ClassIndex::open_class_path(&project.classpath)
        }
    }

    /// The measured classes on disk for which `wanted` holds, with their bytes, sorted by name.
    /// `include` can reach into the class path, so that is searched too.
    pub fn read_measured(
        &self,
        project: &Project,
        wanted: impl Fn(&str) -> bool,
    ) -> Vec<(String, io::Result<Vec<u8>>)> {
        let dependencies = self.dependencies(project);
        let own = self.main.names().map(|name| (name, &self.main));
        let others = dependencies
            .names()
            .filter(|name| !self.main.contains(name))
            .map(|name| (name, &dependencies));
        let mut classes: Vec<_> = own
            .chain(others)
            .filter(|(name, _)| wanted(name) && self.membership(name) == Membership::Measured)
            .map(|(name, index)| (name.to_owned(), index.bytes(name)))
            .collect();
        classes.sort_by(|(a, _), (b, _)| a.cmp(b));
        classes
    }

    /// For a class that is in neither index: whether it is the platform's or made at run time.
    fn is_beyond_include(&self, name: &str) -> bool {
        let has_indexed_outer = name
            .match_indices('$')
            .any(|(end, _)| self.main.contains(&name[..end]) || self.tests.contains(&name[..end]));
        has_indexed_outer
            || PLATFORM_PACKAGES
                .iter()
                .any(|package| name.starts_with(package))
            || GENERATED_MARKS.iter().any(|mark| name.contains(mark))
    }
}

impl pickglass_state::Project for Scope {
    fn has(&self, class: &str) -> bool {
        self.in_project(class)
    }

    fn bytes(&self, class: &str) -> Option<Vec<u8>> {
        self.main
            .bytes(class)
            .or_else(|_| self.tests.bytes(class))
            .or_else(|_| self.siblings.bytes(class))
            .ok()
    }
}

fn any_matches(filters: &[Filter], name: &str) -> bool {
    filters.iter().any(|filter| filter.pattern.matches(name))
}
