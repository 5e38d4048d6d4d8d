//! Def-use coverage of state variables (Wedyan and Ghosh, "A Dataflow Testing Approach for
//! Aspect-Oriented Programs"): the probes, the associations that a program requires, and which
//! of them a run covered.
//!
//! This crate must not know about files, the JVM's side of a probe, or any other analysis.

mod blind_spots;
mod coverage;
mod graph;
mod limits;
mod measure;
mod probes;
mod reaching;
mod sites;

pub use coverage::{Association, Coverage, Kind, UnmeasuredVariable};
pub use limits::{MAX_LINKS, MAX_ROWS};
pub use measure::measure;
pub use probes::{Link, LoaderId, Role, SHADOW_PREFIX, Shadow, TooManySites, Tracker};

/// As the `analyses` setting names it.
pub const ANALYSIS: &str = "dataflow";
