//! Tests of the report and its renderings, on results that are written out by hand.

mod advice;
mod console;
mod contracts;
mod everything;
mod findings;
mod interference;
mod json;
mod large;
mod navigation;
mod orders;
mod page;
mod reader;
mod sample;
mod size;
mod state;
mod state_console;
