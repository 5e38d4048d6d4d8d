//! One round of the benchmark: a suite run in each of the chosen ways.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pickglass_integration::suites::{Checkout, Status, kernel};
use serde::Deserialize;
use serde_json::Value;
use wait4::Wait4;

use super::runs::Run;

/// What one JVM took.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    /// The peak resident set.
    pub mebibytes: f64,
    /// What `report` then took, where the agent was ours.
    pub report_seconds: f64,
    /// The time within each of the kernel's tests.
    pub part_seconds: [f64; kernel::PARTS.len()],
}

pub type Round = BTreeMap<Run, Cost>;

pub fn round(checkout: &mut Checkout, runs: &[Run], number: usize) -> Result<Round> {
    let mut round = Round::new();
    // Taking turns to go first spreads any drift in the machine's speed over all the runs.
    for &run in runs.iter().cycle().skip(number).take(runs.len()) {
        if let Some(analyses) = run.analyses() {
            checkout.scratch.property("analyses", analyses);
            checkout.scratch.pickglass("prepare").succeeded();
        }
        let mut cost = cost_of(
            checkout,
            &mut checkout.command(&run.jvm_options(checkout), &[]),
        )?;
        let outcomes = checkout.outcomes();
        let failed = outcomes.count(Status::Failed);
        eprintln!(
            "{} round {}, {}: {:.2} s, {:.0} MiB, {} tests passed and {failed} failed",
            checkout.name,
            number + 1,
            run.name(),
            cost.seconds,
            cost.mebibytes,
            outcomes.count(Status::Successful),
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
        if let Some(analyses) = run.analyses() {
            let start = Instant::now();
            checkout.scratch.pickglass("report").succeeded();
            cost.report_seconds = start.elapsed().as_secs_f64();
            check_report(checkout, analyses)?;
        } else if run == Run::Jacoco {
            fs::remove_file(checkout.scratch.path("jacoco.exec"))
                .context("JaCoCo recorded nothing")?;
        }
        round.insert(run, cost);
    }
    Ok(round)
}

/// Keeps only the summary: on Linux a child's peak memory is never less than its parent's was when
/// it started, and a large report in memory would raise ours.
pub fn check_report(checkout: &Checkout, analyses: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Report {
        summary: Value,
    }
    let file = File::open(checkout.scratch.project.output.join("report.json"))?;
    let Report { summary } = serde_json::from_reader(BufReader::new(file))?;
    // The suites have no aspects, so advice coverage runs and has nothing to report.
    for analysis in analyses.split(',').filter(|name| *name != "advice") {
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

pub fn cost_of(checkout: &Checkout, command: &mut Command) -> Result<Cost> {
    let log = checkout.scratch.path("target/output.log");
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
        ..Cost::default()
    })
}
