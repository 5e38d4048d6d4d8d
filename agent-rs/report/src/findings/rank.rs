//! The order of findings.

use rustc_hash::FxHashMap;

use crate::wire::{Finding, Rule};

/// What each further finding of a kind adds to its [`cost`], so that the first few are of several kinds.
const REPEAT: u32 = 6;
/// After so many, the rest of a kind stay together.
const REPEATS_CHARGED: u32 = 5;

/// A finding, with what decides its rank.
pub(super) struct Candidate {
    pub(super) finding: Finding,
    pub(super) standing: Standing,
    /// Orders those of one rule and standing. Less is more useful.
    pub(super) order: [i64; 3],
    /// Each topic gets a turn before any gets a second. It is the file, unless it is set.
    pub(super) topic: Option<String>,
}

/// How a finding compares with the others of its rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Standing {
    /// A surviving mutant shows that a fault there goes unnoticed.
    Confirmed,
    Usual,
    Minor,
}

impl Candidate {
    pub(super) fn new(finding: Finding, order: [i64; 3]) -> Self {
        Self {
            finding,
            standing: Standing::Usual,
            order,
            topic: None,
        }
    }

    fn kind(&self) -> (u32, Rule) {
        (cost(self.finding.rule, self.standing), self.finding.rule)
    }
}

/// Faults in the program come first, then what line coverage hides, then what it shows.
fn cost(rule: Rule, standing: Standing) -> u32 {
    let usual = match rule {
        Rule::ContractViolation => 0,
        Rule::BypassedAdvice => 8,
        Rule::UnmatchedAdvice => 9,
        Rule::AdviceInterference => 10,
        Rule::UndeployedContract => 13,
        Rule::SurvivingMutant => 24,
        Rule::UncheckedOutput => 26,
        Rule::MissedPair => 28,
        Rule::UnreachedAdvice => 30,
        Rule::UncoveredContract => 33,
        Rule::UnexecutedCode => 36,
        Rule::PartlyExecutedLine => 60,
        Rule::UncoveredMutant => 62,
        Rule::MissedAdviceBranch => 64,
    };
    match standing {
        Standing::Confirmed => usual - 7,
        Standing::Usual => usual,
        Standing::Minor => usual + 31,
    }
}

pub(super) fn order(mut all: Vec<Candidate>) -> Vec<Finding> {
    all.sort_by_key(|it| (it.kind(), it.order));
    let mut keys = Vec::with_capacity(all.len());
    for of_kind in all.chunk_by(|a, b| a.kind() == b.kind()) {
        let kind = of_kind[0].kind();
        let mut turns = FxHashMap::default();
        let mut spread = Vec::from_iter((keys.len()..).zip(of_kind).map(|(index, it)| {
            let topic = it.topic.as_ref().unwrap_or(&it.finding.at.file);
            let turn = turns.entry(topic).or_insert(0_u32);
            *turn += 1;
            (*turn, index)
        }));
        spread.sort_unstable();
        keys.extend((0_u32..).zip(spread).map(|(position, (_, index))| {
            let cost = kind.0 + REPEAT * position.min(REPEATS_CHARGED);
            (cost, kind, position, index)
        }));
    }
    keys.sort_unstable();
    let mut findings = Vec::from_iter(all.into_iter().map(|it| Some(it.finding)));
    (keys.into_iter())
        .filter_map(|(.., index)| findings[index].take())
        .collect()
}
