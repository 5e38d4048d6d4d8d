//! Starts and feeds the disposable JVMs in which the project's own tools run.
//!
//! It must not know about settings, scope or analyses, and never reads a class file.

mod weaving;

pub use weaving::{Error, Weaving, Woven};
