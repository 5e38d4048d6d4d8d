//! What `mutate` costs: on aspects beside a cold build of each mutant, and on Java beside PIT.

mod aspects;
mod java;
mod pit;

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use pickglass_integration::{Report, Scratch};
use pickglass_testkit::capture;
use serde_json::Value;

use super::table::{Figures, of_rounds};

pub const SUITES: [&str; 3] = ["mutate-exchange", "mutate-lang", "mutate-cli"];

pub fn bench(name: &str, rounds: usize) -> Result<String> {
    let round = |number| match name {
        "mutate-exchange" => aspects::round(aspects::Program::Exchange, number),
        "mutate-lang" => aspects::round(aspects::Program::Lang, number),
        _ => java::round(number),
    };
    of_rounds(rounds, round)
}

/// Runs a command that must succeed, and gives its wall time.
fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let finished = capture(command.stdin(Stdio::null()));
    ensure!(finished.status.success(), "{finished}");
    Ok(start.elapsed().as_secs_f64())
}

/// A run of `mutate` with no history, and the same again.
struct Ours {
    seconds: f64,
    rerun_seconds: f64,
    mutants: Vec<Value>,
}

impl Ours {
    fn run(scratch: &Scratch, operators: &str) -> Result<Self> {
        forget(scratch)?;
        let mutate = || seconds(&mut scratch.command(&format!("mutate --operators {operators}")));
        let (seconds, rerun_seconds) = (mutate()?, mutate()?);
        let mutants = Report::read(&scratch.project.output).mutants().to_vec();
        // A verdict that was never reached would be fast.
        let unjudged = mutants.iter().find(|it| it["status"] == "error");
        ensure!(unjudged.is_none(), "a mutant was not judged: {unjudged:#?}");
        Ok(Self {
            seconds,
            rerun_seconds,
            mutants,
        })
    }
}

fn forget(scratch: &Scratch) -> Result<()> {
    let folder = scratch.project.output.join("mutation");
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
