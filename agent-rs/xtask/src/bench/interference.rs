//! What interference costs: twelve advices beside plain enumeration, and its share of a report.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use pickglass_integration::{Scratch, command_line};
use pickglass_testkit::{files_under, jdk, root, run, versions};
use serde_json::Value;

use super::cost::{Cost, cost_of};
use super::table::{Figures, Target, of_rounds};

pub const SUITE: &str = "interference";

const LARGE: u32 = 12;
/// The most that plain enumeration is given.
const SMALL: u32 = 6;
/// How many reports with and without the analysis make one round.
const REPORTS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Filters,
    AspectJ,
}

pub fn bench(rounds: usize) -> Result<String> {
    let store = store()?;
    let sets = [Language::Filters, Language::AspectJ].map(|it| [(it, true), (it, false)]);
    let sets = Vec::from_iter(sets.as_flattened().iter().map(|&(language, commutes)| {
        (
            language,
            commutes,
            [2, SMALL, LARGE].map(|count| advised(language, commutes, count)),
        )
    }));
    of_rounds(rounds, |_| {
        let mut figures = Figures::new();
        for (language, commutes, [tiny, small, large]) in &sets {
            let decide = |scratch, shortcuts| decide(scratch, *language, *commutes, shortcuts);
            // What two advices take is the start of the JVM, which must not be scaled up.
            let plain = decide(small, false)?.seconds - decide(tiny, false)?.seconds;
            let plain = plain * paths(LARGE) / paths(SMALL);
            let ours = decide(large, true)?;
            figures.extend([
                (
                    match (language, commutes) {
                        (Language::Filters, true) => "seconds, 12 filters that commute",
                        (Language::Filters, false) => "seconds, 12 filters that do not",
                        (Language::AspectJ, true) => "seconds, 12 advices that commute",
                        (Language::AspectJ, false) => "seconds, 12 advices that do not",
                    },
                    ours.seconds,
                    None,
                ),
                (
                    "  log10 of speed over plain",
                    (plain / ours.seconds).log10(),
                    Some(Target::AtLeast(3.0)),
                ),
                ("  peak MiB", ours.mebibytes, Some(Target::Under(1000.0))),
            ]);
        }
        let mut seconds = [0.0; 2];
        for turn in 0..2 * REPORTS {
            // Each goes first as often as the other.
            let with = turn.div_ceil(2) % 2;
            let analyses = [
                "lines,dataflow,state,advice",
                "lines,dataflow,state,advice,interference",
            ][with];
            seconds[with] += measure(
                java(&store).arg(format!("-Dpickglass.analyses={analyses}")),
                &store,
                true,
            )?
            .seconds;
        }
        figures.push(("seconds, Store's report", seconds[1] / REPORTS as f64, None));
        figures.push((
            "  over that without interference",
            seconds[1] / seconds[0],
            Some(Target::AtMost(1.10)),
        ));
        Ok(figures)
    })
}

/// Orders times cases, for advices that each have a condition.
fn paths(count: u32) -> f64 {
    (1..=count).map(|it| f64::from(2 * it)).product()
}

/// Each advice has a condition of its own. None ends the join point, so every path is as long as any other.
fn advised(language: Language, commutes: bool, count: u32) -> Scratch {
    let mut scratch = Scratch::new();
    let (mut text, mut names) = (String::new(), Vec::new());
    for number in 0..count {
        let is_odd = !commutes && number % 2 == 1;
        let kind = if is_odd {
            "FilterProfanity"
        } else {
            "EncryptString"
        };
        let (when, change) = (
            ["before", "after"][number as usize / 2 % 2],
            if is_odd { "*= 3" } else { "+= 2" },
        );
        text += &match language {
            Language::Filters => format!(
                "filtermodule M{number} {{ conditions c{number} : inner.c{number}(); inputfilters f : {kind} = {{ c{number} => [*.send] }} }}\n"
            ),
            Language::AspectJ => format!(
                "aspect A{number} {{ static boolean on; {when}(): execution(* send()) && if(on) {{ Server.total {change}; }} }}\n"
            ),
        };
        names.push(format!("M{number}"));
    }
    if language == Language::Filters {
        let bindings = format!(
            "superimposition {{ selectors s = {{ * = Server }}; filtermodules s <- {}; }}",
            names.join(", ")
        );
        scratch.file("all.cps", format!("concern All {{\n{text}{bindings} }}"));
    } else {
        let server = "public class Server { static int total; static void send() { total++; } public static void main(String[] none) { send(); } }";
        scratch
            .main_source("Server.java", server)
            .main_source("All.aj", &text);
        scratch
            .property("analyses", "interference")
            .ajc(&[])
            .run_main("Server");
    }
    scratch
}

fn decide(scratch: &Scratch, language: Language, commutes: bool, shortcuts: bool) -> Result<Cost> {
    let mut command = java(scratch);
    command.arg(format!("-Dpickglass.interference.shortcuts={shortcuts}"));
    command.args((!shortcuts).then_some("-Dpickglass.interference.max-states=1000000000"));
    let cost = measure(&mut command, scratch, language == Language::AspectJ)?;
    let document: Value =
        serde_json::from_slice(&fs::read(scratch.project.output.join("report.json"))?)?;
    let found = &document["interference"]["joinPoints"][0];
    let is_whole = found["cases"]
        .as_array()
        .is_some_and(|all| all.iter().all(|it| it["exact"] == true));
    ensure!(
        found["verdict"] == if commutes { "commutes" } else { "interferes" }
            && (shortcuts || is_whole),
        "the benchmark's advice was not decided as it should be: {found}"
    );
    Ok(cost)
}

/// `java`, to which properties can still be added.
fn java(scratch: &Scratch) -> Command {
    let mut java = jdk().java();
    java.current_dir(scratch.root());
    java
}

/// Runs `report`, or else `interference` on all.cps.
fn measure(java: &mut Command, scratch: &Scratch, is_report: bool) -> Result<Cost> {
    java.args(command_line(jdk()).get_args());
    match is_report {
        true => java.arg("report").arg(scratch.project.write()),
        false => java
            .args(["interference", "all.cps", "--output"])
            .arg(&scratch.project.output),
    };
    cost_of(scratch, java)
}

/// The Spring Boot example, with its tests run.
fn store() -> Result<Scratch> {
    let (mut scratch, example) = (Scratch::new(), root().join("integration/store"));
    for file in files_under(&example.join("src"), "java") {
        scratch.file(
            &file.strip_prefix(&example)?.to_string_lossy(),
            fs::read(&file)?,
        );
    }
    scratch.file(
        "target/classes/schema.sql",
        fs::read(example.join("src/main/resources/schema.sql"))?,
    );
    let starters = ["cache", "jdbc", "test"].map(|it| {
        format!(
            "org.springframework.boot:spring-boot-starter-{it}:{}",
            versions::SPRING_BOOTS[0]
        )
    });
    scratch.with_junit().libraries(&[
        &starters[0],
        &starters[1],
        &starters[2],
        versions::ASPECTJ_WEAVER,
        versions::H2,
    ]);
    run(scratch
        .javac(&["-parameters"])
        .java()
        .args(scratch.junit_arguments()));
    ensure!(
        !scratch.report().list("/interference/joinPoints").is_empty(),
        "Store has no shared join point"
    );
    Ok(scratch)
}
