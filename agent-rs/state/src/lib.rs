//! State coverage (Koster, "A State Coverage Tool for JUnit"): a program's outputs, and which of
//! them a run executed and checked.
//!
//! This crate must not know about files or any other analysis.

mod coverage;
mod labels;
mod measure;
mod models;
pub mod outputs;
mod probes;

pub use coverage::{Check, Execution, Kind, Output, Owner, StateCoverage, Status};
pub use labels::{Label, Labels, MAX_OUTPUTS, OutputSet};
pub use measure::measure;
pub use models::{BUILT_IN, Flow, MessageAt, Model, Reads};
pub use probes::{BRACKETS, MAX_FIELDS, Obstacle, Planned, Project, Role, Tracer, hooks};

/// As the `analyses` setting names it.
pub const ANALYSIS: &str = "state";
