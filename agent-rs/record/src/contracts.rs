//! What the monitors of behaviour contracts saw. Everything names a diagram's lines, so that a
//! later release can read it whatever its own monitors look like. The order of fields and variants
//! here is part of the stored format.

use serde::{Deserialize, Serialize};

use crate::Assertion;

/// A file of diagrams, as the tests ran with it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ContractFile {
    /// As in a place.
    pub path: String,
    /// Lines end in `\n`.
    pub text: String,
}

/// What one test covered of one contract, under one inherited policy and context.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Observation {
    pub contract: String,
    /// The test's unique id. Empty outside the tests.
    pub test: String,
    pub policy: String,
    pub context: String,
    pub spots: Vec<Spot>,
    /// The lines of messages that came one after the other.
    pub strings: Vec<Vec<u32>>,
    /// Each name and value that a monitoring block gave to `cover`.
    pub values: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Spot {
    pub line: u32,
    pub kind: SpotKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SpotKind {
    /// An arrow or a `ref`.
    Message,
    Operand,
    /// The fragment that opens on the line ran none of its operands.
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Violation {
    pub contract: String,
    /// The diagram's file, or that of a launch block which failed.
    pub file: String,
    pub line: u32,
    /// As in an [`Observation`].
    pub test: String,
    pub expected: String,
    pub happened: String,
    /// Where the program was.
    pub site: Option<Assertion>,
    /// The last messages before it.
    pub trace: Vec<Traced>,
    /// How many came before those.
    pub omitted: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Traced {
    pub contract: String,
    pub line: u32,
}
