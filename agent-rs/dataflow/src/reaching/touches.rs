//! The methods that touch a variable, themselves or by their calls, each with its name for the object.

use std::collections::VecDeque;

use pickglass_program::{MethodId, VariableId};
use rustc_hash::FxHashSet;

use crate::graph::{Access, Base, Graph, Object, Step};
use crate::limits::MAX_CALLERS;

pub type Touch = (MethodId, Object);

#[derive(Default)]
pub struct Touches {
    names: FxHashSet<Touch>,
    methods: FxHashSet<MethodId>,
}

/// The accesses in these methods that `wanted` accepts.
pub fn direct(
    graph: &Graph,
    variable: VariableId,
    methods: &[MethodId],
    wanted: fn(&Access) -> bool,
) -> Vec<Touch> {
    let of = |&method: &MethodId| {
        graph[method].steps().filter_map(move |step| match step {
            Step::Access(access) if access.variable == variable && wanted(access) => {
                Some((method, access.object))
            }
            _ => None,
        })
    };
    methods.iter().flat_map(of).collect()
}

/// For each call of the method, the caller with its own name for the object, if it has one.
pub fn in_callers<'g>(
    graph: &'g Graph,
    (method, name): Touch,
) -> impl Iterator<Item = Option<Touch>> + 'g {
    let comes_from_caller = matches!(name.base, Base::Parameter(_) | Base::Global);
    let callers = if comes_from_caller {
        graph.callers(method)
    } else {
        &[]
    };
    callers.iter().map(move |&(caller, call)| match name.base {
        Base::Parameter(_) => {
            let mut bindings = graph[caller].calls[call].bindings.iter();
            let binding = bindings.rfind(|binding| name.starts_with(&binding.inner))?;
            Some((caller, name.renamed(&binding.inner, binding.outer)?))
        }
        _ => Some((caller, name)),
    })
}

impl Touches {
    /// Adds these and their callers, nearest first. Past [`MAX_CALLERS`] it stops at entries,
    /// which the frame calls in any case.
    pub fn add_with_callers(&mut self, graph: &Graph, direct: &[Touch]) {
        let mut found: FxHashSet<_> = direct.iter().copied().collect();
        let enough = found.len() + MAX_CALLERS;
        let mut waiting: VecDeque<_> = direct.iter().copied().collect();
        while let Some(touch) = waiting.pop_front() {
            if found.len() < enough || !graph.is_entry(touch.0) {
                waiting.extend(
                    in_callers(graph, touch)
                        .flatten()
                        .filter(|&each| found.insert(each)),
                );
            }
        }
        self.methods.extend(found.iter().map(|(method, _)| *method));
        self.names.extend(found);
    }

    pub fn contains(&self, touch: Touch) -> bool {
        self.names.contains(&touch)
    }

    pub fn has_method(&self, method: MethodId) -> bool {
        self.methods.contains(&method)
    }
}
