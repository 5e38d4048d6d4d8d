//! Fields, elements and entries. Only what advice has written is kept.

use std::collections::{BTreeMap, BTreeSet};

use super::{Flow, Mode, Run, World, Writes};
use crate::advice::values::{Location, Node, OBJECT, Origin, Question, Slot, Term};

/// How deep new objects are taken apart.
const MAX_NESTING: usize = 6;
const MAX_ELEMENTS: i64 = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Heap {
    writes: BTreeMap<Location, Term>,
    /// How often code that is not simulated may have written.
    epoch: usize,
    /// The new objects that such code could reach.
    escaped: BTreeSet<Term>,
    /// The library's objects that an unseen call may have changed, with the last such call.
    spoiled: BTreeMap<Term, Term>,
}

impl World<'_> {
    /// Whether code that is not simulated leaves it as it is.
    fn is_safe(&self, location: &Location) -> bool {
        self.types.is_final(location)
            || self.mode == Mode::Hopeful && !self.types.outside_access(location, &self.terms)[1]
    }

    /// What a location holds if advice has not written it.
    pub fn unwritten(&mut self, location: &Location, epoch: usize) -> Term {
        let epoch = if self.is_safe(location) { 0 } else { epoch };
        let stored = Origin::Stored(location.clone(), epoch);
        let term = self.terms.unknown(stored, &location.slot.descriptor());
        self.facts.simplify(term, &mut self.terms)
    }
}

impl Run<'_, '_> {
    fn is_private(&self, object: Term) -> bool {
        matches!(self.world.terms[object], Node::New { .. }) && !self.heap.escaped.contains(&object)
    }

    /// Has it settled whether this is any of the locations that were written. If it is, both then
    /// simplify to the same.
    fn locate(&mut self, object: Term, slot: Slot) -> Flow<Location> {
        let location = self
            .world
            .facts
            .locate(&Location { object, slot }, &mut self.world.terms);
        let kind = location.slot.map(|_| Term::NULL);
        let others = self
            .heap
            .writes
            .keys()
            .filter(|it| **it != location && it.slot.map(|_| Term::NULL) == kind);
        for other in Vec::from_iter(others.cloned()) {
            if self.holds(Question::Same(location.object, other.object))?
                && let Some((one, other)) = location.slot.key().zip(other.slot.key())
            {
                self.holds(match kind {
                    Slot::Element(..) => Question::Equal(one, other),
                    _ => Question::Same(one, other),
                })?;
            }
        }
        Ok(location)
    }

    pub(super) fn load(&mut self, object: Term, slot: Slot) -> Flow<Term> {
        let location = self.locate(object, slot)?;
        let written = self.heap.writes.get(&location).copied();
        Ok(written.unwrap_or_else(|| self.unwritten(&location)))
    }

    fn unwritten(&mut self, location: &Location) -> Term {
        let (object, of) = (location.object, location.slot.descriptor());
        let is_new = matches!(self.world.terms[object], Node::New { .. });
        match self.heap.spoiled.get(&object) {
            Some(&call) if !matches!(location.slot, Slot::Field { .. } | Slot::Length) => {
                let operands = [call].into_iter().chain(location.slot.key()).collect();
                self.murky("what is left by", operands, &of)
            }
            _ if location
                .emptier()
                .is_some_and(|it| self.heap.writes.contains_key(&it)) =>
            {
                self.terms().zero(&of)
            }
            _ if self.is_private(object) || is_new && self.world.is_safe(location) => {
                self.terms().zero(&of)
            }
            _ => self.world.unwritten(location, self.heap.epoch),
        }
    }

    pub(super) fn store(&mut self, object: Term, slot: Slot, value: Term) -> Flow<()> {
        let location = self.locate(object, slot)?;
        let value = self.bounded(value)?;
        self.heap.writes.insert(location, value);
        Ok(())
    }

    /// Takes every entry out of a map or a set.
    pub(super) fn empty(&mut self, object: Term) -> Flow<()> {
        let entries = self.heap.writes.keys().filter(|it| it.emptier().is_some());
        for entry in Vec::from_iter(entries.cloned()) {
            if self.holds(Question::Same(object, entry.object))? {
                self.heap.writes.remove(&entry);
            }
        }
        let yes = self.truth(true);
        self.store(object, Slot::Emptied, yes)
    }

    /// The last unseen call that was given this object.
    pub(super) fn spoiler(&self, object: Term) -> Option<Term> {
        self.heap.spoiled.get(&object).copied()
    }

