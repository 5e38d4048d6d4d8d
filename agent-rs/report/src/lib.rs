//! report.json, and every rendering of it.
//!
//! This crate must not know about files, settings or build tools: it takes results and gives text.

pub mod message;
