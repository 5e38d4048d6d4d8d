//! One shared join point as a graph, and the rules' steps on it.

use rustc_hash::FxHashMap;

use super::bindings::Bindings;
use super::describe::Describer;
use super::effects::Effects;
use super::flow::{Flow, FlowNode, Test};
use super::rules::Unseen;
use super::{ANY_OTHER, Rules};
use crate::explore::{Answers, Condition, Outcome, Step, System};
use crate::graph::{Classes, Edge, Graph, Host, Node, Rule, Symbols};
use crate::{Class, Difference, Numbering};

/// Rules keep the numbers of the nodes that they do not make.
const FRAME: Node = Node::Object(0);
pub(super) const MESSAGE: Node = Node::Object(1);
const ARGUMENT: Node = Node::Object(2);

/// How many edges a state may have.
const MAX_EDGES: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct State {
    graph: usize,
    trace: usize,
}

/// The advice that unseen actions have called: each on the call with the state that it saw, and
/// each on the return.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Trace {
    calls: Vec<(String, usize)>,
    returns: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Move {
    Enter(usize),
    Answer(bool),
    Finish,
}

/// Where no rule applies.
#[derive(Clone)]
enum Rest {
    Asking(State, Condition),
    Between(State),
    Final(State),
    Lost(String),
}

pub(super) struct Filtering<'a> {
    rules: &'a Rules,
    bindings: &'a Bindings<'a>,
    effects: Vec<Effects<'a>>,
    symbols: Symbols,
    /// The modules' flow.
    fixed: Graph,
    entries: Vec<Node>,
    graphs: Classes,
    traces: Numbering<Trace>,
    moves: FxHashMap<(State, Move), Rest>,
    /// By their meanings.
    conditions: Numbering<String>,
    declared: usize,
    answers: Answers,
}

impl<'a> Filtering<'a> {
    pub fn new(
        flows: &[&Flow],
        effects: Vec<Effects<'a>>,
        selector: &str,
        rules: &'a Rules,
        bindings: &'a Bindings<'a>,
    ) -> Self {
        let named = flows.iter().flat_map(|it| it.tests());
        let conditions = Numbering::from_iter(named.filter_map(|test| match test {
            Test::Condition(meaning) => Some(meaning.clone()),
            _ => None,
        }));
        let mut system = Self {
            rules,
            bindings,
            effects,
            symbols: rules.symbols.clone(),
            fixed: Graph::default(),
            entries: Vec::new(),
            graphs: Classes::default(),
            traces: Numbering::from_iter([Trace::default()]),
            moves: FxHashMap::default(),
            declared: conditions.len(),
            conditions,
            answers: Vec::new(),
        };
        let (mut edges, mut base) = (Vec::new(), 0);
        for flow in flows {
            system.add_flow(flow, base, &mut edges);
            base += flow.nodes.len();
        }
        system.fixed = edges.into_iter().collect();
        let start = [
            system.edge(FRAME, "filters", MESSAGE),
            system.attribute(MESSAGE, "state", "filtering"),
            system.attribute(MESSAGE, "target", "inner"),
            system.attribute(MESSAGE, "selector", selector),
            system.edge(MESSAGE, "argument", ARGUMENT),
            system.edge(ARGUMENT, "original", ARGUMENT),
        ];
        system.graphs.number(start.into_iter().collect());
        system
    }

    fn edge(&mut self, from: Node, label: &str, to: Node) -> Edge {
        let label = self.symbols.of(label);
        Edge { label, from, to }
    }

    fn attribute(&mut self, from: Node, label: &str, value: &str) -> Edge {
        let to = Node::Value(self.symbols.of(value));
        self.edge(from, label, to)
    }

