//! What `report` takes for a project, and for one with ten times its classes and tests.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use pickglass_integration::suites::{COMMONS_CLI, Checkout, Status};
use pickglass_testkit::{jdk, run, write_file};
use walkdir::WalkDir;

use super::cost::{cost_of, in_turn};
use super::coverage::check_report;
use super::table::{Target, of_rounds};

pub const SUITE: &str = "report";

/// Enough for the start of the JVM not to flatter the ratio.
const COPIES: usize = 8;

pub fn bench(rounds: usize) -> Result<String> {
    let (small, large) = (tested(COPIES)?, tested(10 * COPIES)?);
    let report = |it: &Checkout| cost_of(&it.scratch, &mut it.scratch.command("report"));
    let table = of_rounds(rounds, |number| {
        let (one, ten) = in_turn(number, || report(&small), || report(&large))?;
        let target = Some(Target::AtMost(12.0));
        Ok(vec![
            ("seconds", one.seconds, None),
            ("  ten times as large", ten.seconds, None),
            (
                "  that over the smaller's",
                ten.seconds / one.seconds,
                target,
            ),
            ("peak MiB", one.mebibytes, None),
            ("  ten times as large", ten.mebibytes, None),
            (
                "  that over the smaller's",
                ten.mebibytes / one.mebibytes,
                target,
            ),
        ])
    })?;
    check_report(&large, &["lines", "dataflow", "state"])?;
    Ok(table)
}

/// Commons CLI with its tests, so many times over, each time in a package of its own.
fn tested(copies: usize) -> Result<Checkout> {
    let mut checkout = COMMONS_CLI.check_out(jdk());
    // The larger one's labels, all in one JVM, outgrow the default.
    checkout.scratch.property("state.max-label-memory", "2048");
    let scratch = &checkout.scratch;
    let project = &scratch.project;
    let resources = scratch.path("src/test/resources");
    for root in [
        &project.classes[0],
        &project.test_classes[0],
        &project.sources[0],
        &resources,
    ] {
        for number in 1..copies {
            copy_package(&root.join("org/apache/commons"), &format!("c{number:02}"))?;
        }
    }
    run(&mut checkout.command(&scratch.agent_options(), &[]));
    let outcomes = checkout.outcomes();
    let [passed, failed] = [Status::Successful, Status::Failed].map(|it| outcomes.count(it));
    eprintln!("{copies} copies: {passed} tests passed and {failed} failed");
    ensure!(passed > 900 * copies, "the copies' tests did not all run");
    Ok(checkout)
}

/// The new name is as long as `cli`, so it can stand in its place even in a class file.
fn copy_package(parent: &Path, name: &str) -> Result<()> {
    let from = parent.join("cli");
    for file in WalkDir::new(&from) {
        let file = file?.into_path();
        if file.is_file() {
            let mut bytes = fs::read(&file)?;
            for at in 0..bytes.len() {
                if let [b'n', b's', b'/' | b'.', b'c', b'l', b'i', ..] = bytes[at..] {
                    bytes[at + 3..at + 6].copy_from_slice(name.as_bytes());
                }
            }
            write_file(&parent.join(name).join(file.strip_prefix(&from)?), bytes);
        }
    }
    Ok(())
}
