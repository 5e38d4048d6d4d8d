//! What `mutate` costs: on aspects beside a cold build of each mutant, and on Java beside PIT.

mod aspects;
mod java;
mod pit;

use std::fs;

use anyhow::{Result, ensure};
use pickglass_integration::{Report, Scratch};
use serde_json::Value;

use super::cost::cost_of;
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

/// A run of `mutate` with no history, and the same again.
struct Ours {
    seconds: f64,
    mebibytes: f64,
    rerun_seconds: f64,
    mutants: Vec<Value>,
}

impl Ours {
    fn run(scratch: &Scratch, operators: &str) -> Result<Self> {
        forget(scratch)?;
        let mutate = || {
            cost_of(
                scratch,
                &mut scratch.command(&format!("mutate --operators {operators}")),
            )
        };
        let (first, rerun) = (mutate()?, mutate()?);
        let mutants = Report::read(&scratch.project.output).mutants().to_vec();
        // A verdict that was never reached would be fast.
        let unjudged = mutants.iter().find(|it| it["status"] == "error");
        ensure!(unjudged.is_none(), "a mutant was not judged: {unjudged:#?}");
        Ok(Self {
            seconds: first.seconds,
            mebibytes: first.mebibytes,
            rerun_seconds: rerun.seconds,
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
