//! Finds the branches and handlers whose purpose is to fail a test, or to throw.

use pickglass_classfile::{Code, ConstantPool, Handler, Instruction, InstructionIndex};
use pickglass_program::{Block, BlockId, Flow};

/// The blocks that cannot but come to one of some instructions, and the branches that lead to them.
pub struct Guards {
    /// For each such block, the instruction.
    doomed: Vec<Option<InstructionIndex>>,
    /// A `try` block that ends in `fail()` is meant to throw first, so entering it is no failure.
    starts_try: Vec<bool>,
    guarded: Vec<Option<InstructionIndex>>,
}

impl Guards {
    pub fn new(code: &Code, flow: &Flow, ends: &[InstructionIndex]) -> Self {
        let count = flow.blocks.len();
        let mut guards = Self {
            doomed: vec![None; count],
            starts_try: vec![false; count],
            guarded: vec![None; count],
        };
        if ends.is_empty() {
            return guards;
        }
        for handler in code.handlers.iter().filter(|it| it.catch_type.is_some()) {
            guards.starts_try[flow.block_of(handler.start).as_usize()] = true;
        }
        for &end in ends.iter().rev() {
            guards.doomed[flow.block_of(end).as_usize()] = Some(end);
        }
        // Compilers lay these out forwards, so one pass backwards is enough.
        for (index, block) in flow.blocks.iter().enumerate().rev() {
            let mut onward = block.successors.iter().map(|&next| guards.entering(next));
            if guards.doomed[index].is_none() && onward.clone().all(|end| end.is_some()) {
                guards.doomed[index] = onward.next().flatten();
            } else if block.successors.len() > 1 {
                guards.guarded[index] =
                    (onward.flatten().next()).or_else(|| guards.chained(code, flow, block));
            }
        }
        guards
    }

    /// What entering a block is sure to lead to.
    pub fn entering(&self, block: BlockId) -> Option<InstructionIndex> {
        self.doomed[block.as_usize()].filter(|_| !self.starts_try[block.as_usize()])
    }

    /// What the branch that ends a block decides on.
    pub fn guarded_by(&self, block: BlockId) -> Option<InstructionIndex> {
        self.guarded[block.as_usize()]
    }

    /// What would have come next if this handler had not caught an exception.
    pub fn averted_by(&self, handler: &Handler, flow: &Flow) -> Option<InstructionIndex> {
        let last = flow.block_of(InstructionIndex(handler.end.0.checked_sub(1)?));
        self.doomed[last.as_usize()].filter(|_| handler.catch_type.is_some())
    }

    /// For a branch that is an earlier part of a guard's condition, as `a` is in `a && b`.
    fn chained(&self, code: &Code, flow: &Flow, block: &Block) -> Option<InstructionIndex> {
        let &[one, other] = &block.successors[..] else {
            return None;
        };
        [(one, other), (other, one)]
            .into_iter()
            .find_map(|(next, rest)| {
                let is_condition = flow[next].instructions().all(|at| {
                    !matches!(
                        code[at],
                        Instruction::Store { .. } | Instruction::Increment { .. }
                    )
                });
                let rejoins = flow[next].successors.contains(&rest)
                    || self.guarded_by(rest).is_some()
                        && flow[next]
                            .successors
                            .iter()
                            .any(|it| flow[rest].successors.contains(it));
                self.guarded_by(next).filter(|_| is_condition && rejoins)
            })
    }
}

/// The class of the exception that a `throw` makes on the spot.
pub fn thrown_class<'a>(
    code: &Code,
    pool: &'a ConstantPool,
    at: InstructionIndex,
) -> Option<&'a str> {
    let Instruction::Invoke { index, .. } = code[InstructionIndex(at.0.checked_sub(1)?)] else {
        return None;
    };
    let member = pool.member(index).ok()?;
    (member.name == "<init>").then_some(member.owner)
}

pub fn is_assertion_error(class: &str) -> bool {
    [
        "AssertionError",
        "AssertionFailedError",
        "ComparisonFailure",
    ]
    .iter()
    .any(|name| class.ends_with(name))
}
