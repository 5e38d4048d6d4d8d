//! `cargo xtask bench`: what the agent, `mutate`, interference and contracts cost, each beside its peer.

mod contracts;
mod cost;
mod coverage;
mod interference;
mod mutation;
mod page;
mod rewriting;
mod scaling;
mod table;

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use pickglass_integration::suites::{self, kernel};
use pickglass_testkit::jdk;

use self::coverage::Run;
use crate::jar;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Options {
    /// Measure only these suites
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(suite_names()))]
    suite: Vec<String>,
    /// Make only these runs. A ratio is shown if both of its runs are made
    #[arg(long, value_delimiter = ',')]
    runs: Vec<Run>,
    /// How many times to make each run
    #[arg(long, default_value = "3")]
    rounds: NonZeroUsize,
}

fn suite_names() -> Vec<&'static str> {
    let published = suites::ALL.iter().map(|suite| suite.name);
    published
        .chain([kernel::NAME])
        .chain(mutation::SUITES)
        .chain([
            rewriting::SUITE,
            scaling::SUITE,
            interference::SUITE,
            contracts::SUITE,
            page::SUITE,
        ])
        .collect()
}

pub fn bench(workspace: &Workspace, options: &Options) -> Result<()> {
    jar::build(workspace)?;
    let cores = std::thread::available_parallelism()?;
    for name in suite_names() {
        if !options.suite.is_empty() && !options.suite.iter().any(|chosen| chosen == name) {
            continue;
        }
        let rounds = options.rounds.get();
        let table = match name {
            interference::SUITE => interference::bench(rounds)?,
            contracts::SUITE => contracts::bench(rounds)?,
            page::SUITE => page::bench(workspace, rounds)?,
            rewriting::SUITE => rewriting::bench(rounds)?,
            scaling::SUITE => scaling::bench(rounds)?,
            _ if mutation::SUITES.contains(&name) => mutation::bench(name, rounds)?,
            _ => coverage::bench(name, &options.runs, rounds)?,
        };
        let java = &jdk().version;
        println!("\n{name} on JDK {java}, {cores} cores, {rounds} rounds\n{table}");
    }
    Ok(())
}
