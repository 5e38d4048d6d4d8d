//! Gives arbitrary input to each parser, and what it accepts to the code that comes after it.
//!
//! Each module is one target. Its `seeds` come from the fixtures. Its `check` says whether the
//! input was accepted, and panics where the product does, or breaks a promise such as that an error
//! has a place. `cargo xtask fuzz` drives them with libFuzzer, and this crate's tests with seeded edits.
//!
//! No product code may depend on this crate.

pub mod aspectj;
pub mod class;
pub mod contracts;
pub mod filters;
mod fixtures;
pub mod record;
pub mod report;

use std::path::PathBuf;

/// Writes the seeds into the folder that `PICKGLASS_FUZZ_SEEDS` names, if it is set.
pub fn offer_seeds(seeds: fn() -> Vec<Vec<u8>>) {
    if let Some(folder) = std::env::var_os("PICKGLASS_FUZZ_SEEDS").map(PathBuf::from) {
        for (number, seed) in seeds().iter().enumerate() {
            pickglass_testkit::write_file(&folder.join(format!("seed-{number}")), seed);
        }
    }
}

/// Stands between the two files of an input that has two.
pub const DIVIDER: &str = "\n%%\n";

fn divided(text: &str) -> (&str, &str) {
    text.split_once(DIVIDER).unwrap_or((text, ""))
}
