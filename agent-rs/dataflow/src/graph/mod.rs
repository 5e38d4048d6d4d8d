//! The interprocedural graph: each method reduced to the steps that bear on state variables.

mod arguments;
mod body;
mod builder;
mod callbacks;
mod entries;
mod exceptions;
mod fluent;
mod objects;
mod targets;

use pickglass_classfile::{InstructionIndex, MemberRef};
use pickglass_program::idioms::HandlerKind;
use pickglass_program::{BlockId, ClassIndex, MethodId, Program, VariableId};

pub use exceptions::{Catches, Exception};
pub use objects::{Base, Object};

use crate::sites::Sites;

pub enum Step<'a> {
    Access(Access),
    /// This instruction gives a value that may be another object than when it last ran.
    Produce(InstructionIndex),
    /// A field that leads to objects is assigned.
    Replace(Object),
    /// By its index in [`MethodGraph::calls`].
    Call(usize),
    /// Lambdas that the next call may run, in any order and any number of times.
    Callbacks(Vec<usize>),
    /// `certain` is false where advice hands its join point to other code.
    Proceed {
        certain: bool,
    },
    /// An explicit exception ends the path. Past an implicit one, it goes on.
    Raise(Exception<'a>),
    Return,
}

pub struct Access {
    pub variable: VariableId,
    pub object: Object,
    /// The class that the instruction takes the object for.
    pub class: Option<ClassIndex>,
    /// The use, by its index among the variable's.
    pub used: Option<usize>,
    pub writes: bool,
    /// The def, by its index. A write that has none, as in generated code, only ends the last.
    pub definition: Option<usize>,
}

pub struct Call<'a> {
    /// Empty for code outside the program.
    pub targets: Vec<MethodId>,
    /// Whether code outside the program may run instead.
    pub is_open: bool,
    /// For a virtual call, what it looks up in the receiver's class.
    pub selector: Option<MemberRef<'a>>,
    /// Of two for one parameter, the later is the more exact.
    pub bindings: Vec<Binding>,
    /// For a call to around advice with a closure, the call that `proceed` then makes.
    pub proceeds_to: Option<usize>,
    pub is_constructor: bool,
}

impl Call<'_> {
    pub fn receiver(&self) -> Option<Object> {
        let first = self
            .bindings
            .first()
            .filter(|first| first.inner == Object::THIS);
        first.map(|binding| binding.outer)
    }
}

/// One object's names in a callee and in its caller.
#[derive(Clone, Copy)]
pub struct Binding {
    pub inner: Object,
    pub outer: Object,
}

pub struct Handler<'a> {
    pub catch_type: Option<&'a str>,
    pub kind: HandlerKind,
    pub block: BlockId,
}

pub struct Node<'a> {
    pub steps: Vec<Step<'a>>,
    pub successors: Vec<BlockId>,
    pub handlers: Vec<Handler<'a>>,
}

#[derive(Default)]
pub struct MethodGraph<'a> {
    /// By block. Empty for a method with no code.
    pub nodes: Vec<Node<'a>>,
    pub calls: Vec<Call<'a>>,
    /// The methods behind the lambdas that may be kept, and so called at any later time.
    pub kept_lambdas: Vec<MethodId>,
    /// The `new` instructions for classes of the program.
    pub allocations: Vec<Allocation>,
}

#[derive(Clone, Copy)]
pub struct Allocation {
    pub at: InstructionIndex,
    pub class: ClassIndex,
    /// Whether code that runs later can get hold of the object.
    pub escapes: bool,
}

impl MethodGraph<'_> {
    pub fn steps(&self) -> impl Iterator<Item = &Step<'_>> {
        self.nodes.iter().flat_map(|node| &node.steps)
    }

    pub fn allocation(&self, at: InstructionIndex) -> Option<Allocation> {
        let found = self.allocations.binary_search_by_key(&at, |each| each.at);
        found.ok().map(|index| self.allocations[index])
    }
}

pub struct Graph<'a> {
    pub program: &'a Program<'a>,
    methods: Vec<MethodGraph<'a>>,
    lineages: Vec<Vec<ClassIndex>>,
    fields: objects::Fields<'a>,
    /// For each method, the reachable calls to it: the caller, and the index of the call there.
    callers: Vec<Vec<(MethodId, usize)>>,
    is_entry: Vec<bool>,
    is_reachable: Vec<bool>,
    may_proceed: Vec<bool>,
}

impl<'a> Graph<'a> {
    pub fn new(program: &'a Program<'a>, sites: &Sites) -> Self {
        let count = program.methods().len();
        let mut graph = Graph {
            program,
            methods: Vec::with_capacity(count),
            lineages: program
                .classes()
                .map(|class| program.lineage(class))
                .collect(),
            fields: objects::Fields::default(),
            callers: vec![Vec::new(); count],
            is_entry: vec![false; count],
            is_reachable: vec![false; count],
            may_proceed: vec![false; count],
        };
        let mut targets = targets::Targets::new(program, &graph.lineages);
        for class in program.classes() {
            let bootstraps = program[class].file.bootstrap_methods().unwrap_or_default();
            for method in program[class].methods() {
                let built = builder::build(
                    program,
                    method,
                    &bootstraps,
                    sites,
                    &mut targets,
                    &mut graph.fields,
                );
                graph.methods.push(built.unwrap_or_default());
            }
        }
        graph.find_entries();
        graph.find_proceeding_methods();
        graph
    }

    pub fn lineage(&self, class: ClassIndex) -> &[ClassIndex] {
        &self.lineages[class.0 as usize]
    }

    pub fn callers(&self, method: MethodId) -> &[(MethodId, usize)] {
        &self.callers[method.as_usize()]
    }

    /// Whether code that is not in the graph, such as a test, can call it.
    pub fn is_entry(&self, method: MethodId) -> bool {
        self.is_entry[method.as_usize()]
    }

    pub fn is_reachable(&self, method: MethodId) -> bool {
        self.is_reachable[method.as_usize()]
    }

    /// Whether it, or a method that it calls, proceeds with a join point that it was given.
    pub fn may_proceed(&self, method: MethodId) -> bool {
        self.may_proceed[method.as_usize()]
    }

    fn find_proceeding_methods(&mut self) {
        let proceeds = |step: &Step| matches!(step, Step::Proceed { .. });
        let methods = self.program.methods();
        let mut waiting: Vec<_> = methods
            .filter(|&method| self[method].steps().any(proceeds))
            .collect();
        while let Some(method) = waiting.pop() {
            if !std::mem::replace(&mut self.may_proceed[method.as_usize()], true) {
                let callers = self.callers(method).iter();
                let passing = callers
                    .filter(|&&(caller, call)| self[caller].calls[call].proceeds_to.is_none());
                waiting.extend(passing.map(|&(caller, _)| caller));
            }
        }
    }
}

impl<'a> std::ops::Index<MethodId> for Graph<'a> {
    type Output = MethodGraph<'a>;

    fn index(&self, method: MethodId) -> &MethodGraph<'a> {
        &self.methods[method.as_usize()]
    }
}
