//! Which items are on changed lines, and the scores over those.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::wire::{
    Advice, AdviceScores, AdviceSection, Application, Association, Contract, ContractItem,
    ContractScores, Contracts, DataflowScores, InterferenceScores, LineScores, Mutant,
    MutationScores, Origin, Place, Report, SharedJoinPoint, Since, StateScores, Summary,
    Unmeasured,
};

impl Since {
    /// Whether any of these lines has changed. Line 0 is unknown, so it has if its file has.
    pub fn has_lines(&self, file: &str, lines: RangeInclusive<u32>) -> bool {
        self.files.get(file).is_some_and(|changes| {
            let next = changes.partition_point(|[_, last]| last < lines.start());
            (changes.get(next)).is_some_and(|[first, _]| first <= lines.end() || *lines.end() == 0)
        })
    }

    pub fn has_line(&self, file: &str, line: u32) -> bool {
        self.has_lines(file, line..=line)
    }

    /// Whether a place has changed. It decides for a line and for an output.
    pub fn has(&self, place: &Place) -> bool {
        self.has_line(&place.file, place.line)
    }

    /// By its def or its use.
    pub fn has_pair(&self, pair: &Association) -> bool {
        self.has(&pair.def) || self.has(&pair.used)
    }

    /// Whether it counts as matched or unmatched: by any line of its file, where its pointcut may be.
    pub fn has_advice(&self, advice: &Advice) -> bool {
        self.has_line(&advice.at.file, 0)
    }

    /// By its advice, its join point, one of its branches, or a call past its proxy.
    pub fn has_application(&self, application: &Application) -> bool {
        let file = &application.advice.at.file;
        self.has_an_end(application)
            || (application.branches.iter()).any(|it| self.has_line(file, it.line))
            || application.bypasses.iter().any(|it| self.has(&it.at))
    }

    fn has_an_end(&self, application: &Application) -> bool {
        self.has(&application.advice.at) || self.has(&application.join_point.at)
    }

    /// By its place, or that of any of its advice.
    pub fn has_join_point(&self, shared: &SharedJoinPoint) -> bool {
        self.has(&shared.at) || shared.advice.iter().any(|it| self.has(&it.at))
    }

    /// By any line of its file.
    pub fn has_contract(&self, contract: &Contract) -> bool {
        self.has_line(&contract.at.file, 0)
    }

    pub fn has_item(&self, contract: &Contract, item: &ContractItem) -> bool {
        (item.lines.iter()).any(|&line| self.has_line(&contract.at.file, line))
    }

    /// By its place, or any line that its diff replaces.
    pub fn has_mutant(&self, mutant: &Mutant) -> bool {
        let mut replaced = mutant.diff.iter().flat_map(|diff| replaced_lines(diff));
        self.has(&mutant.at) || replaced.any(|line| self.has_line(&mutant.at.file, line))
    }

    pub fn has_unmeasured(&self, item: &Unmeasured) -> bool {
        self.unmeasured.contains(&item.id)
    }

    /// The start of `commit`, as Git shows it.
    pub fn short_commit(&self) -> String {
        self.commit.chars().take(7).collect()
    }

    /// Whether nothing that any score counts has changed.
    pub fn is_idle(&self) -> bool {
        let names = [
            "lines.all",
            "dataflow.all",
            "state.all",
            "advice.all",
            "advice.matched",
            "interference.decided",
            "contracts.deployed",
            "mutation.all",
        ];
        let mut scores = names.iter().filter_map(|name| self.summary.score(name));
        self.unmeasured.is_empty() && scores.all(|score| score.denominator == 0)
    }

    /// Counts every score but `unmeasured`, which needs the program's methods.
    pub fn count(&mut self, report: &Report) {
        self.summary = Summary {
            advice: report.advice.as_ref().map(|it| self.advice_scores(it)),
            contracts: report.contracts.as_ref().map(|it| self.contract_scores(it)),
            dataflow: report.dataflow.as_ref().map(|section| {
                let pairs = section.associations.iter();
                tally(pairs.filter(|it| self.has_pair(it)), DataflowScores::count)
            }),
            interference: report.interference.as_ref().map(|section| {
                let shared = section.join_points.iter();
                let changed = shared.filter(|it| self.has_join_point(it));
                tally(changed, InterferenceScores::count)
            }),
            lines: report.lines.as_ref().map(|section| {
                let files = section.files.iter().filter(|it| it.ignored.is_none());
                let lines = files.flat_map(|file| {
                    (file.lines.iter()).filter(|it| self.has_line(&file.file, it.line))
                });
                tally(lines, LineScores::count)
            }),
            mutation: report.mutation.as_ref().map(|section| {
                let mutants = section.mutants.iter().filter(|it| self.has_mutant(it));
                MutationScores {
                    all: tally(mutants, crate::mutants::count),
                }
            }),
            state: report.state.as_ref().map(|section| {
                let outputs = section.outputs.iter().filter(|it| self.has(&it.at));
                tally(outputs, StateScores::count)
            }),
            unmeasured: self.summary.unmeasured,
        };
    }

    fn advice_scores(&self, section: &AdviceSection) -> AdviceScores {
        let mut scores = AdviceScores::default();
        let mut matched = BTreeSet::new();
        for application in &section.applications {
            let advice = &application.advice;
            if self.has_application(application) {
                scores.count(application, |branch| {
                    self.has_an_end(application) || self.has_line(&advice.at.file, branch.line)
                });
            }
            // One of Spring's annotations stands at its join point, and has no pointcut to match.
            let is_own = advice.origin == Origin::Main && !advice.name.starts_with('@');
            if is_own && application.ignored.is_none() && self.has_advice(advice) {
                matched.insert(advice.id);
            }
        }
        let unmatched = section.unmatched.iter();
        let unmatched = unmatched.filter(|it| it.ignored.is_none() && self.has_advice(&it.advice));
        let matched = matched.len() as u32;
        (scores.matched).add(matched, matched + unmatched.count() as u32);
        scores
    }

    fn contract_scores(&self, section: &Contracts) -> ContractScores {
        let mut scores = ContractScores::default();
        for contract in section.contracts.iter().filter(|it| self.has_contract(it)) {
            scores.count(contract, |item| self.has_item(contract, item));
        }
        scores
    }
}

impl Report {
    /// Every file that holds an item, with repeats: [`Report::files`], test aspects and contracts.
    pub fn all_files(&self) -> impl Iterator<Item = &str> {
        let others = self
            .advice_places(Origin::Test)
            .chain(self.contract_places());
        self.files().chain(others.map(|place| place.file.as_str()))
    }

    /// The scores that thresholds are held against: with `since`, those over the changed lines.
    pub fn judged(&self) -> &Summary {
        self.since.as_ref().map_or(&self.summary, |it| &it.summary)
    }
}

fn tally<T, S: Default>(items: impl Iterator<Item = T>, count: impl Fn(&mut S, T)) -> S {
    let mut scores = S::default();
    items.for_each(|item| count(&mut scores, item));
    scores
}

/// The lines that a unified diff of one file removes.
fn replaced_lines(diff: &str) -> impl Iterator<Item = u32> {
    let mut next: Option<u32> = None;
    diff.lines().filter_map(move |line| {
        if let Some(header) = line.strip_prefix("@@ -") {
            next = header.split([',', ' ']).next()?.parse().ok();
            return None;
        }
        let number = next.filter(|_| line.starts_with([' ', '-']))?;
        next = number.checked_add(1);
        line.starts_with('-').then_some(number)
    })
}
