//! The `mutation` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Place, Score};
use crate::Id;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Mutation {
    /// Stands for the mutants that the settings chose. All shards of one run have the same.
    pub selection: Id,
    /// Present if this is one shard of a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Present if only the lines changed since this commit were mutated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    /// Whether it holds only a shard, the earlier survivors, mutants chosen by id, or those of other changes than are judged. Then no threshold applies.
    pub partial: bool,
    /// Whether every test that reaches a mutant was run on it, and not only up to the first kill.
    pub matrix: bool,
    /// By place.
    pub mutants: Vec<Mutant>,
    pub operators: Vec<Tally>,
    pub aspects: Vec<Tally>,
    /// Named as in the taxonomy of Ferrari's thesis, such as `F1.2`.
    pub fault_types: Vec<Tally>,
    /// With the matrix: tests that together kill all that the suite kills, none of which can be left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimal_tests: Option<Vec<Id>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// Counted from 1.
    pub number: u32,
    pub count: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub name: String,
    pub score: Score,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MutationScores {
    /// Killed and timed out, over those and the survived and uncovered.
    pub all: Score,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Mutant {
    pub id: Id,
    pub operator: String,
    /// Those that its operator models. Empty for a Java operator.
    pub fault_types: Vec<String>,
    pub at: Place,
    pub class: String,
    /// Whether that class is an aspect.
    pub in_aspect: bool,
    pub member: String,
    /// The method's descriptor, for a Java operator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub descriptor: Option<String>,
    pub description: String,
    /// Unified, for `patch -p1` in the build's top folder. Every aspect operator's mutant has one; a Java operator's, where its line leaves no doubt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    pub status: MutantStatus,
    /// The tests that failed or did not end. Without the matrix, only the first few.
    pub killed_by: Vec<Id>,
    /// With the matrix: all the tests that were run on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub covered_by: Option<Vec<Id>>,
    pub tests_run: u32,
    /// Why it has its status, where no test's outcome says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

/// `uncovered`: no test reaches it. `equivalent`: the program does what it did. `duplicate`: it does what another mutant does. `anomalous`: it does not compile, weave or start. `error`: Pickglass could not judge it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MutantStatus {
    Killed,
    Timeout,
    Survived,
    Uncovered,
    Equivalent,
    Duplicate,
    Anomalous,
    Error,
}

impl MutantStatus {
    pub const ALL: [Self; 8] = [
        Self::Killed,
        Self::Timeout,
        Self::Survived,
        Self::Uncovered,
        Self::Equivalent,
        Self::Duplicate,
        Self::Anomalous,
        Self::Error,
    ];

    pub fn name(self) -> &'static str {
        [
            "killed",
            "timeout",
            "survived",
            "uncovered",
            "equivalent",
            "duplicate",
            "anomalous",
            "error",
        ][self as usize]
    }

    pub fn is_detected(self) -> bool {
        matches!(self, Self::Killed | Self::Timeout)
    }

    pub fn is_missed(self) -> bool {
        matches!(self, Self::Survived | Self::Uncovered)
    }
}
