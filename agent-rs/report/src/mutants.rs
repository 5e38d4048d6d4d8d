//! What follows from the mutants' verdicts: the scores, and the fewest tests that get them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::Id;
use crate::wire::{Mutant, Mutation, MutationScores, Score, Tally};

impl Mutation {
    /// Orders the mutants, and works out all that depends on them.
    pub fn tally(&mut self) -> MutationScores {
        self.mutants
            .sort_by(|a, b| (&a.at, &a.operator, a.id).cmp(&(&b.at, &b.operator, b.id)));
        self.operators = self.tallies(|it| vec![&it.operator]);
        self.aspects = self.tallies(|it| Vec::from_iter(it.in_aspect.then_some(&it.class)));
        self.fault_types = self.tallies(|it| it.fault_types.iter().collect());
        self.minimal_tests = self.matrix.then(|| minimal_tests(&self.mutants));
        let mut all = Score::default();
        self.mutants
            .iter()
            .for_each(|mutant| count(&mut all, mutant));
        MutationScores { all }
    }

    fn tallies(&self, names: impl Fn(&Mutant) -> Vec<&String>) -> Vec<Tally> {
        let mut scores = BTreeMap::new();
        for mutant in &self.mutants {
            for name in names(mutant) {
                count(scores.entry(name.clone()).or_default(), mutant);
            }
        }
        scores
            .into_iter()
            .map(|(name, score)| Tally { name, score })
            .collect()
    }
}

pub(crate) fn count(score: &mut Score, mutant: &Mutant) {
    if mutant.ignored.is_none() {
        let is_detected = mutant.status.is_detected();
        score.add(
            is_detected.into(),
            (is_detected || mutant.status.is_missed()).into(),
        );
    }
}

/// Takes the test that kills the most until none is left to kill, then drops any that later ones
/// made needless. The smallest such set is NP-hard to find.
fn minimal_tests(mutants: &[Mutant]) -> Vec<Id> {
    let mut kills: BTreeMap<Id, BTreeSet<Id>> = BTreeMap::new();
    for mutant in mutants
        .iter()
        .filter(|it| it.status.is_detected() && it.ignored.is_none())
    {
        for &test in &mutant.killed_by {
            kills.entry(test).or_default().insert(mutant.id);
        }
    }
    let mut killers: BTreeMap<Id, u32> = BTreeMap::new();
    let mut chosen = Vec::new();
    // A test's gain only falls, so one whose old gain still holds is the best.
    let mut queue: BTreeSet<_> = kills
        .iter()
        .map(|(&test, all)| (Reverse(all.len()), test))
        .collect();
    while let Some((Reverse(promised), test)) = queue.pop_first() {
        let gain = kills[&test]
            .iter()
            .filter(|it| !killers.contains_key(it))
            .count();
        if gain == promised {
            kills[&test]
                .iter()
                .for_each(|&it| *killers.entry(it).or_default() += 1);
            chosen.push(test);
        } else if gain > 0 {
            queue.insert((Reverse(gain), test));
        }
    }
    chosen.retain(|test| {
        let is_needed = kills[test].iter().any(|it| killers[it] == 1);
        if !is_needed {
            kills[test]
                .iter()
                .for_each(|&it| *killers.entry(it).or_default() -= 1);
        }
        is_needed
    });
    chosen
}
