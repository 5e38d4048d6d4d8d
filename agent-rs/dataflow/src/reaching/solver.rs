//! Summaries across methods, for one variable on one object.
//!
//! A method is summarised once for each *context*: the names that the object has in it, and what
//! its `proceed` runs. Applying a summary at each call makes calls return to where they came from,
//! and recursion is a fixed point of summaries. A second pass carries states down into callees.

use std::collections::VecDeque;

use pickglass_program::{ClassIndex, MethodId, VariableId};
use rustc_hash::FxHashMap;

use super::TooComplex;
use super::state::{Exits, State};
use super::touches::Touches;
use super::walk::{Findings, Walk};
use crate::graph::{Access, Base, Call, Graph, Object};

/// Advice that advises itself could nest join points without end.
const MAX_PROCEED_DEPTH: usize = 16;
/// What making a summary costs besides its steps, in steps.
const ACTIVATION_COST: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActivationId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    Outside,
    /// A method that cannot touch the variable on this object, so that only its exits matter.
    /// It is known by their index in [`Idle`].
    Idle(usize),
    Activation(ActivationId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Context {
    pub method: MethodId,
    pub names: Vec<Object>,
    pub proceed: Option<Target>,
}

pub struct Activation<'a> {
    pub context: Context,
    /// The targets of all the method's calls, and where each call's begin, then where they end.
    targets: Vec<Target>,
    bounds: Vec<usize>,
    pub findings: Findings<'a>,
    /// The state at all of its calls together.
    pub incoming: State,
    dependents: Vec<ActivationId>,
}

impl Activation<'_> {
    pub fn targets(&self, call: usize) -> &[Target] {
        &self.targets[self.bounds[call]..self.bounds[call + 1]]
    }
}

#[derive(Clone, Copy)]
pub struct Subject<'s> {
    pub variable: VariableId,
    /// The object's exact class. `None` for a static variable.
    pub class: Option<ClassIndex>,
    pub touches: &'s Touches,
}

pub struct Solver<'a, 's> {
    pub graph: &'s Graph<'a>,
    /// With the exits of every method when idle. `None` while those are being found.
    subject: Option<(Subject<'s>, &'s Idle<'a>)>,
    pub activations: Vec<Activation<'a>>,
    ids: FxHashMap<Context, ActivationId>,
    outside: Exits<'a>,
}

/// How each method can end, whatever it does to variables. Most end alike, which makes a call
/// with many idle targets cheap.
pub struct Idle<'a> {
    distinct: Vec<Exits<'a>>,
    by_method: Vec<usize>,
}

impl<'a> Idle<'a> {
    pub fn new(graph: &Graph<'a>) -> Self {
        let mut solver = Solver::new(graph, None);
        let methods = graph.program.methods();
        let ids: Vec<_> = methods
            .map(|method| solver.start(method, Vec::new()))
            .collect();
        let solved = solver.summarise(&mut { usize::MAX });
        let mut distinct = Vec::new();
        let mut indices = FxHashMap::default();
        let index = |id| {
            let exits = solver.exits(solved.map_or(Target::Outside, |()| Target::Activation(id)));
            *indices.entry(exits).or_insert_with(|| {
                distinct.push(exits.clone());
                distinct.len() - 1
            })
        };
        let by_method = ids.into_iter().map(index).collect();
        Idle {
            distinct,
            by_method,
        }
    }
}

impl<'a, 's> Solver<'a, 's> {
    pub fn new(graph: &'s Graph<'a>, subject: Option<(Subject<'s>, &'s Idle<'a>)>) -> Self {
        Solver {
            graph,
            subject,
            activations: Vec::new(),
            ids: FxHashMap::default(),
            outside: Exits::outside(),
        }
    }

    pub fn is_subject(&self, access: &Access) -> bool {
        self.subject.as_ref().is_some_and(|(subject, _)| {
            let fits = |(class, named)| self.graph.lineage(class).contains(&named);
            subject.variable == access.variable && subject.class.zip(access.class).is_none_or(fits)
        })
    }

    pub fn exits(&self, target: Target) -> &Exits<'a> {
        match (target, &self.subject) {
            (Target::Activation(id), _) => &self.activations[id.0].findings.exits,
            (Target::Idle(index), Some((_, idle))) => &idle.distinct[index],
            _ => &self.outside,
        }
    }

    pub fn start(&mut self, method: MethodId, names: Vec<Object>) -> ActivationId {
        self.intern(Context {
            method,
            names,
            proceed: None,
        })
    }

    fn intern(&mut self, context: Context) -> ActivationId {
        *self.ids.entry(context).or_insert_with_key(|context| {
            self.activations.push(Activation {
                context: context.clone(),
                targets: Vec::new(),
                bounds: Vec::new(),
                findings: Findings::default(),
                incoming: State::UNREACHED,
                dependents: Vec::new(),
            });
            ActivationId(self.activations.len() - 1)
        })
    }

