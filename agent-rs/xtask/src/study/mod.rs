//! `cargo xtask study`: whether the findings are true, and how they compare with those of the papers.

mod criteria;
mod kettle;
mod pool;
mod shares;
mod truth;

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use pickglass_integration::suites;

use crate::jar;
use crate::workspace::Workspace;

#[derive(clap::Subcommand)]
pub enum Study {
    /// Change the value of each output, run the tests, and compare with state coverage
    Truth {
        /// A published suite
        #[arg(long, required_unless_present = "project", value_parser = PossibleValuesParser::new(suites::ALL.map(|it| it.name)))]
        suite: Option<String>,
        /// The project.toml of any build whose JUnit tests have been run and reported on
        #[arg(long, conflicts_with = "suite")]
        project: Option<PathBuf>,
        /// The most outputs to try of each status
        #[arg(long, default_value_t = 200)]
        sample: usize,
    },
    /// Draw random suites for each def-use criterion on Kettle, and compare their mutation scores
    Criteria,
    /// Count the equivalent and the anomalous aspect mutants
    Shares,
}

pub fn study(workspace: &Workspace, study: &Study) -> Result<()> {
    jar::build(workspace)?;
    match study {
        Study::Truth {
            suite,
            project,
            sample,
        } => match project {
            Some(file) => truth::of_project(file, *sample),
            None => {
                let named = |it: &suites::Suite| Some(it.name) == suite.as_deref();
                let suite = suites::ALL.into_iter().find(named);
                truth::of_suite(suite.expect("the grammar wants one"), *sample)
            }
        },
        Study::Criteria => criteria::study(),
        Study::Shares => shares::study(),
    }
}

/// A percentage.
fn share(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}
