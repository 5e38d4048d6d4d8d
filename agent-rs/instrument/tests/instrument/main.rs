//! Judges the pass by what a real JVM does with its output.

mod assemble;
mod dropping;
mod fuzz;
mod jvm;
mod placement;
mod plans;
mod transparency;
