//! What the tests and `xtask` need from the machine: JDKs, Maven artifacts, Gradle and compilers.
//!
//! It must not know the product's crates, so that it can judge them, and no product code may depend
//! on it. Its callers have no way to go on without what they asked for, so it panics with the cause.

pub mod browser;
pub mod cache;
mod command;
mod compile;
mod conda;
pub mod cross;
mod files;
pub mod gradle;
mod jdk;
pub mod maven;
pub mod versions;
mod warm;

use std::path::{Path, PathBuf};

pub use command::{Finished, capture, run};
pub use compile::{ajc, javac};
pub use files::{class_names, files_under, join_paths, unzip, write_file};
pub use jdk::{Jdk, QUICK, jdk, jdks};

/// The environment variable by which `cargo xtask test --full` asks for the wide matrices.
pub const FULL_VARIABLE: &str = "PICKGLASS_TEST_FULL";

/// Whether the slow, wide versions of the tests should run.
pub fn full() -> bool {
    std::env::var_os(FULL_VARIABLE).is_some_and(|value| value == "1")
}

/// Whether this is `cargo xtask test` with no `--full`, which keeps its compilers warm and its JVMs
/// out of the optimising compiler. Benchmarks and the full run do neither.
pub fn hurried() -> bool {
    std::env::var_os(FULL_VARIABLE).is_some_and(|value| value == "0")
}

/// The top folder of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("the crate is two folders below the root")
}

/// The built `pickglass.jar`: both the agent and the command line.
#[track_caller]
pub fn jar() -> PathBuf {
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    let jar = root().join(target).join("dist/pickglass.jar");
    assert!(
        jar.is_file(),
        "{} is missing: run `cargo xtask build` first",
        jar.display()
    );
    jar
}
