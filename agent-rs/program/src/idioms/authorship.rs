//! Which of a method's instructions and decisions the author wrote.

use pickglass_classfile::{Code, Instruction, InstructionIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{MethodId, Program};

/// One way out of a conditional or a switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: InstructionIndex,
    pub to: InstructionIndex,
}

/// One of the things that a decision in the source can lead to. Any of its edges takes it.
pub type Outcome = Vec<Edge>;

/// What the filters found in one method.
pub struct Authorship {
    generated: Vec<bool>,
    originals: Vec<InstructionIndex>,
    outcomes: FxHashMap<InstructionIndex, Vec<Outcome>>,
}

impl Authorship {
    /// The method must have code.
    pub fn of(program: &Program, method: MethodId) -> Self {
        let length = (program[method].code.as_ref()).map_or(0, |code| code.end().0);
        Authorship {
            generated: vec![false; length as usize],
            originals: (0..length).map(InstructionIndex).collect(),
            outcomes: FxHashMap::default(),
        }
    }

    pub fn is_authored(&self, at: InstructionIndex) -> bool {
        !self.generated[at.as_usize()]
    }

    /// The first of the instruction's copies in this method, which may be itself.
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
            Some(outcomes) => outcomes.clone(),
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
