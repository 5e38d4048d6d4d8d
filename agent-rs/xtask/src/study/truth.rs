//! State coverage against what really happens when an output has another value.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use pickglass_integration::suites::Suite;
use pickglass_integration::{Report, changer};
use pickglass_testkit::{class_names, jdk, join_paths, maven, run, versions};
use serde::Deserialize;
use serde_json::Value;

use super::share;

/// What is needed of a `project.toml` whose paths are absolute.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Project {
    root: PathBuf,
    directory: PathBuf,
    output: PathBuf,
    classes: Vec<PathBuf>,
    test_classes: Vec<PathBuf>,
    classpath: Vec<PathBuf>,
    #[serde(default)]
    jvm_options: Vec<String>,
}

/// The worst that a change did.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Effect {
    Assertion,
    Crash,
    Timeout,
    None,
    /// No value came out different, as where it was always null.
    Unchanged,
    /// No test came to it here, though one did in the recorded run.
    Unreached,
}

#[derive(Deserialize)]
struct Trial {
    effect: Effect,
    test: String,
    cause: String,
}

pub fn of_suite(suite: Suite, sample: usize) -> Result<()> {
    let mut checkout = suite.check_out(jdk());
    run(&mut checkout.command(&checkout.scratch.agent_options(), &[]));
    checkout.scratch.pickglass("report").succeeded();
    let mut options = checkout.jvm_options();
    // In the study's own small heap, tests of gigabytes skip themselves.
    options.retain(|it| !it.starts_with("-Xmx"));
    checkout.scratch.project.jvm_options = options;
    of_project(&checkout.scratch.project.write(), sample)
}

pub fn of_project(file: &Path, sample: usize) -> Result<()> {
    let text = fs::read_to_string(file).with_context(|| file.display().to_string())?;
    let project: Project = toml::from_str(&text)?;
    let report = Report::read(&project.output);
    let folder = tempfile::tempdir()?;
    let switches = add_switches(&project, folder.path())?;

    let mut chosen = Vec::new();
    for status in ["unchecked", "checked"] {
        let is_wanted = |it: &&Value| it["status"] == status && it["kind"] != "constructor";
        let mut outputs = Vec::from_iter(report.outputs().iter().filter(is_wanted));
        // An id is a hash, so this sample stays the same as far as the statuses do.
        outputs.sort_by_key(|it| it["id"].as_str());
        let placed = Vec::from_iter(
            (outputs.iter()).filter_map(|&it| Some((it, switch_of(it, &switches)?))),
        );
        let (all, lost) = (outputs.len(), outputs.len() - placed.len());
        println!(
            "{all} outputs other than constructors are {status}, and {lost} of them have no switch"
        );
        chosen.extend(placed.into_iter().take(sample));
    }
    let outputs = report.outputs().iter();
    let unmeasured = outputs.filter(|it| it["status"] == "unmeasured").count();
    println!("{unmeasured} outputs are unmeasured");
    let names = Vec::from_iter(chosen.iter().map(|it| it.1));
    let shared = names.len() - BTreeSet::from_iter(&names).len();
    println!("{shared} of those tried share a switch with another");
    let trials = try_changes(&project, &report, folder.path(), &names)?;
    let failing = fs::read_to_string(folder.path().join("failing"))?;
    println!(
        "{} tests fail with no change, and are left out",
        failing.lines().count()
    );
    let outcomes = Vec::from_iter(chosen.iter().map(|it| it.0).zip(&trials));
    for (output, trial) in &outcomes {
        show_disagreement(&project, output, trial);
    }
    show_table(&outcomes);
    Ok(())
}

/// Rewrites a copy of the classes, and gives each switch as `package/File.java:LINE NAME`.
fn add_switches(project: &Project, folder: &Path) -> Result<BTreeSet<String>> {
    let copy = folder.join("classes");
    for classes in &project.classes {
        run(Command::new("cp")
            .arg("-R")
            .arg(classes.join("."))
            .arg(&copy));
    }
    let rewritten = run((jdk().java().arg("-cp"))
        .arg(join_paths(&changer::classpath()))
        .args(["changer.Rewriter", "Nudge"])
        .arg(copy));
    let switches = BTreeSet::from_iter(rewritten.stdout.lines().map(str::to_owned));
    ensure!(!switches.is_empty(), "the classes have no outputs");
    Ok(switches)
}

/// In a wrapped statement, the class file may give a write another line than the source does.
fn switch_of<'s>(output: &Value, switches: &'s BTreeSet<String>) -> Option<&'s str> {
    const LONGEST_STATEMENT: u64 = 40;
    let (file, line) = (
        output["at"]["file"].as_str()?,
        output["at"]["line"].as_u64()?,
    );
    let name = match output["kind"] == "field" {
        true => output["name"].as_str()?.rsplit('.').next()?,
        false => "return",
    };
    let distances = switches.iter().filter_map(|switch| {
        let (place, own_name) = switch.split_once(' ')?;
        let (own_file, own_line) = place.split_once(':')?;
        let distance = own_line.parse::<u64>().ok()?.abs_diff(line);
        (own_name == name && file.ends_with(own_file)).then_some((distance, switch.as_str()))
    });
    let (distance, switch) = distances.min()?;
    let furthest = if name == "return" {
        0
    } else {
        LONGEST_STATEMENT
    };
    (distance <= furthest).then_some(switch)
}

