//! Where the clone's files are, and which version they make.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;

/// The version of every artifact, inherited from the workspace's `Cargo.toml`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Workspace {
    pub root: PathBuf,
    /// `target` in the root, even where Cargo is told to build elsewhere: the docs name its files.
    pub target: PathBuf,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let metadata = MetadataCommand::new()
            .no_deps()
            .exec()
            .context("cannot read the Cargo workspace")?;
        Ok(Self {
            target: metadata.workspace_root.join("target").into(),
            root: metadata.workspace_root.into(),
        })
    }

    /// The folder of what is handed to users.
    pub fn dist(&self) -> PathBuf {
        self.target.join("dist")
    }

    pub fn license(&self) -> PathBuf {
        self.root.join("LICENSE")
    }

    /// The folder of what is made on the way to `dist`.
    pub fn intermediates(&self) -> PathBuf {
        self.target.join("xtask")
    }

    /// The Cargo that is running this task, started in the workspace's root.
    pub fn cargo(&self) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command.current_dir(&self.root);
        command
    }
}
