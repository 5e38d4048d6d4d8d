//! Running other programs.

use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Runs `command` on this terminal, and fails unless it succeeds.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot start `{program}`: is it installed and on the PATH?"))?;
    ensure!(status.success(), "`{program}` failed ({status})");
    Ok(())
}
