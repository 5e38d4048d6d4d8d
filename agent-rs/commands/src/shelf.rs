//! The reports in an output folder, which change only as a set.
//!
//! One process at a time changes them, and only when all the new ones are complete on the disk.
//! report.json is the last to come and to go, so wherever a kill strikes, those that stand under
//! their own names are of one run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::files::{self, Staged};
use crate::{Message, paths};

pub(crate) const JSON: &str = "report.json";
pub(crate) const HTML: &str = "report.html";
pub(crate) const SARIF: &str = "report.sarif";
pub(crate) const MARKDOWN: &str = "summary.md";
pub(crate) const JACOCO: &str = "jacoco.xml";
pub(crate) const ELEMENTS: &str = "mutation-testing-report.json";
pub(crate) const PIT: &str = "mutations.xml";
pub(crate) const DOT: &str = "interference.dot";
/// Other tools search for these by name or extension, so no old one is kept.
const EXPORTS: [&str; 6] = [SARIF, MARKDOWN, JACOCO, ELEMENTS, PIT, DOT];

const PREVIOUS_JSON: &str = "previous.json";
const PREVIOUS_HTML: &str = "previous.html";
const LOCK: &str = ".lock";

/// The absolute path of a folder that the user has named, unless reports would destroy files in it.
pub(crate) fn claim(folder: &Path) -> Result<PathBuf, Message> {
    let has = |name: &&str| folder.join(name).exists();
    let is_ours = has(&LOCK) || has(&JSON) && has(&HTML);
    let mut names = EXPORTS.into_iter().chain([PREVIOUS_JSON, PREVIOUS_HTML]);
    match names.find(has).filter(|_| !is_ours) {
        None => paths::absolute(folder),
        Some(name) => Err(Message::error(format!(
            "{} is not Pickglass's own, and the reports would replace or remove it",
            folder.join(name).display()
        ))
        .with_help("give `--output` a folder of its own")),
    }
}

/// Replaces the folder's reports, or fails and leaves them as they were.
pub(crate) fn publish(
    folder: &Path,
    json: &[u8],
    others: &[(&str, Vec<u8>)],
) -> Result<(), Message> {
    let replace = || {
        fs::create_dir_all(folder).map_err(|cause| paths::failure("create", folder, cause))?;
        let _lock = lock(folder);
        let all = others.iter().map(|(name, content)| (*name, &content[..]));
        let staged = (all.chain([(JSON, json)]))
            .map(|(name, content)| Staged::new(&folder.join(name), content))
            .collect::<Result<Vec<_>, _>>()?;
        set_aside(folder)?;
        staged.into_iter().try_for_each(Staged::commit)?;
        for name in [PREVIOUS_JSON, PREVIOUS_HTML] {
            files::remove(&folder.join(name))?;
        }
        Ok(())
    };
    replace().map_err(|error| with_earlier(error, folder))
}

/// Keeps an earlier run's reports from passing for those of this one. Its page and its
/// report.json stay under other names until there are new ones.
pub(crate) fn retire(folder: &Path) -> Result<(), Message> {
    if !(EXPORTS.iter().chain(&[JSON, HTML])).any(|name| folder.join(name).exists()) {
        return Ok(());
    }
    let _lock = lock(folder);
    set_aside(folder).map_err(|error| with_earlier(error, folder))
}

/// For an error that leaves a run without a report.
pub(crate) fn retire_for(error: Message, folder: &Path) -> Message {
    // Where they cannot be moved, the note says that they are old.
    let _ = retire(folder);
    with_earlier(error, folder)
}

fn with_earlier(error: Message, folder: &Path) -> Message {
    if folder.join(JSON).exists() {
        let folder = folder.display();
        error.with_note(format!(
            "the reports in {folder} are the old ones, of an earlier run"
        ))
    } else if folder.join(PREVIOUS_HTML).exists() {
        let page = folder.join(PREVIOUS_HTML);
        error.with_note(format!(
            "the old report, of an earlier run, is {}",
            page.display()
        ))
    } else {
        error
    }
}

fn set_aside(folder: &Path) -> Result<(), Message> {
    let rename = |from: &str, to: &str| {
        let from = folder.join(from);
        fs::rename(&from, folder.join(to)).map_err(|cause| paths::failure("move", &from, cause))
    };
    for name in EXPORTS {
        files::remove(&folder.join(name))?;
    }
    if !folder.join(JSON).exists() {
        return files::remove(&folder.join(HTML)).map(drop);
    }
    if folder.join(HTML).exists() {
        files::remove(&folder.join(PREVIOUS_JSON))?;
        rename(HTML, PREVIOUS_HTML)?;
    }
    rename(JSON, PREVIOUS_JSON)
}

/// Waits for its turn. Some file systems have no locks, and in a folder that cannot take the
/// lock's file the next step has the better complaint.
fn lock(folder: &Path) -> Option<File> {
    let file = File::create(folder.join(LOCK)).ok()?;
    file.lock().ok()?;
    files::sweep(folder, Duration::ZERO);
    Some(file)
}