    /// Each node of the flow has three numbers, since a deed may take three steps.
    fn add_flow(&mut self, flow: &Flow, base: usize, edges: &mut Vec<Edge>) {
        let syntax = |index: usize, part: usize| Node::Syntax(((base + index) * 3 + part) as u32);
        self.entries.push(syntax(flow.entry, 0));
        for (index, node) in flow.nodes.iter().enumerate() {
            let own = syntax(index, 0);
            match node {
                FlowNode::Exit => edges.push(self.edge(own, "exit", own)),
                FlowNode::Test { test, yes, no } => edges.extend([
                    match test {
                        Test::Condition(it) => self.attribute(own, "asks", it),
                        Test::Has(it) => self.attribute(own, "has", it),
                        Test::Selector(it) => self.attribute(own, "ifSelector", it),
                        Test::Target(it) => self.attribute(own, "ifTarget", it),
                    },
                    self.edge(own, "yes", syntax(*yes, 0)),
                    self.edge(own, "no", syntax(*no, 0)),
                ]),
                FlowNode::Act { deed, next } => {
                    let labels = ["setsTarget", "setsSelector", "name"];
                    let steps = labels
                        .iter()
                        .zip([&deed.target, &deed.selector, &deed.action]);
                    let steps = Vec::from_iter(steps.filter_map(|it| Some((it.0, it.1.as_ref()?))));
                    for (part, (label, value)) in steps.iter().enumerate() {
                        let (own, mut after) = (syntax(index, part), syntax(index, part + 1));
                        if part + 1 == steps.len() {
                            after = syntax(*next, 0);
                            edges.extend(
                                deed.advice
                                    .iter()
                                    .map(|it| self.attribute(own, "advice", it)),
                            );
                        }
                        edges.extend([
                            self.attribute(own, label, value),
                            self.edge(own, "flow", after),
                        ]);
                    }
                }
            }
        }
    }

    /// Where the one edge with this label leads.
    fn follow(&mut self, graph: &Graph, from: Node, label: &str) -> Option<Node> {
        let label = self.symbols.of(label);
        let mut edges = [graph, &self.fixed]
            .into_iter()
            .flat_map(|it| it.labelled(label, Some(from)));
        edges.next().map(|it| it.to)
    }

    fn value(&mut self, graph: &Graph, from: Node, label: &str) -> Option<String> {
        match self.follow(graph, from, label)? {
            Node::Value(symbol) => Some(self.symbols.text(symbol).to_owned()),
            _ => None,
        }
    }

    fn play(&mut self, from: State, made: Move) -> Rest {
        if let Some(known) = self.moves.get(&(from, made)) {
            return known.clone();
        }
        let edge = match made {
            Move::Enter(module) => self.edge(FRAME, "pc", self.entries[module]),
            Move::Answer(value) => self.attribute(FRAME, "answer", &value.to_string()),
            Move::Finish => self.edge(FRAME, "done", FRAME),
        };
        let graph = self.graphs.graph(from.graph).with(edge);
        let rest = self.settle(graph, self.traces[from.trace].clone());
        let rest = rest.unwrap_or_else(Rest::Lost);
        self.moves.insert((from, made), rest.clone());
        rest
    }

    /// Applies rules until none applies. Each moves the frame on through a flow that has no cycle.
    fn settle(&mut self, mut graph: Graph, mut trace: Trace) -> Result<Rest, String> {
        let rules = self.rules;
        let counter = loop {
            let counter = self.follow(&graph, FRAME, "pc");
            let name = counter.and_then(|it| self.value(&graph, it, "name"));
            let action = name.as_ref().map(|it| &rules.actions[it]);
            let own = action.iter().flat_map(|it| &it.rules);
            let next = self.apply(own.chain(&rules.control), &graph);
            let name = name.unwrap_or_default();
            let Some(next) =
                next.map_err(|fault| format!("the rule of the action `{name}` {fault}"))?
            else {
                break counter;
            };
            if let (Some(action), Some(node)) = (action, counter) {
                let advice = self.value(&graph, node, "advice").unwrap_or(name);
                match action.footprint.unseen {
                    Unseen::No => {}
                    Unseen::OnReturn => trace.returns.push(advice),
                    Unseen::OnCall => {
                        let seen = graph.edges().iter().filter(|it| it.from != FRAME);
                        (trace.calls).push((advice, self.graphs.number(seen.copied().collect())));
                    }
                }
            }
            graph = next;
        };
        let question = counter
            .map(|node| self.question(&graph, node))
            .transpose()?;
        let is_over = self.follow(&graph, FRAME, "filters").is_none();
        let state = State {
            graph: self.graphs.number(graph),
            trace: self.traces.insert_full(trace).0,
        };
        Ok(match question {
            Some(it) => Rest::Asking(state, Condition(self.conditions.insert_full(it).0)),
            None if is_over => Rest::Final(state),
            None => Rest::Between(state),
        })
    }

