//! The compiler and linker that build for other platforms.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use pickglass_testkit::cross;

use crate::platform::Platform;

pub struct Toolchain {
    /// What goes before the `PATH`. Nothing, for the user's own toolchain.
    folders: Vec<PathBuf>,
}

impl Toolchain {
    pub const OWN: Self = Self {
        folders: Vec::new(),
    };

    /// The user's own if it can build for all of `platforms`, or else a pinned one.
    pub fn find(platforms: &[Platform]) -> Result<Self> {
        let missing = Self::OWN.missing(platforms)?;
        if missing.is_empty() {
            return Ok(Self::OWN);
        }
        let missing = missing.join("\n");
        let Some(folders) = cross::install() else {
            bail!("building for other platforms needs more tools:\n{missing}");
        };
        eprintln!("Using a toolchain from conda-forge. Your own lacks:\n{missing}");
        Ok(Self {
            folders: folders.into(),
        })
    }

    /// `cargo zigbuild`, to which the caller adds the target. It builds in a folder below `parent`.
    pub fn zigbuild(&self, platform: Platform, parent: &Path) -> Result<Command> {
        let mut command = self.command("cargo-zigbuild")?;
        command.arg("zigbuild");
        // Builds that differ in compiler or environment would each undo the other's work in one folder.
        let mut folder = "cross";
        if !self.has_standard_library(platform)? {
            folder = "cross-std";
            // Only the pinned toolchain gets here, so the unstable option cannot change under us.
            command.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
        }
        command.arg("--target-dir").arg(parent.join(folder));
        Ok(command)
    }

    /// The licences of the code that it links into a library, each with a name for the jar.
    pub fn notices(&self, platforms: &[Platform]) -> Result<Vec<(&'static str, PathBuf)>> {
        let root = (self.answer("rustc", &["--print=sysroot"])?).context("cannot start rustc")?;
        let rust = Path::new(root.trim_end()).join("share/doc/rust/COPYRIGHT-library.html");
        // Linux distributions move it away from their own compilers.
        let mut notices = Vec::from_iter(rust.is_file().then_some(("rust-library.html", rust)));
        if !platforms.is_empty() {
            let zig = self.zig_library()?.context("cannot start Zig")?;
            notices.push(("libunwind.txt", zig.join("libunwind/LICENSE.TXT")));
            if platforms.contains(&Platform::Windows) {
                notices.push(("mingw-w64.txt", zig.join("libc/mingw/COPYING")));
            }
        }
        Ok(notices)
    }

    /// The `lib` folder of the Zig that cargo-zigbuild takes: PyPI's, or else the `PATH`'s.
    fn zig_library(&self) -> Result<Option<PathBuf>> {
        let settings = match self.answer("python3", &["-m", "ziglang", "env"])? {
            None => self.answer("zig", &["env"])?.unwrap_or_default(),
            Some(settings) => settings,
        };
        let line = settings.lines().find(|line| line.contains("lib_dir"));
        Ok(line.and_then(|line| line.rsplit('"').nth(1).map(PathBuf::from)))
    }

    /// A line for each thing to install, with the command that does it.
    fn missing(&self, platforms: &[Platform]) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        let mut targets = Vec::new();
        for &platform in platforms {
            if !self.has_standard_library(platform)? {
                targets.push(platform.target());
            }
        }
        if !targets.is_empty() {
            let targets = targets.join(" ");
            lines.push(format!("  Rust's targets: rustup target add {targets}"));
        }
        if self.answer("cargo-zigbuild", &["--version"])?.is_none() {
            lines.push("  cargo-zigbuild and Zig: pip install cargo-zigbuild".to_owned());
        } else if self.zig_library()?.is_none() {
            lines.push("  Zig: pip install ziglang".to_owned());
        }
        Ok(lines)
    }

    fn has_standard_library(&self, platform: Platform) -> Result<bool> {
        let question = ["--print=target-libdir", "--target", platform.target()];
        let folder = self.answer("rustc", &question)?;
        Ok(folder.is_some_and(|folder| Path::new(folder.trim_end()).is_dir()))
    }

    /// What a program prints, if it is there and succeeds.
    fn answer(&self, program: &str, arguments: &[&str]) -> Result<Option<String>> {
        let output = self.command(program)?.args(arguments).output().ok();
        let output = output.filter(|output| output.status.success());
        Ok(output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()))
    }

    fn command(&self, program: &str) -> Result<Command> {
        let mut command = Command::new(program);
        if !self.folders.is_empty() {
            // The Cargo that runs this task has set these to its own toolchain.
            for variable in ["CARGO", "RUSTC", "LD_LIBRARY_PATH"] {
                command.env_remove(variable);
            }
            command.env("PATH", self.path()?);
        }
        Ok(command)
    }

    fn path(&self) -> Result<OsString> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = self.folders.iter().cloned();
        Ok(env::join_paths(
            folders.chain(env::split_paths(&inherited)),
        )?)
    }
}
