//! Symbolic values, and what a case says about them.

mod arithmetic;
mod facts;
mod functions;
mod ranges;
mod terms;
mod types;

pub(super) use facts::{Facts, Question};
pub(super) use functions::{Function, Scalar};
pub(super) use terms::{Location, MDC, Name, Node, Origin, Slot, Term, Terms};
pub(super) use types::{OBJECT, STRING, Types, box_of, class_of, descriptor_of, unboxed};
