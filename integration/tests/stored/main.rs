//! The samples in `integration/stored/`, which earlier releases wrote. Every release must open them all.
//!
//! A sample is never edited or made again. When a format's number is raised, `making.rs` adds one.

mod making;
mod samples;
