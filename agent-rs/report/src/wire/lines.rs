//! The `lines` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Score;
use crate::Id;

/// Line and branch coverage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Lines {
    /// Sorted by `file`.
    pub files: Vec<LineFile>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LineScores {
    /// Lines that ran, over lines with code.
    pub all: Score,
    /// Branches taken, over all branches.
    pub branches: Score,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LineFile {
    pub id: Id,
    /// As in a place.
    pub file: String,
    pub summary: LineScores,
    /// The lines with code, in order.
    pub lines: Vec<Line>,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub line: u32,
    pub ran: bool,
    pub branches_taken: u32,
    pub branches_missed: u32,
}
