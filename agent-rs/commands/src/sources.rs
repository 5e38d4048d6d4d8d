//! Finds source files by the names that class files give them, such as `kettle/Kettle.java`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pickglass_program::SourceText;
use pickglass_report::wire::Place;
use rustc_hash::FxHashMap;

use crate::{Project, paths};

pub(crate) struct Source {
    /// As in a place.
    pub(crate) path: String,
    /// Lines end in `\n`, whatever they end in on disk.
    pub(crate) text: String,
}

pub(crate) struct Sources<'a> {
    project: &'a Project,
    roots: Vec<&'a PathBuf>,
    by_name: Mutex<BTreeMap<String, Option<Arc<Source>>>>,
    /// Every file under the roots. Most projects never need it.
    by_file_name: OnceLock<FxHashMap<OsString, Vec<PathBuf>>>,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(project: &'a Project, roots: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        Self {
            project,
            roots: roots.into_iter().collect(),
            by_name: Mutex::default(),
            by_file_name: OnceLock::new(),
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<Arc<Source>> {
        let mut known = self.by_name.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = known.get(name) {
            return source.clone();
        }
        known
            .entry(name.to_owned())
            .or_insert(self.search(name).map(Arc::new))
            .clone()
    }

    /// Takes in the source at a path in places, so that it is among those found.
    pub(crate) fn add(&self, path: &str) {
        let mut known = self.by_name.lock().unwrap_or_else(PoisonError::into_inner);
        // A report may come from elsewhere, and must not lead us to any other kind of file.
        let read = || {
            self.read(&paths::clean(&self.project.root.join(path)))
                .filter(|_| is_source(path))
                .map(Arc::new)
        };
        // No name of a class file's starts with a slash.
        known.entry(format!("/{path}")).or_insert_with(read);
    }

    /// As [`Self::add`], for a text that is at hand.
    pub(crate) fn remember(&self, path: &str, text: &str) {
        let mut known = self.by_name.lock().unwrap_or_else(PoisonError::into_inner);
        let source = Source {
            path: path.to_owned(),
            text: text.to_owned(),
        };
        known.insert(format!("/{path}"), Some(Arc::new(source)));
    }

    /// The path of a source in places. One that was not found keeps its name.
    pub(crate) fn path(&self, name: &str) -> String {
        self.get(name)
            .map_or_else(|| name.to_owned(), |source| source.path.clone())
    }

    pub(crate) fn place(&self, name: &str, line: u32) -> Place {
        Place {
            file: self.path(name),
            line,
        }
    }

    /// The sources that have been asked for and found.
    pub(crate) fn found(&self) -> Vec<Arc<Source>> {
        self.by_name
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .values()
            .flatten()
            .cloned()
            .collect()
    }

    /// The path in places of each source that has been asked for, found or not.
    pub(crate) fn asked_for(&self) -> Vec<String> {
        let known = self.by_name.lock().unwrap_or_else(PoisonError::into_inner);
        let path = |(name, source): (&String, &Option<Arc<Source>>)| match source {
            Some(source) => source.path.clone(),
            None => name.trim_start_matches('/').to_owned(),
        };
        known.iter().map(path).collect()
    }

    fn search(&self, name: &str) -> Option<Source> {
        // The name comes from a class file, which must not lead us out of the source roots.
        if !Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
        {
            return None;
        }
        if let Some(source) = self
            .roots
            .iter()
            .find_map(|root| self.read(&root.join(name)))
        {
            return Some(source);
        }
        // Compilers accept a file in any folder, so look for one of that name which declares the package.
        let (package, file_name) = name.rsplit_once('/').unwrap_or(("", name));
        let candidates = self
            .by_file_name
            .get_or_init(|| self.list())
            .get(&OsString::from(file_name))?;
        let package = package.replace('/', ".");
        candidates
            .iter()
            .filter_map(|path| self.read(path))
            .find(|source| declared_package(&source.text) == package)
    }

    fn list(&self) -> FxHashMap<OsString, Vec<PathBuf>> {
        let mut files = FxHashMap::<_, Vec<_>>::default();
        for root in &self.roots {
            for entry in walkdir::WalkDir::new(root)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .flatten()
            {
                files
                    .entry(entry.file_name().to_owned())
                    .or_default()
                    .push(entry.into_path());
            }
        }
        files
    }

    pub(crate) fn read(&self, path: &Path) -> Option<Source> {
        let bytes = std::fs::read(path).ok()?;
        Some(Source {
            path: paths::relative(&self.project.root, path),
            text: decode(self.project, path, &bytes),
        })
    }
}

pub(crate) fn is_source(name: &str) -> bool {
    [".java", ".aj", ".kt", ".groovy", ".scala"]
        .iter()
        .any(|it| name.ends_with(it))
}

/// A source's text, in the build's encoding unless a byte order mark names another.
pub(crate) fn decode(project: &Project, path: &Path, bytes: &[u8]) -> String {
    unify_line_ends(&project.encoding_of(path).decode(bytes).0)
}

/// JLS 3.4: CR, LF and CR LF each end one line.
pub(crate) fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The name after `package`, which only comments and Kotlin's file annotations can precede.
fn declared_package(text: &str) -> &str {
    let mut rest = text.trim_start();
    loop {
        let end = match rest {
            _ if rest.starts_with("//") || rest.starts_with("@file:") => "\n",
            _ if rest.starts_with("/*") => "*/",
            _ => break,
        };
        rest = rest[2..]
            .split_once(end)
            .map_or("", |(_, after)| after)
            .trim_start();
    }
    let name = rest
        .strip_prefix("package")
        .and_then(|after| after.trim_start().split([';', ' ', '\t', '\n', '/']).next());
    name.unwrap_or("")
}

impl SourceText for Sources<'_> {
    fn text(&self, file: &str) -> Option<String> {
        self.get(file).map(|source| source.text.clone())
    }

    fn is_generated(&self, file: &str) -> bool {
        self.get(file).is_some_and(|source| {
            let path = paths::clean(&self.project.root.join(&source.path));
            self.project.has_generated(&path, file)
        })
    }
}
