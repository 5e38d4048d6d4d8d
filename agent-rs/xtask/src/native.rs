//! Builds the native library, for this machine or with cargo-zigbuild for others.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;

use crate::platform::{GLIBC, Platform};
use crate::toolchain::Toolchain;
use crate::workspace::Workspace;

pub const PACKAGE: &str = "pickglass-bridge";

pub struct Libraries {
    /// Each with its folder under `native/` in the jar.
    pub files: Vec<(String, PathBuf)>,
    /// As Cargo names them.
    pub targets: Vec<&'static str>,
    /// The licences of what the toolchain linked in, each with its name in the jar.
    pub notices: Vec<(&'static str, PathBuf)>,
}

/// One library for each of `platforms`, in that order, or with none named, one for this machine.
pub fn build(workspace: &Workspace, platforms: &[Platform]) -> Result<Libraries> {
    if platforms.is_empty() {
        let name = format!("{DLL_PREFIX}pickglass{DLL_SUFFIX}");
        let file = compile(workspace.cargo().arg("build"), &name)?;
        return Ok(Libraries {
            files: vec![(format!("{OS}-{ARCH}"), file)],
            targets: vec!["host-tuple"],
            notices: Toolchain::OWN.notices(platforms)?,
        });
    }
    let toolchain = Toolchain::find(platforms)?;
    let mut files = Vec::new();
    for &platform in platforms {
        eprintln!("Building the library for {platform}");
        let file = cross_compile(workspace, &toolchain, platform)
            .with_context(|| format!("there is no library for {platform}"))?;
        files.push((platform.to_string(), file));
    }
    Ok(Libraries {
        files,
        targets: platforms.iter().map(|it| it.target()).collect(),
        notices: toolchain.notices(platforms)?,
    })
}

fn cross_compile(
    workspace: &Workspace,
    toolchain: &Toolchain,
    platform: Platform,
) -> Result<PathBuf> {
    let mut target = platform.target().to_owned();
    if matches!(platform, Platform::LinuxIntel | Platform::LinuxArm) {
        target += &format!(".{}.{}", GLIBC[0], GLIBC[1]);
    }
    let mut command = toolchain.zigbuild(platform, &workspace.target)?;
    command
        .current_dir(&workspace.root)
        .args(["--target", &target]);
    compile(&mut command, platform.library_name())
}

fn compile(cargo: &mut Command, name: &str) -> Result<PathBuf> {
    let output = cargo
        .args(["--release", "--package", PACKAGE])
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start Cargo")?;
    ensure!(output.status.success(), "the native library did not build");
    Message::parse_stream(output.stdout.as_slice())
        .filter_map(|message| match message {
            Ok(Message::CompilerArtifact(built)) if built.target.is_cdylib() => Some(built),
            _ => None,
        })
        .flat_map(|built| built.filenames)
        .map(PathBuf::from)
        .find(|file| file.ends_with(name))
        .with_context(|| format!("Cargo built no {name} for {PACKAGE}"))
}
