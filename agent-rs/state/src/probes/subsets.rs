//! Which locals' labels are sure to be part of which others', so that a union can leave them out.

use pickglass_classfile::Code;
use pickglass_instrument::ExtraLocal;
use pickglass_program::{BlockId, Flow};

/// Older facts give way, which keeps planning linear in a method's length.
const MOST_FACTS: usize = 64;

/// Pairs of a part and a whole, closed under transitivity when they are added.
#[derive(Clone, Debug, Default)]
pub struct Subsets(Vec<(ExtraLocal, ExtraLocal)>);

impl Subsets {
    pub fn holds(&self, part: ExtraLocal, whole: ExtraLocal) -> bool {
        self.0.contains(&(part, whole))
    }

    /// A local has been given the union of these, which may include its own old label.
    pub fn assign(&mut self, local: ExtraLocal, parts: &[ExtraLocal]) {
        let inner = self.0.iter().filter(|(_, whole)| parts.contains(whole));
        let mut known: Vec<_> = inner.map(|&(part, _)| part).collect();
        known.extend(parts);
        self.0
            .retain(|&(part, whole)| part != local && whole != local);
        for part in known {
            if part != local && !self.holds(part, local) {
                self.0.push((part, local));
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_FACTS));
    }
}

/// What holds at the start of each block, for one pass over the blocks in their order.
pub struct Arrivals(Vec<Option<Subsets>>);

impl Arrivals {
    /// Nothing is known at the entry, in a handler, or where a later block jumps back.
    pub fn new(code: &Code, flow: &Flow) -> Self {
        let handlers = code.handlers.iter().map(|it| flow.block_of(it.handler));
        let loops = (flow.blocks.iter().enumerate()).flat_map(|(index, block)| {
            (block.successors.iter().copied()).filter(move |to| to.as_usize() <= index)
        });
        let mut arrivals = vec![None; flow.blocks.len()];
        for block in handlers.chain(loops).chain([BlockId::ENTRY]) {
            arrivals[block.as_usize()] = Some(Subsets::default());
        }
        Self(arrivals)
    }

    pub fn take(&mut self, block: BlockId) -> Subsets {
        self.0[block.as_usize()].take().unwrap_or_default()
    }

    /// Each successor keeps what holds on every way to it.
    pub fn pass(&mut self, subsets: &Subsets, successors: &[BlockId]) {
        for next in successors {
            let known = self.0[next.as_usize()].get_or_insert_with(|| subsets.clone());
            known.0.retain(|fact| subsets.0.contains(fact));
        }
    }
}
