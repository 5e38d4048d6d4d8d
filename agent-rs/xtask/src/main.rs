//! `cargo xtask`: everything that is done to a clone of Pickglass, in one command each.
//!
//! It drives Cargo, the JDK's tools, Maven and Gradle. It must not know how Pickglass measures.

mod bench;
mod dist;
mod freshness;
mod fuzz;
mod inspect;
mod install;
mod jar;
mod lint;
mod native;
mod notices;
mod platform;
mod plugins;
mod process;
mod study;
mod test;
mod toolchain;
mod workspace;

use clap::Parser;

use crate::workspace::Workspace;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Build target/dist/pickglass.jar: the agent and the command line
    Build,
    /// Write target/dist: pickglass.jar, and a Maven repository with it and both plugins
    Dist(dist::Options),
    /// Put the jar and both plugins in the local Maven repository
    Install,
    /// Install, then run the Kettle example and show its report
    Demo,
    /// Install, then run every test
    Test(test::Options),
    /// Check the formatting and run the linters
    Lint(lint::Options),
    /// Measure the time and memory of each kind of work, beside its peer's
    Bench(bench::Options),
    /// Hold the findings against the truth, and against the papers
    #[command(subcommand)]
    Study(study::Study),
    /// Give arbitrary input to the parsers, with cargo-fuzz
    Fuzz(fuzz::Options),
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let workspace = Workspace::find()?;
    match task {
        Task::Build => jar::build(&workspace).map(|jar| println!("{}", jar.display())),
        Task::Dist(options) => {
            dist::dist(&workspace, &options).map(|_| println!("{}", workspace.dist().display()))
        }
        Task::Install => install::install(&workspace),
        Task::Demo => install::demo(&workspace),
        Task::Test(options) => test::test(&workspace, &options),
        Task::Lint(options) => lint::lint(&workspace, &options),
        Task::Bench(options) => bench::bench(&workspace, &options),
        Task::Study(study) => study::study(&workspace, &study),
        Task::Fuzz(options) => fuzz::fuzz(&workspace, &options),
    }
}
