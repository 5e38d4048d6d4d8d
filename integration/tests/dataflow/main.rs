//! Def-use coverage, through the agent and the report.

mod expected;
mod fixtures;
mod identity;
mod limits;
