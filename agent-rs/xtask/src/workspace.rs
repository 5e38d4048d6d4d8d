//! Where the clone's files are, and which version they make.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;

/// The version of every artifact, inherited from the workspace's `Cargo.toml`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target folder, which configuration may have moved out of `root`.
    pub target: PathBuf,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let metadata = MetadataCommand::new()
            .no_deps()
            .exec()
            .context("cannot read the Cargo workspace")?;
        Ok(Self {
            root: metadata.workspace_root.into(),
            target: metadata.target_directory.into(),
        })
    }

    /// The folder of what is handed to users.
    pub fn dist(&self) -> PathBuf {
        self.target.join("dist")
    }

    /// The Cargo that is running this task, started in the workspace's root.
    pub fn cargo(&self) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command.current_dir(&self.root);
        command
    }
}
