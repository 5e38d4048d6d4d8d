//! One round of the benchmark: a suite run three ways, and our report.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pickglass_integration::Report;
use pickglass_integration::suites::{Checkout, Status};
use pickglass_testkit::{maven, versions};
use wait4::Wait4;

/// What one test JVM took.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    /// The peak resident set.
    pub mebibytes: f64,
}

#[derive(Default)]
pub struct Round {
    pub plain: Cost,
    pub jacoco: Cost,
    pub pickglass: Cost,
    pub report_seconds: f64,
}

pub fn round(checkout: &Checkout, number: usize) -> Result<Round> {
    let scratch = &checkout.scratch;
    let jacoco = maven::artifact(versions::JACOCO_AGENT);
    let mut round = Round::default();
    let mut runs = [
        ("plain", &mut round.plain, vec![]),
        (
            "JaCoCo",
            &mut round.jacoco,
            vec![format!("-javaagent:{}", jacoco.display())],
        ),
        (
            "Pickglass",
            &mut round.pickglass,
            scratch.agent_options().into(),
        ),
    ];
    // Taking turns to go first spreads any drift in the machine's speed over all three.
    let turn = number % runs.len();
    runs.rotate_left(turn);

    scratch.pickglass("prepare").succeeded();
    for (name, cost, agent_options) in runs {
        *cost = run_tests(checkout, &agent_options)?;
        let outcomes = checkout.outcomes();
        eprintln!(
            "{} round {}, {name}: {:.2} s, {:.0} MiB, {} tests passed and {} failed",
            checkout.suite.name,
            number + 1,
            cost.seconds,
            cost.mebibytes,
            outcomes.count(Status::Successful),
            outcomes.count(Status::Failed),
        );
    }
    let start = Instant::now();
    scratch.pickglass("report").succeeded();
    round.report_seconds = start.elapsed().as_secs_f64();

    // An agent that measured nothing would be fast.
    fs::remove_file(scratch.path("jacoco.exec")).context("JaCoCo recorded nothing")?;
    Ok(round)
}

/// Call this after the rounds: on Linux a child's peak memory is never less than its parent's was
/// when it started, and a large report in memory would raise ours.
pub fn check_report(checkout: &Checkout) -> Result<()> {
    let report = Report::read(&checkout.scratch.project.output);
    ensure!(
        report
            .associations()
            .iter()
            .any(|pair| pair["status"] == "covered"),
        "Pickglass recorded no def-use pair"
    );
    Ok(())
}

fn run_tests(checkout: &Checkout, agent_options: &[String]) -> Result<Cost> {
    let log = checkout.scratch.path("target/output.log");
    let output = File::create(&log)?;
    let mut command = checkout.command(agent_options, &[]);
    command
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output);
    let start = Instant::now();
    let usage = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(
        usage.status.success(),
        "the test JVM failed ({}):\n{}",
        usage.status,
        String::from_utf8_lossy(&fs::read(log)?)
    );
    Ok(Cost {
        seconds,
        mebibytes: usage.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}
