//! What each kind of finding is called, and what it means.

use crate::message::counted;
use crate::names::listed;
use crate::wire::{Items, Rule, Severity};

impl Rule {
    pub const ALL: [Self; 14] = [
        Self::ContractViolation,
        Self::UnmatchedAdvice,
        Self::BypassedAdvice,
        Self::AdviceInterference,
        Self::UndeployedContract,
        Self::UncheckedOutput,
        Self::SurvivingMutant,
        Self::MissedPair,
        Self::UnreachedAdvice,
        Self::UncoveredContract,
        Self::UnexecutedCode,
        Self::PartlyExecutedLine,
        Self::UncoveredMutant,
        Self::MissedAdviceBranch,
    ];

    /// As in report.json. Other tools keep these, so none may change.
    pub fn name(self) -> &'static str {
        self.texts()[0]
    }

    /// A few words, such as `Unchecked output`.
    pub fn heading(self) -> &'static str {
        self.texts()[1]
    }

    /// One sentence.
    pub fn summary(self) -> &'static str {
        self.texts()[2]
    }

    /// Why it matters, and what to do.
    pub fn description(self) -> &'static str {
        self.texts()[3]
    }

    /// That of each of its findings.
    pub fn severity(self) -> Severity {
        match self {
            Self::ContractViolation => Severity::Error,
            Self::UncoveredContract
            | Self::UnexecutedCode
            | Self::PartlyExecutedLine
            | Self::UncoveredMutant
            | Self::MissedAdviceBranch => Severity::Note,
            _ => Severity::Warning,
        }
    }

    /// When `[[ignore]]` is the right answer, such as `if none can`.
    pub fn excuse(self) -> &'static str {
        match self {
            Self::UnmatchedAdvice => "if it is for other modules",
            Self::BypassedAdvice | Self::UndeployedContract => "if that is intended",
            Self::AdviceInterference => "if any order will do",
            Self::UncheckedOutput => "if none should",
            _ => "if none can",
        }
    }

    fn texts(self) -> [&'static str; 4] {
        match self {
            Self::ContractViolation => [
                "contract-violation",
                "Contract violation",
                "The program did something that a sequence diagram forbids.",
                "A call came out of turn, had a wrong value, or never came. Mend the code, or the diagram if the code is right.",
            ],
            Self::UnmatchedAdvice => [
                "unmatched-advice",
                "Unmatched advice",
                "An advice applies at no join point.",
                "The advice never runs, and nothing else says so. Most often a type or a method that its pointcut names was renamed or moved. Correct the pointcut, or delete the advice.",
            ],
            Self::BypassedAdvice => [
                "bypassed-advice",
                "Bypassed advice",
                "A call goes past a Spring proxy, and so skips its advice.",
                "The call reached the bean itself, so a transaction, a cache or an aspect did not apply. Move the method to another bean, or call it on the proxy.",
            ],
            Self::AdviceInterference => [
                "advice-interference",
                "Undeclared order",
                "The order of advice changes the result, and nothing declares it.",
                "Several advices share a join point, and two of their orders end differently. Another build may choose the other order. Declare the one that you mean.",
            ],
            Self::UndeployedContract => [
                "undeployed-contract",
                "Undeployed contract",
                "A contract was never deployed, so it checked nothing.",
                "No test, aspect or launch block put the diagram to work. Deploy it, or write a test that makes its first call.",
            ],
            Self::UncheckedOutput => [
                "unchecked-output",
                "Unchecked output",
                "Tests compute a value, and no assertion depends on it.",
                "The field write, the return or the constructor runs, so line coverage counts it, but its value could be wrong and no assertion would notice. Add an assertion to the test that is named.",
            ],
            Self::SurvivingMutant => [
                "surviving-mutant",
                "Surviving mutant",
                "Tests run the code, and still pass when a fault is put into it.",
                "Every test that reaches the changed code passed. Add a test, or an assertion, that fails with the change.",
            ],
            Self::MissedPair => [
                "missed-pair",
                "Missed def-use pair",
                "No test carries a field's value from a write to a read that can see it.",
                "Some sequence of calls joins the write and the read, and no test makes it, even if both lines run. Add a test that runs the write and then the read, with no other write between.",
            ],
            Self::UnreachedAdvice => [
                "unreached-advice",
                "Unreached advice",
                "An advice applies at a join point, and no test runs it there.",
                "No test reached the join point, or the pointcut's condition was always false. Add a test in which the advice runs there.",
            ],
            Self::UncoveredContract => [
                "uncovered-contract",
                "Uncovered contract",
                "Parts of a sequence diagram never happen in a test.",
                "A contract checks only what happens. Add tests that take its other operands, and send its other messages and values.",
            ],
            Self::UnexecutedCode => [
                "unexecuted-code",
                "Unexecuted code",
                "No test runs these lines.",
                "No fault in them can fail a test. The outputs, pairs, join points and mutants in them are part of the same finding. Add a test that reaches them, or delete them.",
            ],
            Self::PartlyExecutedLine => [
                "partly-executed-line",
                "Partly executed line",
                "A line runs, but a branch or a statement on it never does.",
                "A condition always came out the same way, or a part of the line was never reached. Add a test for the other case.",
            ],
            Self::UncoveredMutant => [
                "uncovered-mutant",
                "Uncovered mutant",
                "No test reaches the code that a mutant changes.",
                "The fault cannot fail a test, because none runs what it affects. Add a test that does.",
            ],
            Self::MissedAdviceBranch => [
                "missed-advice-branch",
                "Missed advice branch",
                "An advice takes a branch at some of its join points, but not at others.",
                "Branch coverage of the advice counts the branch as taken, though it was never tried together with these join points. Add a test that takes it there.",
            ],
        }
    }
}

impl Severity {
    /// As in report.json, and as SARIF names its levels.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

impl Items {
    pub fn ids(&self) -> impl Iterator<Item = crate::Id> {
        self.lists().into_iter().flat_map(|(ids, ..)| ids).copied()
    }

    /// Such as `1 output, 2 missed pairs and 1 live mutant`. Empty if there are none.
    pub fn text(&self) -> String {
        let lists = self.lists().into_iter().filter(|(ids, ..)| !ids.is_empty());
        listed(&Vec::from_iter(
            lists.map(|(ids, one, many)| counted(ids.len(), one, many)),
        ))
    }

    fn lists(&self) -> [(&Vec<crate::Id>, &'static str, &'static str); 8] {
        [
            (&self.unmatched, "unmatched advice", "unmatched advices"),
            (
                &self.applications,
                "application of advice",
                "applications of advice",
            ),
            (&self.join_points, "join point", "join points"),
            (&self.outputs, "output", "outputs"),
            (&self.pairs, "missed pair", "missed pairs"),
            (&self.mutants, "live mutant", "live mutants"),
            (
                &self.contract_items,
                "part of a contract",
                "parts of a contract",
            ),
            (&self.violations, "violation", "violations"),
        ]
    }
}
