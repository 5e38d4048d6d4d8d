//! `cargo xtask bench`: what the agent, `mutate`, interference and contracts cost, each beside its peer.

mod contracts;
mod interference;
mod measure;
mod mutation;
mod page;
mod runs;
mod table;

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValuesParser;
use pickglass_integration::suites::{self, kernel};
use pickglass_testkit::jdk;

use self::runs::Run;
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
        .chain([interference::SUITE, contracts::SUITE, page::SUITE])
        .collect()
}

pub fn bench(workspace: &Workspace, options: &Options) -> Result<()> {
    jar::build(workspace)?;
    let cores = std::thread::available_parallelism()?;
    for name in suite_names() {
        if !options.suite.is_empty() && !options.suite.iter().any(|chosen| chosen == name) {
            continue;
        }
        let show = |title: &str, table: String| {
            let (java, rounds) = (&jdk().version, options.rounds);
            println!("\n{title} on JDK {java}, {cores} cores, {rounds} rounds\n{table}");
        };
        if name == interference::SUITE {
            show(name, interference::bench(options.rounds.get())?);
            continue;
        }
        if name == contracts::SUITE {
            show(name, contracts::bench(options.rounds.get())?);
            continue;
        }
        if name == page::SUITE {
            show(name, page::bench(workspace, options.rounds.get())?);
            continue;
        }
        if mutation::SUITES.contains(&name) {
            show(name, mutation::bench(name, options.rounds.get())?);
            continue;
        }
        let (title, mut checkout) = match suites::ALL.iter().find(|suite| suite.name == name) {
            Some(suite) => (suite.coordinates, suite.check_out(jdk())),
            None => (name, kernel::check_out(jdk())),
        };
        let runs: Vec<_> = (Run::value_variants().iter().copied())
            .filter(|run| options.runs.is_empty() || options.runs.contains(run))
            .filter(|run| run.suits(&checkout))
            .collect();
        if runs.is_empty() {
            println!("\n{title} has none of the chosen runs");
            continue;
        }
        let rounds = (0..options.rounds.get())
            .map(|number| measure::round(&mut checkout, &runs, number))
            .collect::<Result<Vec<_>>>()?;
        show(title, table::render(name, &rounds));
    }
    Ok(())
}
