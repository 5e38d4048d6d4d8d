//! Puts a final state into words, by the edges that leave the message.

use std::collections::{BTreeMap, BTreeSet};

use super::system::MESSAGE;
use crate::Difference;
use crate::graph::{Graph, Node, Symbols};

/// How many nodes one description may name. A graph may have cycles.
const MAX_NODES: usize = 200;

pub(super) struct Describer<'a> {
    pub graph: &'a Graph,
    pub symbols: &'a Symbols,
}

impl Describer<'_> {
    pub fn summary(&self) -> String {
        let mut facets = self.facets();
        let mut part = |label| facets.remove(label).unwrap_or_default();
        let [state, target, selector, argument] =
            ["state", "target", "selector", "argument"].map(&mut part);
        let others = facets
            .iter()
            .map(|(label, values)| format!("; {label}: {values}"));
        format!(
            "{target}.{selector}({argument}) is {state}{}",
            String::from_iter(others)
        )
    }

    pub fn difference(&self, other: &Self) -> Difference {
        let facets = [self.facets(), other.facets()];
        let rest = BTreeSet::from_iter(facets.iter().flat_map(BTreeMap::keys).copied());
        let mut labels = ["state", "target", "selector"].into_iter().chain(rest);
        let (subject, results) = match labels.find(|it| facets[0].get(it) != facets[1].get(it)) {
            Some(label) => (
                match label {
                    "state" => "what becomes of the message".to_owned(),
                    "target" | "selector" | "argument" => format!("the message's {label}"),
                    "before" | "after" => format!("the advice that runs {label} the method"),
                    _ if label.ends_with("ed") => format!("what is {label}"),
                    _ => format!("the message's `{label}`"),
                },
                (facets.each_ref())
                    .map(|it| it.get(label).map_or("nothing", String::as_str).to_owned()),
            ),
            None => ("the final graph".to_owned(), [self.edges(), other.edges()]),
        };
        Difference {
            subject,
            examples: results.clone(),
            results,
            values: Vec::new(),
        }
    }

    fn facets(&self) -> BTreeMap<&str, String> {
        let mut facets: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for edge in self.graph.edges().iter().filter(|it| it.from == MESSAGE) {
            let value = match edge.to {
                MESSAGE => "yes".to_owned(),
                node => self.node(node, &mut { MAX_NODES }),
            };
            facets
                .entry(self.symbols.text(edge.label))
                .or_default()
                .push(value);
        }
        let joined = facets.into_iter().map(|(label, mut values)| {
            values.sort();
            (label, values.join(", "))
        });
        joined.collect()
    }

    /// Such as `encrypted(argument)`.
    fn node(&self, node: Node, budget: &mut usize) -> String {
        match node {
            Node::Value(value) => return self.symbols.text(value).to_owned(),
            Node::Syntax(_) => return "a filter".to_owned(),
            MESSAGE => return "message".to_owned(),
            _ if *budget == 0 => return "…".to_owned(),
            Node::Object(_) => *budget -= 1,
        }
        let edges = self.graph.edges().iter().filter(|it| it.from == node);
        let mut parts = Vec::from_iter(edges.map(|edge| match self.symbols.text(edge.label) {
            "original" => "argument".to_owned(),
            label if edge.to == node => label.to_owned(),
            label => format!("{label}({})", self.node(edge.to, budget)),
        }));
        parts.sort_by_key(|it| (!it.starts_with("method("), it.clone()));
        match &parts[..] {
            [] => "an object".to_owned(),
            [only] => only.clone(),
            _ => format!("[{}]", parts.join(" ")),
        }
    }

    fn edges(&self) -> String {
        let name = |node| match node {
            Node::Object(number) if node != MESSAGE => format!("#{number}"),
            _ => self.node(node, &mut 0),
        };
        let edges = (self.graph.edges().iter()).map(|it| {
            format!(
                "{} -{}-> {}",
                name(it.from),
                self.symbols.text(it.label),
                name(it.to)
            )
        });
        Vec::from_iter(edges).join(", ")
    }
}
