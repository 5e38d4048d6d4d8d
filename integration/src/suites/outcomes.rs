//! What JUnit itself said of each test, as `SuiteRunner.java` wrote it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Successful,
    Failed,
    /// An assumption did not hold.
    Aborted,
    Skipped,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Outcome {
    pub id: String,
    /// False for a container, such as a class.
    pub test: bool,
    pub status: Status,
    /// The exception that ended it, if any.
    pub cause: String,
    /// Whether that exception, or one that caused it, came out of the agent's code.
    pub from_agent: bool,
    pub seconds: f64,
}

/// One run's outcomes, by unique id.
#[derive(Clone, Debug)]
pub struct Outcomes(BTreeMap<String, Outcome>);

impl Outcomes {
    pub(super) fn read(file: &Path) -> Self {
        std::fs::read_to_string(file)
            .expect("the suite's runner wrote its outcomes")
            .lines()
            .map(|line| serde_urlencoded::from_str(line).expect("each line is an outcome"))
            .collect()
    }

    pub fn get(&self, id: &str) -> Option<&Outcome> {
        self.0.get(id)
    }

    /// `None` for a test that the run never came to.
    pub fn status(&self, id: &str) -> Option<Status> {
        self.get(id).map(|outcome| outcome.status)
    }

    pub fn tests(&self) -> impl Iterator<Item = &Outcome> {
        self.0.values().filter(|outcome| outcome.test)
    }

    /// The number of tests that ended so.
    pub fn count(&self, status: Status) -> usize {
        self.tests().filter(|test| test.status == status).count()
    }

    /// The tests and containers that ended differently in the two runs, or are in only one.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let only_in_other = other.0.keys().filter(|id| !self.0.contains_key(*id));
        self.0
            .keys()
            .filter(|id| self.status(id) != other.status(id))
            .chain(only_in_other)
            .map(String::as_str)
            .collect()
    }
}

impl FromIterator<Outcome> for Outcomes {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        Self(
            outcomes
                .into_iter()
                .map(|outcome| (outcome.id.clone(), outcome))
                .collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Status::{Aborted, Failed, Successful};
    use super::*;

    fn run(tests: &[(&str, Status)]) -> Outcomes {
        let outcome = |&(id, status): &(&str, Status)| Outcome {
            id: id.to_owned(),
            test: true,
            status,
            cause: String::new(),
            from_agent: false,
            seconds: 0.0,
        };
        tests.iter().map(outcome).collect()
    }

    #[test]
    fn changed_lost_and_new_tests_are_differences() {
        let before = run(&[
            ("same", Failed),
            ("changed", Successful),
            ("lost", Successful),
        ]);
        let after = run(&[("same", Failed), ("changed", Aborted), ("new", Successful)]);
        assert_eq!(before.differences(&after), ["changed", "lost", "new"]);
    }
}
