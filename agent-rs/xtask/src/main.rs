//! `cargo xtask`: everything that is done to a clone of Pickglass, in one command each.
//!
//! It drives Cargo, the JDK's tools, Maven and Gradle. It must not know how Pickglass measures.

mod freshness;
mod jar;
mod process;
mod workspace;

use clap::Parser;

use crate::workspace::Workspace;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Build target/dist/pickglass.jar: the agent and the command line
    Build,
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let workspace = Workspace::find()?;
    match task {
        Task::Build => jar::build(&workspace).map(|jar| println!("{}", jar.display())),
    }
}
