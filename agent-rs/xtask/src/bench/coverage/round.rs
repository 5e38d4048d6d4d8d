//! One round of the benchmark: a suite run in each of the chosen ways.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pickglass_integration::suites::{COMMONS_LANG, Checkout, Status, kernel};
use serde::Deserialize;
use serde_json::Value;

use super::runs::Run;
use crate::bench::cost::{Cost, cost_of};

/// Commons Lang has tests that end by chance.
const MOST_FLAKY_TESTS: usize = 25;

#[derive(Clone, Copy, Default)]
pub struct Measured {
    pub jvm: Cost,
    /// What `report` then took, where the agent was ours.
    pub report_seconds: f64,
    /// The time within each of the kernel's tests.
    pub part_seconds: [f64; kernel::PARTS.len()],
}

pub type Round = BTreeMap<Run, Measured>;

pub fn round(checkout: &mut Checkout, runs: &[Run], number: usize) -> Result<Round> {
    let (mut round, mut first) = (Round::new(), None);
    // Taking turns to go first spreads any drift in the machine's speed over all the runs.
    for &run in runs.iter().cycle().skip(number).take(runs.len()) {
        run.prepare(checkout);
        let mut command = checkout.command(&run.jvm_options(checkout), &[]);
        let mut cost = Measured {
            jvm: cost_of(&checkout.scratch, &mut command)?,
            ..Measured::default()
        };
        let outcomes = checkout.outcomes();
        let failed = outcomes.count(Status::Failed);
        eprintln!(
            "{} round {}, {}: {:.2} s, {:.0} MiB, {} tests passed and {failed} failed",
            checkout.name,
            number + 1,
            run.name(),
            cost.jvm.seconds,
            cost.jvm.mebibytes,
            outcomes.count(Status::Successful),
        );
        let differences = first
            .get_or_insert_with(|| outcomes.clone())
            .differences(&outcomes);
        let is_flaky = checkout.name == COMMONS_LANG.name;
        ensure!(
            differences.len() <= if is_flaky { MOST_FLAKY_TESTS } else { 0 },
            "these ended otherwise in the round's first run: {differences:#?}"
        );
        if checkout.name == kernel::NAME {
            ensure!(failed == 0, "the kernel computed a wrong result");
            for (part, seconds) in kernel::PARTS.iter().zip(&mut cost.part_seconds) {
                let method = format!("[method:{part}()]");
                let test = outcomes.tests().find(|test| test.id.ends_with(&method));
                *seconds = test.with_context(|| format!("{part} did not run"))?.seconds;
            }
        }

        // An agent that measured nothing would be fast.
        if let Some(analyses) = run.scores() {
            let start = Instant::now();
            checkout.scratch.pickglass("report").succeeded();
            cost.report_seconds = start.elapsed().as_secs_f64();
            check_report(checkout, analyses)?;
        } else if run != Run::Plain {
            fs::remove_file(checkout.scratch.path("jacoco.exec"))
                .context("JaCoCo recorded nothing")?;
        }
        round.insert(run, cost);
    }
    Ok(round)
}

/// Keeps only the summary: on Linux a child's peak memory is never less than its parent's was when
/// it started, and a large report in memory would raise ours.
pub fn check_report(checkout: &Checkout, analyses: &[&str]) -> Result<()> {
    #[derive(Deserialize)]
    struct Report {
        summary: Value,
    }
    let file = File::open(checkout.scratch.project.output.join("report.json"))?;
    let Report { summary } = serde_json::from_reader(BufReader::new(file))?;
    for analysis in analyses {
        let covered = summary[analysis]["all"]["numerator"].as_u64();
        ensure!(covered > Some(0), "`{analysis}` recorded nothing");
    }
    let [unmeasured, methods] = ["numerator", "denominator"]
        .map(|part| summary["unmeasured"][part].as_u64().unwrap_or_default());
    ensure!(
        unmeasured * 200 < methods,
        "{unmeasured} of {methods} methods ran without their probes"
    );
    Ok(())
}
