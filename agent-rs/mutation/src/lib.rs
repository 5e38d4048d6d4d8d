//! Mutation: the operators, the switches that let one class hold all its Java mutants, and the
//! comparisons by which a mutant is found equivalent or out of the tests' reach.
//!
//! This crate must not know about files, processes or settings.

pub mod aspects;
mod edit;
pub mod java;
pub mod normal;
mod operators;
pub mod probes;
pub mod reach;
pub mod table;

use std::hash::{Hash, Hasher};

pub use edit::Edit;
pub use operators::{Group, Operator};

/// A hash that is the same in every run of one release.
pub fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
