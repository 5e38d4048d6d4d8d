//! Terms. Each is stored once, so two values are surely equal if they are the same [`Term`].

use std::rc::Rc;

use pickglass_classfile::HandleKind;

use super::Function;
use super::types::{OBJECT, STRING, descriptor_of};
use crate::Numbering;

pub type Name = Rc<str>;

/// The class of the one object that stands for the loggers' diagnostic context.
pub const MDC: &str = "MDC";

/// A term's parts have lower numbers than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(usize);

impl Term {
    pub const NULL: Self = Self(0);
}

/// Types are descriptors, and classes internal names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Null,
    /// An `int` or a `long`: a constant, plus each part times its factor. No part is a sum.
    Sum {
        is_long: bool,
        constant: i64,
        parts: Vec<(Term, i64)>,
    },
    Real {
        is_double: bool,
        bits: u64,
    },
    Text(Name),
    /// A string, by its pieces. None is a join, and no two texts are neighbours.
    Join(Vec<Term>),
    /// An object that is no other: an enum's constant, a class, or an aspect's instance.
    Constant {
        class: Name,
        name: Name,
    },
    /// By the primitive's descriptor.
    Boxed(char, Term),
    Apply {
        function: Function,
        operands: Vec<Term>,
        of: Name,
    },
    Unknown {
        origin: Origin,
        of: Name,
    },
    /// The nth object that one advice made.
    New {
        class: Name,
        advice: usize,
        nth: usize,
    },
    /// A new object by its contents, with no identity.
    Frozen {
        class: Name,
        slots: Vec<(Slot, Term)>,
    },
    /// An object as its `toString` shows it, given the writes that it may see.
    Shown {
        object: Term,
        writes: Vec<(Location, Term)>,
        epoch: usize,
    },
    /// A list, with these elements added at its end.
    Added(Term, Vec<Term>),
    /// With its method's class, name and descriptor.
    Lambda {
        callee: [Name; 3],
        kind: HandleKind,
        captured: Vec<Term>,
    },
    /// The join point, or the closure, that one advice is given.
    JoinPoint(usize),
    /// What a switch on an enum looks its ordinal up in: each constant's name and case.
    SwitchTable(Vec<(Name, i64)>),
    /// The ordinal of the enum's constant of this name.
    Ordinal(Name, i64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// `this`, the target or an argument.
    Input(Name),
    /// `this` or the target, where the code may be static.
    Optional(Name),
    /// What a location held before advice wrote it. The epoch counts the times that other code may have.
    Stored(Location, usize),
    /// What the method did in its nth run, counted from 0.
    Result(usize),
    Throws(usize),
    Thrown(usize),
    /// Whether the transaction that began before the nth run fails to commit.
    CommitFails(usize),
    /// The result of a call that has no effect, and always gives the same for the same operands.
    Pure {
        name: Name,
        operands: Vec<Term>,
    },
    /// A fact about the join point, such as its signature or an annotation.
    Fixed {
        name: Name,
        operands: Vec<Term>,
    },
    /// A clock or a random number, as one advice read it the nth time.
    Reading {
        name: Name,
        advice: usize,
        nth: usize,
    },
    /// The result of the nth such call to code that cannot be seen.
    Unseen {
        name: Name,
        operands: Vec<Term>,
        nth: usize,
    },
    /// Whether that call throws, and what.
    Fails(Term),
    Failure(Term),
    /// It follows from state that the simulation has lost track of, so no witness may rest on it.
    Murky {
        name: Name,
        operands: Vec<Term>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// Null for a static field.
    pub object: Term,
    pub slot: Slot,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Field {
        class: Name,
        name: Name,
        of: Name,
    },
    Length,
    /// With the array's element type.
    Element(Term, Name),
    /// The value of a map for a key, or whether a set has it.
    Entry(Term, Name),
    /// All that a library's object holds: a list's elements, a builder's text, an atomic's value.
    Contents(Name),
    /// Whether advice has cleared a map or a set, so that an entry which is not written is absent.
    Emptied,
}

impl Slot {
    pub fn descriptor(&self) -> Name {
        match self {
            Self::Length => "I".into(),
            Self::Emptied => "Z".into(),
            Self::Field { of, .. }
            | Self::Element(_, of)
            | Self::Entry(_, of)
            | Self::Contents(of) => of.clone(),
        }
    }

    pub fn key(&self) -> Option<Term> {
        match self {
            Self::Element(key, _) | Self::Entry(key, _) => Some(*key),
            _ => None,
        }
    }

    pub fn map(&self, change: impl FnOnce(Term) -> Term) -> Self {
        match self {
            Self::Element(key, of) => Self::Element(change(*key), of.clone()),
            Self::Entry(key, of) => Self::Entry(change(*key), of.clone()),
            other => other.clone(),
        }
    }
}

impl Location {
    /// For an entry, where it is noted that its map or set was cleared.
    pub fn emptier(&self) -> Option<Self> {
        matches!(self.slot, Slot::Entry(..)).then_some(Self {
            object: self.object,
            slot: Slot::Emptied,
        })
    }

    pub fn map(&self, mut change: impl FnMut(Term) -> Term) -> Self {
        Self {
            object: change(self.object),
            slot: self.slot.map(change),
        }
    }
}

impl Node {
    /// The same node over other parts. It may no longer be in its normal form.
    pub fn map(&self, mut change: impl FnMut(Term) -> Term) -> Self {
        let mut node = self.clone();
        let mut each = |terms: &mut [Term]| terms.iter_mut().for_each(|it| *it = change(*it));
        let one = std::slice::from_mut;
        match &mut node {
            Self::Sum { parts, .. } => parts.iter_mut().for_each(|it| each(one(&mut it.0))),
            Self::Join(terms)
            | Self::Apply {
                operands: terms, ..
            }
            | Self::Lambda {
                captured: terms, ..
            } => each(terms),
            Self::Boxed(_, term) => each(one(term)),
            Self::Added(list, terms) => {
                each(one(list));
                each(terms);
            }
            Self::Frozen { slots, .. } => {
                for (slot, value) in slots {
                    (*slot, *value) = (slot.map(&mut change), change(*value));
                }
            }
            Self::Shown { object, writes, .. } => {
                *object = change(*object);
                for (location, value) in writes {
                    (*location, *value) = (location.map(&mut change), change(*value));
                }
            }
            Self::Unknown { origin, .. } => match origin {
                Origin::Stored(location, _) => *location = location.map(change),
                Origin::Fails(call) | Origin::Failure(call) => each(one(call)),
                Origin::Pure { operands, .. }
                | Origin::Fixed { operands, .. }
                | Origin::Unseen { operands, .. }
                | Origin::Murky { operands, .. } => each(operands),
                _ => {}
            },
            _ => {}
        }
        node
    }

    pub fn parts(&self) -> Vec<Term> {
        let mut parts = Vec::new();
        self.map(|it| {
            parts.push(it);
            it
        });
        parts
    }
}

pub struct Terms {
    nodes: Numbering<Node>,
    /// How deep each nests.
    depths: Vec<u32>,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            nodes: Numbering::from_iter([Node::Null]),
            depths: vec![0],
        }
    }
}

