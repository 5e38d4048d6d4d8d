//! The `state` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Place, Score};
use crate::Id;

/// The length at which an output's `checkedBy` is cut.
pub const CHECKS_LISTED: usize = 50;

/// State coverage: which outputs reach an assertion.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct State {
    /// Sorted by place.
    pub outputs: Vec<Output>,
    /// Every test is in exactly one item. Tests with the same result share it.
    pub by_test: Vec<TestResult>,
    /// The tests that check no output. Left out are skipped tests, and those that may check one that could not be followed.
    pub tests_checking_nothing: Vec<Id>,
    /// Whether labels reached `state.max-label-memory`, so that some values were not followed.
    pub label_memory_reached: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StateScores {
    /// Checked outputs over all outputs.
    pub all: Score,
    /// Checked outputs over executed ones.
    pub executed: Score,
}

/// A statement that sets a value which a test could check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub id: Id,
    pub kind: OutputKind,
    /// The field that it writes, the method that it returns from, or the class that it constructs.
    pub name: String,
    pub at: Place,
    pub status: OutputStatus,
    /// Whether it is checked, and every check rests on a coarse model of library code.
    pub approximate: bool,
    /// Sorted by place, then by test. Where there are too many, each assertion is listed once before any is listed twice.
    #[schemars(length(max = CHECKS_LISTED))]
    pub checked_by: Vec<Check>,
    /// The length that `checkedBy` would have if it were not cut.
    pub checked_by_count: u32,
    /// How many tests executed it. Containers are not counted.
    pub executed_by_count: u32,
    /// For an unchecked output, the test that executes it at the least call depth. Absent if only containers executed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assert_in: Option<Id>,
    /// The call depth at which the test in `assertIn` executes it. Less is nearer to the test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u8>,
    /// Why it is unmeasured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

/// `field`: a write of a field. `return`: a return of a value from a method that is not private. `constructor`: the end of a constructor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum OutputKind {
    Field,
    Return,
    Constructor,
}

/// `checked`: its value reached an assertion. `unchecked`: it ran, and its value reached none. `unexecuted`: it did not run. `unmeasured`: its value could not be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum OutputStatus {
    Checked,
    Unchecked,
    Unexecuted,
    Unmeasured,
}

/// An assertion that an output's value reached in one test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    /// Null where the assertion ran in a container.
    pub test: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub container: Option<Id>,
    pub at: Place,
    /// Whether it rests on a coarse model of library code.
    pub approximate: bool,
}

/// What each of some tests did by itself. `checked`, `unchecked` and `unmeasured` together are the outputs that it executed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TestResult {
    pub tests: Vec<Id>,
    /// Its dynamic state coverage: `checked` over `checked` and `unchecked`, without ignored outputs.
    pub score: Score,
    pub checked: Vec<Id>,
    pub unchecked: Vec<Id>,
    pub unmeasured: Vec<Id>,
    /// Its assertions that check some output, sorted by place.
    pub assertions: Vec<Assertion>,
    /// The outputs in `assertions` that it checks only through a coarse model of library code.
    pub approximate: Vec<Id>,
}

/// The assertions on one line, in one test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Assertion {
    pub at: Place,
    /// What they check. It may hold outputs that a container or an earlier test executed.
    pub outputs: Vec<Id>,
}
