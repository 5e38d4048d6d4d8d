//! Which of a method's instructions and decisions the author wrote.

use pickglass_classfile::{Code, Handler, Instruction, InstructionIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{java, kotlin, woven};
use crate::{MethodId, Program};

/// One way out of a conditional or a switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: InstructionIndex,
    pub to: InstructionIndex,
}

/// One of the things that a decision in the source can lead to. Any of its edges takes it.
pub type Outcome = Vec<Edge>;

/// Why a handler is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandlerKind {
    /// For a `catch`, a `finally` or a try-with-resources in the source.
    Authored,
    /// To call after-throwing advice.
    AfterThrowing,
    /// For plain after advice, the clean-up of `cflow` or a per-clause, `declare soft`,
    /// `synchronized`, a record pattern or an aspect's class initialiser.
    Generated,
}

/// A call or field access that around advice took the place of. The statement has run once it gets
/// to the advice, whether or not that proceeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interception {
    /// The around body that was cut out here. Nothing else of the author's is in it.
    pub body: MethodId,
    /// Where the call or access is now, with its line. Further advice moves it to a further body.
    pub shadow: (MethodId, InstructionIndex),
}

/// What the filters found in one method.
pub struct Authorship {
    pub(super) generated: Vec<bool>,
    pub(super) originals: Vec<InstructionIndex>,
    /// For the decisions whose outcomes are not simply their destinations.
    pub(super) outcomes: FxHashMap<InstructionIndex, Vec<Outcome>>,
    pub(super) interceptions: FxHashMap<InstructionIndex, Interception>,
    /// By the handler's first instruction. One that is not here is the author's.
    pub(super) handlers: FxHashMap<InstructionIndex, HandlerKind>,
    pub(super) is_implied: bool,
}

impl Authorship {
    pub fn of(program: &Program, method: MethodId) -> Self {
        let Some(mut reading) = woven::read(program, method) else {
            return Authorship::untouched(InstructionIndex(0));
        };
        kotlin::filter(&mut reading);
        java::filter(&mut reading);
        reading.found
    }

    pub(super) fn untouched(end: InstructionIndex) -> Self {
        Authorship {
            generated: vec![false; end.as_usize()],
            originals: (0..end.0).map(InstructionIndex).collect(),
            outcomes: FxHashMap::default(),
            interceptions: FxHashMap::default(),
            handlers: FxHashMap::default(),
            is_implied: false,
        }
    }

    /// Whether the whole method has nothing of the author's to test, as a record's plain accessor.
    pub(crate) fn is_implied(&self) -> bool {
        self.is_implied
    }

    /// What a call that the weaver wrote stands for. It is the author's if the shadow was.
    pub fn interception(&self, at: InstructionIndex) -> Option<Interception> {
        self.interceptions.get(&at).copied()
    }

    pub fn handler_kind(&self, handler: &Handler) -> HandlerKind {
        let kind = self.handlers.get(&handler.handler);
        kind.copied().unwrap_or(HandlerKind::Authored)
    }

    /// The loads and stores with which the weaver moves the author's operands may pass for the
    /// author's, but only on a line that is already running.
    pub fn is_authored(&self, at: InstructionIndex) -> bool {
        !self.generated[at.as_usize()]
    }

    /// The one that stands for all of an instruction's copies in this method, which may be itself.
    /// Loads, stores, constants and jumps that decide nothing always stand for themselves.
    pub fn original(&self, mut at: InstructionIndex) -> InstructionIndex {
        while self.originals[at.as_usize()] != at {
            at = self.originals[at.as_usize()];
        }
        at
    }

    /// What an instruction decides between: two or more outcomes, or none. Their order is the
    /// same in every copy.
    pub fn outcomes(&self, code: &Code, at: InstructionIndex) -> Vec<Outcome> {
        let plain = |to| vec![Edge { from: at, to }];
        match self.outcomes.get(&at) {
            Some(outcomes) if outcomes.len() > 1 => outcomes.clone(),
            Some(_) => Vec::new(),
            None => destinations(code, at).into_iter().map(plain).collect(),
        }
    }
}

/// The different places that an instruction can lead to, if there are two or more. The way on
/// from a conditional comes first, and so does the default of a switch.
pub fn destinations(code: &Code, at: InstructionIndex) -> Vec<InstructionIndex> {
    match code[at] {
        Instruction::Branch { target, .. } if target != at.next() => vec![at.next(), target],
        Instruction::Switch(_) => {
            let mut seen = FxHashSet::default();
            let targets: Vec<_> = code[at].targets().filter(|&to| seen.insert(to)).collect();
            if targets.len() > 1 {
                targets
            } else {
                Vec::new()
            }
        }
        _ => Vec::new(),
    }
}
