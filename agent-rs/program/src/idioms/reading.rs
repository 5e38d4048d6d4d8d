//! One method as the filters see it, with what they have found so far.

use std::ops::Range;

use pickglass_classfile::{ClassFile, Code, ElementKind, Instruction, InstructionIndex, MemberRef};
use rustc_hash::FxHashMap;

use super::Authorship;
use super::steps::Action;
use crate::{Method, MethodId, Program};

pub struct Reading<'p> {
    pub program: &'p Program<'p>,
    pub id: MethodId,
    pub method: &'p Method<'p>,
    pub class: &'p ClassFile<'p>,
    pub code: &'p Code,
    pub found: Authorship,
    /// Each call to around advice, with what the author's code did in its place.
    pub replaced: FxHashMap<InstructionIndex, Vec<Action<'p>>>,
}

impl<'p> Reading<'p> {
    /// `None` for a method without code.
    pub fn new(program: &'p Program<'p>, id: MethodId) -> Option<Self> {
        let method = &program[id];
        let code = method.code.as_ref()?;
        Some(Reading {
            program,
            id,
            method,
            class: program[method.class].file,
            code,
            found: Authorship::untouched(code.end()),
            replaced: FxHashMap::default(),
        })
    }

    pub fn get(&self, at: InstructionIndex) -> Option<&'p Instruction> {
        self.code.instructions.get(at.as_usize())
    }

    /// The method that an instruction calls.
    pub fn callee(&self, at: InstructionIndex) -> Option<MemberRef<'p>> {
        self.get(at)?.callee(self.class.pool())
    }

    /// The field that an instruction reads or writes.
    pub fn field(&self, at: InstructionIndex) -> Option<MemberRef<'p>> {
        match *self.get(at)? {
            Instruction::Field { index, .. } => self.class.pool().member(index).ok(),
            _ => None,
        }
    }

    /// The class that an instruction creates or tests for.
    pub fn named_class(&self, at: InstructionIndex) -> Option<&'p str> {
        match *self.get(at)? {
            Instruction::New(index) | Instruction::InstanceOf(index) => {
                self.class.pool().class_name(index).ok()
            }
            _ => None,
        }
    }

    pub fn loaded_slot(&self, at: InstructionIndex) -> Option<u16> {
        match *self.get(at)? {
            Instruction::Load { slot, .. } => Some(slot),
            _ => None,
        }
    }

    pub fn stored_slot(&self, at: InstructionIndex) -> Option<u16> {
        match *self.get(at)? {
            Instruction::Store { slot, .. } => Some(slot),
            _ => None,
        }
    }

    /// Whether the line table has an entry here. Any other instruction only inherits its line from
    /// the one above it, even if control never passes from that one to this.
    pub fn starts_line(&self, at: InstructionIndex) -> bool {
        (self.code.lines.binary_search_by_key(&at, |line| line.start)).is_ok()
    }

    /// Whether an instruction only moves values or control about. The weaver adds these freely,
    /// so no filter may count on which of them lie between two others.
    pub fn is_glue(&self, at: InstructionIndex) -> bool {
        use Instruction::*;
        matches!(
            self.code[at],
            Nop | Push(_)
                | LoadConstant { .. }
                | Load { .. }
                | Store { .. }
                | Stack(_)
                | CheckCast(_)
                | NewReferenceArray(_)
                | ArrayStore(ElementKind::Reference)
                | Goto(_)
                | Return(_)
        )
    }

    pub fn is_generated(&self, at: InstructionIndex) -> bool {
        !self.found.is_authored(at)
    }

    pub fn mark(&mut self, at: InstructionIndex) {
        self.found.generated[at.as_usize()] = true;
    }

    pub fn mark_range(&mut self, range: Range<InstructionIndex>) {
        indices(range).for_each(|at| self.mark(at));
    }

    /// Marks the glue that follows an instruction and has no line of its own.
    pub fn mark_glue_after(&mut self, at: InstructionIndex) {
        let shadow = self.found.interception(at);
        for next in indices(at.next()..self.code.end()) {
            let is_authors_handler = !self.found.handlers.contains_key(&next)
                && self.code.handlers.iter().any(|each| each.handler == next);
            // The way past advice whose residue is false stands for the same shadow.
            let is_twin = shadow.is_some() && self.found.interception(next) == shadow;
            let is_loose = self.is_generated(next) || self.is_glue(next) || is_twin;
            if self.starts_line(next) || is_authors_handler || !is_loose {
                break;
            }
            self.mark(next);
        }
    }

    /// The first instruction of each handler that no filter has claimed yet, once.
    pub fn handler_starts(&self, catch_type: Option<&str>) -> Vec<InstructionIndex> {
        let name = |index| self.class.pool().class_name(index).unwrap_or_default();
        let handlers = self.code.handlers.iter();
        let handlers = handlers.filter(|handler| handler.catch_type.map(name) == catch_type);
        let mut starts: Vec<_> = handlers.map(|handler| handler.handler).collect();
        starts.retain(|start| !self.found.handlers.contains_key(start));
        starts.sort_unstable();
        starts.dedup();
        starts
    }

    /// The ranges that the handler at `start` guards.
    pub fn guarded_by(&self, start: InstructionIndex) -> Vec<Range<InstructionIndex>> {
        let handlers = self.code.handlers.iter();
        let handlers = handlers.filter(|handler| handler.handler == start);
        handlers.map(|handler| handler.start..handler.end).collect()
    }
}

pub fn indices(
    range: Range<InstructionIndex>,
) -> impl DoubleEndedIterator<Item = InstructionIndex> + Clone {
    (range.start.0..range.end.0).map(InstructionIndex)
}

pub fn previous(at: InstructionIndex) -> Option<InstructionIndex> {
    at.0.checked_sub(1).map(InstructionIndex)
}
