//! Starts and feeds the disposable JVMs in which the project's own tools run.
//!
//! It must not know about settings, scope or analyses, and never reads a class file.

mod jvm;
mod matching;
mod weaving;

pub use jvm::{Error, Jvm};
pub use matching::Matched;
pub use weaving::Woven;
