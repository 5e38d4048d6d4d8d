//! Settings, the command line, files and processes: this crate wires the analyses together.
//!
//! It must not know about JNI, nor decide anything that an analysis or the report can decide.
//!
//! Both the agent and the command line start with [`Project::load`], [`Settings::load`] and
//! [`Scope::open`]. Their errors are [`Message`]s, which display as rustc's do.

pub mod agent;
mod aggregate;
mod changes;
mod check;
mod command_line;
mod contracts;
mod document;
mod empty_run;
mod files;
mod interference;
mod limits;
mod matches;
mod measurement;
mod mutation;
mod overlap;
mod paths;
pub mod project;
mod reporting;
pub mod scope;
pub mod settings;
mod shelf;
mod sources;
mod stamp;
mod terminal;
mod weaving;

pub use command_line::main;
pub use pickglass_report::message::Message;
pub use project::Project;
pub use scope::{Membership, Scope};
pub use settings::{Analysis, Settings};
