//! Runs a worker on the tests' module path. A named module takes no class from the class path, so
//! each of the project's own is replaced by a copy that holds the workers' classes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use pickglass_program::{closure_host, tokens};
use pickglass_workers::joined;

use super::classes;
use super::setting::Setting;
use crate::scope::ClassIndex;
use crate::{Message, paths};

const DESCRIPTOR: &str = "module-info.class";

/// Empty if the tests had no module path. Of two overlays with one class, the first counts.
pub(super) fn options(
    setting: &Setting,
    overlays: &[PathBuf],
    folder: &Path,
) -> Result<Vec<String>, Message> {
    let mut copies = Copies {
        setting,
        overlays,
        folder: classes::empty(folder)?,
        count: 0,
    };
    let mut options = Vec::new();
    for flag in setting.module_flags() {
        let start = match flag.split_once('=') {
            Some(("--module-path", list)) => flag.len() - list.len(),
            Some(("--patch-module", value)) => {
                flag.len() - value.split_once('=').map_or(0, |(_, list)| list.len())
            }
            _ => {
                options.push(flag.clone());
                continue;
            }
        };
        let (head, list) = flag.split_at(start);
        let entries = std::env::split_paths(list).map(|it| copies.stand_in(&it));
        options.push(head.to_owned() + &joined(entries.collect::<Result<Vec<_>, _>>()?));
    }
    if !options.is_empty() {
        // The switches are on the class path.
        options.extend(module_names(setting).map(|it| format!("--add-reads={it}=ALL-UNNAMED")));
    }
    Ok(options)
}

fn module_names<'a>(setting: &'a Setting) -> impl Iterator<Item = String> + 'a {
    let roots = (setting.project.sources.iter()).chain(&setting.project.test_sources);
    roots.filter_map(|root| {
        let bytes = fs::read(root.join("module-info.java")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let words = tokens(&text).into_iter().map(|it| it.text);
        let name = words.skip_while(|it| *it != "module").skip(1);
        Some(name.take_while(|it| *it != "{").collect())
    })
}

struct Copies<'a> {
    setting: &'a Setting<'a>,
    overlays: &'a [PathBuf],
    folder: PathBuf,
    count: usize,
}

impl Copies<'_> {
    /// A library stands for itself. The build may have packed the project's classes into a jar.
    fn stand_in(&mut self, entry: &Path) -> Result<PathBuf, Message> {
        let entry = paths::clean(&self.setting.launch.directory.join(entry));
        let index = ClassIndex::open_class_path(std::slice::from_ref(&entry));
        if !(self.setting.compiled.all()).any(|(name, _)| index.contains(name)) {
            return Ok(entry);
        }
        self.count += 1;
        let copy = self.folder.join(self.count.to_string());
        unpack(&entry, &copy).map_err(|cause| paths::failure("copy", &entry, cause))?;
        if entry.is_file() && !copy.join(DESCRIPTOR).exists() {
            let title = format!(
                "{} is an automatic module, which cannot be mutated",
                entry.display()
            );
            return Err(Message::error(title));
        }
        for overlay in self.overlays.iter().rev() {
            for (name, bytes) in classes::read(overlay)? {
                if index.contains(closure_host(&name).unwrap_or(&name)) {
                    let file = copy.join(format!("{name}.class"));
                    fs::write(&file, bytes)
                        .map_err(|cause| paths::failure("write", &file, cause))?;
                }
            }
        }
        Ok(copy)
    }
}

fn unpack(entry: &Path, copy: &Path) -> io::Result<()> {
    if entry.is_file() {
        return Ok(zip::ZipArchive::new(File::open(entry)?)?.extract(copy)?);
    }
    for file in walkdir::WalkDir::new(entry).follow_links(true) {
        let file = file?;
        let target = copy.join(paths::relative(entry, file.path()));
        match file.file_type().is_dir() {
            true => fs::create_dir_all(target)?,
            false => _ = fs::copy(file.path(), target)?,
        }
    }
    Ok(())
}
