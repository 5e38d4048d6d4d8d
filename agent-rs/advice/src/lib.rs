//! Advice coverage: where each advice applies, for AspectJ and for Spring AOP, and what it did there.
//!
//! This crate matches no pointcut. What applies where is read from woven code and from Spring's own
//! chains. It must not know about files or processes, and [`measure()`] must not know where
//! [`Probes`] puts its probes.

mod aspects;
mod branches;
mod coverage;
mod fit;
mod marks;
mod measure;
mod nearest;
mod probes;
mod proxied;
mod shadow;
mod woven;

pub use aspects::named_aspects;
pub use coverage::{
    Advice, Application, Attachment, Branch, Bypass, Coverage, Declared, Failure, JoinPoint,
    Problem, Residue, Signature, Spot, Standing, Unmatched,
};
pub use measure::measure;
pub use probes::{MAX_SLOTS, OutOfSlots, Probes, TABLE_SIZE, spring};

/// This analysis's name in settings, plans and records.
pub const ANALYSIS: &str = "advice";