    pub(super) fn array(&mut self, elements: &[Term]) -> Flow<Term> {
        let array = self.create(&format!("[{OBJECT}"));
        let length = self.terms().int(elements.len() as i64);
        self.store(array, Slot::Length, length)?;
        for (index, &element) in (0..).zip(elements) {
            let index = self.terms().int(index);
            self.store(array, Slot::Element(index, OBJECT.into()), element)?;
        }
        Ok(array)
    }

    /// Those of an array of objects, if its length is known.
    pub(super) fn elements(&mut self, array: Term) -> Flow<Option<Vec<Term>>> {
        let length = self.load(array, Slot::Length)?;
        let length = self.constant(length).filter(|it| *it <= MAX_ELEMENTS);
        let element = |index| {
            let index = self.terms().int(index);
            self.load(array, Slot::Element(index, OBJECT.into()))
        };
        length.map(|it| (0..it).map(element).collect()).transpose()
    }

    /// A value as others would see it: objects that only advice has had are known by their contents.
    pub(super) fn frozen(&mut self, term: Term) -> Term {
        self.freeze(term, &mut Vec::new())
    }

    fn freeze(&mut self, term: Term, within: &mut Vec<Term>) -> Term {
        let term = self.simple(term);
        if within.contains(&term) || within.len() > MAX_NESTING {
            return term;
        }
        within.push(term);
        let node = match self.world.terms[term].clone() {
            Node::New { class, .. } if self.is_private(term) => {
                let own = self.heap.writes.iter().filter(|it| it.0.object == term);
                let mut slots = Vec::from_iter(own.map(|(at, value)| (at.slot.clone(), *value)));
                slots.retain(|(slot, value)| {
                    !matches!(slot, Slot::Field { of, .. } if *value == self.terms().zero(of))
                });
                slots.extend(
                    self.heap
                        .spoiled
                        .get(&term)
                        .map(|it| (Slot::Contents("spoiled".into()), *it)),
                );
                Node::Frozen { class, slots }.map(|it| self.freeze(it, within))
            }
            node @ (Node::Added(..) | Node::Lambda { .. }) => {
                node.map(|it| self.freeze(it, within))
            }
            other => other,
        };
        within.pop();
        self.terms().add(node)
    }

    /// The writes that others can see and that changed something.
    pub(super) fn writes(&mut self) -> Writes {
        let mut changed = Vec::new();
        for (location, value) in self.heap.writes.clone() {
            if !self.is_private(location.object) && self.simple(value) != self.unwritten(&location)
            {
                changed.push((location, self.frozen(value)));
            }
        }
        changed
    }

    pub(super) fn epoch(&self) -> usize {
        self.heap.epoch
    }

    /// All that code can come to from these values, as far as advice has put it there.
    pub(super) fn reachable(&self, roots: &[Term]) -> BTreeSet<Term> {
        let mut found = BTreeSet::new();
        let mut waiting = roots.to_vec();
        while let Some(term) = waiting.pop() {
            if found.insert(term) {
                let own = self.heap.writes.iter().filter(|it| it.0.object == term);
                waiting
                    .extend(own.flat_map(|(at, value)| at.slot.key().into_iter().chain([*value])));
                if let node @ (Node::Added(..) | Node::Lambda { .. }) = &self.world.terms[term] {
                    waiting.extend(node.parts());
                }
            }
        }
        found
    }

    /// Code that is not simulated runs, and is given these.
    pub(super) fn yield_heap(&mut self, given: &[Term]) {
        let public = self
            .heap
            .writes
            .keys()
            .map(|it| it.object)
            .filter(|it| !self.is_private(*it));
        let reached = self.reachable(&Vec::from_iter(public.chain(given.iter().copied())));
        let is_new = |it: &Term| matches!(self.world.terms[*it], Node::New { .. });
        self.heap.escaped.extend(reached.into_iter().filter(is_new));
        let mut writes = std::mem::take(&mut self.heap.writes);
        writes
            .retain(|location, _| self.is_private(location.object) || self.world.is_safe(location));
        self.heap.writes = writes;
        self.heap.epoch += 1;
    }

    /// An unseen call was given this object, so what it holds is no longer known.
    pub(super) fn spoil(&mut self, object: Term, call: Term) {
        let is_own = |it: &Location| {
            it.object == object && !matches!(it.slot, Slot::Field { .. } | Slot::Length)
        };
        let own = Vec::from_iter(self.heap.writes.keys().filter(|it| is_own(it)).cloned());
        self.heap.spoiled.insert(object, call);
        for location in own {
            let operands = [call].into_iter().chain(location.slot.key()).collect();
            let lost = self.murky("what is held after", operands, &location.slot.descriptor());
            self.heap.writes.insert(location, lost);
        }
    }
}
