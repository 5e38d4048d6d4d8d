//! A project that stands for all the modules of a build.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use walkdir::WalkDir;

use crate::command_line::Exit;
use crate::{Message, Project, Settings, check, paths, reporting, shelf};

/// The `merge` command, given the files that describe modules. Without `root`, it is theirs.
pub(crate) fn merge(
    files: &[&PathBuf],
    root: Option<&PathBuf>,
    output: &Path,
    properties: &[(String, String)],
    own_jar: &Path,
) -> Result<Exit, Message> {
    let root = match root {
        Some(root) => paths::absolute(root)?,
        None => Project::read(files[0])?.0.root,
    };
    let project = Project {
        module: (root.file_name().unwrap_or_default().to_string_lossy()).into_owned(),
        output: shelf::claim(output)?,
        directory: root.clone(),
        ..Project::here(&root)?
    };
    let mut project = project.with_modules(&Vec::from_iter(files.iter().copied().cloned()))?;
    project.override_in_modules(properties);
    let settings = Settings::load(&project, properties)?;
    let exit = reporting::report(&project, &settings, own_jar)?;
    match settings.checks_aggregate {
        true => check::check(&project, &settings, own_jar),
        false => Ok(exit),
    }
}

impl Project {
    /// Makes it the aggregate of the modules that these files describe.
    pub(crate) fn with_modules(mut self, files: &[PathBuf]) -> Result<Self, Message> {
        for file in files {
            let (module, nested) = Self::read(file)?;
            if !nested.is_empty() {
                return Err(
                    Message::error(format!("{} is an aggregate itself", file.display()))
                        .with_help("give the project.toml of each of its modules"),
                );
            }
            match module.absent_modules.is_empty() {
                true => self.modules.push(module),
                false => self.absent_modules.extend(module.absent_modules),
            }
        }
        if self.modules.is_empty() {
            let title = "no module's tests ran with the Pickglass agent, so there is no aggregate";
            return Err(Message::error(title));
        }
        let key = |it: &Self| (it.module.clone(), it.directory.clone(), it.file.clone());
        self.modules.sort_by_key(key);
        self.modules.dedup_by(|a, b| a.file == b.file);
        let is_same = |[a, b]: &&[Self; 2]| (&a.module, &a.directory) == (&b.module, &b.directory);
        if let Some([a, b]) = self.modules.array_windows().find(is_same) {
            let (first, second) = (a.file.display(), b.file.display());
            let title = format!(
                "{first} and {second} both describe the module `{}`",
                a.module
            );
            return Err(Message::error(title).with_help("give each module once"));
        }
        if self.modules.iter().any(Self::has_records) {
            let unrecorded = self.modules.extract_if(.., |it| it.has_unrecorded_tests());
            self.absent_modules.extend(unrecorded.map(|it| it.module));
        }
        self.absent_modules.sort();
        let gathered = |paths: fn(&Self) -> &Vec<PathBuf>| {
            let mut known = BTreeSet::new();
            let all = self.modules.iter().flat_map(paths);
            Vec::from_iter(all.filter(|it| known.insert(*it)).cloned())
        };
        let undecodable = self.modules.iter().find(|it| it.encoding.is_err());
        Ok(Self {
            module: format!("all modules of {}", self.module),
            records: gathered(|it| &it.records),
            sources: gathered(|it| &it.sources),
            test_sources: gathered(|it| &it.test_sources),
            classpath: gathered(|it| &it.classpath),
            encoding: undecodable.unwrap_or(&self).encoding.clone(),
            ..self
        })
    }

    /// A plugin knows better which modules have tests, and says so itself.
    fn has_unrecorded_tests(&self) -> bool {
        let has_tests = has_file(&self.test_classes, &["class", "jar"]);
        self.tool.is_none() && has_tests && !self.has_records()
    }

    fn has_records(&self) -> bool {
        has_file(&self.records, &["record"])
    }

    pub(crate) fn is_aggregate(&self) -> bool {
        !self.modules.is_empty()
    }

    /// Whether its tests have another module's classes on their class path.
    pub(crate) fn can_use(&self, other: &Self) -> bool {
        self.file != other.file
            && (other.classes.iter()).any(|it| self.sibling_classes.contains(it))
    }

    /// Its modules, or else itself.
    pub(crate) fn members(&self) -> &[Self] {
        match self.is_aggregate() {
            true => &self.modules,
            false => std::slice::from_ref(self),
        }
    }

    /// Overrides settings in each of its modules.
    pub(crate) fn override_in_modules(&mut self, properties: &[(String, String)]) {
        for module in &mut self.modules {
            module.properties.extend_from_slice(properties);
        }
    }

    /// That of the module to which a source file belongs.
    pub(crate) fn encoding_of(&self, source: &Path) -> &'static Encoding {
        let has_it = |module: &&Self| {
            let mut roots = module.sources.iter().chain(&module.test_sources);
            roots.any(|root| source.starts_with(root))
        };
        let owner = self.modules.iter().find(has_it).unwrap_or(self);
        owner.encoding.clone().unwrap_or(encoding_rs::UTF_8)
    }
}

fn has_file(folders: &[PathBuf], extensions: &[&str]) -> bool {
    let is_wanted = |it: &OsStr| extensions.iter().any(|wanted| it == *wanted);
    let mut files = folders.iter().flat_map(WalkDir::new).flatten();
    files.any(|it| it.path().extension().is_some_and(is_wanted))
}
