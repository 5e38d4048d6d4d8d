//! Where each instruction's operands came from.
//!
//! This is static single assignment for the operand stack and for locals that hold references.
//! Each block is simulated once. A block with several ways in starts with a merge for every stack
//! slot and every reassigned local, and merges of only one value are then removed until none is left.

use pickglass_classfile::{Code, ConstantPool, Instruction, InstructionIndex, ValueKind};

use crate::{BlockId, Error, Flow};

/// Bounds time and memory. Compilers stay far below it, as a method holds at most 64 KB of code.
const MAX_MERGE_INPUTS: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// By local slot, so the receiver is 0.
    Parameter(u16),
    Instruction(InstructionIndex),
    /// Different values, by the way into this block.
    Merge(BlockId),
    /// The exception that a handler starts with.
    Caught(BlockId),
    /// Another value, loaded from a local.
    Copy(ValueId),
}

#[derive(Clone, Copy)]
enum Node {
    Is(Source),
    SameAs(ValueId),
}

pub struct Values {
    nodes: Vec<Node>,
    operands: Vec<ValueId>,
    /// For each instruction, its part of `operands`; `None` in dead code.
    ranges: Vec<Option<(u32, u32)>>,
    merged: Vec<ValueId>,
}

/// The reassigned locals, then the operand stack.
type State = Vec<ValueId>;

struct Simulation<'a> {
    code: &'a Code,
    pool: &'a ConstantPool<'a>,
    flow: &'a Flow,
    values: Values,
    /// The slots that some `astore` writes, ascending.
    reassigned: Vec<u16>,
    ways_in: Vec<u32>,
    entry_states: Vec<Option<State>>,
    waiting: Vec<BlockId>,
    /// Each merge with one of its inputs.
    inputs: Vec<(ValueId, ValueId)>,
}

impl Values {
    pub fn new(code: &Code, pool: &ConstantPool, flow: &Flow) -> Result<Self, Error> {
        let stores = code.instructions.iter().filter_map(|each| match *each {
            Instruction::Store {
                kind: ValueKind::Reference,
                slot,
            } => Some(slot),
            _ => None,
        });
        let mut reassigned: Vec<u16> = stores.collect();
        reassigned.sort_unstable();
        reassigned.dedup();

        let mut ways_in = vec![0; flow.blocks.len()];
        ways_in[0] = 1;
        for successor in flow.blocks.iter().flat_map(|block| &block.successors) {
            ways_in[successor.as_usize()] += 1;
        }
        for handler in &code.handlers {
            ways_in[flow.block_of(handler.handler).as_usize()] += 2;
        }

        let parameters = (0..code.max_locals).map(|slot| Node::Is(Source::Parameter(slot)));
        let initial: State = reassigned
            .iter()
            .map(|&slot| ValueId(slot.into()))
            .collect();
        if reassigned
            .last()
            .is_some_and(|&slot| slot >= code.max_locals)
        {
            return Err(Error::InconsistentStack);
        }
        let mut simulation = Simulation {
            code,
            pool,
            flow,
            values: Values {
                nodes: parameters.collect(),
                operands: Vec::new(),
                ranges: vec![None; code.instructions.len()],
                merged: Vec::new(),
            },
            reassigned,
            ways_in,
            entry_states: vec![None; flow.blocks.len()],
            waiting: Vec::new(),
            inputs: Vec::new(),
        };
        simulation.enter(BlockId::ENTRY, &initial)?;
        while let Some(block) = simulation.waiting.pop() {
            simulation.run(block)?;
        }
        let Simulation {
            mut values, inputs, ..
        } = simulation;
        values.remove_trivial_merges(inputs);
        Ok(values)
    }

    pub fn is_reachable(&self, at: InstructionIndex) -> bool {
        self.ranges[at.as_usize()].is_some()
    }

    /// The slots that an instruction pops, deepest first; a long or a double stands twice.
    pub fn operands(&self, at: InstructionIndex) -> &[ValueId] {
        let (start, end) = self.ranges[at.as_usize()].unwrap_or_default();
        &self.operands[start as usize..end as usize]
    }

    /// The values that flow into a merge with others, and so may be used under another name.
    pub fn merged(&self) -> &[ValueId] {
        &self.merged
    }

    /// What put a value on the stack. Casts and stack shuffles are passed over.
    pub fn source(&self, value: ValueId) -> Source {
        match self.nodes[self.canonical(value).0 as usize] {
            Node::Is(source) => source,
            Node::SameAs(_) => unreachable!("a canonical value has a source"),
        }
    }

    /// One id for a value, however many locals it has passed through.
    pub fn identity(&self, mut value: ValueId) -> ValueId {
        while let Node::SameAs(next) | Node::Is(Source::Copy(next)) = self.nodes[value.0 as usize] {
            value = next;
        }
        value
    }

