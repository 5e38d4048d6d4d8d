//! The syntax of aspects and of their pointcuts, in code style and annotation style.
//!
//! This crate reads what is written, and where. It resolves no types and is no matcher: which
//! join points a pointcut selects is for the project's own weaver, or Spring, to say.

mod expression;
mod names;
mod parts;
mod pattern;
mod pointcut;
pub mod source;

pub use expression::{Error, Expression, Form};
pub use parts::{Parameters, Parts, Role, TypeName};
pub use pattern::{Signature, TypePattern, wildcard};
pub use pointcut::{Designator, Pointcut};

/// Byte offsets in a text.
pub type Span = std::ops::Range<usize>;
