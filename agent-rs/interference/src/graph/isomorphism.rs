//! Numbers graphs up to the renaming of their objects.
//!
//! Colour refinement gives each object a colour, and the graph a certificate, that isomorphic graphs
//! share. Graphs with one certificate are then matched exactly, each object to one of its colour.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edge, Graph, Node};

type Colours = BTreeMap<Node, u64>;

#[derive(Default)]
pub(crate) struct Classes {
    graphs: Vec<Graph>,
    by_certificate: FxHashMap<u64, Vec<usize>>,
}

impl Classes {
    pub fn number(&mut self, graph: Graph) -> usize {
        let colours = refine(&graph);
        let edges = (graph.edges().iter())
            .map(|it| hash((it.label, colour(&colours, it.from), colour(&colours, it.to))));
        let certificate = edges.fold(0, u64::wrapping_add);
        let alike = self.by_certificate.entry(certificate).or_default();
        let is_same = |it: &&usize| are_isomorphic((&graph, &colours), &self.graphs[**it]);
        alike.iter().find(is_same).copied().unwrap_or_else(|| {
            alike.push(self.graphs.len());
            self.graphs.push(graph);
            self.graphs.len() - 1
        })
    }

    pub fn graph(&self, number: usize) -> &Graph {
        &self.graphs[number]
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn colour(colours: &Colours, node: Node) -> u64 {
    colours.get(&node).copied().unwrap_or_else(|| hash(node))
}

/// Until no colour splits any more.
fn refine(graph: &Graph) -> Colours {
    let nodes = graph.edges().iter().flat_map(|it| [it.from, it.to]);
    let objects = nodes.filter(|it| matches!(it, Node::Object(_)));
    let mut colours: Colours = objects.map(|it| (it, 0)).collect();
    let mut distinct = 0;
    loop {
        let mut next: Colours = colours.iter().map(|(it, old)| (*it, hash(old))).collect();
        for &Edge { label, from, to } in graph.edges() {
            for (side, node, other) in [(0, from, to), (1, to, from)] {
                if let Some(sum) = next.get_mut(&node) {
                    *sum = sum.wrapping_add(hash((side, label, colour(&colours, other))));
                }
            }
        }
        let count = FxHashSet::from_iter(next.values()).len();
        if count == next.len() || count <= std::mem::replace(&mut distinct, count) {
            return next;
        }
        colours = next;
    }
}

fn are_isomorphic((one, colours): (&Graph, &Colours), other: &Graph) -> bool {
    let targets = refine(other);
    let objects = Vec::from_iter(colours.iter().map(|(node, colour)| (*node, *colour)));
    (one.edges().len(), colours.len()) == (other.edges().len(), targets.len())
        && extend([one, other], &objects, &targets, &mut BTreeMap::new())
}

fn extend(
    graphs @ [one, other]: [&Graph; 2],
    objects: &[(Node, u64)],
    targets: &Colours,
    images: &mut BTreeMap<Node, Node>,
) -> bool {
    let image = |node: Node| match node {
        Node::Object(_) => images.get(&node).copied(),
        _ => Some(node),
    };
    let is_kept = |edge: &Edge| match (image(edge.from), image(edge.to)) {
        (Some(from), Some(to)) => {
            (other.edges().binary_search(&Edge { from, to, ..*edge })).is_ok()
        }
        _ => true,
    };
    if !one.edges().iter().all(is_kept) {
        return false;
    }
    let Some((&(object, colour), rest)) = objects.split_first() else {
        return true;
    };
    for (&target, _) in targets.iter().filter(|it| *it.1 == colour) {
        if !images.values().any(|it| *it == target) {
            images.insert(object, target);
            if extend(graphs, rest, targets, images) {
                return true;
            }
            images.remove(&object);
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::super::{Edge, Graph, Node, Symbol};
    use super::Classes;

    fn graph(edges: impl IntoIterator<Item = (u32, u32, u32)>) -> Graph {
        let edge = |(from, label, to)| Edge {
            label: Symbol(label),
            from: Node::Object(from),
            to: Node::Object(to),
        };
        edges.into_iter().map(edge).collect()
    }

    #[test]
    fn two_triangles_are_no_hexagon_though_their_colours_agree() {
        let mut classes = Classes::default();
        let hexagon = classes.number(graph((0..6).map(|it| (it, 0, (it + 1) % 6))));
        let triangles = classes.number(graph((0..6).map(|it| (it, 0, (it + 2) % 6))));
        let backwards = classes.number(graph((0..6).map(|it| (it, 0, (it + 5) % 6))));
        assert_ne!(hexagon, triangles);
        assert_eq!(hexagon, backwards);
    }

    /// The counts are OEIS A000595: binary relations on n unlabelled points.
    #[test]
    fn there_are_as_many_classes_as_relations_on_three_points() {
        let mut classes = Classes::default();
        let relation = |bits: u32| {
            let pairs = (0..9).filter(|it| bits & 1 << it != 0);
            let points = (0..3).map(|it| (it, 1, it));
            graph(pairs.map(|it| (it / 3, 0, it % 3)).chain(points))
        };
        let highest = (0..512).map(|bits| classes.number(relation(bits))).max();
        assert_eq!(highest, Some(104 - 1));
    }
}
