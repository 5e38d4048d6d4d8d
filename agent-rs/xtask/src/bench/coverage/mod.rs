//! What the agent costs a test JVM, beside JaCoCo's and beside none.

mod round;
mod rows;
mod runs;

use anyhow::Result;
use clap::ValueEnum;
use pickglass_integration::suites::{self, kernel};
use pickglass_testkit::jdk;

pub use self::round::check_report;
pub use self::runs::Run;

pub fn bench(name: &str, chosen: &[Run], rounds: usize) -> Result<String> {
    let mut checkout = match suites::ALL.iter().find(|suite| suite.name == name) {
        Some(suite) => suite.check_out(jdk()),
        None => kernel::check_out(jdk()),
    };
    let runs: Vec<_> = (Run::value_variants().iter().copied())
        .filter(|run| chosen.is_empty() || chosen.contains(run))
        .filter(|run| run.suits(&checkout))
        .collect();
    if runs.is_empty() {
        return Ok("It has none of the chosen runs".to_owned());
    }
    let rounds = (0..rounds).map(|number| round::round(&mut checkout, &runs, number));
    Ok(rows::render(name, &rounds.collect::<Result<Vec<_>>>()?))
}
