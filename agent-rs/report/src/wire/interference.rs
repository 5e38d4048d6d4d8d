//! The `interference` section.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdviceKind, Origin, Place, Score};
use crate::Id;

/// The join points that have more than one advice, and whether the order of that advice matters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Interference {
    pub join_points: Vec<SharedJoinPoint>,
    pub groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct InterferenceScores {
    /// Shared join points that commute or are ordered, over those and the ones that interfere.
    pub all: Score,
    /// Shared join points that have a verdict or are ordered, over all.
    pub decided: Score,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SharedJoinPoint {
    pub id: Id,
    /// As in the `advice` section. For filters, `Class.selector`, in which `*` is any other.
    pub name: String,
    pub at: Place,
    pub origin: Origin,
    pub group: Id,
    pub advice: Vec<SharedAdvice>,
    /// Whether declarations, or the rules within an aspect, leave no choice of order that matters.
    pub ordered: bool,
    pub verdict: Verdict,
    /// Empty where the exploration did not end.
    pub cases: Vec<Case>,
    /// Present if it interferes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
    /// Why the verdict is `unknown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What to declare for the witness's first order. Present if it interferes and is not ordered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// The reason given in `[[ignore]]`, for it or for its group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

/// Advice, one of Spring's interceptors, or a filter module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SharedAdvice {
    pub id: Id,
    pub name: String,
    /// Absent for a filter module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<AdviceKind>,
    pub class: AdviceClass,
    pub at: Place,
    pub origin: Origin,
}

/// `spectative`: it only observes. `regulative`: it may end or repeat the join point. `invasive`: it may change values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AdviceClass {
    Spectative,
    Regulative,
    Invasive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Commutes,
    Interferes,
    Unknown,
}

/// What all orders come to, under some values of the conditions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Case {
    /// Those that the count hangs on.
    pub conditions: BTreeMap<String, bool>,
    /// How many distinct final states there are.
    pub outcomes: u32,
    /// False where the count stopped early, or some states may be equal after all.
    pub exact: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Witness {
    /// Unless they say otherwise, nothing throws, no argument is null, and no two objects are one.
    pub conditions: BTreeMap<String, bool>,
    /// Inputs that meet the conditions and show the difference.
    pub values: BTreeMap<String, String>,
    /// The names of the advice, from the highest precedence down.
    pub orders: [Vec<String>; 2],
    /// The value or the effect that differs.
    pub subject: String,
    /// What it is in each order.
    pub results: [String; 2],
    /// What `results` come to with those inputs.
    pub examples: [String; 2],
}

/// The join points that have the same advice and the same verdict. It has the transition system of the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    pub id: Id,
    /// The first is the start. Each final state has its description, and any other is null. Empty if there are too many.
    pub states: Vec<Option<String>>,
    pub transitions: Vec<Transition>,
    /// False if only some cases or paths are there.
    pub whole: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Transition {
    /// A position in `states`.
    pub from: u32,
    pub to: u32,
    /// The position in `advice` of the one that takes the next place. Null where conditions get their values.
    pub advice: Option<u32>,
    pub conditions: BTreeMap<String, bool>,
    /// Whether it lies on the path of each of the witness's orders.
    pub paths: [bool; 2],
}

impl SharedJoinPoint {
    /// Whether the order matters, and nobody has chosen or accepted one.
    pub fn is_at_risk(&self) -> bool {
        self.verdict == Verdict::Interferes && !self.ordered && self.ignored.is_none()
    }

    pub fn is_undecided(&self) -> bool {
        self.verdict == Verdict::Unknown && !self.ordered && self.ignored.is_none()
    }
}

impl Interference {
    /// Each group with its join points, in the order of their first.
    pub fn grouped(&self) -> Vec<(&Group, Vec<&SharedJoinPoint>)> {
        let mut members: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for join_point in &self.join_points {
            members
                .entry(join_point.group)
                .or_default()
                .push(join_point);
        }
        (self.groups.iter())
            .filter_map(|it| Some((it, members.remove(&it.id)?)))
            .collect()
    }

    /// Every place that it names, with repeats.
    pub(crate) fn places(&self) -> impl Iterator<Item = (&Place, Origin)> {
        self.join_points.iter().flat_map(|it| {
            let advice = it.advice.iter().map(|it| (&it.at, it.origin));
            advice.chain([(&it.at, it.origin)])
        })
    }
}
