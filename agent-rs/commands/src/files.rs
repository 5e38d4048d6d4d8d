//! Replaces files so that a reader sees the whole of the old one or of the new one, whatever
//! becomes of the disk or of this process.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use crate::{Message, paths};

const PREFIX: &str = ".pickglass-";
const SUFFIX: &str = ".tmp";
/// No write takes so long, so the process that began an older one was killed.
const ABANDONED: Duration = Duration::from_secs(600);

/// A file's next content, complete on the disk beside it. Dropping it leaves no trace.
pub(crate) struct Staged {
    content: TempPath,
    path: PathBuf,
}

impl Staged {
    pub(crate) fn new(path: &Path, content: &[u8]) -> Result<Self, Message> {
        let write = || {
            // Made as any other file is: a temporary file's own mode would hide it from other users.
            let (mut file, temporary) = (tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX))
                .make_in(folder_of(path), |path| File::create_new(path))?
                .into_parts();
            file.write_all(content)?;
            // A network file system may say only now that it is full.
            file.sync_data()?;
            Ok::<_, io::Error>(temporary)
        };
        Ok(Self {
            content: write().map_err(|cause| paths::failure("write", path, cause))?,
            path: path.to_owned(),
        })
    }

    pub(crate) fn commit(self) -> Result<(), Message> {
        (self.content.persist(&self.path)).map_err(|it| paths::failure("write", &self.path, it))
    }
}

/// A link stays a link, the file keeps its mode, and one that is read-only is refused.
pub(crate) fn write_atomically(path: &Path, content: &[u8]) -> Result<(), Message> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let failure = |cause| paths::failure("write", path, cause);
    let old = match File::options().write(true).open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        opened => Some(opened.and_then(|it| it.metadata()).map_err(failure)?),
    };
    sweep(folder_of(path), ABANDONED);
    let staged = Staged::new(path, content)?;
    if let Some(old) = old {
        fs::set_permissions(&staged.content, old.permissions()).map_err(failure)?;
    }
    staged.commit()
}

/// Removes what was staged at least so long ago, and never committed.
pub(crate) fn sweep(folder: &Path, age: Duration) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let modified = || entry.metadata().and_then(|it| it.modified());
        let is_old = || modified().is_ok_and(|it| it.elapsed().unwrap_or_default() >= age);
        if name.starts_with(PREFIX) && name.ends_with(SUFFIX) && is_old() {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Whether there was such a file.
pub(crate) fn remove(path: &Path) -> Result<bool, Message> {
    match fs::remove_file(path) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(cause) => Err(paths::failure("remove", path, cause)),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
