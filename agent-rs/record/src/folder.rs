//! A folder of records, one for each JVM. A folder that does not exist holds none.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::format::EXTENSION;
use crate::{Error, Run, merge, presence, reader};

/// An empty file with this extension marks the record of the same name. With a mark for each
/// record, JVMs that start together cannot discard one another's new records.
const REPORTED: &str = "reported";

/// Reads and merges all the records in these folders. With none, the run has no JVMs.
pub fn read(folders: &[impl AsRef<Path>]) -> Result<Run, Error> {
    let (mut paths, mut locks) = (Vec::new(), Vec::new());
    for folder in folders {
        locks.push(lock(folder.as_ref(), File::lock_shared));
        paths.extend(files(folder.as_ref(), EXTENSION)?);
    }
    paths.sort();
    paths.dedup();
    let records = paths.iter().map(|path| {
        let bytes = fs::read(path).map_err(Error::io("read", path))?;
        reader::parse(&bytes, path)
    });
    Ok(merge::merge(records.collect::<Result<_, _>>()?))
}

/// The records that JVMs are still writing.
pub fn running(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut records = files(folder, EXTENSION)?;
    records.retain(|it| presence::is_being_written(it));
    records.sort();
    Ok(records)
}

/// Removes the records in a folder, and nothing else. While JVMs are writing some, their run has
/// not ended: then it removes none, and gives those.
pub fn discard(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let _lock = lock(folder, File::lock);
    let running = running(folder)?;
    if running.is_empty() {
        for extension in [EXTENSION, REPORTED, presence::EXTENSION] {
            files(folder, extension)?
                .iter()
                .try_for_each(|path| remove(path))?;
        }
    }
    Ok(running)
}

/// The records in a folder, if their run has ended.
pub fn ended(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let _lock = lock(folder, File::lock);
    match running(folder)?.is_empty() {
        true => files(folder, EXTENSION),
        false => Ok(Vec::new()),
    }
}

/// Marks records for [`discard_reported`]. Until then they are still read.
pub fn mark_reported(records: &[PathBuf]) -> Result<(), Error> {
    for record in records {
        let mark = record.with_extension(REPORTED);
        fs::write(&mark, []).map_err(Error::io("write", &mark))?;
    }
    Ok(())
}

/// Removes the records that have been marked as reported.
pub fn discard_reported(folder: &Path) -> Result<(), Error> {
    let _lock = lock(folder, File::lock);
    for mark in files(folder, REPORTED)? {
        for extension in [EXTENSION, presence::EXTENSION, REPORTED] {
            remove(&mark.with_extension(extension))?;
        }
    }
    Ok(())
}

/// Keeps removals apart from reading and from the start of a record, where a folder can be locked.
pub(crate) fn lock(folder: &Path, how: fn(&File) -> io::Result<()>) -> Option<File> {
    File::open(folder).ok().filter(|file| how(file).is_ok())
}

fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, Error> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(Error::io("list", folder))?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        let path = entry.map_err(Error::io("list", folder))?.path();
        if path.extension().is_some_and(|found| found == extension) {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        // Another JVM that is starting has removed it.
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::io("remove", path)),
    }
}
