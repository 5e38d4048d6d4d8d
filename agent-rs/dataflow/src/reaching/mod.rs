//! Predicts a variable's associations: reaching definitions over the framed graph.
//!
//! The frame is a driver that constructs one object and then calls its entries in any order. So
//! it is never built. Each entry is summarised on its own, with a mark in place of what the frame
//! brings in; the defs that any entry leaves behind are collected; and the mark is then replaced
//! by them. Each concrete class has its own frame, since no object is of two classes.

mod frame;
mod solver;
mod state;
mod touches;
mod walk;

use pickglass_program::{ClassIndex, MethodId, VariableId};

use self::frame::{Frame, Kind};
use self::solver::{Idle, Solver, Subject, Target};
use self::state::State;
use self::touches::{Touch, Touches};
use crate::graph::{Base, Graph, Object};
use crate::limits::MAX_STEPS;
use crate::sites::VariableSites;

/// A def by its index among the variable's, or `None` for the default value; and a use by its index.
pub type Pair = (Option<usize>, usize);

/// The analysis of one variable took more than [`MAX_STEPS`].
#[derive(Clone, Copy, Debug)]
pub struct TooComplex;

pub struct Predictor<'a, 'g> {
    graph: &'g Graph<'a>,
    idle: Idle<'a>,
}

impl<'a, 'g> Predictor<'a, 'g> {
    pub fn new(graph: &'g Graph<'a>) -> Self {
        Predictor {
            graph,
            idle: Idle::new(graph),
        }
    }

    /// The variable must have no more than `MAX_DEFINITIONS` defs.
    pub fn pairs(
        &self,
        variable: VariableId,
        sites: &VariableSites,
    ) -> Result<Vec<Pair>, TooComplex> {
        let program = self.graph.program;
        let direct = |wanted| touches::direct(self.graph, variable, &sites.methods, wanted);
        let accesses = direct(|_| true);
        // The writers go first and alone, so that the many callers of a getter cannot crowd them out.
        let mut touches = Touches::default();
        touches.add_with_callers(self.graph, &direct(|access| access.writes));
        touches.add_with_callers(self.graph, &accesses);
        let classes: Vec<Option<ClassIndex>> = match program[variable].is_static {
            true => vec![None],
            false => program
                .instantiable_descendants(program[variable].class)
                .into_iter()
                .map(Some)
                .collect(),
        };
        let mut reaching = vec![State::UNREACHED; sites.uses.len()];
        let mut budget = MAX_STEPS;
        for class in classes {
            let subject = Subject {
                variable,
                class,
                touches: &touches,
            };
            self.solve(subject, &accesses, &mut reaching, &mut budget)?;
        }
        let definitions =
            (0..sites.definitions.len()).map(|index| (Some(index), State::definition(index)));
        let definitions = std::iter::once((None, State::DEFAULT)).chain(definitions);
        let pairs = definitions.flat_map(|(definition, bit)| {
            let uses = reaching
                .iter()
                .enumerate()
                .filter(move |(_, state)| state.contains(bit));
            uses.map(move |(used, _)| (definition, used))
        });
        Ok(pairs.collect())
    }

    /// Adds to `reaching` the defs that reach each use.
    fn solve(
        &self,
        subject: Subject,
        accesses: &[Touch],
        reaching: &mut [State],
        budget: &mut usize,
    ) -> Result<(), TooComplex> {
        let graph = self.graph;
        let mut solver = Solver::new(graph, Some((subject, &self.idle)));
        let starts = Frame { graph, subject }.starts(accesses);
        let ids: Vec<_> = starts
            .iter()
            .map(|start| solver.start(start.method, vec![start.name]))
            .collect();
        solver.summarise(budget)?;

        let has_initializer =
            subject.class.is_some() || starts.iter().any(|start| start.kind == Kind::Birth);
        let mut left = if has_initializer {
            State::UNREACHED
        } else {
            State::DEFAULT
        };
        for (start, id) in starts.iter().zip(ids) {
            let exits = solver.exits(Target::Activation(id));
            let any_exit = exits.returned | exits.thrown();
            let (incoming, leaves) = match start.kind {
                Kind::Birth => (State::DEFAULT, exits.returned),
                Kind::Entry => (State::FRAME, any_exit),
                Kind::Local if self.stays_local(start.method, start.name) => {
                    (State::REACHED, State::UNREACHED)
                }
                Kind::Local => (State::REACHED, any_exit),
            };
            left |= leaves.given(incoming);
            solver.reach(id, incoming);
        }
        for activation in &solver.activations {
            left |= activation.findings.released.given(activation.incoming);
        }
        for activation in &solver.activations {
            for &(used, state) in &activation.findings.uses {
                let state = state.given(activation.incoming);
                reaching[used] |= if state.contains(State::FRAME) {
                    state | left
                } else {
                    state
                };
            }
        }
        Ok(())
    }

    fn stays_local(&self, method: MethodId, name: Object) -> bool {
        matches!(name.base, Base::Result(at) if name == Object::at(name.base)
            && self.graph[method].allocation(at).is_some_and(|allocation| !allocation.escapes))
    }
}
