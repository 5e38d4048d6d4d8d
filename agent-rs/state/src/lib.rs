//! State coverage (Koster, "A State Coverage Tool for JUnit"): a program's outputs, and which of
//! them a run executed and checked.
//!
//! This crate must not know about files or any other analysis.

mod coverage;
mod measure;
pub mod outputs;

pub use coverage::{Check, Execution, Kind, Output, Owner, StateCoverage, Status};
pub use measure::measure;

/// As the `analyses` setting names it.
pub const ANALYSIS: &str = "state";
