//! The `dataflow` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Place, Score};
use crate::Id;

/// Def-use coverage of state variables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Dataflow {
    /// Sorted by variable, then by def, then by use.
    pub associations: Vec<Association>,
    /// The classes whose variables have associations, sorted by name.
    pub classes: Vec<Class>,
    /// The variables that have associations, sorted by name.
    pub variables: Vec<Variable>,
}

/// Covered associations over required ones: of all kinds, and of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct DataflowScores {
    pub all: Score,
    pub class: Score,
    pub observation: Score,
    pub activation: Score,
    pub aspect: Score,
    pub multi_aspect: Score,
}

/// A write of a variable, and a read that can see the written value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Association {
    pub id: Id,
    /// The class and the field, such as `kettle.Kettle.size`.
    pub variable: String,
    pub kind: Kind,
    pub def: Place,
    #[serde(rename = "use")]
    pub used: Place,
    pub status: Status,
    /// False for a pair that ran although the analysis did not foresee it. It is outside the scores.
    pub predicted: bool,
    /// The tests that covered it.
    pub tests: Vec<Id>,
    /// The containers that covered it.
    pub containers: Vec<Id>,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

/// From def to use. `class`: class to class. `observation`: class to aspect. `activation`: aspect to class. `aspect`: within one aspect. `multi-aspect`: one aspect to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Class,
    Observation,
    Activation,
    Aspect,
    MultiAspect,
}

impl Kind {
    pub const ALL: [Self; 5] = [
        Self::Class,
        Self::Observation,
        Self::Activation,
        Self::Aspect,
        Self::MultiAspect,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Observation => "observation",
            Self::Activation => "activation",
            Self::Aspect => "aspect",
            Self::MultiAspect => "multi-aspect",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Covered,
    Missed,
}

/// The figures of all the variables of one class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Class {
    pub id: Id,
    pub name: String,
    pub summary: DataflowScores,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

/// The figures of one variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Variable {
    pub id: Id,
    /// As in an association's `variable`.
    pub name: String,
    /// The `name` of its class.
    pub class: String,
    pub summary: DataflowScores,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}
