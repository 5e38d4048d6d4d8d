//! Production rules, with the four kinds of element of the paper's figure 3.

use std::ops::ControlFlow;

use super::{Edge, Graph, Node, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Variable(usize),
    Value(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub label: Symbol,
    pub from: End,
    pub to: End,
}

/// Two variables may match one node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rule {
    pub variables: usize,
    /// The readers and the erasers, in the order in which they are matched.
    pub needed: Vec<Pattern>,
    pub erasers: Vec<Pattern>,
    /// Variables whose nodes go, with every edge that they have.
    pub erased_nodes: Vec<usize>,
    /// A variable that only these have is a new node.
    pub creators: Vec<Pattern>,
    /// The rule does not apply where the whole of any one of these matches.
    pub embargoes: Vec<Vec<Pattern>>,
}

/// The graph that a rule is matched in. Rules only read `fixed`, so all states share it.
#[derive(Clone, Copy)]
pub(crate) struct Host<'a> {
    pub fixed: &'a Graph,
    pub state: &'a Graph,
}

/// Matching gave up.
#[derive(Debug)]
pub(crate) struct TooCostly;

/// How many edges the matching of one rule may try.
const MAX_TRIES: usize = 100_000;

type Binding = Vec<Option<Node>>;

struct Matcher<'a> {
    host: Host<'a>,
    binding: Binding,
    tries: usize,
}

impl Rule {
    /// The state after each match.
    pub fn apply(&self, host: Host<'_>) -> Result<Vec<Graph>, TooCostly> {
        let mut matcher = Matcher {
            host,
            binding: vec![None; self.variables],
            tries: 0,
        };
        let mut matches = Vec::new();
        let _ = matcher.each(&self.needed, &mut |matcher| {
            let mut embargoes = self.embargoes.iter();
            if !embargoes.any(|it| matcher.each(it, &mut |_| ControlFlow::Break(())).is_break()) {
                matches.push(matcher.binding.clone());
            }
            ControlFlow::Continue(())
        });
        let results = matches.into_iter().map(|it| self.rewrite(host.state, it));
        (matcher.tries <= MAX_TRIES)
            .then(|| results.collect())
            .ok_or(TooCostly)
    }

    fn rewrite(&self, state: &Graph, binding: Binding) -> Graph {
        let first_new = state.objects();
        let node = |end: End| match end {
            End::Value(value) => Node::Value(value),
            End::Variable(it) => binding[it].unwrap_or(Node::Object(first_new + it as u32)),
        };
        let edge = |it: &Pattern| Edge {
            label: it.label,
            from: node(it.from),
            to: node(it.to),
        };
        let erased: Vec<_> = self.erasers.iter().map(edge).collect();
        let is_gone = |it: Node| self.erased_nodes.iter().any(|&v| binding[v] == Some(it));
        let kept = state.edges().iter().filter(|it| !erased.contains(it));
        (kept.copied().chain(self.creators.iter().map(edge)))
            .filter(|it| !is_gone(it.from) && !is_gone(it.to))
            .collect()
    }
}

impl Matcher<'_> {
    /// Calls `found` for each way to extend the binding over these patterns, and then restores it.
    fn each(
        &mut self,
        patterns: &[Pattern],
        found: &mut dyn FnMut(&mut Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some((pattern, rest)) = patterns.split_first() else {
            return found(self);
        };
        let (Host { fixed, state }, from) = (self.host, self.node(pattern.from));
        let before = [from, self.node(pattern.to)];
        let edges = [fixed, state].map(|it| it.labelled(pattern.label, from));
        for edge in edges.into_iter().flatten() {
            self.tries += 1;
            let flow = match self.tries {
                tries if tries > MAX_TRIES => ControlFlow::Break(()),
                _ if self.bind(pattern.from, edge.from) && self.bind(pattern.to, edge.to) => {
                    self.each(rest, found)
                }
                _ => ControlFlow::Continue(()),
            };
            for (end, old) in [pattern.from, pattern.to].into_iter().zip(before) {
                if let End::Variable(variable) = end {
                    self.binding[variable] = old;
                }
            }
            flow?;
        }
        ControlFlow::Continue(())
    }

    fn node(&self, end: End) -> Option<Node> {
        match end {
            End::Value(value) => Some(Node::Value(value)),
            End::Variable(variable) => self.binding[variable],
        }
    }

    fn bind(&mut self, end: End, node: Node) -> bool {
        match end {
            End::Value(value) => node == Node::Value(value),
            End::Variable(variable) => *self.binding[variable].get_or_insert(node) == node,
        }
    }
}
