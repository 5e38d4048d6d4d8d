//! The verdicts of earlier runs: one JSON value a line, each appended as soon as it is known.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pickglass_report::Id;
use pickglass_report::wire::MutantStatus;
use serde::{Deserialize, Serialize};

use crate::files::write_atomically;
use crate::limits::{self, MAX_HISTORY_BYTES};
use crate::{Message, paths};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    pickglass_history: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Verdict {
    pub status: MutantStatus,
    pub killed_by: Vec<Id>,
    pub covered_by: Option<Vec<Id>>,
    pub tests_run: u32,
    pub reason: Option<String>,
    /// A mutant of the same member that has one of these does the same.
    pub signatures: Vec<u64>,
}

impl Verdict {
    pub fn new(status: MutantStatus) -> Self {
        Self {
            status,
            killed_by: Vec::new(),
            covered_by: None,
            tests_run: 0,
            reason: None,
            signatures: Vec::new(),
        }
    }

    pub fn because(status: MutantStatus, reason: impl Into<String>) -> Self {
        Self {
            reason: Some(reason.into()),
            ..Self::new(status)
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub id: Id,
    /// A digest of the whole module. While that is the same, no JVM has to be started.
    pub whole: u64,
    /// A digest of just what the verdict depends on, which it takes a baseline to know.
    pub key: u64,
    #[serde(flatten)]
    pub verdict: Verdict,
}

pub(super) struct History {
    path: PathBuf,
    entries: BTreeMap<Id, Entry>,
}

/// Adds to a history. Each entry is one write, so a run that is killed loses at most that one.
pub(super) struct Appender {
    file: File,
    path: PathBuf,
    /// Shared with the other runs that add to this history. It keeps any from replacing the file.
    _lock: File,
}

impl History {
    pub fn open(path: &Path) -> Result<Self, Message> {
        let bytes = match limits::read(path, MAX_HISTORY_BYTES) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| paths::failure("read", path, cause))?,
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        let refuse = |what: &str, help: &str| {
            Err(Message::error(format!("{} {what}", path.display())).with_help(help))
        };
        match lines.next().map(serde_json::from_str) {
            None
            | Some(Ok(Header {
                pickglass_history: FORMAT,
            })) => {}
            Some(Ok(_)) => {
                return refuse(
                    "is the history of a later Pickglass",
                    "use that version, or give `mutation.history` another file",
                );
            }
            Some(Err(_)) => {
                return refuse(
                    "is no history of mutants",
                    "give `mutation.history` a file that does not exist yet",
                );
            }
        }
        // A damaged line costs only its own verdict, which is found again.
        let entries = lines.filter_map(|line| serde_json::from_str::<Entry>(line).ok());
        Ok(Self {
            path: path.to_owned(),
            entries: entries.map(|it| (it.id, it)).collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn last(&self, id: Id) -> Option<&Entry> {
        self.entries.get(&id)
    }

    /// First rewrites the file with only the last entry of each mutant, unless another run is
    /// adding to it.
    pub fn appender(&self) -> Result<Appender, Message> {
        let failure = |cause| paths::failure("write", &self.path, cause);
        fs::create_dir_all(self.path.parent().unwrap_or(&self.path)).map_err(failure)?;
        let real = self
            .path
            .canonicalize()
            .unwrap_or_else(|_| self.path.clone());
        let lock = File::create(real.with_added_extension("lock")).map_err(failure)?;
        // Some file systems have no locks.
        if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            let mut bytes = line(&Header {
                pickglass_history: FORMAT,
            });
            // Another run may have added to it since this one read it.
            bytes.extend(Self::open(&self.path)?.entries.values().flat_map(line));
            write_atomically(&self.path, &bytes)?;
            let _ = lock.unlock();
        }
        let _ = lock.lock_shared();
        Ok(Appender {
            file: File::options()
                .append(true)
                .open(&self.path)
                .map_err(failure)?,
            path: self.path.clone(),
            _lock: lock,
        })
    }
}

impl Appender {
    pub fn add(&self, entry: &Entry) -> Result<(), Message> {
        (&self.file).write_all(&line(entry)).map_err(|cause| {
            paths::failure("write", &self.path, cause)
                .with_note("the verdicts in it are kept, and the next run goes on from them")
        })
    }
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(value).expect("every key is a string");
    bytes.push(b'\n');
    bytes
}
