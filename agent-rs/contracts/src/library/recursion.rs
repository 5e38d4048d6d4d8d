//! Refuses the `ref` that can never end.

use std::collections::BTreeSet;

use super::Library;
use crate::contract::Action;
use crate::fault::{Fault, Result};

/// What is known of each contract.
pub struct Recursion {
    can_end: Vec<bool>,
    /// The `ref`s that no call or guard comes before: each step, and the contract that it names.
    first_refs: Vec<Vec<(usize, usize)>>,
}

impl Recursion {
    pub fn of(library: &Library) -> Self {
        let is_silent = |action: &Action| !matches!(action, Action::Call(_) | Action::Guard { .. });
        let silent = can_end(library, is_silent);
        let first_refs = library.contracts.iter().enumerate().map(|(at, contract)| {
            let steps = reached(library, at, &silent, is_silent);
            let refs = contract.refs().filter(|it| steps[it.0]);
            refs.map(|(step, used)| (step, library.target(used)))
                .collect()
        });
        Self {
            first_refs: first_refs.collect(),
            can_end: can_end(library, |_| true),
        }
    }

    pub fn check(&self, library: &Library, at: usize) -> Result<()> {
        let contract = &library.contracts[at];
        let Some((first, _)) = contract.refs().next() else {
            return Ok(());
        };
        if !self.can_end[at] {
            let endless = contract
                .refs()
                .find(|it| !self.can_end[library.target(it.1)]);
            let line = contract.steps[endless.map_or(first, |it| it.0)].line;
            let title = format!(
                "the recursion through this `ref` has no bound: `{}` can never end",
                contract.name
            );
            return Err(Fault::new(line, title)
                .with_help("put the `ref` in an `opt`, or in an operand of an `alt`"));
        }

        // What an earlier `ref` has reached does not lead back, so it need not be searched again.
        let mut seen = vec![false; library.contracts.len()];
        for &(step, other) in &self.first_refs[at] {
            let mut pending = vec![other];
            while let Some(next) = pending.pop() {
                if !std::mem::replace(&mut seen[next], true) {
                    pending.extend(self.first_refs[next].iter().map(|it| it.1));
                }
            }
            if seen[at] {
                let title = "the recursion through this `ref` has no bound: no call or guard comes before it";
                return Err(Fault::new(contract.steps[step].line, title));
            }
        }
        Ok(())
    }
}

/// For each contract, whether a path of steps that all `pass` leads to its end.
fn can_end(library: &Library, pass: impl Fn(&Action) -> bool + Copy) -> Vec<bool> {
    let referrers = library.referrers();
    let mut ending = vec![false; library.contracts.len()];
    let mut pending = BTreeSet::from_iter(0..ending.len());
    while let Some(at) = pending.pop_last() {
        if !ending[at] && reached(library, at, &ending, pass).last() == Some(&true) {
            ending[at] = true;
            pending.extend(referrers[at].iter().map(|it| it.0));
        }
    }
    ending
}

fn reached(
    library: &Library,
    at: usize,
    ending: &[bool],
    pass: impl Fn(&Action) -> bool,
) -> Vec<bool> {
    let contract = &library.contracts[at];
    let (mut seen, mut pending) = (vec![false; contract.steps.len()], vec![0]);
    while let Some(step) = pending.pop() {
        let action = &contract.steps[step].action;
        let goes_on = match action {
            Action::Ref(used) => ending[library.target(used)],
            _ => pass(action),
        };
        if !std::mem::replace(&mut seen[step], true) && goes_on {
            pending.extend(contract.passes(step));
        }
    }
    seen
}
