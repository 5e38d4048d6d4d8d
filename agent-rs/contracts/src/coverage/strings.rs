//! Lists the k-message strings that a diagram allows, if every guard may hold or not. A `ref`
//! counts as one message.
//!
//! It explores each step with each count of the loops around it and each run of messages before
//! it. Past k rounds one more changes no string of k messages, so bounds are cut there.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::contract::{Action, Contract};
use crate::limits::MAX_STRING_STATES;

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    step: usize,
    /// Of the loops around the step, outermost first.
    rounds: Vec<u32>,
    /// The lines of the last messages, fewer than k.
    last: Vec<u32>,
}

/// `None` if there are too many.
pub fn all(contract: &Contract, length: usize) -> Option<BTreeSet<Vec<u32>>> {
    let enough = length as u32;
    let (mut strings, mut seen) = (BTreeSet::new(), FxHashSet::default());
    let mut pending = vec![State {
        step: 0,
        rounds: Vec::new(),
        last: Vec::new(),
    }];
    while let Some(mut state) = pending.pop() {
        if !seen.insert(state.clone()) {
            continue;
        } else if seen.len() > MAX_STRING_STATES {
            return None;
        }
        let (step, rounds) = (
            &contract.steps[state.step],
            state.rounds.last().copied().unwrap_or_default(),
        );
        let mut next = Vec::from_iter(contract.successors(state.step));
        match step.action {
            Action::Call(_) | Action::Return(_) | Action::Ref(_) => {
                state.last.push(step.line);
                if state.last.len() == length {
                    strings.insert(state.last.clone());
                    state.last.remove(0);
                }
            }
            Action::Begin(_) => state.rounds.push(0),
            Action::Round(_) => {
                state.rounds.pop();
                state.rounds.push(enough.min(rounds + 1));
            }
            Action::Leave { .. } => drop(state.rounds.pop()),
            Action::Limit { most, .. } if rounds >= most && most < enough => drop(next.remove(0)),
            Action::Limit { .. } => next.truncate(1),
            Action::Again { least, .. } if rounds < least.min(enough) => next.truncate(1),
            // A loop that must have a round is not asked to be empty, though its guard could make it so.
            Action::Guard { otherwise, .. } if rounds == 0 && is_forced(contract, otherwise) => {
                next.truncate(1)
            }
            _ => {}
        }
        pending.extend(next.into_iter().map(|step| State {
            step,
            ..state.clone()
        }));
    }
    Some(strings)
}

fn is_forced(contract: &Contract, out: usize) -> bool {
    matches!(
        contract.steps[out].action,
        Action::Leave {
            may_be_empty: false,
            ..
        }
    )
}
