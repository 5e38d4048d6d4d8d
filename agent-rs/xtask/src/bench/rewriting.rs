//! How many classes a second each agent rewrites in a JVM that has just started.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pickglass_integration::suites::{COMMONS_LANG, Checkout};
use pickglass_testkit::{class_names, jdk, run};

use super::cost::{LOG, cost_of, in_turn};
use super::coverage::Run;
use super::table::{Target, of_rounds};

pub const SUITE: &str = "rewriting";

struct Cost {
    classes: f64,
    rewriting: f64,
    starting: f64,
    mebibytes: f64,
}

pub fn bench(rounds: usize) -> Result<String> {
    let mut checkout = COMMONS_LANG.check_out(jdk());
    Run::Dataflow.prepare(&mut checkout);
    let stopwatch = build_stopwatch(&checkout)?;
    of_rounds(rounds, |number| {
        let measure = |run| measure(&checkout, &stopwatch, run);
        let (ours, theirs) = in_turn(number, || measure(Run::Dataflow), || measure(Run::Jacoco))?;
        let speed = |it: &Cost| it.classes / it.rewriting;
        let whole = |it: &Cost| it.classes / (it.rewriting + it.starting);
        Ok(vec![
            ("classes rewritten, Pickglass", ours.classes, None),
            ("classes rewritten, JaCoCo", theirs.classes, None),
            ("classes a second, Pickglass", speed(&ours), None),
            ("classes a second, JaCoCo", speed(&theirs), None),
            (
                "speed, Pickglass / JaCoCo",
                speed(&ours) / speed(&theirs),
                Some(Target::AtLeast(3.0)),
            ),
            ("seconds to start, Pickglass", ours.starting, None),
            ("seconds to start, JaCoCo", theirs.starting, None),
            ("speed with the start", whole(&ours) / whole(&theirs), None),
            ("peak MiB, Pickglass", ours.mebibytes, None),
            ("peak MiB, JaCoCo", theirs.mebibytes, None),
        ])
    })
}

fn build_stopwatch(checkout: &Checkout) -> Result<PathBuf> {
    let scratch = &checkout.scratch;
    let [source, classes, manifest, jar] =
        ["Stopwatch.java", "stopwatch", "manifest", "stopwatch.jar"].map(|it| scratch.path(it));
    fs::write(&source, include_str!("Stopwatch.java"))?;
    fs::write(
        &manifest,
        "Premain-Class: Stopwatch\nCan-Retransform-Classes: true\n",
    )?;
    run(jdk().javac(&classes, &[]).arg(source));
    run((jdk().tool("jar").arg("cfm").args([&jar, &manifest]))
        .args(["-C", "stopwatch", "."])
        .current_dir(scratch.root()));
    Ok(jar)
}

fn measure(checkout: &Checkout, stopwatch: &Path, agent: Run) -> Result<Cost> {
    let mut names = class_names(&checkout.scratch.project.classes[0]);
    names.retain(|it| it.starts_with("org."));
    let [first, last] =
        ["first", "last"].map(|it| format!("-javaagent:{}={it}", stopwatch.display()));
    let mut java = checkout.scratch.plain_java();
    let java = java.arg(first).args(agent.jvm_options(checkout)).arg(last);
    let jvm = cost_of(&checkout.scratch, java.arg("Stopwatch").args(names))?;
    let printed = fs::read_to_string(checkout.scratch.path(LOG))?;
    let figures = Result::<Vec<f64>, _>::from_iter(printed.split_whitespace().map(str::parse))?;
    let [classes, rewriting, starting] = figures[..] else {
        anyhow::bail!("the stopwatch printed {printed}")
    };
    ensure!(classes > 0.0, "{} rewrote nothing", agent.name());
    Ok(Cost {
        classes,
        rewriting,
        starting,
        mebibytes: jvm.mebibytes,
    })
}
