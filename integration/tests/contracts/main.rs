//! Behaviour contracts, on real JVMs.

mod bad_input;
mod coverage;
mod faults;
mod frameworks;
mod memory;
mod notation;
mod plantuml;
mod project;
