//! Helpers for tests that use Pickglass as its users do: the built jar, on a real JVM.
//!
//! They must not know the product's crates. `project.toml` and `report.json` are written and read
//! here from their documentation, so that a change to either format fails a test.

pub mod builds;
pub mod changer;
pub mod mutation;
mod project_file;
mod report;
mod scratch;
pub mod suites;

pub use project_file::{ProjectFile, agent_options, command_line};
pub use report::Report;
pub use scratch::Scratch;
