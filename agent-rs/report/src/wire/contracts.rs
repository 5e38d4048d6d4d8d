//! The `contracts` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Place, Score, Status};
use crate::Id;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Contracts {
    pub contracts: Vec<Contract>,
    /// By test, and then as they came.
    pub violations: Vec<Violation>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ContractScores {
    /// The covered items of every kind.
    pub all: Score,
    pub messages: Score,
    /// With each skipped fragment.
    pub operands: Score,
    pub strings: Score,
    pub values: Score,
    /// The contracts that were deployed, or reached through a `ref`.
    pub deployed: Score,
}

/// One sequence diagram.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Contract {
    pub id: Id,
    pub name: String,
    /// Its title.
    pub at: Place,
    /// Whether it has `<<always>>`.
    pub always: bool,
    /// Whether it was deployed, or reached through a `ref`.
    pub deployed: bool,
    /// Where it was deployed or referred to.
    pub contexts: Vec<String>,
    /// From left to right.
    pub participants: Vec<Participant>,
    pub rows: Vec<Row>,
    pub items: Vec<ContractItem>,
    /// The lengths of which it has too many strings to list. Those are in no score.
    pub unlisted: Vec<u32>,
    pub summary: ContractScores,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Participant {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
}

/// One line of a diagram that is drawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    pub line: u32,
    pub kind: RowKind,
    /// An index into `participants`. Null for the diagram's edge.
    pub from: Option<u32>,
    /// As `from`.
    pub to: Option<u32>,
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RowKind {
    Call,
    Creation,
    Return,
    Binding,
    Note,
    Ref,
    Loop,
    Opt,
    Alt,
    Else,
    End,
}

/// Something for the tests to cover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ContractItem {
    pub id: Id,
    pub kind: ContractItemKind,
    pub name: String,
    /// In the contract's file. A string has one for each of its messages.
    pub lines: Vec<u32>,
    /// The one in which it must be covered, under a policy with `by context`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    pub status: Status,
    /// False for a value that no `<<cover>>` note lists. It is in no score.
    pub wanted: bool,
    /// Empty for one that was covered only outside the tests.
    pub tests: Vec<Id>,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

/// `skipped`: a fragment ran none of its operands. `string`: messages came one after the other.
/// `value`: a monitoring block gave it to `cover`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ContractItemKind {
    Message,
    Operand,
    Skipped,
    String,
    Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Violation {
    pub id: Id,
    /// Its name.
    pub contract: String,
    /// Null outside the tests.
    pub test: Option<Id>,
    /// What the test fails with.
    pub message: String,
    /// In the diagram, or in a launch block that failed.
    pub at: Place,
    pub expected: String,
    pub happened: String,
    /// The last messages before it.
    pub trace: Vec<TracedMessage>,
    /// How many came before those.
    pub omitted: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TracedMessage {
    pub contract: String,
    pub line: u32,
}
