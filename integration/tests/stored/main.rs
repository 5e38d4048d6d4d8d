//! The samples in `integration/stored/`, which earlier releases wrote. Every release must open them all.
//!
//! A sample is never edited or made again. When a format's number is raised, `making.rs` adds one.

mod history;
mod limits;
#[cfg(unix)]
mod making;
mod newer;
mod record;
mod report;
mod samples;
mod typed;
