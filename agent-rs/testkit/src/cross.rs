//! Installs a toolchain that builds for other platforms, on machines that have micromamba.

use std::path::PathBuf;
use std::process::Command;

use crate::versions::{CROSS_LINKER, CROSS_RUST};
use crate::{cache, conda, run};

/// conda-forge has none for Windows with the GNU linker, so the library's source comes too.
const STANDARD_LIBRARIES: [&str; 4] = [
    "rust-std-aarch64-unknown-linux-gnu",
    "rust-std-x86_64-apple-darwin",
    "rust-std-aarch64-apple-darwin",
    "rust-src",
];

/// Folders for the `PATH` with Cargo, rustc, cargo-zigbuild and Zig, or `None` without micromamba.
pub fn install() -> Option<[PathBuf; 2]> {
    let libraries = STANDARD_LIBRARIES.map(|name| format!("{name}={CROSS_RUST}"));
    let mut others = vec!["rust-std-x86_64-unknown-linux-gnu", "python=3.12"];
    others.extend(libraries.iter().map(String::as_str));
    let rust = conda::install("rust", CROSS_RUST, &others)?.join("bin");
    let name = format!("zig-{}", cache::fingerprint(CROSS_LINKER.join(" ")));
    let linker = cache::entry(&name, |folder| {
        eprintln!("installing Zig into {}", folder.display());
        run(Command::new(rust.join("python"))
            .args(["-m", "venv"])
            .arg(folder));
        run(Command::new(folder.join("bin/pip"))
            .arg("install")
            .args(CROSS_LINKER));
    });
    Some([linker.join("bin"), rust])
}
