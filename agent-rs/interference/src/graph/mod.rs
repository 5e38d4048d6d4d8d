//! A graph-transformation engine: labelled graphs, single-pushout rules, and isomorphism.
//!
//! A graph is a set of edges, and a node exists while it has one. A node's label is an edge to
//! itself. This module knows nothing of filters.

mod isomorphism;
mod rule;

pub(crate) use isomorphism::Classes;
pub(crate) use rule::{End, Host, Pattern, Rule};

use crate::Numbering;

/// A label, or a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(u32);

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols(Numbering<String>);

impl Symbols {
    pub fn of(&mut self, text: &str) -> Symbol {
        let known = self.0.get_index_of(text);
        Symbol(known.unwrap_or_else(|| self.0.insert_full(text.to_owned()).0) as u32)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.0[symbol.0 as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Node {
    /// Equal values are one node.
    Value(Symbol),
    /// A part of the program's text, which is the same node in every state.
    Syntax(u32),
    /// Its number means nothing: isomorphism may rename it.
    Object(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Edge {
    pub label: Symbol,
    pub from: Node,
    pub to: Node,
}

/// Sorted, with no edge twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Graph(Vec<Edge>);

impl FromIterator<Edge> for Graph {
    fn from_iter<T: IntoIterator<Item = Edge>>(edges: T) -> Self {
        let mut edges = Vec::from_iter(edges);
        edges.sort_unstable();
        edges.dedup();
        Self(edges)
    }
}

impl Graph {
    pub fn edges(&self) -> &[Edge] {
        &self.0
    }

    /// The edges with this label; only those from one node, if it is given.
    pub fn labelled(&self, label: Symbol, from: Option<Node>) -> &[Edge] {
        let key = |edge: &Edge| (edge.label, from.map(|_| edge.from));
        let start = self.0.partition_point(|it| key(it) < (label, from));
        let length = self.0[start..].partition_point(|it| key(it) == (label, from));
        &self.0[start..start + length]
    }

    pub fn with(&self, edge: Edge) -> Self {
        self.0.iter().copied().chain([edge]).collect()
    }

    /// One more than the highest number of an object.
    fn objects(&self) -> u32 {
        let nodes = self.0.iter().flat_map(|edge| [edge.from, edge.to]);
        let numbers = nodes.filter_map(|node| match node {
            Node::Object(number) => Some(number + 1),
            _ => None,
        });
        numbers.max().unwrap_or(0)
    }
}
