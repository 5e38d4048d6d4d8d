//! Behaviour contracts: reads sequence diagrams, checks them against the classes, and turns them
//! into steps for the runtime's monitors, Java for the JDK's compiler, and probes. Afterwards it
//! tells what the tests covered of them.
//!
//! It must not know about files, processes, settings or the report.

mod bundle;
mod classes;
mod contract;
pub mod coverage;
mod encode;
mod fault;
mod java;
mod launch;
mod library;
pub mod limits;
mod notation;
mod policy;
mod probes;
mod script;
mod steps;
mod violation;

pub use bundle::{Bundle, Compiled, Diagnostic, Draft};
pub use classes::{ClassPath, Origin};
pub use contract::{Contract, End, Lifeline, Row, RowKind};
pub use fault::Fault;
pub use launch::may_launch;
pub use library::Library;
pub use probes::PLAN;
pub use script::{SCRIPT_NAME, publish};
pub use violation::describe;