impl std::ops::Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.0]
    }
}

impl Terms {
    /// The node must be in its normal form.
    pub fn add(&mut self, node: Node) -> Term {
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            let parts = self.nodes[index].parts().into_iter();
            let deepest = parts.map(|it| self.depths[it.0]).max();
            self.depths.push(deepest.map_or(0, |it| it + 1));
        }
        Term(index)
    }

    /// Brings a node that [`Node::map`] gave into its normal form.
    pub fn rebuild(&mut self, node: Node) -> Term {
        match node {
            Node::Sum {
                is_long,
                constant,
                parts,
            } => self.sum(is_long, constant, &parts),
            Node::Join(pieces) => self.join(&pieces),
            Node::Apply {
                function,
                operands,
                of,
            } => self.apply(function, operands, &of),
            other => self.add(other),
        }
    }

    pub fn depth(&self, term: Term) -> u32 {
        self.depths[term.0]
    }

    pub fn unknown(&mut self, origin: Origin, of: &str) -> Term {
        self.add(Node::Unknown {
            origin,
            of: of.into(),
        })
    }

    pub fn origin(&self, term: Term) -> Option<&Origin> {
        match &self[term] {
            Node::Unknown { origin, .. } => Some(origin),
            _ => None,
        }
    }

    pub fn text(&mut self, text: &str) -> Term {
        self.add(Node::Text(text.into()))
    }

    /// Each piece must be a string that is not null.
    pub fn join(&mut self, strings: &[Term]) -> Term {
        let flat = Vec::from_iter(strings.iter().flat_map(|&it| match &self[it] {
            Node::Join(pieces) => pieces.clone(),
            _ => vec![it],
        }));
        let mut pieces: Vec<Term> = Vec::new();
        for piece in flat {
            match (pieces.last().map(|it| &self[*it]), &self[piece]) {
                (_, Node::Text(text)) if text.is_empty() => {}
                (Some(Node::Text(head)), Node::Text(tail)) => {
                    let both = format!("{head}{tail}");
                    pieces.pop();
                    pieces.push(self.text(&both));
                }
                _ => pieces.push(piece),
            }
        }
        match pieces[..] {
            [] => self.text(""),
            [only] => only,
            _ => self.add(Node::Join(pieces)),
        }
    }

    /// The type that a term is known to have.
    pub fn descriptor(&self, term: Term) -> Name {
        match &self[term] {
            Node::Sum { is_long: true, .. } => "J".into(),
            Node::Sum { .. } | Node::Ordinal(..) => "I".into(),
            Node::Real { is_double, .. } => if *is_double { "D" } else { "F" }.into(),
            Node::Text(_) | Node::Join(_) | Node::Shown { .. } => STRING.into(),
            Node::Boxed(primitive, _) => descriptor_of(super::box_of(*primitive)).into(),
            Node::Apply { of, .. } | Node::Unknown { of, .. } => of.clone(),
            Node::Constant { class, .. } | Node::New { class, .. } | Node::Frozen { class, .. } => {
                descriptor_of(class).into()
            }
            _ => OBJECT.into(),
        }
    }

    /// These terms and all their parts, each once.
    pub fn within(&self, terms: impl IntoIterator<Item = Term>) -> Numbering<Term> {
        let mut found = Numbering::from_iter(terms);
        let mut next = 0;
        while let Some(&term) = found.get_index(next) {
            found.extend(self[term].parts());
            next += 1;
        }
        found
    }
}
