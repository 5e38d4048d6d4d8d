//! Interference: whether the order of the advice at a shared join point changes the result.
//!
//! One explorer decides that for two languages: [`filters`] runs Composition Filters on a
//! graph-transformation engine, and [`advice`] runs AspectJ's and Spring's advice symbolically.
//! This crate must not know about files, test runs or how advice was found to apply.

pub mod advice;
mod explore;
pub mod filters;
mod finding;
mod graph;

pub use finding::{
    Case, Class, Difference, Finding, Options, Picture, Stage, Transition, Verdict, Witness,
};

/// Numbers distinct values from 0.
type Numbering<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
