//! Java mutants of Commons CLI, beside PIT; and the workers' memory over many more of them.

use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use pickglass_integration::Scratch;
use pickglass_integration::suites::COMMONS_CLI;
use pickglass_testkit::{capture, jdk};

use super::pit::{self, Verdicts};
use super::{Figures, Ours, forget};
use crate::bench::cost::{cost_of, in_turn};
use crate::bench::table::Target;

pub fn round(number: usize) -> Result<Figures> {
    let checkout = COMMONS_CLI.check_out(jdk());
    let scratch = &checkout.scratch;
    let run_ours = || {
        scratch.pickglass("prepare").succeeded();
        let tests = cost_of(
            scratch,
            &mut checkout.command(&scratch.agent_options(), &[]),
        )?
        .seconds;
        let report = cost_of(scratch, &mut scratch.command("report"))?.seconds;
        Ok((tests, report, Ours::run(scratch, pit::OUR_OPERATORS)?))
    };
    let run_pit = || {
        cost_of(
            scratch,
            &mut pit::command(scratch, "org.apache.commons.cli.*"),
        )
    };
    let ((tests, report, ours), pit) = in_turn(number, run_ours, run_pit)?;
    let own = Verdicts::read(&scratch.project.output)?;
    let theirs = Verdicts::read(&scratch.path(pit::OUTPUT))?;
    let (shared, agreeing) = own.compare(&theirs);
    let our_seconds = tests + ours.seconds;
    let speed = (own.count() as f64 / our_seconds) / (theirs.count() as f64 / pit.seconds);
    let (mutants, memory) = worker_memory(scratch)?;
    Ok(vec![
        ("mutants, Pickglass", own.count() as f64, None),
        ("mutants, PIT", theirs.count() as f64, None),
        ("mutants that both make", shared as f64, None),
        ("seconds, Pickglass", our_seconds, None),
        ("seconds, PIT", pit.seconds, None),
        ("speed, Pickglass / PIT", speed, Some(Target::AtLeast(3.0))),
        (
            "share with the same verdict",
            agreeing as f64 / shared as f64,
            Some(Target::AtLeast(0.98)),
        ),
        ("peak MiB of our largest process", ours.mebibytes, None),
        ("peak MiB of PIT's", pit.mebibytes, None),
        ("seconds of state coverage", tests + report, None),
        (
            "time, PIT / state coverage",
            pit.seconds / (tests + report),
            None,
        ),
        ("seconds of a rerun", ours.rerun_seconds, None),
        (
            "time, rerun / first run",
            ours.rerun_seconds / ours.seconds,
            Some(Target::Under(0.05)),
        ),
        ("mutants of the long run", mutants as f64, None),
        ("worker MiB, first quarter", memory[0], None),
        ("worker MiB, second quarter", memory[1], None),
        ("worker MiB, third quarter", memory[2], None),
        ("worker MiB, last quarter", memory[3], None),
    ])
}

/// With all Java operators and one worker: the number of mutants, and the worker's median resident
/// set in each quarter of the run.
fn worker_memory(scratch: &Scratch) -> Result<(usize, [f64; 4])> {
    forget(scratch)?;
    let mut command = scratch.command("mutate --operators java,java-extended --threads 1");
    let mut mutate = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let (parent, mut samples) = (mutate.id().to_string(), Vec::new());
    while mutate.try_wait()?.is_none() {
        let processes = capture(Command::new("ps").args(["-A", "-o", "ppid=,rss="])).stdout;
        let rows = processes
            .lines()
            .filter_map(|line| line.trim().split_once(' '));
        let children = rows.filter(|(ppid, _)| *ppid == parent);
        samples.extend(
            children
                .filter_map(|(_, kibibytes)| kibibytes.trim().parse::<u32>().ok())
                .max(),
        );
        thread::sleep(Duration::from_millis(250));
    }
    ensure!(
        mutate.wait()?.success() && samples.len() >= 4,
        "the long run failed"
    );
    let quarter = samples.len() / 4;
    let median = |number: usize| {
        let mut part = samples[number * quarter..][..quarter].to_vec();
        part.sort_unstable();
        f64::from(part[quarter / 2]) / 1024.0
    };
    Ok((
        Verdicts::read(&scratch.project.output)?.count(),
        [0, 1, 2, 3].map(median),
    ))
}
