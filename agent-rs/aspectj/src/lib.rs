//! The syntax of AspectJ's pointcuts, as annotations hold them.
//!
//! This crate reads what a pointcut says of names. It resolves no types and is no matcher: which
//! join points a pointcut selects is for the project's own weaver, or Spring, to say.

mod parser;
mod pattern;
mod pointcut;

pub use parser::Error;
pub use pattern::{Signature, TypePattern, wildcard};
pub use pointcut::{Designator, Pointcut};
