//! One run of the join point, under one case and the start of one order.
//!
//! A run is never suspended. Where it needs the next advice or the answer to a question it stops,
//! and is later made again from the beginning. Advice is short, so that costs less than copying.

mod calls;
mod chain;
mod containers;
mod heap;
mod instructions;
mod join_point;
mod library;
mod outcome;
mod summaries;
mod text;

use std::collections::BTreeMap;

use pickglass_classfile::{FieldType, InstructionIndex, MethodDescriptor};
use pickglass_program::MethodId;
use rustc_hash::FxHashMap;

use self::chain::Level;
use self::heap::Heap;
pub(super) use self::outcome::{Call, Hidden, Key, Visible, Writes};
use super::plan::Plan;
use super::values::{Facts, Function, Name, Node, Question, Term, Terms, Types, class_of, unboxed};

/// How much code that is not simulated is taken to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// Only what it is likely to, so that a difference is real. The method leaves alone the fields
    /// that only advice writes, and calls that cannot be seen write no fields.
    Hopeful,
    /// All that it could, so that agreement is real.
    Wary,
    /// As `Wary`, with any other advice both around these and inside them.
    Surrounded,
}

/// What advice has been seen to do, in any run so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Traits {
    /// It writes, changes an argument or a result, or calls what cannot be seen.
    pub changes: bool,
    /// It skips or repeats the method, or changes whether it throws.
    pub steers: bool,
    /// It puts another object, or null, where other advice may find it.
    pub rebinds: bool,
    /// It takes for granted that an object is there, or is of some class.
    pub assumes: bool,
    pub changes_arguments: bool,
    /// It reads the arguments that Spring keeps for all advice but around advice.
    pub reads_exposed: bool,
}

/// What lasts from one run to the next.
pub(super) struct World<'p> {
    pub plan: &'p Plan,
    pub types: &'p Types<'p>,
    pub terms: Terms,
    pub facts: Facts,
    pub mode: Mode,
    pub traits: Traits,
    /// Where each call that cannot be seen was first met.
    pub places: FxHashMap<Name, String>,
    /// How many more instructions may be simulated, in all runs together.
    pub fuel: usize,
}

/// Why a run, or a part of one, does not simply return.
pub(super) enum Exit {
    Throw(Term),
    Ask(Question),
    Lost(String),
    /// It has come to the end of the order that it was given.
    Waiting(Box<Key>),
}

type Flow<T> = Result<T, Exit>;

/// Values of the join point, each as an object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operands {
    pub this: Term,
    pub target: Term,
    pub arguments: Vec<Term>,
}

pub(super) struct Run<'w, 'p> {
    world: &'w mut World<'p>,
    signature: MethodDescriptor<'p>,
    order: &'w [usize],
    is_complete: bool,
    heap: Heap,
    logs: Vec<Term>,
    calls: Vec<Call>,
    hidden: Vec<Hidden>,
    /// The number of the open transaction.
    transaction: Option<usize>,
    /// Those that the outermost advice is given.
    given: Operands,
    /// What AspectJ's `thisJoinPoint` has, or Spring's outermost invocation.
    exposed: Operands,
    /// Spring copies `exposed` once, for all advice but around advice.
    exposed_array: Option<Term>,
    /// The arguments that Spring last matched, by pointcut.
    matched: BTreeMap<Name, Vec<Term>>,
    /// For each advice that is running.
    levels: BTreeMap<usize, Level>,
    /// The state when the first advice that has yet to end began.
    suspended: Option<Key>,
    advice: usize,
    /// How many objects and readings each advice has made.
    counts: BTreeMap<usize, usize>,
    at: Option<(MethodId, InstructionIndex)>,
    depth: usize,
    instructions: usize,
}

