//! `cargo xtask lint`: the formatters and linters of all three languages.

mod java;
mod layers;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use pickglass_testkit::versions::TYPESCRIPT;
use walkdir::WalkDir;

use crate::process::run;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Options {
    /// Let the formatters rewrite the files
    #[arg(long)]
    fix: bool,
    /// Run only these checks
    checks: Vec<Check>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Check {
    Rustfmt,
    Layers,
    JavaFormat,
    Checkstyle,
    Javac,
    Tsc,
    Clippy,
}

/// Runs every check even after one has failed, so that one run shows all there is to mend.
pub fn lint(workspace: &Workspace, options: &Options) -> Result<()> {
    let checks = match options.checks.as_slice() {
        [] => Check::value_variants(),
        chosen => chosen,
    };
    let mut failed = Vec::new();
    for check in checks {
        let value = check.to_possible_value().context("a check has no name")?;
        let name = value.get_name();
        eprintln!("lint: {name}");
        if let Err(error) = check.run(workspace, options.fix) {
            eprintln!("error: {error:#}");
            failed.push(name.to_owned());
        }
    }
    ensure!(
        failed.is_empty(),
        "these checks failed: {}",
        failed.join(", ")
    );
    Ok(())
}

impl Check {
    fn run(self, workspace: &Workspace, fix: bool) -> Result<()> {
        match self {
            Self::Rustfmt => run(workspace
                .cargo()
                .args(["fmt", "--all"])
                .args((!fix).then_some("--check"))),
            Self::Layers => layers::check(),
            Self::JavaFormat => java::format(workspace, fix),
            Self::Checkstyle => java::checkstyle(workspace),
            Self::Javac => java::compile(workspace),
            Self::Tsc => check_scripts(workspace),
            Self::Clippy => run(workspace
                .cargo()
                .args(["clippy", "--workspace", "--all-targets", "--keep-going"])
                .arg("--features=pickglass-fuzz/programs")
                .args(["--", "--deny", "warnings"])),
        }
    }
}

fn check_scripts(workspace: &Workspace) -> Result<()> {
    run(Command::new("npm")
        .args(["exec", "--yes", "--prefer-offline"])
        .arg(format!("--package=typescript@{TYPESCRIPT}"))
        .args([
            "--",
            "tsc",
            "--allowJs",
            "--checkJs",
            "--noEmit",
            "--strict",
        ])
        .args(["--target", "es2022"])
        .args(sources(workspace, "js")?)
        .current_dir(&workspace.root))
}

/// The clone's own files with this extension, relative to its root.
fn sources(workspace: &Workspace, extension: &str) -> Result<Vec<PathBuf>> {
    const NOT_OURS: [&str; 5] = ["target", "build", "node_modules", ".git", ".gradle"];
    let entries = WalkDir::new(&workspace.root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !NOT_OURS.iter().any(|name| entry.file_name() == *name));
    let mut files = Vec::new();
    for entry in entries {
        let path = entry?.into_path();
        if path.extension().is_some_and(|found| found == extension) {
            files.push(path.strip_prefix(&workspace.root)?.to_owned());
        }
    }
    ensure!(!files.is_empty(), "found no .{extension} file to check");
    Ok(files)
}
