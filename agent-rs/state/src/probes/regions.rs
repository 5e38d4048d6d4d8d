//! Where control taint holds: from a branch to its *join*, the first block that all of its ways
//! reach (its immediate post-dominator).
//!
//! The blocks between are a *region*, and regions nest. So a method needs one label for each depth
//! of nesting, which holds the conditions of that region and of all around it. Nothing has to run
//! at a join: the blocks from there on simply read the label of a lesser depth.

use pickglass_classfile::{Code, ConstantPool, Instruction, InstructionIndex};
use pickglass_program::{BlockId, Flow};

use super::guards::{Guards, thrown_class};

/// A handler is a region whose condition is the exception.
#[derive(Clone, Copy)]
pub struct Catch {
    /// The depth at the start of the `try` block.
    pub outer: usize,
    pub own: usize,
}

pub struct Regions {
    /// For each block.
    pub depths: Vec<usize>,
    /// For each block that branches, the depth of the region that it decides on.
    pub opened: Vec<Option<usize>>,
    pub catches: Vec<Option<Catch>>,
    /// For each block, where control can go from it. The number of blocks stands for the exit.
    pub ways: Vec<Vec<usize>>,
    /// For each block, the first that all of those reach.
    pub joins: Vec<usize>,
    /// For each block, the locals that are live at its start.
    live: Vec<Locals>,
    /// For each block, the locals that are live at the join of its innermost region.
    outliving: Vec<Locals>,
}

/// A bit for each of the first slots. The rest count as always live.
pub type Locals = u128;

pub fn bit(slot: u16) -> Locals {
    1u128.checked_shl(slot.into()).unwrap_or(0)
}

impl Regions {
    /// A way that is sure to fail an assertion is no way: taking it ends the test.
    pub fn new(code: &Code, pool: &ConstantPool, flow: &Flow, failures: &Guards) -> Self {
        let exit = flow.blocks.len();
        let mut regions = Self {
            depths: vec![0; exit],
            opened: vec![None; exit],
            catches: vec![None; exit],
            ways: Vec::new(),
            joins: Vec::new(),
            live: Vec::new(),
            outliving: vec![0; exit],
        };
        if exit == 1 {
            return regions;
        }
        let ways: Vec<_> = (0..exit)
            .map(|block| ways(code, pool, flow, failures, BlockId(block as u32)))
            .collect();
        let tree = PostDominators::new(&ways);

        // Each region's join, with a block that it begins at.
        let mut starts = Vec::new();
        for (block, onward) in ways.iter().enumerate().filter(|(_, it)| it.len() > 1) {
            starts.extend(onward.iter().map(|&next| (tree.parents[block], next)));
        }
        let mut catches = Vec::new();
        for handler in &code.handlers {
            let [tried, catching] =
                [handler.start, handler.handler].map(|at| flow.block_of(at).as_usize());
            let join = tree.common(tried, tree.parents[catching]);
            starts.push((join, catching));
            catches.push((tried, catching, join));
        }
        starts.sort_unstable_by_key(|&(join, _)| tree.order[join]);

        // A post-dominator comes later in the tree's order, so inner regions come first.
        let mut innermost = vec![None; exit + 1];
        let mut seen_for = vec![usize::MAX; exit];
        for &(join, start) in &starts {
            let mut pending = vec![start];
            while let Some(block) = pending.pop() {
                if block != join
                    && block != exit
                    && std::mem::replace(&mut seen_for[block], join) != join
                {
                    innermost[block].get_or_insert(join);
                    pending.extend(&ways[block]);
                }
            }
        }
        let mut of_join = vec![0; exit + 1];
        for &(join, _) in starts.iter().rev() {
            of_join[join] = 1 + innermost[join].map_or(0, |outer: usize| of_join[outer]);
        }

        let live = live_locals(code, flow);
        for block in 0..exit {
            regions.depths[block] = innermost[block].map_or(0, |join| of_join[join]);
            regions.opened[block] = (ways[block].len() > 1).then(|| of_join[tree.parents[block]]);
            regions.outliving[block] = innermost[block]
                .and_then(|join| live.get(join).copied())
                .unwrap_or(0);
        }
        for (tried, catching, join) in catches {
            regions.catches[catching].get_or_insert(Catch {
                outer: regions.depths[tried],
                own: of_join[join],
            });
        }
        Self {
            ways,
            joins: tree.parents,
            live,
            ..regions
        }
    }

    pub fn live_at_join(&self, block: usize) -> Locals {
        self.live.get(self.joins[block]).copied().unwrap_or(0)
    }

    /// Whether a value stored in this block can be read after the branches have met again. If not,
    /// whatever is done with it is inside the region, and gets the region's label then.
    pub fn outlives(&self, block: BlockId, slot: u16) -> bool {
        let bit = 1u128.checked_shl(slot.into());
        bit.is_none_or(|bit| self.outliving[block.as_usize()] & bit != 0)
    }
}

