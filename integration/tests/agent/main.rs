//! The agent in real JVMs, judged by the records that it leaves.

mod attribution;
mod bad_input;
mod frameworks;
mod last_definition;
mod recorded;
mod strain;
mod transparency;
mod weaving;
