//! Tests of the report and its renderings, on results that are written out by hand.

mod advice;
mod console;
mod contracts;
mod interference;
mod json;
mod orders;
mod page;
mod sample;
mod state;
mod state_console;