impl<'p> Run<'_, 'p> {
    fn terms(&mut self) -> &mut Terms {
        &mut self.world.terms
    }

    fn simple(&mut self, term: Term) -> Term {
        self.world.facts.simplify(term, &mut self.world.terms)
    }

    fn node(&mut self, term: Term) -> Node {
        let simple = self.simple(term);
        self.world.terms[simple].clone()
    }

    fn constant(&mut self, term: Term) -> Option<i64> {
        let simple = self.simple(term);
        self.world.terms.constant(simple)
    }

    fn holds(&mut self, question: Question) -> Flow<bool> {
        let World {
            facts,
            terms,
            types,
            ..
        } = self.world;
        facts.settle(&question, terms, types).map_err(Exit::Ask)
    }

    fn is_true(&mut self, value: Term) -> Flow<bool> {
        let zero = self.terms().int(0);
        Ok(!self.holds(Question::Equal(value, zero))?)
    }

    fn is_null(&mut self, value: Term) -> Flow<bool> {
        self.holds(Question::Same(value, Term::NULL))
    }

    fn truth(&mut self, value: bool) -> Term {
        self.terms().int(value.into())
    }

    fn is_instance(&mut self, value: Term, class: &str) -> Flow<bool> {
        match (
            self.holds(Question::Instance(value, class.into())),
            self.node(value),
        ) {
            (Err(_), Node::New { class: own, .. }) => Err(self.lost(&format!(
                "tests a `{}`, whose supertypes are not known",
                own.replace('/', ".")
            ))),
            (answer, _) => answer,
        }
    }

    /// Such as `Audit.java:17`.
    fn place(&self) -> Option<String> {
        let (program, (method, at)) = (self.world.types.program, self.at?);
        let file = program[program[method].class]
            .source
            .as_ref()?
            .rsplit('/')
            .next()?;
        Some(format!("{file}:{}", program.line(method, at)?))
    }

    /// `deed` says what the advice does.
    fn lost(&self, deed: &str) -> Exit {
        let place = self
            .place()
            .map_or(String::new(), |it| format!(", at {it}"));
        Exit::Lost(format!(
            "`{}` {deed}{place}",
            self.world.plan.advice[self.advice].name
        ))
    }

    /// Throws one of `java.lang`'s exceptions.
    fn raise(&mut self, name: &str) -> Exit {
        Exit::Throw(self.create(&format!("java/lang/{name}")))
    }

    fn next_count(&mut self) -> usize {
        let count = self.counts.entry(self.advice).or_default();
        std::mem::replace(count, *count + 1)
    }

    fn create(&mut self, class: &str) -> Term {
        let (advice, nth) = (self.advice, self.next_count());
        self.terms().add(Node::New {
            class: class.into(),
            advice,
            nth,
        })
    }

    /// An object that is not known to be null is taken not to be.
    fn dereference(&mut self, object: Term) -> Flow<Term> {
        match self.is_null(object) {
            Ok(true) => return Err(self.raise("NullPointerException")),
            known => self.world.traits.assumes |= known.is_err(),
        }
        Ok(self.simple(object))
    }

    fn boxed(&mut self, value: Term, of: &str) -> Term {
        let &[primitive] = of.as_bytes() else {
            return value;
        };
        let (terms, primitive) = (&mut self.world.terms, char::from(primitive));
        match &terms[value] {
            Node::Apply {
                function: Function::Unbox,
                operands,
                ..
            } if unboxed(class_of(&terms.descriptor(operands[0]))) == Some(primitive) => {
                operands[0]
            }
            _ => terms.add(Node::Boxed(primitive, value)),
        }
    }

    /// As the weaver does it, which takes null for zero.
    fn unboxed(&mut self, value: Term, of: FieldType) -> Term {
        match (of.descriptor(), self.simple(value)) {
            (of, _) if of.len() > 1 => value,
            (of, Term::NULL) => self.terms().zero(of),
            (of, value) => self.terms().apply(Function::Unbox, vec![value], of),
        }
    }

    /// Values can double in size with each instruction.
    fn bounded(&mut self, term: Term) -> Flow<Term> {
        const MAX_DEPTH: u32 = 100;
        const MAX_PARTS: usize = 256;
        const MAX_TEXT: usize = 100_000;
        let terms = &self.world.terms;
        let parts = terms[term].parts();
        let is_long = |it: &Term| matches!(&terms[*it], Node::Text(text) if text.len() > MAX_TEXT);
        match terms.depth(term) > MAX_DEPTH
            || parts.len() > MAX_PARTS
            || parts.iter().chain([&term]).any(is_long)
        {
            true => Err(self.lost("works out a value that is too large to follow")),
            false => Ok(term),
        }
    }
}
