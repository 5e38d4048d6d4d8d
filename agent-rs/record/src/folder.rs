//! A folder of records, one for each JVM. A folder that does not exist holds none.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::format::EXTENSION;
use crate::{Error, Run, merge, reader};

/// An empty file with this extension marks the record of the same name. With a mark for each
/// record, JVMs that start together cannot discard one another's new records.
const REPORTED: &str = "reported";

/// Reads and merges all the records in these folders. With none, the run has no JVMs.
pub fn read(folders: &[impl AsRef<Path>]) -> Result<Run, Error> {
    let mut paths = Vec::new();
    for folder in folders {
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

/// Removes the records in a folder, and nothing else.
pub fn discard(folder: &Path) -> Result<(), Error> {
    for extension in [EXTENSION, REPORTED] {
        files(folder, extension)?
            .iter()
            .try_for_each(|path| remove(path))?;
    }
    Ok(())
}

/// Marks the records now in a folder for [`discard_reported`]. Until then they are still read.
pub fn mark_reported(folder: &Path) -> Result<(), Error> {
    for record in files(folder, EXTENSION)? {
        let mark = record.with_extension(REPORTED);
        fs::write(&mark, []).map_err(Error::io("write", &mark))?;
    }
    Ok(())
}

/// Removes the records that have been marked as reported.
pub fn discard_reported(folder: &Path) -> Result<(), Error> {
    for mark in files(folder, REPORTED)? {
        remove(&mark.with_extension(EXTENSION))?;
        remove(&mark)?;
    }
    Ok(())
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