    /// Summarises the started activations and all that they call, paying from `budget`.
    pub fn summarise(&mut self, budget: &mut usize) -> Result<(), TooComplex> {
        let mut spend = |work| {
            budget
                .checked_sub(work)
                .map(|left| *budget = left)
                .ok_or(TooComplex)
        };
        let mut next = 0;
        while next < self.activations.len() {
            spend(ACTIVATION_COST + self.find_targets(ActivationId(next)))?;
            next += 1;
        }
        let mut waiting: VecDeque<_> = (0..next).rev().collect();
        let mut is_waiting = vec![true; next];
        while let Some(id) = waiting.pop_front() {
            is_waiting[id] = false;
            let (findings, work) = Walk::run(self, &self.activations[id]);
            spend(work)?;
            let activation = &mut self.activations[id];
            if std::mem::replace(&mut activation.findings, findings).exits
                != activation.findings.exits
            {
                let dependents = activation.dependents.iter().map(|dependent| dependent.0);
                waiting.extend(
                    dependents.filter(|&each| !std::mem::replace(&mut is_waiting[each], true)),
                );
            }
        }
        Ok(())
    }

    /// Lets `state` reach an activation, and through it all that it calls.
    pub fn reach(&mut self, id: ActivationId, state: State) {
        let mut waiting = vec![(id, state)];
        while let Some((id, state)) = waiting.pop() {
            let Activation {
                incoming, findings, ..
            } = &mut self.activations[id.0];
            if incoming.absorb(state) {
                waiting.extend(
                    findings
                        .calls
                        .iter()
                        .map(|&(callee, at_call)| (callee, at_call.given(*incoming))),
                );
            }
        }
    }

    /// Gives how many there are.
    fn find_targets(&mut self, id: ActivationId) -> usize {
        let context = self.activations[id.0].context.clone();
        let calls = &self.graph[context.method].calls;
        let (mut all, mut bounds, mut own) = (Vec::new(), vec![0], Vec::new());
        let mut count = 0;
        for call in calls {
            // The call that a closure makes stands before the call that passes the closure.
            let closure = call
                .proceeds_to
                .and_then(|body| all.get(bounds[body]).copied());
            let proceed = closure
                .or(context.proceed)
                .filter(|&target| self.depth(target) < MAX_PROCEED_DEPTH);
            let dispatched = self.dispatch(call, &context.names);
            let methods = dispatched
                .as_ref()
                .map_or(&call.targets[..], Option::as_slice);
            let is_open = dispatched.map_or(call.is_open, |method| method.is_none());
            let targets = methods
                .iter()
                .map(|&method| self.target(method, call, &context.names, proceed));
            own.extend(targets.chain(is_open.then_some(Target::Outside)));
            count += own.len();
            own.sort_unstable();
            own.dedup();
            all.append(&mut own);
            bounds.push(all.len());
        }
        for target in all.iter().chain(&context.proceed) {
            if let Target::Activation(callee) = target
                && self.activations[callee.0].dependents.last() != Some(&id)
            {
                self.activations[callee.0].dependents.push(id);
            }
        }
        self.activations[id.0].targets = all;
        self.activations[id.0].bounds = bounds;
        count
    }

    fn depth(&self, target: Target) -> usize {
        let outer = |target: &Target| match target {
            Target::Activation(id) => self.activations[id.0].context.proceed,
            _ => None,
        };
        std::iter::successors(Some(target), outer).count()
    }

    /// A virtual call on the object itself has one target, since its class is known.
    fn dispatch(&self, call: &Call, names: &[Object]) -> Option<Option<MethodId>> {
        let selector = call.selector?;
        let class = self.subject.as_ref()?.0.class?;
        let is_receiver = names.contains(&call.receiver()?);
        is_receiver.then(|| {
            self.graph.program.dispatch(
                self.graph.lineage(class),
                selector.name,
                selector.descriptor,
            )
        })
    }

    fn target(
        &mut self,
        method: MethodId,
        call: &Call,
        names: &[Object],
        proceed: Option<Target>,
    ) -> Target {
        let proceed = proceed.filter(|_| self.graph.may_proceed(method));
        let mut passed = Vec::new();
        if let Some((subject, idle)) = &self.subject {
            if subject.touches.has_method(method) {
                passed.extend(names.iter().filter(|name| name.base == Base::Global));
                for binding in &call.bindings {
                    passed.extend(
                        names
                            .iter()
                            .filter_map(|name| name.renamed(&binding.outer, binding.inner)),
                    );
                }
                let fits = |name| {
                    subject
                        .class
                        .is_none_or(|class| self.graph.may_be(method, name, class))
                };
                passed.retain(|&name| subject.touches.contains((method, name)) && fits(name));
                passed.sort_unstable();
                passed.dedup();
            }
            if passed.is_empty() && proceed.is_none() {
                return Target::Idle(idle.by_method[method.as_usize()]);
            }
        }
        Target::Activation(self.intern(Context {
            method,
            names: passed,
            proceed,
        }))
    }
}