fn try_changes(
    project: &Project,
    report: &Report,
    folder: &Path,
    switches: &[&str],
) -> Result<Vec<Trial>> {
    fs::write(folder.join("outputs"), switches.join("\n"))?;
    fs::write(
        folder.join("tests"),
        test_classes(project, report).join("\n"),
    )?;
    let results = folder.join("results");
    fs::write(&results, "")?;
    let own = [&[folder.join("classes")], &project.test_classes[..]].concat();
    let is_own = |it: &&PathBuf| project.classes.contains(it) || own.contains(it);
    let mut shared = changer::classpath();
    shared.push(maven::artifact(versions::JUNIT_5_CONSOLE));
    // Ahead of JUnit's jar, which holds an older Hamcrest.
    let is_junit = |it: &&PathBuf| it.components().any(|part| part.as_os_str() == "junit");
    let libraries = project
        .classpath
        .iter()
        .filter(|it| !is_own(it) && !is_junit(it));
    shared.splice(0..0, libraries.cloned());

    let mut done = 0;
    while done < switches.len() {
        let status = (jdk().java().current_dir(&project.directory))
            .args(["-ea", "-Xmx1g", "-XX:+UseSerialGC"])
            .args(&project.jvm_options)
            .arg("-cp")
            .arg(join_paths(&shared))
            .arg("changer.Nudges")
            .arg(folder)
            .arg(join_paths(&own))
            .stdout(Stdio::null())
            .stderr(fs::File::create(folder.join("log"))?)
            .status()?;
        let now = fs::read_to_string(&results)?.lines().count();
        ensure!(
            now > done,
            "the tests' JVM ended ({status}) at {}:\n{}",
            switches[done],
            String::from_utf8_lossy(&fs::read(folder.join("log"))?)
        );
        done = now;
        eprintln!("{done} of {} outputs are tried", switches.len());
    }
    let results = fs::read_to_string(results)?;
    Ok(Result::from_iter(
        results.lines().map(serde_urlencoded::from_str),
    )?)
}

/// The top-level classes whose tests the report has.
fn test_classes(project: &Project, report: &Report) -> Vec<String> {
    let ids = report
        .tests()
        .iter()
        .filter_map(|it| it["uniqueId"].as_str());
    let parts =
        BTreeSet::from_iter(ids.flat_map(|it| it.split(['[', ']', ':', '(', ')', '$', '#'])));
    let names = project.test_classes.iter().flat_map(|it| class_names(it));
    names.filter(|it| parts.contains(it.as_str())).collect()
}

fn show_disagreement(project: &Project, output: &Value, trial: &Trial) {
    let status = output["status"].as_str().unwrap_or_default();
    if !matches!(
        (status, trial.effect),
        ("checked", Effect::None) | ("unchecked", Effect::Assertion)
    ) {
        return;
    }
    let file = output["at"]["file"].as_str().unwrap_or_default();
    let line = output["at"]["line"].as_u64().unwrap_or(1) as usize;
    let source = fs::read(project.root.join(file)).unwrap_or_default();
    let source = String::from_utf8_lossy(&source);
    let text = source.lines().nth(line - 1).unwrap_or_default().trim();
    let approximate = if output["approximate"] == true {
        " (approximate)"
    } else {
        ""
    };
    println!("{status}{approximate} {file}:{line}: {text}");
    match trial.effect {
        Effect::Assertion => println!(
            "    {}: {:.200}",
            trial.test,
            trial.cause.replace('\n', " ")
        ),
        _ => println!("    by {}", output["checkedBy"][0]["at"]),
    }
}

fn show_table(outcomes: &[(&Value, &Trial)]) {
    println!(
        "\n{:24}{:>10}{:>8}{:>8}{:>8}{:>10}{:>10}{:>8}{:>10}",
        "", "assertion", "crash", "timeout", "none", "unchanged", "unreached", "agree", "no crash"
    );
    for (label, status, only_approximate, target) in [
        ("unchecked", "unchecked", false, Some(90.0)),
        ("checked", "checked", false, Some(85.0)),
        ("  of those, approximate", "checked", true, None),
    ] {
        let is_in_row =
            |it: &Value| it["status"] == status && (!only_approximate || it["approximate"] == true);
        let [assertion, crash, timeout, none, unchanged, unreached] = [
            Effect::Assertion,
            Effect::Crash,
            Effect::Timeout,
            Effect::None,
            Effect::Unchanged,
            Effect::Unreached,
        ]
        .map(|effect| {
            let fits =
                |(output, trial): &&(&Value, &Trial)| is_in_row(output) && trial.effect == effect;
            outcomes.iter().filter(fits).count()
        });
        let wrong = if status == "checked" { none } else { assertion };
        let agree = 100.0 - share(wrong, assertion + crash + timeout + none);
        let without_crashes = 100.0 - share(wrong, assertion + none);
        let verdict = target.map_or(String::new(), |least| {
            let verdict = if agree >= least { "met" } else { "MISSED" };
            format!("  at least {least}%: {verdict}")
        });
        println!(
            "{label:24}{assertion:10}{crash:8}{timeout:8}{none:8}{unchanged:10}{unreached:10}{agree:7.1}%{without_crashes:9.1}%{verdict}"
        );
    }
}
