//! `cargo xtask test`: every test, against a freshly built jar and freshly installed plugins.

use anyhow::Result;
use pickglass_testkit::{FULL_VARIABLE, Jdk, gradle, versions};

use crate::install;
use crate::process::run;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Options {
    /// Add the other JDK, the older Gradle and the large suites
    #[arg(long)]
    full: bool,
    /// Passed on to `cargo test`, such as `--test maven` or a test's name
    #[arg(last = true)]
    arguments: Vec<String>,
}

pub fn test(workspace: &Workspace, options: &Options) -> Result<()> {
    // A tool that cannot be had is reported once, here, and not by each test that wants it.
    gradle::current();
    if options.full {
        gradle::older();
        for release in versions::JAVA_RELEASES {
            Jdk::of_release(release);
        }
    }
    install::install(workspace)?;
    run(workspace
        .cargo()
        .args(["test", "--workspace", "--no-fail-fast"])
        .args(&options.arguments)
        .env("CARGO_TARGET_DIR", &workspace.target)
        .env(FULL_VARIABLE, if options.full { "1" } else { "0" }))
}
