//! A method's basic blocks.

use pickglass_classfile::{Code, Instruction, InstructionIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

impl BlockId {
    pub const ENTRY: Self = BlockId(0);

    pub const fn as_usize(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub start: InstructionIndex,
    pub end: InstructionIndex,
    /// Where control goes when nothing is thrown, without repeats. A `jsr` goes to its
    /// subroutine, and a `ret` to the instruction after any `jsr`.
    pub successors: Vec<BlockId>,
}

impl Block {
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = InstructionIndex> + use<> {
        (self.start.0..self.end.0).map(InstructionIndex)
    }
}

/// Blocks also end where a handler's range does, so the same handlers cover all of a block.
#[derive(Clone, Debug)]
pub struct Flow {
    pub blocks: Vec<Block>,
}

impl Flow {
    pub fn new(code: &Code) -> Self {
        let mut starts = vec![InstructionIndex(0), code.end()];
        let mut continuations = Vec::new();
        for (at, instruction) in code.iter() {
            let known = starts.len();
            starts.extend(instruction.targets());
            if starts.len() > known || !instruction.falls_through() {
                starts.push(at.next());
            }
            if matches!(instruction, Instruction::Jsr(_)) {
                continuations.push(at.next());
            }
        }
        for handler in &code.handlers {
            starts.extend([handler.start, handler.end, handler.handler]);
        }
        starts.sort_unstable();
        starts.dedup();

        let block_at = |at: InstructionIndex| {
            let found = starts.binary_search(&at).ok().filter(|_| at < code.end());
            found.map(|index| BlockId(index as u32))
        };
        let blocks = starts.windows(2).map(|bounds| {
            let (start, end) = (bounds[0], bounds[1]);
            let last = &code[InstructionIndex(end.0 - 1)];
            let onward: &[InstructionIndex] = match last {
                Instruction::Jsr(_) => &[],
                Instruction::Ret { .. } => &continuations,
                _ if last.falls_through() => &[end],
                _ => &[],
            };
            let targets = last.targets().chain(onward.iter().copied());
            let mut successors: Vec<_> = targets.filter_map(block_at).collect();
            successors.sort_unstable();
            successors.dedup();
            Block {
                start,
                end,
                successors,
            }
        });
        Flow {
            blocks: blocks.collect(),
        }
    }

    /// The block that holds an instruction.
    pub fn block_of(&self, at: InstructionIndex) -> BlockId {
        BlockId(self.blocks.partition_point(|block| block.start <= at) as u32 - 1)
    }
}

impl std::ops::Index<BlockId> for Flow {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.as_usize()]
    }
}
