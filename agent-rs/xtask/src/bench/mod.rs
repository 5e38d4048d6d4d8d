//! `cargo xtask bench`: what the agent costs on real suites, beside JaCoCo in the same run.

mod measure;
mod table;

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use pickglass_integration::suites;
use pickglass_testkit::jdk;

use crate::jar;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Options {
    /// Measure only this suite
    #[arg(long, value_parser = PossibleValuesParser::new(suites::ALL.map(|suite| suite.name)))]
    suite: Option<String>,
    /// How many times to run each suite plain, under JaCoCo and under Pickglass
    #[arg(long, default_value = "3")]
    rounds: NonZeroUsize,
}

pub fn bench(workspace: &Workspace, options: &Options) -> Result<()> {
    jar::build(workspace)?;
    let cores = std::thread::available_parallelism()?;
    for suite in suites::ALL {
        if options
            .suite
            .as_ref()
            .is_some_and(|name| name != suite.name)
        {
            continue;
        }
        let mut checkout = suite.check_out(jdk());
        checkout.scratch.property("analyses", "lines,dataflow");
        let rounds = (0..options.rounds.get())
            .map(|number| measure::round(&checkout, number))
            .collect::<Result<Vec<_>>>()?;
        measure::check_report(&checkout)?;
        println!(
            "\n{} on JDK {}, {cores} cores, {} rounds\n{}",
            suite.coordinates,
            jdk().version,
            rounds.len(),
            table::render(suite.name, &rounds)
        );
    }
    Ok(())
}
