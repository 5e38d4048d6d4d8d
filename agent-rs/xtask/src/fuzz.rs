//! `cargo xtask fuzz`: runs the targets of `agent-rs/fuzz` under libFuzzer, one after another.

use std::fs;

use anyhow::{Context, Result, ensure};
use pickglass_testkit::{FULL_VARIABLE, files_under};

use crate::process::run;
use crate::workspace::Workspace;

const CRATE: &str = "agent-rs/fuzz";

#[derive(clap::Args)]
pub struct Options {
    /// The name of a file in agent-rs/fuzz/fuzz_targets. Without one, all of them
    target: Option<String>,
    /// How long to run each target
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// Passed on to libFuzzer, such as `-fork=4`
    #[arg(last = true)]
    arguments: Vec<String>,
}

pub fn fuzz(workspace: &Workspace, options: &Options) -> Result<()> {
    let files = files_under(&workspace.root.join(CRATE).join("fuzz_targets"), "rs");
    let all = Vec::from_iter(files.iter().filter_map(|it| it.file_stem()?.to_str()));
    let mut chosen = all.clone();
    chosen.retain(|name| options.target.as_ref().is_none_or(|it| it == name));
    ensure!(!chosen.is_empty(), "the targets are {}", all.join(", "));
    run(workspace.cargo().args(["fuzz", "--version"]))
        .context("this needs a C++ compiler and `cargo install cargo-fuzz`")?;

    let folder = workspace.target.join("fuzz");
    for name in chosen {
        let [corpus, findings] = ["corpus", "findings"].map(|it| folder.join(it).join(name));
        fs::create_dir_all(&corpus)?;
        fs::create_dir_all(&findings)?;
        // With no unsafe code to watch, no sanitizer is needed, and so no nightly compiler.
        run(workspace
            .cargo()
            .args(["fuzz", "run", name, "--fuzz-dir", CRATE])
            .args(["--sanitizer=none", "--features=libfuzzer"])
            .args(["--codegen-units=16", "--target-dir"])
            .args([&folder, &corpus])
            .arg("--")
            .arg(format!("-max_total_time={}", options.seconds))
            .arg(format!("-artifact_prefix={}/", findings.display()))
            .args([
                "-timeout=10",
                "-malloc_limit_mb=512",
                "-print_final_stats=1",
            ])
            // The command that `report` runs prints its summary and its warnings.
            .args((name == "report").then_some("-close_fd_mask=3"))
            .args(&options.arguments)
            .env("PICKGLASS_FUZZ_SEEDS", &corpus)
            .env(FULL_VARIABLE, "1"))
        .with_context(|| format!("`{name}` failed: see {}", findings.display()))?;
    }
    Ok(())
}
