//! The calls that concern a diagram: its own messages, and those of the diagrams that it refers
//! to. Any other call is ignored; one of these that is not expected is out of turn.

use std::collections::BTreeSet;

use super::Library;
use crate::contract::{Action, Contract};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The diagram's own step: the call, or the `ref` that leads to it.
    pub via: usize,
    /// The call, in its diagram.
    pub contract: usize,
    pub step: usize,
    /// The diagram's own lifeline that must receive it. Otherwise any object of the type may.
    pub receiver: Option<usize>,
    /// Whether it can come while no call of the diagram runs.
    pub is_root: bool,
}

impl Library {
    /// For each contract.
    pub(crate) fn alphabets(&self) -> Vec<BTreeSet<Entry>> {
        let own = |(at, contract): (usize, &Contract)| {
            let calls = contract.calls().map(|(step, call)| Entry {
                via: step,
                contract: at,
                step,
                receiver: (!call.is_creation()).then_some(call.receiver),
                is_root: call.is_root,
            });
            calls.collect::<BTreeSet<_>>()
        };
        let mut alphabets = Vec::from_iter(self.contracts.iter().enumerate().map(own));
        let referrers = self.referrers();
        // The entries that have not yet been handed to the diagrams that refer to theirs.
        let fresh = alphabets
            .iter()
            .map(|it| Vec::from_iter(it.iter().copied()));
        let mut pending = Vec::from_iter(fresh.enumerate());
        while let Some((target, entries)) = pending.pop() {
            for &(at, via, used) in &referrers[target] {
                let ties = self.ties(&self.contracts[at], used);
                let inherited = entries.iter().filter_map(|entry| {
                    let receiver = match entry.receiver {
                        Some(it) if ties[it].is_none() && !self.contracts[target].takes_any(it) => {
                            return None;
                        }
                        receiver => receiver.and_then(|it| ties[it]),
                    };
                    let is_root = entry.is_root && used.is_root;
                    Some(Entry {
                        via,
                        receiver,
                        is_root,
                        ..*entry
                    })
                });
                let added = Vec::from_iter(inherited.filter(|it| alphabets[at].insert(*it)));
                pending.extend((!added.is_empty()).then_some((at, added)));
            }
        }
        alphabets
    }
}

impl Contract {
    /// Whether the first object of its type to get a message is bound to a lifeline.
    fn takes_any(&self, lifeline: usize) -> bool {
        lifeline >= self.parameters && !self.lifelines[lifeline].is_given
    }

    /// Whether a loop's round, which starts at this step, may have no message.
    pub(crate) fn may_be_silent(&self, round: usize, out: usize) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![round]);
        while let Some(at) = pending.pop().filter(|&it| it < out) {
            if seen.insert(at) && !matches!(self.steps[at].action, Action::Call(_)) {
                pending.extend(self.passes(at));
            }
        }
        seen.contains(&(out - 1))
    }
}
