//! The calls to advice in one method, each with the instruction that it may be woven around.
//!
//! A shadow has no markers. Before advice is followed only by the reloads of its instruction's
//! operands. After advice on an instruction follows it directly and ends in a `nop`, whereas on an
//! execution it follows a `return` that has become a store, a jump or a `nop`.

use std::ops::Range;

use pickglass_classfile::{Instruction, InstructionIndex, Literal, MemberRef, StackOp};
use rustc_hash::FxHashMap;

use super::around::body_cut_from;
use super::boundaries::is_aspect_lookup;
use super::calls::{Call, Purpose};
use super::stack::Stack;
use crate::idioms::Interception;
use crate::idioms::reading::{Reading, indices, previous};
use crate::{AdviceKind, MethodId, Program, Shape};

/// A test that decides at run time whether advice applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Residue {
    /// `this`, `target` or `args`, or the type of a returned value or an exception.
    Type,
    Annotation,
    If,
    Flow,
    PerClause,
}

/// The instruction that a call may be woven around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor<'p> {
    /// There is none, so the shadow is the method's execution or a part of a construction.
    None,
    Certain(MethodId, InstructionIndex),
    /// It follows before advice, as the first statement of an advised execution might.
    Next {
        method: MethodId,
        at: InstructionIndex,
        has_operands: bool,
    },
    Handler {
        /// The author's first instruction. The weaver's, before it, may have the line of the `try`'s end.
        start: InstructionIndex,
        caught: &'p str,
    },
}

#[derive(Clone, Debug)]
pub struct AdviceCall<'p> {
    /// From the start of its residue to just past the call.
    pub code: Range<InstructionIndex>,
    pub callee: MemberRef<'p>,
    /// The advice as it was written. `None` if its aspect is not in the program.
    pub advice: Option<MethodId>,
    /// The concrete aspect that it runs on, which may extend the one that declares it.
    pub aspect: &'p str,
    /// Sorted.
    pub residues: Vec<Residue>,
    pub anchor: Anchor<'p>,
    /// For around advice, what it proceeds to.
    pub body: Option<MethodId>,
    /// Whether it is on the way out for an exception.
    pub is_in_handler: bool,
}

/// What one method shows of its shadows.
#[derive(Default)]
pub struct Weave<'p> {
    /// In the order of the code.
    pub calls: Vec<AdviceCall<'p>>,
    /// The author's instructions that do more than move values about, ascending.
    pub steps: Vec<InstructionIndex>,
}

impl Program<'_> {
    pub fn weave(&self, method: MethodId) -> Weave<'_> {
        let Some((reading, stack, parts)) = super::read_calls(self, method) else {
            return Weave::default();
        };
        // A residue's read of a `cflow` counter is part of the call that it guards.
        let mut calls: Vec<Call> = Vec::new();
        for call in parts {
            calls.truncate(calls.partition_point(|earlier| earlier.at < call.start));
            calls.push(call);
        }
        let finder = Finder {
            reading: &reading,
            stack: &stack,
            calls: &calls,
        };
        let steps: Vec<_> = (reading.code.iter().map(|(at, _)| at))
            .filter(|&at| !reading.is_generated(at) && !reading.is_glue(at))
            .collect();
        let mut followed = FxHashMap::default();
        for &at in &steps {
            followed.extend(finder.calls_after(at).into_iter().map(|call| (call, at)));
        }
        let described = calls
            .iter()
            .filter_map(|call| finder.describe(call, &followed));
        Weave {
            calls: described.collect(),
            steps,
        }
    }
}

struct Finder<'a, 'p> {
    reading: &'a Reading<'p>,
    stack: &'a Stack,
    calls: &'a [Call],
}

