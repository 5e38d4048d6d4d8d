//! What the tests covered of a contract.
//!
//! Monitors record everything, with the policy and the context that each run inherited. Policies
//! are applied here: an item counts if the policy at its line asks for its kind.

mod strings;

use std::collections::{BTreeMap, BTreeSet};

use pickglass_record::{Observation, Spot, SpotKind};

use crate::contract::Contract;
use crate::library::Library;
use crate::limits::{MAX_STEPS, STEP_BITS};
use crate::policy::{BUILT_IN, Policy};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Spot(Spot),
    /// The lines of messages that follow one another.
    String(Vec<u32>),
    /// What a monitoring block gives to `cover`.
    Value {
        name: String,
        value: String,
    },
}

#[derive(Debug)]
pub struct Item<'a> {
    pub goal: Goal,
    pub line: u32,
    /// False for a value that no `<<cover>>` note asks for.
    pub is_wanted: bool,
    /// The one in which it must be covered, where a policy asks for that.
    pub context: Option<&'a str>,
    /// The tests that covered it, as in observations.
    pub tests: BTreeSet<&'a str>,
}

#[derive(Debug, Default)]
pub struct Coverage<'a> {
    pub items: Vec<Item<'a>>,
    /// Those that it ran in, deployed or referred to. Empty if it never did.
    pub contexts: BTreeSet<&'a str>,
    /// The lengths of which it has too many strings to list.
    pub unlisted: BTreeSet<usize>,
}

pub fn of<'a>(library: &Library, contract: &Contract, all: &'a [Observation]) -> Coverage<'a> {
    let observations = Vec::from_iter(all.iter().filter(|it| it.contract == contract.name));
    let mut inherited = BTreeSet::from_iter(observations.iter().map(|it| it.policy.as_str()));
    inherited.extend(observations.is_empty().then_some(BUILT_IN[0].0));
    let mut coverage = Coverage::default();
    let mut items = BTreeMap::new();
    let policies = BTreeMap::from_iter(
        inherited
            .into_iter()
            .map(|it| (it, Policies::new(library, contract, it))),
    );
    for (&name, policies) in &policies {
        let own = Vec::from_iter(observations.iter().filter(|it| it.policy == name));
        let contexts = BTreeSet::from_iter(own.iter().map(|it| it.context.as_str()));
        for (goal, line, policy) in policies.goals(contract, &mut coverage.unlisted) {
            let mut wanted = Vec::from_iter(
                contexts
                    .iter()
                    .filter(|_| policy.by_context)
                    .map(|it| Some(*it)),
            );
            wanted.extend(wanted.is_empty().then_some(None));
            for context in wanted {
                items
                    .entry((goal.clone(), context))
                    .or_insert_with(|| Item::new(goal.clone(), context, line, true));
            }
        }
        coverage.contexts.extend(contexts);
    }
    for observation in observations {
        for (goal, policy) in policies[observation.policy.as_str()].reached(observation) {
            let context = policy.by_context.then_some(observation.context.as_str());
            if matches!(goal, Goal::Value { .. }) {
                items
                    .entry((goal.clone(), context))
                    .or_insert_with(|| Item::new(goal.clone(), context, contract.line, false));
            }
            // What is covered in one context is covered.
            for context in BTreeSet::from([context, None]) {
                items
                    .entry((goal.clone(), context))
                    .and_modify(|it| _ = it.tests.insert(&observation.test));
            }
        }
    }
    coverage.items = items.into_values().collect();
    coverage
}

impl<'a> Item<'a> {
    fn new(goal: Goal, context: Option<&'a str>, line: u32, is_wanted: bool) -> Self {
        Self {
            goal,
            line,
            is_wanted,
            context,
            tests: BTreeSet::new(),
        }
    }
}

/// The policy at each spot of a diagram that inherits one.
struct Policies {
    at: BTreeMap<Spot, Policy>,
    /// For values: the one that the diagram starts with.
    first: Policy,
}

