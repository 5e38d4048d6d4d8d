//! The checks on Java code.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use pickglass_testkit::{jdk, join_paths, maven, versions};

use super::sources;
use crate::process::run;
use crate::workspace::Workspace;
use crate::{jar, plugins};

const UNFORMATTED: &str = "agent-rs/xtask/lint/unformatted.txt";
const RULES: &str = "agent-rs/xtask/lint/checkstyle.xml";

pub fn format(workspace: &Workspace, fix: bool) -> Result<()> {
    let mode: &[&str] = if fix {
        &["--replace"]
    } else {
        &["--dry-run", "--set-exit-if-changed"]
    };
    run(jdk()
        .java()
        .arg("-jar")
        .arg(maven::artifact(versions::GOOGLE_JAVA_FORMAT))
        .args(mode)
        .args(formatted_sources(workspace)?)
        .current_dir(&workspace.root))
    .context("the files above are not formatted: `cargo xtask lint --fix` formats them")
}

fn formatted_sources(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let mut files = sources(workspace, "java")?;
    let exceptions = std::fs::read_to_string(workspace.root.join(UNFORMATTED))?;
    for exception in exceptions
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let before = files.len();
        files.retain(|file| !file.starts_with(exception));
        ensure!(
            files.len() < before,
            "{UNFORMATTED}: `{exception}` matches no Java file"
        );
    }
    Ok(files)
}

pub fn checkstyle(workspace: &Workspace) -> Result<()> {
    // Checkstyle's grammar has no module declarations.
    let mut files = sources(workspace, "java")?;
    files.retain(|file| !file.ends_with("module-info.java"));
    run(jdk()
        .java()
        .arg("-cp")
        .arg(join_paths(&maven::classpath(&[versions::CHECKSTYLE])))
        .args(["com.puppycrawl.tools.checkstyle.Main", "-c", RULES])
        .args(files)
        .current_dir(&workspace.root))
}

/// The product's builds all pass `-Xlint:all -Werror`, and only they know the class paths.
pub fn compile(workspace: &Workspace) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    jar::compile_shim(&workspace.root.join("jvm-shim"), scratch.path())?;
    jar::build_api(workspace)?;
    plugins::build_maven_plugin(workspace)?;
    plugins::compile_gradle_plugin(workspace)?;
    Ok(())
}
