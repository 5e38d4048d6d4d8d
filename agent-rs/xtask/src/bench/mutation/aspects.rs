//! Aspect mutants, beside one cold ajc build and test run for each.

use std::fs;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pickglass_integration::Scratch;
use pickglass_integration::mutation::{CODE_STYLE, Fate, apply, lang_with_aspects, passes_in_time};
use pickglass_testkit::{capture, jdk, join_paths, maven, versions};
use serde_json::Value;

use super::{Figures, Ours};
use crate::bench::cost::cost_of;
use crate::bench::table::Target;

/// The cold builds take too long to make them all, so a round makes this many, spread evenly.
const SAMPLE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Program {
    Exchange,
    Lang,
}

impl Program {
    fn sources(self) -> Scratch {
        match self {
            Self::Exchange => CODE_STYLE.sources(jdk()),
            Self::Lang => lang_with_aspects(jdk()),
        }
    }
}

pub fn round(program: Program, number: usize) -> Result<Figures> {
    let mut scratch = program.sources();
    scratch.ajc(&[]).pickglass("prepare").succeeded();
    let tests = cost_of(&scratch, scratch.java().args(scratch.junit_arguments()))?.seconds;
    let ours = Ours::run(&scratch, "pointcut,declare,advice")?;

    let count = ours.mutants.len();
    // A cold run of one that hangs would take as long as we cared to wait.
    let ending = Vec::from_iter(ours.mutants.iter().filter(|it| it["status"] != "timeout"));
    let sample = (0..SAMPLE).map(|at| ending[(at * ending.len() / SAMPLE + number) % ending.len()]);
    let cold = sample.map(|mutant| cold_seconds(program, &scratch, mutant, &ours.mutants));
    let cold = cold.sum::<Result<f64>>()? / SAMPLE as f64;
    let each = (tests + ours.seconds) / count as f64;
    let least = if program == Program::Lang {
        100.0
    } else {
        25.0
    };
    let ran = ours.mutants.iter().filter(|it| it["testsRun"] != 0).count();
    Ok(vec![
        ("mutants", count as f64, None),
        ("mutants on which tests ran", ran as f64, None),
        ("seconds, Pickglass", tests + ours.seconds, None),
        ("seconds a mutant, Pickglass", each, None),
        ("seconds a mutant, cold builds", cold, None),
        (
            "speed, Pickglass / cold builds",
            cold / each,
            Some(Target::AtLeast(least)),
        ),
        ("peak MiB of our largest process", ours.mebibytes, None),
        ("seconds of a rerun", ours.rerun_seconds, None),
        (
            "time, rerun / first run",
            ours.rerun_seconds / ours.seconds,
            Some(Target::Under(0.05)),
        ),
    ])
}

/// The tests are compiled already. The build's verdict must be ours.
fn cold_seconds(program: Program, built: &Scratch, mutant: &Value, all: &[Value]) -> Result<f64> {
    let mut scratch = program.sources();
    apply(
        scratch.root(),
        mutant["diff"]
            .as_str()
            .context("an aspect mutant has no diff")?,
    );
    scratch
        .project
        .classpath
        .push(maven::artifact(versions::ASPECTJ_RUNTIME));
    let (project, test_classes) = (&scratch.project, &scratch.project.test_classes[0]);
    fs::remove_dir(test_classes)?;
    let lend = || fs::rename(&built.project.test_classes[0], test_classes);
    let mut ajc = jdk().java();
    ajc.arg("-cp").arg(maven::artifact(versions::ASPECTJ_TOOLS));
    ajc.args([
        "org.aspectj.tools.ajc.Main",
        "-17",
        "-g",
        "-encoding",
        "UTF-8",
        "-Xlint:ignore",
        "-nowarn",
    ]);
    ajc.arg("-cp").arg(join_paths(&project.classpath[2..]));
    ajc.arg("-sourceroots")
        .arg(&project.sources[0])
        .arg("-d")
        .arg(&project.classes[0]);
    let mut tests = scratch.plain_java();
    tests.args(scratch.junit_arguments());

    lend()?;
    let start = Instant::now();
    let fate = match capture(&mut ajc).status.success() {
        false => Fate::DoesNotBuild,
        true if passes_in_time(&mut tests, &scratch.path("tests.log")) => Fate::Unnoticed,
        true => Fate::Detected,
    };
    let seconds = start.elapsed().as_secs_f64();
    fs::rename(test_classes, &built.project.test_classes[0])?;
    ensure!(
        fate == Fate::claimed(mutant, all),
        "a real build says {fate:?} of {mutant:#}"
    );
    Ok(seconds)
}
