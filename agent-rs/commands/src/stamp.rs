//! The `stamp` command: a digest of all that another command's result depends on, for the caches
//! of build tools. It is the same wherever the project is checked out.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pickglass_mutation::digest;
use zip::ZipArchive;

use crate::sources::is_source;
use crate::{Project, Settings, matches, mutation, paths, settings};

pub(crate) const COMMANDS: [&str; 3] = ["report", "check", "mutate"];

pub(crate) fn stamp(
    command: &str,
    project: &Project,
    properties: &[(String, String)],
    own_jar: &Path,
) -> String {
    let mutates = command == "mutate";
    let own_results = (!mutates).then(|| all(&[mutation::results_file(project)]));
    let of_modules = project.modules.iter().map(|module| {
        let results = all(&[mutation::results_file(module)]);
        (of_module(module, &[], mutates), results)
    });
    let stamp = digest(&(
        (command, properties, code(&[own_jar.to_owned()])),
        (of_module(project, properties, mutates), own_results),
        (Vec::from_iter(of_modules), &project.absent_modules),
    ));
    format!("{stamp:016x}")
}

/// For an aggregate, without what it has from its modules.
fn of_module(project: &Project, properties: &[(String, String)], mutates: bool) -> u64 {
    let relative = |path: &PathBuf| paths::relative(&project.root, path);
    let settings = Vec::from_iter(settings::files(project).chain([matches::path(project)]));
    let chosen = (
        (&project.module, relative(&project.directory)),
        (&project.properties, all(&settings)),
        project.encoding.as_ref().map(|it| it.name()),
        is_fleeting(project, properties, mutates).then(SystemTime::now),
    );
    if project.is_aggregate() {
        return digest(&chosen);
    }
    let mut records = Vec::from_iter(
        contents(&project.records, |it| it.ends_with(".record"))
            .into_iter()
            .map(|(_, it)| it),
    );
    records.sort_unstable();
    let sources = [&project.sources, &project.test_sources].map(|roots| {
        let names = Vec::from_iter(roots.iter().map(relative));
        (names, contents(roots, is_source))
    });
    let classes = [&project.classes, &project.test_classes, &project.classpath].map(|it| code(it));
    let siblings = Vec::from_iter(project.sibling_classes.iter().map(relative));
    let build = mutates.then(|| of_build(project));
    digest(&(chosen, records, sources, classes, siblings, build))
}

/// Whether the result hangs on Git or on the history, or was asked for afresh.
fn is_fleeting(project: &Project, properties: &[(String, String)], mutates: bool) -> bool {
    Settings::load(project, properties).map_or(true, |settings| {
        let chosen = &settings.mutation;
        let is_afresh = chosen.list
            || chosen.survivors
            || chosen.verify
            || !chosen.reuse
            || !chosen.only.is_empty();
        settings.since.is_some() || mutates && (chosen.since.is_some() || is_afresh)
    })
}

fn of_build(project: &Project) -> u64 {
    let build = &project.build;
    let root = project.root.to_string_lossy();
    let variables = (build.environment.iter()).flat_map(|(name, value)| [name, value]);
    let texts = (build.jvm_options.iter().chain(&build.ajc_options)).chain(variables);
    let paths = [
        &build.runner_classpath,
        &build.compile_classpath,
        &build.aspectj_tools,
        &build.aspect_path,
    ];
    digest(&(
        Vec::from_iter(texts.map(|it| it.replace(&*root, ""))),
        (build.working_directory.as_ref()).map(|it| paths::relative(&project.root, it)),
        paths.map(|it| code(it)),
    ))
}

/// A jar counts by its entries' checksums: they are quick to read, and outlast its being packed again.
fn code(entries: &[PathBuf]) -> Vec<u64> {
    let of_jar = |path: &PathBuf| {
        let mut jar = ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
        let mut sums = BTreeMap::new();
        for at in 0..jar.len() {
            let entry = jar.by_index_raw(at).ok()?;
            sums.insert(entry.name_raw().to_vec(), entry.crc32());
        }
        Some(digest(&sums))
    };
    let of_entry = |it| of_jar(it).unwrap_or_else(|| digest(&all(std::slice::from_ref(it))));
    entries.iter().map(of_entry).collect()
}

fn all(entries: &[PathBuf]) -> Vec<(String, u64)> {
    contents(entries, |_| true)
}

/// A digest of each wanted file in these jars and folders. One that cannot be read counts as empty.
pub(crate) fn contents(
    entries: &[PathBuf],
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(String, u64)> {
    let mut found = Vec::new();
    for entry in entries {
        let files = walkdir::WalkDir::new(entry).follow_links(true);
        for file in files.sort_by_file_name().into_iter().flatten() {
            let name = paths::relative(entry, file.path());
            if file.file_type().is_file() && is_wanted(&name) {
                found.push((name, digest(&fs::read(file.path()).unwrap_or_default())));
            }
        }
    }
    found
}