    /// The first of the rules that matches.
    fn apply<'r>(
        &self,
        rules: impl Iterator<Item = &'r Rule>,
        state: &Graph,
    ) -> Result<Option<Graph>, String> {
        let fixed = &self.fixed;
        for rule in rules {
            let results = rule.apply(Host { fixed, state });
            let mut results = results.map_err(|_| "takes too long to match")?;
            let Some(first) = results.pop() else { continue };
            if first.edges().len() > MAX_EDGES {
                return Err(format!("makes a graph of more than {MAX_EDGES} edges"));
            }
            if !results.is_empty() {
                let mut classes = Classes::default();
                classes.number(first.clone());
                if results.into_iter().any(|it| classes.number(it) != 0) {
                    return Err("matches in several ways, with different results".to_owned());
                }
            }
            return Ok(Some(first));
        }
        Ok(None)
    }

    fn question(&mut self, graph: &Graph, test: Node) -> Result<String, String> {
        let owner = self.value(graph, test, "has");
        let selector = self.value(graph, MESSAGE, "selector");
        let has = owner
            .zip(selector)
            .map(|(owner, selector)| match selector.as_str() {
                ANY_OTHER => format!("{owner} has the method"),
                _ => format!("{owner} has {selector}"),
            });
        (has.or_else(|| self.value(graph, test, "asks"))).ok_or_else(|| {
            "an action has left the message without its selector or target".to_owned()
        })
    }

    fn describer(&self, outcome: Outcome) -> Describer<'_> {
        Describer {
            graph: self.graphs.graph(outcome.visible),
            symbols: &self.symbols,
        }
    }
}

impl System for Filtering<'_> {
    type State = State;

    fn assume(&mut self, answers: &Answers) -> bool {
        self.answers.clone_from(answers);
        true
    }

    fn start(&mut self) -> State {
        State { graph: 0, trace: 0 }
    }

    fn step(&mut self, from: &State, advice: usize, is_last: bool) -> Step<State> {
        let mut rest = self.play(*from, Move::Enter(advice));
        loop {
            rest = match rest {
                Rest::Asking(state, asked) => match self.answers.iter().find(|it| it.0 == asked) {
                    Some(&(_, value)) => self.play(state, Move::Answer(value)),
                    None => return Step::Ask(asked),
                },
                Rest::Between(state) if is_last => self.play(state, Move::Finish),
                Rest::Between(state) => return Step::Next(state),
                Rest::Lost(reason) => return Step::Lost(reason),
                Rest::Final(State { graph, trace }) => {
                    return Step::End(Outcome {
                        visible: graph,
                        hidden: trace,
                    });
                }
            }
        }
    }

    fn contrast(&mut self, outcomes @ [one, other]: [Outcome; 2]) -> Result<Difference, String> {
        if one.visible != other.visible {
            return Ok(self.describer(one).difference(&self.describer(other)));
        }
        let [one, other] = outcomes.map(|it| &self.traces[it.hidden]);
        let calls = one.calls.iter().zip(&other.calls).filter(|it| it.0 != it.1);
        let returns = one
            .returns
            .iter()
            .zip(&other.returns)
            .filter(|it| it.0 != it.1);
        let mut moved = calls.map(|it| &it.0.0).chain(returns.map(|it| it.0));
        Err(format!(
            "it depends on what `{}` does, which is code of the base language",
            moved.next().map_or("the advice", String::as_str)
        ))
    }

    fn class(&mut self, advice: usize) -> Class {
        self.effects[advice].class(self.rules)
    }

    fn commute(&mut self, one: usize, other: usize) -> bool {
        self.effects[one].commute(&self.effects[other], self.rules)
    }

    fn conditions(&self) -> Vec<Condition> {
        (0..self.declared).map(Condition).collect()
    }

    fn name(&self, condition: Condition, value: bool) -> (String, bool) {
        let meaning = &self.conditions[condition.0];
        (self.bindings.name_of(meaning).to_owned(), value)
    }

    fn describe(&self, outcome: Outcome) -> String {
        self.describer(outcome).summary()
    }
}