    fn canonical(&self, mut value: ValueId) -> ValueId {
        while let Node::SameAs(next) = self.nodes[value.0 as usize] {
            value = next;
        }
        value
    }

    fn add(&mut self, source: Source) -> ValueId {
        self.nodes.push(Node::Is(source));
        ValueId(self.nodes.len() as u32 - 1)
    }

    fn remove_trivial_merges(&mut self, mut inputs: Vec<(ValueId, ValueId)>) {
        inputs.sort_unstable();
        inputs.dedup();
        let mut merges: Vec<_> = inputs.chunk_by(|a, b| a.0 == b.0).collect();
        loop {
            let before = merges.len();
            merges.retain(|inputs| !self.remove_if_trivial(inputs));
            if merges.len() == before {
                break;
            }
        }
        self.merged = merges.concat().iter().map(|input| input.1).collect();
    }

    fn remove_if_trivial(&mut self, inputs: &[(ValueId, ValueId)]) -> bool {
        let merge = inputs[0].0;
        let mut others = (inputs.iter())
            .map(|input| self.canonical(input.1))
            .filter(|&input| self.identity(input) != merge);
        let Some(first) = others.next() else {
            return false;
        };
        let identity = self.identity(first);
        let node = if others.clone().all(|other| other == first) {
            Node::SameAs(first)
        } else if others.all(|other| self.identity(other) == identity) {
            Node::Is(Source::Copy(identity))
        } else {
            return false;
        };
        self.nodes[merge.0 as usize] = node;
        true
    }
}

impl Simulation<'_> {
    fn enter(&mut self, block: BlockId, state: &[ValueId]) -> Result<(), Error> {
        let merges = self.ways_in[block.as_usize()] > 1;
        let entry = self.entry_states[block.as_usize()].get_or_insert_with(|| {
            self.waiting.push(block);
            let fresh = |&value| match merges {
                true => self.values.add(Source::Merge(block)),
                false => value,
            };
            state.iter().map(fresh).collect()
        });
        if entry.len() != state.len() {
            return Err(Error::InconsistentStack);
        }
        if merges {
            let inputs = entry.iter().copied().zip(state.iter().copied());
            self.inputs.extend(inputs);
        }
        match self.inputs.len() > MAX_MERGE_INPUTS {
            true => Err(Error::TooComplex),
            false => Ok(()),
        }
    }

    fn enter_handlers(&mut self, at: InstructionIndex, state: &[ValueId]) -> Result<(), Error> {
        for handler in self.code.handlers.iter().filter(|each| each.covers(at)) {
            let block = self.flow.block_of(handler.handler);
            let mut state = state[..self.reassigned.len()].to_vec();
            let known = self.entry_states[block.as_usize()].as_ref();
            let caught = known.and_then(|entry| entry.get(state.len()).copied());
            state.push(caught.unwrap_or_else(|| self.values.add(Source::Caught(block))));
            self.enter(block, &state)?;
        }
        Ok(())
    }

    fn run(&mut self, id: BlockId) -> Result<(), Error> {
        let block = &self.flow[id];
        let mut state = self.entry_states[id.as_usize()].clone().unwrap_or_default();
        self.enter_handlers(block.start, &state)?;
        for at in block.instructions() {
            let instruction = &self.code[at];
            let effect = instruction.stack_effect(self.pool)?;
            let height = (state.len().checked_sub(effect.popped.into()))
                .filter(|&height| height >= self.reassigned.len())
                .ok_or(Error::InconsistentStack)?;
            let first = self.values.operands.len();
            self.values.operands.extend(state.drain(height..));
            self.values.ranges[at.as_usize()] =
                Some((first as u32, self.values.operands.len() as u32));
            let popped = &self.values.operands[first..];
            match *instruction {
                Instruction::Stack(op) => state.extend(op.shuffle().1.iter().map(|&n| popped[n])),
                Instruction::CheckCast(_) => state.push(popped[0]),
                Instruction::Load {
                    kind: ValueKind::Reference,
                    slot,
                } if slot < self.code.max_locals => {
                    let held = self.reassigned.binary_search(&slot);
                    let held = held.map_or(ValueId(slot.into()), |index| state[index]);
                    state.push(self.values.add(Source::Copy(held)));
                }
                Instruction::Store {
                    kind: ValueKind::Reference,
                    slot,
                } => {
                    state[self.reassigned.partition_point(|&each| each < slot)] = popped[0];
                    if at.next() < block.end {
                        self.enter_handlers(at, &state)?;
                    }
                }
                _ if effect.pushed > 0 => {
                    let value = self.values.add(Source::Instruction(at));
                    state.extend(std::iter::repeat_n(value, effect.pushed.into()));
                }
                _ => {}
            }
        }
        (block.successors.iter()).try_for_each(|&successor| self.enter(successor, &state))
    }
}
