//! The `advice` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Place, Score};
use crate::Id;

/// Advice coverage: where each advice applies, and what it did there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AdviceSection {
    /// Sorted by the join point's place, then by `order`.
    pub applications: Vec<Application>,
    /// The project's advice that applies nowhere, sorted by place.
    pub unmatched: Vec<Unmatched>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AdviceScores {
    /// Applications that ran, over all.
    pub all: Score,
    /// Branches of advice that were taken, over all, each counted at every join point.
    pub branches: Score,
    /// The project's advice that applies somewhere, over all of it.
    pub matched: Score,
    /// Applications by a proxy that no call went past, over all those by a proxy.
    pub unbypassed: Score,
}

/// One advice at one join point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Application {
    pub id: Id,
    pub advice: Advice,
    pub join_point: JoinPoint,
    pub by: Mechanism,
    /// Its place, from 1, in the order in which the join point's advice begins to run.
    pub order: u32,
    /// The tests that decide at run time whether it applies.
    pub residues: Vec<Residue>,
    pub status: ApplicationStatus,
    /// The tests in which it ran.
    pub tests: Vec<Id>,
    /// The containers in which it ran.
    pub containers: Vec<Id>,
    /// Present for around advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub around: Option<Around>,
    /// The advice's branches, as it took them at this join point. Empty for a library's advice.
    pub branches: Vec<Branch>,
    /// The call sites that went past the proxy, whatever the status.
    pub bypasses: Vec<Bypass>,
    /// The reason given in `[[ignore]]`, for it or for its advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

/// Advice as one concrete aspect has it, or one of Spring's interceptors.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Advice {
    pub id: Id,
    /// Such as `shop.Audit.log`, `shop.Audit.before#2` in code style, or `@Transactional`.
    pub name: String,
    pub kind: AdviceKind,
    /// For one of Spring's annotations, the join point's place.
    pub at: Place,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AdviceKind {
    Before,
    After,
    AfterReturning,
    AfterThrowing,
    Around,
}

/// Whose code it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Main,
    Test,
    Library,
}

/// The shadows of one kind and signature on one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct JoinPoint {
    pub id: Id,
    /// As AspectJ's weaver writes it, such as `method-call(void shop.Order.pay(int))`.
    pub name: String,
    /// The class and the member that it is in.
    pub within: String,
    pub at: Place,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mechanism {
    Weaving,
    Proxy,
}

/// `type`: `this`, `target`, `args` or a returned type. `annotation`: their `@` forms. `dynamic`: Spring tests the pointcut at each call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Residue {
    Type,
    Annotation,
    If,
    Cflow,
    PerClause,
    Dynamic,
}

/// `declined`: it was reached, and its residue was always false. `bypassed`: it was reached only past the proxy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ApplicationStatus {
    Ran,
    Unreached,
    Declined,
    Bypassed,
}

/// What around advice was seen to do at a join point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Around {
    pub proceeded: bool,
    /// Whether it ever returned or threw without proceeding.
    pub skipped: bool,
}

/// One way out of a decision, or a `catch` clause. Its lines are in the advice's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Branch {
    pub line: u32,
    /// The line that it leads to. Null for a `catch`.
    pub to: Option<u32>,
    pub taken: bool,
}

/// A line that called the join point's method on a bean, and not on its proxy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Bypass {
    pub at: Place,
    pub origin: Origin,
    pub tests: Vec<Id>,
    pub containers: Vec<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Unmatched {
    #[serde(flatten)]
    pub advice: Advice,
    /// The names nearest to those that its pointcut asks for, the nearest first.
    pub nearest: Vec<String>,
    /// Why it applies nowhere, if the fault is not in its pointcut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

impl AdviceSection {
    /// Every place that it names, with repeats.
    pub(crate) fn places(&self) -> impl Iterator<Item = (&Place, Origin)> {
        let of_applications = self.applications.iter().flat_map(|it| {
            let bypasses = it.bypasses.iter().map(|it| (&it.at, it.origin));
            let ends = [
                (&it.advice.at, it.advice.origin),
                (&it.join_point.at, it.join_point.origin),
            ];
            ends.into_iter().chain(bypasses)
        });
        of_applications.chain(
            self.unmatched
                .iter()
                .map(|it| (&it.advice.at, it.advice.origin)),
        )
    }
}
