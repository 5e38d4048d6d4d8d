//! Installs programs from conda-forge, on machines that have micromamba.

use std::path::PathBuf;
use std::process::Command;

use crate::{cache, run};

/// The prefix that holds the package, or `None` without micromamba.
pub(crate) fn install(package: &str, version: &str, options: &[&str]) -> Option<PathBuf> {
    let micromamba = which::which("micromamba").ok()?;
    let entry = cache::entry(&format!("conda-{package}-{version}"), |folder| {
        eprintln!("installing {package} {version} into {}", folder.display());
        run(Command::new(micromamba)
            .args(["create", "--yes", "--channel", "conda-forge", "--prefix"])
            .arg(folder.join("prefix"))
            .args(options)
            .arg(format!("{package}={version}")));
    });
    Some(entry.join("prefix"))
}
