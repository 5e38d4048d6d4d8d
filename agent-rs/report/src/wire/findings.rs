//! The `findings` list, which follows from the other sections.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
use crate::Id;

/// One thing to do, with all the items that have it as their cause. In its texts, backticks enclose code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// Not for `[[ignore]]`, which takes `ignore` or the ids in `items`.
    pub id: Id,
    pub rule: Rule,
    pub severity: Severity,
    pub at: Place,
    /// Present if it is about several lines, from that of `at` to this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_line: Option<u32>,
    pub title: String,
    /// What there is to say of the code at `at`. It may be empty.
    pub label: String,
    /// Further evidence.
    pub notes: Vec<String>,
    pub next_step: String,
    /// The test that `nextStep` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Id>,
    /// The id of its main item, for `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignore: Option<Id>,
    /// The most telling comes first.
    pub related: Vec<Related>,
    pub items: Items,
}

/// Another place that a finding is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Related {
    pub at: Place,
    pub label: String,
}

/// The ids of the items that a finding stands for. An empty list is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Items {
    /// In `state.outputs`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<Id>,
    /// In `dataflow.associations`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<Id>,
    /// In `mutation.mutants`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mutants: Vec<Id>,
    /// In `advice.applications`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub applications: Vec<Id>,
    /// In `advice.unmatched`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmatched: Vec<Id>,
    /// In `interference.joinPoints`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub join_points: Vec<Id>,
    /// In the `items` of a contract.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub contract_items: Vec<Id>,
    /// In `contracts.violations`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<Id>,
}

/// `error`: the program broke a contract. `warning`: it may be wrong, and line coverage would not tell. `note`: something that no test tries.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// The kind of a finding. Later releases may add more.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    ContractViolation,
    UnmatchedAdvice,
    BypassedAdvice,
    AdviceInterference,
    UndeployedContract,
    UncheckedOutput,
    SurvivingMutant,
    MissedPair,
    UnreachedAdvice,
    UncoveredContract,
    UnexecutedCode,
    PartlyExecutedLine,
    UncoveredMutant,
    MissedAdviceBranch,
}