fn ways(
    code: &Code,
    pool: &ConstantPool,
    flow: &Flow,
    failures: &Guards,
    block: BlockId,
) -> Vec<usize> {
    let successors = flow[block].successors.iter();
    let passing = successors
        .clone()
        .filter(|next| failures.entering(**next).is_none());
    let mut ways: Vec<_> = passing.map(|next| next.as_usize()).collect();
    if ways.is_empty() {
        ways.extend(successors.map(|next| next.as_usize()).take(1));
    }
    if ways.is_empty() {
        let last = InstructionIndex(flow[block].end.0 - 1);
        let caught = (code[last] == Instruction::Throw).then(|| catcher(code, pool, last));
        ways.push(
            caught
                .flatten()
                .map_or(flow.blocks.len(), |at| flow.block_of(at).as_usize()),
        );
    }
    ways
}

/// The handler in this method that is likely to catch what a `throw` throws.
fn catcher(code: &Code, pool: &ConstantPool, at: InstructionIndex) -> Option<InstructionIndex> {
    let thrown = thrown_class(code, pool, at);
    let mut covering = code
        .handlers
        .iter()
        .filter(|it| it.covers(at) && it.handler > at);
    let found = covering.find(|handler| {
        let caught = handler.catch_type.and_then(|it| pool.class_name(it).ok());
        caught == thrown
            || matches!(
                caught,
                None | Some(
                    "java/lang/Throwable" | "java/lang/Exception" | "java/lang/RuntimeException"
                )
            )
    });
    found.map(|handler| handler.handler)
}

/// By Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm", on the reversed graph.
struct PostDominators {
    parents: Vec<usize>,
    /// Each node's place in a post-order from the exit, which is last.
    order: Vec<usize>,
}

impl PostDominators {
    fn new(ways: &[Vec<usize>]) -> Self {
        const NONE: usize = usize::MAX;
        let exit = ways.len();
        let mut ways_in = vec![Vec::new(); exit + 1];
        for (block, onward) in ways.iter().enumerate() {
            onward.iter().for_each(|&next| ways_in[next].push(block));
        }
        // An endless loop is given a way out from its last block.
        let mut is_endless = vec![false; exit];
        let mut seen = vec![false; exit];
        let mut sorted = Vec::with_capacity(exit + 1);
        let leaving = ways_in[exit].iter().map(|&block| (block, false));
        for (root, is_spare) in leaving.chain((0..exit).rev().map(|block| (block, true))) {
            if std::mem::replace(&mut seen[root], true) {
                continue;
            }
            is_endless[root] = is_spare;
            let mut path = vec![(root, 0)];
            while let Some((block, next)) = path.pop() {
                let Some(&earlier) = ways_in[block].get(next) else {
                    sorted.push(block);
                    continue;
                };
                path.push((block, next + 1));
                if !std::mem::replace(&mut seen[earlier], true) {
                    path.push((earlier, 0));
                }
            }
        }
        let mut tree = Self {
            parents: vec![NONE; exit + 1],
            order: vec![exit; exit + 1],
        };
        tree.parents[exit] = exit;
        (sorted.iter().enumerate()).for_each(|(place, &block)| tree.order[block] = place);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in sorted.iter().rev() {
                let onward = ways[block]
                    .iter()
                    .copied()
                    .chain(is_endless[block].then_some(exit));
                let known = onward.filter(|&next| tree.parents[next] != NONE);
                let parent = known
                    .reduce(|one, other| tree.common(one, other))
                    .unwrap_or(exit);
                changed |= std::mem::replace(&mut tree.parents[block], parent) != parent;
            }
        }
        tree
    }

    fn common(&self, mut one: usize, mut other: usize) -> usize {
        while one != other {
            match self.order[one] < self.order[other] {
                true => one = self.parents[one],
                false => other = self.parents[other],
            }
        }
        one
    }
}

/// For each block, the locals that are live at its start.
fn live_locals(code: &Code, flow: &Flow) -> Vec<Locals> {
    let effects = flow.blocks.iter().map(|block| {
        block
            .instructions()
            .rev()
            .fold((0, 0), |(read, written), at| match code[at] {
                Instruction::Load { slot, .. } | Instruction::Increment { slot, .. } => {
                    (read | bit(slot), written)
                }
                Instruction::Store { slot, .. } => (read & !bit(slot), written | bit(slot)),
                _ => (read, written),
            })
    });
    let effects: Vec<(Locals, Locals)> = effects.collect();
    let mut live = vec![0; effects.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (index, (read, written)) in effects.iter().enumerate().rev() {
            let onward = flow.blocks[index].successors.iter();
            let after = onward.fold(0, |all, next| all | live[next.as_usize()]);
            let before = read | after & !written;
            changed |= std::mem::replace(&mut live[index], before) != before;
        }
    }
    live
}
