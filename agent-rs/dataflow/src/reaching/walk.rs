//! Reaching definitions within one method, given the summaries of what it calls.

use pickglass_program::BlockId;

use super::solver::{Activation, ActivationId, Solver, Target};
use super::state::{Exits, State};
use crate::graph::{Base, Catches, Exception, MethodGraph, Node, Object, Step};

/// Each state is in terms of [`State::CALLER`].
#[derive(Default)]
pub struct Findings<'a> {
    pub exits: Exits<'a>,
    pub uses: Vec<(usize, State)>,
    pub calls: Vec<(ActivationId, State)>,
    /// What an object held when its name passed to another, and so left to the frame.
    pub released: State,
}

pub struct Walk<'a, 'w> {
    solver: &'w Solver<'a, 'w>,
    activation: &'w Activation<'a>,
    method: &'w MethodGraph<'a>,
    at_entry: Vec<State>,
    waiting: Vec<BlockId>,
    findings: Findings<'a>,
}

impl<'a, 'w> Walk<'a, 'w> {
    /// Also gives the number of steps taken.
    pub fn run(
        solver: &'w Solver<'a, 'w>,
        activation: &'w Activation<'a>,
    ) -> (Findings<'a>, usize) {
        let method = &solver.graph[activation.context.method];
        let mut walk = Walk {
            solver,
            activation,
            method,
            at_entry: vec![State::UNREACHED; method.nodes.len()],
            waiting: Vec::new(),
            findings: Findings {
                exits: activation.findings.exits.clone(),
                ..Findings::default()
            },
        };
        if method.nodes.is_empty() {
            walk.findings.exits = Exits::outside();
            return (walk.findings, 1);
        }
        let mut work = 0;
        walk.enter(BlockId::ENTRY, State::CALLER);
        while let Some(block) = walk.waiting.pop() {
            let node = &method.nodes[block.as_usize()];
            work += 1 + node.steps.len();
            let mut state = walk.at_entry[block.as_usize()];
            if walk.has_name(|name| matches!(name.base, Base::Merge(at, _) if at == block)) {
                state = walk.rename(state, State::FRAME);
            }
            for step in &node.steps {
                state = walk.step(node, step, state);
                if !state.is_reached() {
                    break;
                }
            }
            node.successors
                .iter()
                .for_each(|&successor| walk.enter(successor, state));
        }
        let calls = walk.findings.calls.len();
        (walk.findings, work + calls)
    }

    /// The earliest block goes first, so most joins are visited once.
    fn enter(&mut self, block: BlockId, state: State) {
        if self.at_entry[block.as_usize()].absorb(state)
            && let Err(place) = self.waiting.binary_search_by(|each| block.cmp(each))
        {
            self.waiting.insert(place, block);
        }
    }

    fn has_name(&self, test: impl FnMut(&Object) -> bool) -> bool {
        self.activation.context.names.iter().any(test)
    }

    fn rename(&mut self, state: State, next: State) -> State {
        self.findings.released |= state;
        next
    }

    fn step(&mut self, node: &Node<'a>, step: &Step<'a>, state: State) -> State {
        match *step {
            Step::Access(ref access)
                if self.solver.is_subject(access)
                    && self.has_name(|name| *name == access.object) =>
            {
                self.findings
                    .uses
                    .extend(access.used.map(|used| (used, state)));
                match access.writes {
                    true => access.definition.map_or(State::REACHED, State::definition),
                    false => state,
                }
            }
            Step::Produce(at) if self.has_name(|name| name.base == Base::Result(at)) => {
                let is_itself = self.has_name(|name| *name == Object::at(Base::Result(at)));
                match self.method.allocation(at).filter(|_| is_itself) {
                    Some(allocation) if allocation.escapes => self.rename(state, State::DEFAULT),
                    Some(_) => State::DEFAULT,
                    None => self.rename(state, State::FRAME),
                }
            }
            Step::Replace(ref field) if self.has_name(|name| name.starts_with(field)) => {
                self.rename(state, State::FRAME)
            }
            Step::Access(_) | Step::Produce(_) | Step::Replace(_) => state,
            Step::Call(call) => self.call(node, call, state),
            Step::Callbacks(ref calls) => {
                let mut state = state;
                while state.absorb(
                    calls
                        .iter()
                        .fold(state, |all, &call| all | self.call(node, call, all)),
                ) {}
                state
            }
            Step::Proceed { certain } => {
                let target = self.activation.context.proceed.unwrap_or(Target::Outside);
                let after = self.apply(node, target, state, false);
                if certain { after } else { after | state }
            }
            Step::Raise(exception) => {
                self.raise(node, exception, state);
                if exception.is_explicit {
                    State::UNREACHED
                } else {
                    state
                }
            }
            Step::Return => {
                self.findings.exits.returned |= state;
                State::UNREACHED
            }
        }
    }

    fn call(&mut self, node: &Node<'a>, index: usize, state: State) -> State {
        let call = &self.method.calls[index];
        let made_here =
            |name: &Object| matches!(name.base, Base::Result(_)) && call.receiver() == Some(*name);
        let constructs = call.is_constructor && self.has_name(made_here);
        let targets = self.activation.targets(index);
        targets.iter().fold(State::UNREACHED, |all, &target| {
            all | self.apply(node, target, state, constructs)
        })
    }

    /// A constructor that fails leaves no object.
    fn apply(&mut self, node: &Node<'a>, target: Target, state: State, constructs: bool) -> State {
        if let Target::Activation(callee) = target {
            self.findings.calls.push((callee, state));
        }
        let exits = self.solver.exits(target);
        for &(exception, raised) in &exits.raised {
            self.raise(
                node,
                exception,
                if constructs {
                    State::REACHED
                } else {
                    raised.given(state)
                },
            );
        }
        exits.returned.given(state)
    }

    fn raise(&mut self, node: &Node<'a>, exception: Exception<'a>, state: State) {
        for handler in &node.handlers {
            let catches = self.solver.graph.catches(handler, exception);
            if catches != Catches::Never {
                self.enter(handler.block, state);
            }
            if catches == Catches::Always {
                return;
            }
        }
        self.findings.exits.raise(exception, state);
    }
}
