//! Small file operations that panic with the path.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// Every file below `folder` with this extension (`"class"`), in a fixed order.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap_or_else(|error| panic!("{error}")))
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect()
}

/// Writes a file, creating its folders.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().expect("a file has a folder"))
        .and_then(|()| fs::write(path, content))
        .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
}

/// Joins paths as `-cp` takes them.
pub fn join_paths(paths: &[PathBuf]) -> OsString {
    std::env::join_paths(paths).expect("no path holds the path separator")
}

/// Unpacks a jar or zip file into a folder.
pub fn unzip(archive: &Path, folder: &Path) {
    fs::create_dir_all(folder)
        .unwrap_or_else(|error| panic!("cannot create {}: {error}", folder.display()));
    crate::run(
        crate::jdk()
            .tool("jar")
            .arg("xf")
            .arg(archive)
            .current_dir(folder),
    );
}

/// The binary names of the classes in a folder.
pub fn class_names(folder: &Path) -> Vec<String> {
    let name = |file: &PathBuf| {
        let path = file.strip_prefix(folder).ok()?.with_extension("");
        Some(path.to_str()?.replace('/', "."))
    };
    files_under(folder, "class")
        .iter()
        .filter_map(name)
        .collect()
}
