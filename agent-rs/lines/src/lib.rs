//! Line and branch coverage: where its probes go, and what their hits mean for the source.
//!
//! This crate must not know what any compiler or the weaver generates, which is the business of
//! [`pickglass_program::idioms`], nor anything about files. [`measure()`] must not know where
//! [`Probes`] puts its probes either, since it also reads the records of other releases.

mod coverage;
mod hits;
mod measure;
mod probes;
mod stretches;
mod unmeasured;
mod ways_in;

pub use coverage::{FileCoverage, Line};
pub use measure::measure;
pub use probes::{Error, MAX_SLOTS, Probes};

/// This analysis's name in settings, plans and records.
pub const ANALYSIS: &str = "lines";
