//! The transition system of one case.

use rustc_hash::FxHashMap;

use super::independence::Ties;
use super::orders::{Mask, Orders, members};
use super::{Condition, Outcome, Step, System};

/// States are numbered from 0, the start.
#[derive(Default)]
pub(super) struct Walked {
    pub states: usize,
    /// From, by which advice, to. Only where states are merged.
    pub transitions: Vec<(usize, usize, usize)>,
    pub ends: Vec<End>,
    /// Why some path could not be followed.
    pub lost: Option<String>,
}

pub(super) struct End {
    pub outcome: Outcome,
    pub state: usize,
    /// The first order that led to it.
    pub order: Vec<usize>,
}

pub(super) enum Halt {
    Ask(Condition),
    Limit,
}

pub(super) struct Walk<'a, S: System> {
    system: &'a mut S,
    orders: &'a Orders,
    ties: Option<&'a Ties>,
    merges: bool,
    /// How many more steps it may take.
    budget: &'a mut usize,
    seen: FxHashMap<(Mask, S::State), usize>,
    finals: FxHashMap<Outcome, usize>,
    order: Vec<usize>,
    walked: Walked,
}

impl<'a, S: System> Walk<'a, S> {
    pub fn new(
        system: &'a mut S,
        orders: &'a Orders,
        ties: Option<&'a Ties>,
        merges: bool,
        budget: &'a mut usize,
    ) -> Self {
        Self {
            system,
            orders,
            ties,
            merges,
            budget,
            seen: FxHashMap::default(),
            finals: FxHashMap::default(),
            order: Vec::new(),
            walked: Walked::default(),
        }
    }

    /// After a halt, what was walked is only a part.
    pub fn run(mut self) -> (Walked, Option<Halt>) {
        let (start, number) = (self.system.start(), self.number());
        let halt = self.visit(&start, number, self.orders.all()).err();
        (self.walked, halt)
    }

    fn number(&mut self) -> usize {
        self.walked.states += 1;
        self.walked.states - 1
    }

    fn visit(&mut self, state: &S::State, from: usize, pending: Mask) -> Result<(), Halt> {
        let mut choices = self.orders.next(pending);
        if let (Some(ties), Some(first)) = (self.ties, members(choices).next()) {
            choices &= ties.cluster(first, pending);
        }
        for advice in members(choices) {
            *self.budget = self.budget.checked_sub(1).ok_or(Halt::Limit)?;
            let rest = pending & !(1 << advice);
            self.order.push(advice);
            let to = match self.system.step(state, advice, rest == 0) {
                Step::Ask(condition) => return Err(Halt::Ask(condition)),
                Step::Lost(reason) => {
                    self.walked.lost.get_or_insert(reason);
                    None
                }
                Step::End(outcome) => Some(self.end(outcome)),
                Step::Next(next) => Some(self.reach(next, rest)?),
            };
            self.order.pop();
            let transition = to.filter(|_| self.merges).map(|to| (from, advice, to));
            self.walked.transitions.extend(transition);
        }
        Ok(())
    }

    fn reach(&mut self, state: S::State, pending: Mask) -> Result<usize, Halt> {
        let key = (pending, state);
        if let Some(&number) = self.seen.get(&key) {
            return Ok(number);
        }
        let number = self.number();
        self.visit(&key.1, number, pending)?;
        if self.merges {
            self.seen.insert(key, number);
        }
        Ok(number)
    }

    fn end(&mut self, outcome: Outcome) -> usize {
        if let Some(&state) = self.finals.get(&outcome) {
            return state;
        }
        let state = self.number();
        self.finals.insert(outcome, state);
        self.walked.ends.push(End {
            outcome,
            state,
            order: self.orders.complete(self.order.clone(), |it| it[0]),
        });
        state
    }
}

/// Runs one order. The result is never [`Step::Next`].
pub(super) fn follow<S: System>(system: &mut S, order: &[usize]) -> Step<S::State> {
    let mut step = Step::Next(system.start());
    for (place, &advice) in order.iter().enumerate() {
        let Step::Next(state) = &step else { break };
        step = system.step(state, advice, place + 1 == order.len());
    }
    step
}
