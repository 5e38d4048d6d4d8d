//! Paths as users write them and as reports show them.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::Message;

/// Removes `.` and `..` without asking the file system, since outputs need not exist yet.
pub(crate) fn clean(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                result.pop();
            }
            other => result.push(other),
        }
    }
    result
}

pub(crate) fn absolute(path: &Path) -> Result<PathBuf, Message> {
    Ok(clean(
        &std::path::absolute(path).map_err(|cause| failure("find", path, cause))?,
    ))
}

/// The way from `base` to `path`, with `/` on every platform. Both must be absolute and clean.
pub(crate) fn relative(base: &Path, path: &Path) -> String {
    let common = base
        .components()
        .zip(path.components())
        .take_while(|(a, b)| a == b)
        .count();
    // No way leads from one of Windows's drives to another.
    if common == 0 && matches!(path.components().next(), Some(Component::Prefix(_))) {
        return path.display().to_string().replace('\\', "/");
    }
    let up = base.components().skip(common).map(|_| "..".into());
    let down = path
        .components()
        .skip(common)
        .map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// `cannot read /some/file: Permission denied`.
pub(crate) fn failure(verb: &str, path: &Path, cause: impl Into<io::Error>) -> Message {
    Message::error(format!(
        "cannot {verb} {}: {}",
        path.display(),
        cause.into()
    ))
}