impl<'p> Finder<'_, 'p> {
    /// `None` if it is not a call to advice.
    fn describe(
        &self,
        call: &Call,
        followed: &FxHashMap<InstructionIndex, InstructionIndex>,
    ) -> Option<AdviceCall<'p>> {
        let (reading, program) = (self.reading, self.reading.program);
        let callee = reading.callee(call.at)?;
        let operands = self.stack.operands_start(reading, call.at);
        let mut lookups = indices(operands..call.at).filter_map(|at| reading.callee(at));
        let lookup = lookups.find(|it| is_aspect_lookup(*it))?;
        let aspect = lookup.descriptor.rsplit_once(")L")?.1.strip_suffix(';')?;

        // The copy is in this very class file, which need not be the one that stands for its name.
        let own = program.method_named(reading.method.class, callee.name, callee.descriptor);
        let advice = match own.map(|it| &program[it]) {
            Some(copy) if matches!(copy.shape, Shape::InlinedAdvice(_)) => copy.host,
            _ => program.resolve_method(callee),
        };
        let kind = advice.map(|it| program[it].shape);
        if kind.is_some_and(|it| !matches!(it, Shape::Advice(_))) {
            return None;
        }
        let body = match call.purpose {
            Purpose::Around(number) => body_cut_from(reading, number),
            Purpose::Bypass(_) => return None,
            _ => None,
        };
        let anchor = if kind == Some(Shape::Advice(AdviceKind::Before)) {
            self.handler_before(call).unwrap_or_else(|| self.next(call))
        } else {
            let shadow = followed.get(&call.at).map(|&at| self.origin(at));
            let shadow = shadow.or(reading.found.interception(call.at).map(|it| it.shadow));
            shadow.map_or(Anchor::None, |(method, at)| Anchor::Certain(method, at))
        };
        Some(AdviceCall {
            code: call.start..call.at.next(),
            callee,
            advice,
            aspect,
            residues: self.residues(call.start..operands),
            anchor,
            body,
            is_in_handler: self.is_in_handler(call),
        })
    }

    /// Where the instruction is that this one is, or stands for.
    fn origin(&self, at: InstructionIndex) -> (MethodId, InstructionIndex) {
        let interception = self.reading.found.interception(at);
        interception.map_or((self.reading.id, at), |Interception { shadow, .. }| shadow)
    }

    fn residues(&self, tests: Range<InstructionIndex>) -> Vec<Residue> {
        let reading = self.reading;
        let branches =
            indices(tests).filter(|&at| matches!(reading.code[at], Instruction::Branch { .. }));
        let asked = branches.map(|at| previous(at).and_then(|test| reading.callee(test)));
        let mut found: Vec<_> = asked
            .map(|callee| match callee.map(|it| it.name) {
                None | Some("isInstance") => Residue::Type,
                Some("isAnnotationPresent") => Residue::Annotation,
                Some("isValid") => Residue::Flow,
                Some("hasAspect") => Residue::PerClause,
                Some(_) => Residue::If,
            })
            .collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The calls that begin at or after an instruction.
    fn calls_from(&self, at: InstructionIndex) -> &[Call] {
        &self.calls[self.calls.partition_point(|call| call.start < at)..]
    }

    /// The first instruction from `at` on that is in none of the weaver's calls, around advice apart.
    fn past_calls(&self, mut at: InstructionIndex) -> InstructionIndex {
        for call in self.calls_from(at) {
            if call.start != at || call.purpose != Purpose::Entering {
                break;
            }
            at = call.at.next();
            // A join point object, or the state of a `cflow`, is put aside.
            if self.reading.stored_slot(at).is_some()
                && self.stack.depth(at) > self.stack.depth(call.start)
            {
                at = at.next();
            }
        }
        at
    }

    fn next(&self, call: &Call) -> Anchor<'p> {
        let (reading, code) = (self.reading, self.reading.code);
        let mut has_operands = self.stack.depth(call.start) > Some(0);
        let (mut at, mut is_loading) = (call.at.next(), false);
        while at < code.end() {
            let later = self.calls_from(at).first();
            if let Some(around) =
                later.filter(|it| it.start == at && matches!(it.purpose, Purpose::Around(_)))
            {
                at = around.at;
                break;
            }
            let past = self.past_calls(at);
            match reading.get(at) {
                // A shadow's operands are loaded after all of its advice.
                _ if past > at && is_loading => return Anchor::None,
                _ if past > at => at = previous(past).unwrap_or(at),
                Some(&Instruction::Load { slot, .. }) => {
                    let is_set = |earlier| reading.stored_slot(earlier) == Some(slot);
                    let is_saved = indices(InstructionIndex(0)..call.start).any(is_set);
                    if !is_saved && !reading.is_generated(at) {
                        return Anchor::None;
                    }
                    has_operands |= is_saved;
                    is_loading = true;
                }
                Some(Instruction::New(_) | Instruction::Stack(StackOp::Dup)) => {}
                _ if reading.is_generated(at) => {}
                _ => break,
            }
            at = at.next();
        }
        match reading.get(at) {
            Some(_) if !reading.is_generated(at) => {
                let (method, at) = self.origin(at);
                Anchor::Next {
                    method,
                    at,
                    has_operands,
                }
            }
            _ => Anchor::None,
        }
    }

    /// The exception is put aside for the advice, and fetched again for the author's own store.
    fn handler_before(&self, call: &Call) -> Option<Anchor<'p>> {
        let reading = self.reading;
        let handlers = reading.code.handlers.iter();
        let start = handlers
            .clone()
            .map(|it| it.handler)
            .filter(|it| *it < call.start)
            .max()?;
        let slot = reading.stored_slot(start)?;
        let is_passed = |at: &InstructionIndex| {
            let is_called = self.calls.iter().any(|it| (it.start..=it.at).contains(at));
            is_called
                || reading.stored_slot(*at).is_some()
                || matches!(reading.code[*at], Instruction::Push(Literal::Null))
        };
        let reload = indices(start..reading.code.end()).find(|at| !is_passed(at))?;
        let is_own = matches!(
            reading.get(reload.next())?,
            Instruction::Store { .. } | Instruction::Nop | Instruction::Stack(StackOp::Pop)
        );
        let caught = handlers
            .filter(|it| it.handler == start)
            .find_map(|it| it.catch_type)?;
        let caught = reading.class.pool().class_name(caught).ok()?;
        let start = reload.next();
        (reload > call.at && reading.loaded_slot(reload) == Some(slot) && is_own)
            .then_some(Anchor::Handler { start, caught })
    }

    fn is_in_handler(&self, call: &Call) -> bool {
        let (reading, throw) = (self.reading, call.at.next().next());
        reading.get(throw) == Some(&Instruction::Throw)
            && reading.is_generated(throw)
            && reading.loaded_slot(call.at.next()).is_some()
    }

    /// The calls to after advice that are woven around an instruction.
    fn calls_after(&self, shadow: InstructionIndex) -> Vec<InstructionIndex> {
        let reading = self.reading;
        let mut found = Vec::new();
        let mut at = self.past_around(shadow);
        loop {
            let later = self.calls_from(at);
            let end = match reading.get(at) {
                Some(&Instruction::Goto(past))
                    if reading.found.handlers.contains_key(&at.next()) =>
                {
                    past
                }
                _ => match later.first() {
                    Some(call)
                        if call.purpose == Purpose::Leaving
                            && self.saves_result(at..call.start) =>
                    {
                        call.at.next()
                    }
                    _ => return found,
                },
            };
            // A return that has become a jump leads past the same handler, but to no `nop`.
            if end <= at
                || reading.get(end) != Some(&Instruction::Nop)
                || !self.is_weavers(at.next()..end)
            {
                return found;
            }
            found.extend(later.iter().map(|call| call.at).take_while(|it| *it < end));
            at = end.next();
        }
    }

    /// Around advice leaves the unboxing of its result, and the way past it, after its call.
    fn past_around(&self, shadow: InstructionIndex) -> InstructionIndex {
        let reading = self.reading;
        let mut at = shadow.next();
        if reading.found.interception(shadow).is_none() {
            return at;
        }
        // A closure is unlinked from its join point on either way out, and they meet at a `nop`.
        if reading
            .callee(at.next())
            .is_some_and(|it| it.name == "unlink")
        {
            at = match reading.get(at.next().next()) {
                Some(Instruction::Goto(past)) => past.next(),
                _ => at.next().next(),
            };
        }
        let is_closing = |at| {
            (reading.callee(at))
                .is_some_and(|it| it.owner.ends_with("/Conversions") && it.name.ends_with("Value"))
                || matches!(
                    reading.get(at),
                    Some(Instruction::CheckCast(_) | Instruction::Stack(StackOp::Pop))
                )
        };
        while is_closing(at) {
            at = at.next();
        }
        let is_bypass = (self.calls.binary_search_by_key(&shadow, |call| call.at))
            .is_ok_and(|nth| matches!(self.calls[nth].purpose, Purpose::Bypass(_)));
        // There the two ways meet.
        match is_bypass && reading.get(at) == Some(&Instruction::Nop) {
            true => at.next(),
            false => at,
        }
    }

    fn is_weavers(&self, range: Range<InstructionIndex>) -> bool {
        indices(range).all(|at| self.reading.is_generated(at) || self.reading.is_glue(at))
    }

    /// Whether these instructions only keep a copy of a result for advice that takes it.
    fn saves_result(&self, range: Range<InstructionIndex>) -> bool {
        use Instruction::{Push, Stack, Store};
        let between = &self.reading.code.instructions[range.start.as_usize()..range.end.as_usize()];
        matches!(
            between,
            [] | [
                Stack(StackOp::Dup | StackOp::Dup2) | Push(Literal::Null),
                Store { .. }
            ]
        )
    }
}
