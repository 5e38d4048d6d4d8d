//! Starts and feeds the disposable JVMs in which the project's own tools run.
//!
//! It must not know about settings, scope or analyses, and never reads a class file.

mod builder;
mod class_path;
mod family;
mod javac;
mod jvm;
mod matching;
mod runner;
mod warm;
mod weaving;

pub use builder::{Builder, Scope, Table};
pub use javac::{Javac, Refusal};
pub use jvm::{Error, Jvm};
pub use matching::Matched;
pub use runner::{Ending, Failure, Harvest, Limits, Outcome, Request, Runner};
pub use warm::{Launch, Trouble, joined};
pub use weaving::Woven;
