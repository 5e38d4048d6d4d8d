//! The one rewriting pass. Each analysis describes its probes as a [`ClassPlan`] against the
//! original instructions, and [`rewrite()`] emits all the plans together.
//!
//! This crate must not know what a probe means, nor any class but the one in hand: it adjusts
//! existing frames and never asks for a class hierarchy.

mod alternatives;
mod locals;
mod lower;
mod outcome;
mod plan;
mod relocate;
mod rewrite;
pub mod runtime;
mod schedule;
mod splice;

pub use outcome::{DropReason, Dropped, Rewritten};
pub use plan::{ClassPlan, ExtraLocal, FieldRef, MethodPlan, NewField, Op, StaticMethod};
pub use rewrite::rewrite;
