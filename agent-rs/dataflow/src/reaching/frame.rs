//! The frame of one variable for objects of one class: where their lives begin, and every way
//! in by which the variable can be touched afterwards.

use pickglass_program::MethodId;
use rustc_hash::FxHashSet;

use super::solver::Subject;
use super::touches::{Touch, in_callers};
use crate::graph::{Base, Graph, Object};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A constructor, or for a static variable the class initialiser. It is not entered again.
    Birth,
    /// A method that can be called on, or with, the object at any time.
    Entry,
    /// A method that makes or fetches the object itself.
    Local,
}

pub struct Start {
    pub method: MethodId,
    pub name: Object,
    pub kind: Kind,
}

pub struct Frame<'a, 'f> {
    pub graph: &'f Graph<'a>,
    pub subject: Subject<'f>,
}

impl Frame<'_, '_> {
    /// Follows the object of each access up through the callers, until it is made or fetched
    /// there, or the method is one that anybody may call.
    pub fn starts(&self, accesses: &[Touch]) -> Vec<Start> {
        let graph = self.graph;
        let mut waiting = [&self.seeds(), accesses].concat();
        let mut seen = FxHashSet::default();
        let mut starts = Vec::new();
        while let Some((method, name)) = waiting.pop() {
            let fits = self
                .subject
                .class
                .is_none_or(|class| graph.may_be(method, name, class));
            if !fits || !graph.is_reachable(method) || !seen.insert((method, name)) {
                continue;
            }
            let kind = self.kind(method, name).or_else(|| {
                let callers = || in_callers(graph, (method, name));
                waiting.extend(callers().flatten());
                callers()
                    .any(|caller| caller.is_none())
                    .then_some(Kind::Entry)
            });
            starts.extend(kind.map(|kind| Start { method, name, kind }));
        }
        starts
    }

    /// The class's own methods: even one with no access of its own may leave the default value,
    /// or catch an exception between two defs of a method that it calls.
    fn seeds(&self) -> Vec<Touch> {
        let (graph, program) = (self.graph, self.graph.program);
        let Some(class) = self.subject.class else {
            let methods = program[program[self.subject.variable].class].methods();
            let matters = |&method: &MethodId| {
                self.subject.touches.contains((method, Object::GLOBAL))
                    || program[method].info.name() == "<clinit>"
            };
            return methods
                .filter(matters)
                .map(|method| (method, Object::GLOBAL))
                .collect();
        };
        let inherited = graph
            .lineage(class)
            .iter()
            .flat_map(|&each| program[each].methods());
        let own = inherited.filter(|&method| match program[method].info.name() {
            "<init>" => program[method].class == class,
            _ => {
                self.subject.touches.contains((method, Object::THIS))
                    && !program[method].info.access().is_static()
            }
        });
        own.map(|method| (method, Object::THIS)).collect()
    }

    /// `None` where only the callers know.
    fn kind(&self, id: MethodId, name: Object) -> Option<Kind> {
        let program = self.graph.program;
        let method = &program[id];
        let is_receiver = name == Object::THIS && !method.info.access().is_static();
        let kind = match (name.base, method.info.name()) {
            (Base::Result(_) | Base::Merge(..), _) => return Some(Kind::Local),
            (_, "<clinit>")
                if name == Object::GLOBAL
                    && method.class == program[self.subject.variable].class =>
            {
                Kind::Birth
            }
            (_, "<init>") if is_receiver => {
                (self.subject.class == Some(method.class)).then_some(Kind::Birth)?
            }
            _ if is_receiver && self.is_overridden(id) => return None,
            _ => Kind::Entry,
        };
        self.graph.is_entry(id).then_some(kind)
    }

    fn is_overridden(&self, method: MethodId) -> bool {
        let (graph, info) = (self.graph, self.graph.program[method].info);
        let chosen = |class| {
            graph
                .program
                .dispatch(graph.lineage(class), info.name(), info.descriptor())
        };
        !info.access().is_private()
            && self
                .subject
                .class
                .is_some_and(|class| chosen(class) != Some(method))
    }
}
