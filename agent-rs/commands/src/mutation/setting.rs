//! All that a mutation run starts from: the classes, the recorded run, and how the build runs them.

use std::borrow::Cow;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use pickglass_mutation::digest;
use pickglass_program::is_woven;
use pickglass_record::Run;
use pickglass_workers::Launch;

use super::classes::{self, Compiled};
use super::load_time;
use crate::measurement::stale;
use crate::settings::MutationSettings;
use crate::stamp::contents;
use crate::{Message, Project, Scope, Settings, empty_run, paths, terminal};

/// It comes with the agent, so Gradle names it only if the tests were not up to date.
const NATIVE_ACCESS: &str = "--enable-native-access=ALL-UNNAMED";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weaving {
    None,
    /// At compile time or after it.
    Ahead,
    LoadTime,
}

pub(super) struct Setting<'a> {
    pub project: &'a Project,
    pub chosen: &'a MutationSettings,
    pub own_jar: &'a Path,
    pub scope: Scope,
    pub run: Run,
    pub compiled: Compiled,
    pub weaving: Weaving,
    /// The tests' JVM, with their whole class path.
    pub launch: Launch,
    /// Of all that a verdict depends on, besides the project's classes and tests.
    pub surroundings: u64,
    /// Held while this runs, since the work folder is one run's.
    _lock: File,
}

impl<'a> Setting<'a> {
    /// `None` for a module that has no classes of its own.
    pub fn new(
        project: &'a Project,
        settings: &'a Settings,
        own_jar: &'a Path,
    ) -> Result<Option<Self>, Message> {
        let scope = Scope::open(project, settings)?;
        let compiled = Compiled::read(&scope)?;
        if compiled.main.is_empty() {
            return if project.tool.is_some() {
                Ok(None)
            } else {
                Err(empty_run::no_class_in_scope(project, settings))
            };
        }
        let run = pickglass_record::read(&project.records)
            .map_err(|error| Message::error(error.to_string()))?;
        let Some(jvm) = run
            .jvms
            .iter()
            .find(|it| it.weaver.is_some())
            .or(run.jvms.first())
        else {
            return Err(empty_run::no_records(project)
                .with_note("`mutate` runs the tests that the last run recorded"));
        };
        stale::warning(&run, &scope).iter().for_each(terminal::tell);
        let weaving = match &jvm.weaver {
            Some(_) => Weaving::LoadTime,
            None if classes::parse(compiled.all()).iter().any(is_woven) => Weaving::Ahead,
            None => Weaving::None,
        };
        let (build, chosen) = (&project.build, &settings.mutation);
        let weaver_flags = jvm.weaver.iter().flat_map(|it| &it.flags);
        let weavers_agent = weaver_flags
            .clone()
            .find(|it| it.starts_with("-javaagent:"));
        // The classes come woven, and coverage agents would add mutants' runs to the user's records.
        let is_kept = |option: &&String| {
            let is_agent = option.starts_with("-javaagent:");
            Some(*option) != weavers_agent
                && *option != NATIVE_ACCESS
                && !(is_agent
                    && ["jacoco", "pickglass.jar", "dev/pickglass/"]
                        .iter()
                        .any(|it| option.replace('\\', "/").contains(it)))
        };
        let own = project
            .test_classes
            .iter()
            .chain(&project.classes)
            .filter(|it| !project.classpath.contains(it));
        let launch = Launch {
            java: build
                .java
                .clone()
                .unwrap_or_else(|| Path::new(&jvm.java_home).join("bin/java")),
            options: (weaver_flags
                .chain(&build.jvm_options)
                .chain(&chosen.jvm_options))
            .filter(is_kept)
            .cloned()
            .chain([NATIVE_ACCESS.to_owned()])
            .collect(),
            class_path: own
                .chain(&project.classpath)
                .chain(&build.runner_classpath)
                .cloned()
                .collect(),
            directory: build
                .working_directory
                .clone()
                .unwrap_or_else(|| project.directory.clone()),
            environment: build.environment.clone(),
        };
        let tools = (
            &build.ajc_options,
            &chosen.ajc_options,
            chosen.weave_tests,
            contents(&build.aspectj_tools, |_| true),
        );
        let surroundings = digest(&(
            (
                env!("CARGO_PKG_VERSION"),
                &jvm.java_version,
                &launch.options,
                &launch.environment,
            ),
            (chosen.matrix, chosen.timeout, tools),
            launch
                .class_path
                .iter()
                .map(|entry| {
                    let is_own = project.is_own(entry);
                    contents(std::slice::from_ref(entry), |it| {
                        !(is_own && it.ends_with(".class"))
                    })
                })
                .collect::<Vec<_>>(),
        ));
        let _lock = lock(&folder(project))?;
        Ok(Some(Self {
            project,
            chosen,
            own_jar,
            scope,
            run,
            compiled,
            weaving,
            launch,
            surroundings,
            _lock,
        }))
    }

    pub fn work(&self, name: &str) -> PathBuf {
        folder(self.project).join("work").join(name)
    }

    pub fn history_file(&self) -> PathBuf {
        let chosen = self
            .chosen
            .history
            .as_ref()
            .map(|it| self.project.directory.join(it));
        chosen.unwrap_or_else(|| folder(self.project).join("history.jsonl"))
    }

    /// Empty unless the tests ran on the module path.
    pub fn module_flags(&self) -> &[String] {
        let mut all = self.run.jvms.iter().map(|it| it.module_flags.as_slice());
        all.find(|it| !it.is_empty()).unwrap_or_default()
    }

    pub fn is_target(&self, class: &str) -> bool {
        let targets = &self.chosen.targets;
        self.scope.patterns_allow(class)
            && (targets.is_empty() || targets.iter().any(|it| it.pattern.matches(class)))
    }

    /// The record has only the classes in scope, so of others this cannot be known.
    pub fn is_never_loaded(&self, class: &str) -> bool {
        self.compiled.main.contains_key(class)
            && self.scope.patterns_allow(class)
            && self.run.classes.iter().all(|it| it.name != class)
    }

    /// The class path's entries that get a new class loader, and those that stay loaded.
    pub fn own_and_libraries(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        self.launch
            .class_path
            .iter()
            .cloned()
            .partition(|it| self.project.is_own(it) || it.is_dir())
    }

    /// The classes as the tests ran them.
    pub fn tested(&self) -> Result<Cow<'_, Compiled>, Message> {
        match self.weaving {
            Weaving::LoadTime => load_time::weave_as_loaded(self).map(Cow::Owned),
            _ => Ok(Cow::Borrowed(&self.compiled)),
        }
    }
}

impl Project {
    fn is_own(&self, entry: &PathBuf) -> bool {
        self.classes.contains(entry) || self.test_classes.contains(entry)
    }
}

pub(super) fn folder(project: &Project) -> PathBuf {
    project.output.join("mutation")
}

fn lock(folder: &Path) -> Result<File, Message> {
    let path = folder.join("lock");
    let file = (fs::create_dir_all(folder).and_then(|()| File::create(&path)))
        .map_err(|cause| paths::failure("create", &path, cause))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(Message::error(format!(
            "another run of `mutate` is using {}",
            folder.display()
        ))
        .with_help(
            "wait for it to end; shards that run at the same time each need their own checkout",
        )),
        // Some file systems have no locks.
        _ => Ok(file),
    }
}
