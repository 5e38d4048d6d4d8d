//! The classes in a list of folders and jars.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use zip::ZipArchive;

use crate::limits::{self, MAX_CLASS_BYTES};
use crate::{Message, paths};

/// Class names, from file names alone; bytes are read on demand.
#[derive(Debug, Default)]
pub struct ClassIndex {
    roots: Vec<Root>,
    classes: FxHashMap<String, Location>,
    repeated: FxHashSet<String>,
}

#[derive(Debug)]
enum Root {
    Folder(PathBuf),
    Jar(Mutex<ZipArchive<BufReader<File>>>),
}

/// Ordered by preference: the first root, as on a class path, and in it the oldest release.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Location {
    root: usize,
    /// The `N` of `META-INF/versions/N`, or 0.
    release: u32,
    entry: String,
}

impl ClassIndex {
    /// Roots that do not exist are empty: a module without tests has no folder for their classes.
    pub fn open(roots: &[PathBuf]) -> Result<Self, Message> {
        let mut index = Self::default();
        for root in roots {
            index
                .add(root)
                .map_err(|cause| paths::failure("read the classes in", root, cause))?;
        }
        Ok(index)
    }

    /// Like a JVM, passes over entries that are not jars, such as POMs and native libraries.
    pub fn open_class_path(roots: &[PathBuf]) -> Self {
        let mut index = Self::default();
        for root in roots {
            let _ = index.add(root);
        }
        index
    }

    fn add(&mut self, path: &Path) -> io::Result<()> {
        let mut entries = Vec::new();
        if path.is_dir() {
            for file in walkdir::WalkDir::new(path).follow_links(true) {
                match file {
                    Ok(file) if file.file_type().is_file() => {
                        entries.push(paths::relative(path, file.path()))
                    }
                    Ok(_) => {}
                    // Links that dangle or loop hold no class that a JVM could load under a new name.
                    Err(error)
                        if error
                            .io_error()
                            .is_none_or(|cause| cause.kind() == io::ErrorKind::NotFound) => {}
                    Err(error) => return Err(error.into()),
                }
            }
            self.roots.push(Root::Folder(path.to_owned()));
        } else if path.exists() {
            let jar = ZipArchive::new(BufReader::new(File::open(path)?))?;
            for name in jar.file_names() {
                entries.push(name?.into_owned());
            }
            self.roots.push(Root::Jar(Mutex::new(jar)));
        }
        for entry in entries {
            let Some((name, release)) = class_name(&entry) else {
                continue;
            };
            let name = name.to_owned();
            if self.contains(&name) {
                self.repeated.insert(name.clone());
            }
            let location = Location {
                root: self.roots.len() - 1,
                release,
                entry,
            };
            if self
                .classes
                .get(&name)
                .is_none_or(|known| location < *known)
            {
                self.classes.insert(name, location);
            }
        }
        Ok(())
    }

    /// Names here are internal ones: `kettle/Kettle$Lid`.
    pub fn contains(&self, name: &str) -> bool {
        self.classes.contains_key(name)
    }

    /// Whether several roots, or several releases in one, have a class of this name.
    pub(crate) fn has_alternatives(&self, name: &str) -> bool {
        self.repeated.contains(name)
    }

    /// In no particular order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.classes.keys().map(String::as_str)
    }

    pub fn bytes(&self, name: &str) -> io::Result<Vec<u8>> {
        let location = self.classes.get(name).ok_or(io::ErrorKind::NotFound)?;
        match &self.roots[location.root] {
            Root::Folder(folder) => limits::read(&folder.join(&location.entry), MAX_CLASS_BYTES),
            Root::Jar(jar) => {
                let mut jar = jar.lock().unwrap_or_else(PoisonError::into_inner);
                limits::read_stream(jar.by_name(&location.entry)?, MAX_CLASS_BYTES)
            }
        }
    }
}

/// The class that an entry holds, and the release it is for. Descriptors of modules and packages
/// hold no code.
fn class_name(entry: &str) -> Option<(&str, u32)> {
    let name = entry.strip_suffix(".class")?;
    let (name, release) = match name.strip_prefix("META-INF/") {
        Some(rest) => {
            let (release, name) = rest.strip_prefix("versions/")?.split_once('/')?;
            (name, release.parse().ok()?)
        }
        None => (name, 0),
    };
    let simple_name = name.rsplit('/').next()?;
    (!matches!(simple_name, "module-info" | "package-info")).then_some((name, release))
}