impl Policies {
    fn new(library: &Library, contract: &Contract, inherited: &str) -> Self {
        // A launch block may have written one out.
        let named = |name: &str| match library.policy(name) {
            Some(known) => library.policies[known].1,
            None => Policy::parse(name, 0).unwrap_or_default(),
        };
        let spots = contract
            .steps
            .iter()
            .filter_map(|it| Some((it.spot()?, named(it.policy.as_deref().unwrap_or(inherited)))));
        let at = BTreeMap::from_iter(spots);
        let first = at.values().next().copied().unwrap_or_default();
        Self { at, first }
    }

    fn counts_values(&self) -> bool {
        self.first != Policy::default()
    }

    fn of_message(&self, line: u32) -> Policy {
        self.at
            .get(&Spot {
                line,
                kind: SpotKind::Message,
            })
            .copied()
            .unwrap_or_default()
    }

    fn counts(spot: Spot, policy: Policy) -> bool {
        if spot.kind == SpotKind::Message {
            policy.strings > 0
        } else {
            policy.fragments
        }
    }

    fn goals(
        &self,
        contract: &Contract,
        unlisted: &mut BTreeSet<usize>,
    ) -> Vec<(Goal, u32, Policy)> {
        let spots = self
            .at
            .iter()
            .filter(|(spot, policy)| Self::counts(**spot, **policy));
        let mut goals =
            Vec::from_iter(spots.map(|(spot, policy)| (Goal::Spot(*spot), spot.line, *policy)));
        for length in
            BTreeSet::from_iter(self.at.values().map(|it| it.strings).filter(|it| *it > 1))
        {
            let strings = strings::all(contract, length);
            unlisted.extend(strings.is_none().then_some(length));
            for string in strings.unwrap_or_default() {
                let (last, policy) = (string[length - 1], self.of_message(string[length - 1]));
                goals.extend((policy.strings == length).then_some((
                    Goal::String(string),
                    last,
                    policy,
                )));
            }
        }
        for goal in contract.goals.iter().filter(|_| self.counts_values()) {
            let values = goal.values.iter().map(|it| Goal::Value {
                name: goal.name.clone(),
                value: it.clone(),
            });
            goals.extend(values.map(|it| (it, goal.line, self.first)));
        }
        goals
    }

    fn reached(&self, observation: &Observation) -> Vec<(Goal, Policy)> {
        let spots = observation
            .spots
            .iter()
            .filter_map(|spot| Some((*spot, *self.at.get(spot)?)));
        let spots = spots
            .filter(|it| Self::counts(it.0, it.1))
            .map(|it| (Goal::Spot(it.0), it.1));
        let strings = observation.strings.iter().filter_map(|lines| {
            let policy = self.of_message(*lines.last()?);
            let start = lines.len().checked_sub(policy.strings)?;
            Some((Goal::String(lines[start..].to_vec()), policy))
        });
        let values = observation
            .values
            .iter()
            .filter(|_| self.counts_values())
            .cloned()
            .map(|(name, value)| (Goal::Value { name, value }, self.first));
        spots.chain(strings).chain(values).collect()
    }
}

/// The observation that the runtime's numbers stand for: steps, and strings of steps packed into one number.
pub fn unpack(contract: &Contract, steps: &[i32], strings: &[i64]) -> (Vec<Spot>, Vec<Vec<u32>>) {
    let spots = steps
        .iter()
        .filter_map(|it| contract.steps.get(*it as usize)?.spot());
    let lines = |packed: &i64| {
        let parts = std::iter::successors(Some(*packed), |it| Some(it >> STEP_BITS))
            .take_while(|it| *it > 0);
        let mut lines =
            Vec::from_iter(parts.map(|it| contract.steps[(it as usize & MAX_STEPS) - 1].line));
        lines.reverse();
        lines
    };
    (spots.collect(), strings.iter().map(lines).collect())
}
