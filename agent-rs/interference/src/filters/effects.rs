//! What a module may do to a message, read from its flow and from the labels that its rules touch.
//!
//! Two rules commute in every graph if neither writes a label that the other needs. That is
//! parallel independence, judged by labels alone.

use std::collections::BTreeSet;

use super::Rules;
use super::flow::{Deed, Flow, FlowNode, Test};
use super::rules::{Footprint, Unseen};
use crate::Class;

/// Values that conditions must have.
type Guard<'a> = BTreeSet<(&'a str, bool)>;

pub(super) struct Effects<'a>(Vec<(&'a Deed, Guard<'a>)>);

/// The values that a part of the message may have. `None` is any.
type Possible<'a> = Option<BTreeSet<&'a str>>;

impl<'a> Effects<'a> {
    /// For a message that comes with this selector, which the modules themselves may change.
    pub fn of_all(flows: &[&'a Flow], selector: &'a str, rules: &Rules) -> Vec<Self> {
        let mut message = [selector, "inner"].map(|it| Some(BTreeSet::from([it])));
        loop {
            let all: Vec<_> = flows.iter().map(|it| Self::of(it, &message)).collect();
            let before = message.clone();
            for (deed, _) in all.iter().flat_map(|it| &it.0) {
                let footprint = rules.footprint(deed);
                let parts = message.iter_mut().zip([&deed.selector, &deed.target]);
                for (possible, value) in parts.filter(|_| !footprint.always_ends) {
                    match possible {
                        Some(_) if footprint.redirects => *possible = None,
                        Some(values) => values.extend(value.as_deref()),
                        None => {}
                    }
                }
            }
            if message == before {
                return all;
            }
        }
    }

    fn of(flow: &'a Flow, [selectors, targets]: &[Possible; 2]) -> Self {
        let mut guards: Vec<Option<Guard>> = vec![None; flow.nodes.len()];
        guards[flow.entry] = Some(Guard::new());
        let mut effects = Vec::new();
        for (index, node) in flow.nodes.iter().enumerate().rev() {
            let Some(guard) = guards[index].take() else {
                continue;
            };
            let mut reach = |next: usize, guard: Guard<'a>| match &mut guards[next] {
                Some(known) => known.retain(|it| guard.contains(it)),
                unreached => *unreached = Some(guard),
            };
            match node {
                FlowNode::Exit => {}
                FlowNode::Act { deed, next } => {
                    effects.push((deed, guard.clone()));
                    reach(*next, guard);
                }
                FlowNode::Test { test, yes, no } => {
                    for (value, next) in [(true, *yes), (false, *no)] {
                        let can_be = |possible: &Possible, name: &str| {
                            (possible.as_ref())
                                .is_none_or(|it| it.iter().any(|it| (*it == name) == value))
                        };
                        let mut guard = guard.clone();
                        let is_possible = match test {
                            Test::Has(_) => true,
                            Test::Selector(name) => can_be(selectors, name),
                            Test::Target(name) => can_be(targets, name),
                            Test::Condition(it) => {
                                guard.insert((it, value));
                                !guard.contains(&(it, !value))
                            }
                        };
                        if is_possible {
                            reach(next, guard);
                        }
                    }
                }
            }
        }
        Self(effects)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn class(&self, rules: &Rules) -> Class {
        let classes = self.0.iter().map(|(deed, _)| match rules.footprint(deed) {
            it if it.unseen != Unseen::No || it.is_invasive => Class::Invasive,
            _ if deed.selector.is_some() || deed.target.is_some() => Class::Invasive,
            it if it.may_end => Class::Regulative,
            _ => Class::Spectative,
        });
        classes.max().unwrap_or(Class::Spectative)
    }

    pub fn commute(&self, other: &Self, rules: &Rules) -> bool {
        self.0.iter().all(|(one, guard)| {
            other.0.iter().all(|(other, other_guard)| {
                (guard.iter()).any(|&(name, value)| other_guard.contains(&(name, !value)))
                    || deeds_commute(one, other, rules)
            })
        })
    }
}

fn deeds_commute(one: &Deed, other: &Deed, rules: &Rules) -> bool {
    let footprints @ [first, second] = [one, other].map(|it| rules.footprint(it));
    // Such a deed changes which deeds follow it.
    let steers = |deed: &Deed, it: &Footprint| {
        !it.always_ends && (it.redirects || deed.selector.is_some() || deed.target.is_some())
    };
    if steers(one, first) || steers(other, second) {
        return false;
    }
    let is_same = (&one.action, &one.selector, &one.target)
        == (&other.action, &other.selector, &other.target)
        && (one.advice == other.advice || !first.reads_advice);
    match (first.unseen, second.unseen) {
        (Unseen::OnCall, _) | (_, Unseen::OnCall) | (Unseen::OnReturn, Unseen::OnReturn) => false,
        _ if is_same => true,
        _ => {
            !footprints.iter().any(|it| it.may_end || it.erases_nodes)
                && first.writes.is_disjoint(&second.reads)
                && second.writes.is_disjoint(&first.reads)
        }
    }
}
