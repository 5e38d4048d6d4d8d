//! What one process takes.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use pickglass_integration::Scratch;
use wait4::Wait4;

/// In the scratch project: all that the last process printed.
pub const LOG: &str = "output.log";

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    /// The peak resident set of the process, or of the largest of its children.
    pub mebibytes: f64,
}

/// The command must succeed.
pub fn cost_of(scratch: &Scratch, command: &mut Command) -> Result<Cost> {
    let log = scratch.path(LOG);
    let output = File::create(&log)?;
    command
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output);
    let start = Instant::now();
    let usage = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(
        usage.status.success(),
        "the JVM failed ({}):\n{}",
        usage.status,
        String::from_utf8_lossy(&fs::read(log)?)
    );
    Ok(Cost {
        seconds,
        mebibytes: usage.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}

/// Runs two things, which take turns from round to round to go first.
pub fn in_turn<A, B>(
    round: usize,
    one: impl FnOnce() -> Result<A>,
    other: impl FnOnce() -> Result<B>,
) -> Result<(A, B)> {
    match round % 2 {
        0 => Ok((one()?, other()?)),
        _ => other().and_then(|second| Ok((one()?, second))),
    }
}
