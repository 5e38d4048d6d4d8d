use std::io;
use std::path::{Path, PathBuf};

/// Why records could not be read, written or removed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    #[error("{} is not a Pickglass record; remove it and run the tests again", path.display())]
    NotARecord { path: PathBuf },
    #[error(
        "{} has record format {found}, and this Pickglass reads formats up to {known}; \
         use the newer Pickglass that wrote it, or run the tests again with this one",
        path.display()
    )]
    NewerFormat {
        path: PathBuf,
        found: u32,
        known: u32,
    },
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            action,
            path: path.to_owned(),
            cause,
        }
    }
}
