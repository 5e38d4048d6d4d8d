//! Making a file only when its inputs changed, safely beside other runs of `cargo xtask`.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::workspace::{VERSION, Workspace};

/// Calls `make` unless `output` was last made from `inputs` (files or folders) as they are now.
///
/// `make` gets an empty scratch folder and returns the file it made, which then replaces `output`
/// in one step: a JVM that has the old file open keeps reading it.
pub fn refresh(
    workspace: &Workspace,
    output: &Path,
    inputs: &[PathBuf],
    make: impl FnOnce(&Path) -> Result<PathBuf>,
) -> Result<()> {
    let state = workspace.intermediates();
    fs::create_dir_all(&state)?;
    let stamp = state.join(output.file_name().context("an output has no name")?);
    let lock = File::create(stamp.with_added_extension("lock"))?;
    lock.lock()?;

    let stamp = stamp.with_added_extension("inputs");
    let fingerprint = fingerprint(inputs)?;
    if output.exists() && fs::read_to_string(&stamp).is_ok_and(|known| known == fingerprint) {
        return Ok(());
    }
    let scratch = tempfile::tempdir_in(&state)?;
    let made = make(scratch.path())?;
    fs::create_dir_all(output.parent().context("an output has no folder")?)?;
    fs::rename(made, output).with_context(|| format!("cannot replace {}", output.display()))?;
    Ok(fs::write(stamp, fingerprint)?)
}

/// Every file at or under `path`, in an order that is the same on every machine.
pub fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn fingerprint(inputs: &[PathBuf]) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    VERSION.hash(&mut hasher);
    for input in inputs {
        for file in files_under(input)? {
            (&file, fs::read(&file)?).hash(&mut hasher);
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}
