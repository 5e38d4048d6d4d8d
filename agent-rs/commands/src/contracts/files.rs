//! The files that contracts come from.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use pickglass_contracts::limits::MAX_FILE_BYTES;
use pickglass_record::ContractFile;
use pickglass_report::message::Excerpt;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::sources::{Sources, unify_line_ends};
use crate::{Message, Project, paths};

/// Below a module's folder.
pub(crate) const FOLDER: &str = "src/test/contracts";

const DIAGRAMS: &[&str] = &["puml", "plantuml", "pu", "wsd"];
const SOURCES: &[&str] = &["java", "aj"];

pub(crate) fn folder(project: &Project) -> PathBuf {
    project.directory.join(FOLDER)
}

pub(super) fn has_api(project: &Project) -> bool {
    let mut names = project
        .classpath
        .iter()
        .filter_map(|it| it.file_name()?.to_str());
    names.any(|it| it.starts_with("pickglass-api"))
}

pub(super) fn diagrams(project: &Project) -> Result<Vec<ContractFile>, Message> {
    let folder = folder(project);
    let mut files = Vec::new();
    for entry in WalkDir::new(&folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter(|_| folder.exists())
    {
        let entry =
            entry.map_err(|cause| paths::failure("read the contracts in", &folder, cause))?;
        // Editors and macOS leave hidden files beside the real ones.
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if entry.file_type().is_file() && has_extension(entry.path(), DIAGRAMS) && !is_hidden {
            files.push(diagram(
                entry.path(),
                paths::relative(&project.root, entry.path()),
            )?);
        }
    }
    Ok(files)
}

pub(super) fn diagram(file: &Path, path: String) -> Result<ContractFile, Message> {
    let failure = |cause| paths::failure("read", file, cause);
    let at = |line| Excerpt::Place {
        path: path.clone(),
        line,
    };
    if fs::metadata(file).map_err(failure)?.len() > MAX_FILE_BYTES as u64 {
        return Err(Message::error(format!(
            "this file is past the limit of {MAX_FILE_BYTES} bytes"
        ))
        .at(at(None)));
    }
    let bytes = fs::read(file).map_err(failure)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = unify_line_ends(&text);
    if is_malformed {
        let line = text
            .lines()
            .position(|it| it.contains(char::REPLACEMENT_CHARACTER));
        let message =
            Message::error("this line is not in UTF-8").at(at(line.map(|it| it as u32 + 1)));
        return Err(message.with_help("save the file as UTF-8, which PlantUML expects too"));
    }
    Ok(ContractFile { path, text })
}

/// The sources that may have launch blocks or `@Deploy`.
pub(super) fn launchers(project: &Project) -> Vec<ContractFile> {
    let sources = Sources::new(project, &[]);
    let mut files = Vec::from_iter(files_under(
        project.sources.iter().chain(&project.test_sources),
        SOURCES,
    ));
    // One root may lie within another.
    files.sort();
    files.dedup();
    let texts = files
        .iter()
        .filter_map(|it| sources.read(it))
        .filter(|it| pickglass_contracts::may_launch(&it.text));
    texts
        .map(|it| ContractFile {
            path: it.path,
            text: it.text,
        })
        .collect()
}

/// Changes with anything that a bundle is made from.
pub(super) fn stamp(project: &Project, diagrams: &[ContractFile], own_jar: &Path) -> u64 {
    let mut hash = Xxh3::new();
    diagrams
        .iter()
        .for_each(|it| (&it.path, &it.text).hash(&mut hash));
    let roots = [&project.classes, &project.test_classes, &project.classpath];
    let roots = std::collections::BTreeSet::from_iter(roots.into_iter().flatten());
    let sources = files_under(project.sources.iter().chain(&project.test_sources), SOURCES);
    let classes = files_under(roots.into_iter(), &["class", "jar"]);
    let state = |file: &Path| {
        fs::metadata(file)
            .ok()
            .map(|it| (it.len(), it.modified().ok()))
    };
    for file in sources.chain(classes) {
        (&file, state(&file)).hash(&mut hash);
    }
    // The agent may run from a copy of the jar.
    (env!("CARGO_PKG_VERSION"), state(own_jar).map(|it| it.0)).hash(&mut hash);
    hash.finish()
}

pub(super) fn files_under<'a>(
    roots: impl Iterator<Item = &'a PathBuf>,
    extensions: &[&str],
) -> impl Iterator<Item = PathBuf> {
    let entries = roots.flat_map(|it| WalkDir::new(it).follow_links(true).sort_by_file_name());
    entries
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(|it| has_extension(it, extensions))
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension()
        .is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
