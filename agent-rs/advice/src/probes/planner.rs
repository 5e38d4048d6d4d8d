//! Plans the probes of one of the project's classes.
//!
//! One class cannot tell for sure which of its calls are to advice. So every likely one gets a
//! probe, and the report, which has all the classes, passes over the rest.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use pickglass_classfile::{
    ClassFile, Code, Instruction, InstructionIndex, MemberRef, Method, ValueKind,
};
use pickglass_instrument::{ClassPlan, MethodPlan, Op};
use pickglass_program::idioms::destinations;
use pickglass_program::{Shape, body_calls, is_aspect, may_be_advised, possible_advice};
use pickglass_record::{Caller, Digest, Event, MemberName, WovenSite};
use rustc_hash::FxBuildHasher;

use super::{Body, DECLINED, MAX_SLOTS, OutOfSlots, Probes, Signature, runtime};
use crate::ANALYSIS;

impl Probes {
    /// The probes of a class's advice and of its calls to advice. `None` if it has neither.
    pub fn plan(&mut self, class: &ClassFile) -> Result<Option<ClassPlan>, OutOfSlots> {
        if !is_aspect(class) && !may_be_advised(class) {
            return Ok(None);
        }
        let digest = Digest::of(class.bytes());
        let mut plan = ClassPlan::new(ANALYSIS);
        for method in class.methods() {
            let Ok(Some(code)) = method.code() else {
                continue;
            };
            let mut planner = Planner {
                probes: self,
                plan: plan.method(method.index()),
                class,
                digest,
                method,
                code: &code,
            };
            if let Shape::Advice(_) | Shape::InlinedAdvice(_) = Shape::of(class, method) {
                planner.branches();
            }
            planner.calls()?;
            planner.bodies()?;
        }
        Ok(Some(plan))
    }

    /// Adds a probe to each method that a proxy could stand before.
    pub fn watch(&mut self, class: &ClassFile, plan: &mut ClassPlan) -> Result<(), OutOfSlots> {
        for method in class.methods() {
            let is_candidate = !method.access().is_static()
                && !method.is_synthetic()
                && method.name() != "<init>"
                && method.attribute("Code").is_some();
            if !is_candidate {
                continue;
            }
            let name = MemberName {
                class: class.name().to_owned(),
                name: method.name().to_owned(),
                descriptor: method.descriptor().to_owned(),
            };
            let next = self.watched.len() as u32;
            if next == MAX_SLOTS {
                return Err(OutOfSlots);
            }
            plan.method(method.index()).entry([
                Op::LoadLocal(ValueKind::Reference, 0),
                int(*self.watched.entry(name).or_insert(next)),
                Op::InvokeStatic(runtime::ENTERED),
            ]);
        }
        Ok(())
    }
}

struct Planner<'a> {
    probes: &'a mut Probes,
    plan: &'a mut MethodPlan,
    class: &'a ClassFile<'a>,
    digest: Digest,
    method: &'a Method<'a>,
    code: &'a Code,
}

impl<'a> Planner<'a> {
    fn site(&self, at: InstructionIndex) -> WovenSite {
        WovenSite {
            class: self.digest,
            method: self.method.index().0,
            instruction: at.0,
        }
    }

    fn callee(&self, at: InstructionIndex) -> Option<MemberRef<'a>> {
        self.code[at].callee(self.class.pool())
    }

    fn row(&mut self, at: InstructionIndex) -> Result<u32, OutOfSlots> {
        let callee = self.callee(at).map(|it| signature(it.name, it.descriptor));
        self.probes.row(Caller::Woven(self.site(at)), callee)
    }

    fn branches(&mut self) {
        let code = self.code;
        let block = self.plan.local(ValueKind::Int);
        self.plan.entry([
            int(self.probes.bodies.len() as u32),
            Op::InvokeStatic(runtime::ENTER),
            Op::StoreExtra(block),
        ]);
        // `enter` marks the first slot itself.
        let mut events = vec![Event::Entered(self.site(InstructionIndex(0)))];
        let mut mark = |event| {
            events.push(event);
            let slot = int(events.len() as u32 - 1);
            [Op::LoadExtra(block), slot, Op::InvokeStatic(runtime::TOOK)]
        };
        let catches = code.handlers.iter().filter(|it| it.catch_type.is_some());
        for start in BTreeSet::from_iter(catches.map(|it| it.handler)) {
            let mark = mark(Event::Entered(self.site(start)));
            self.plan.before(start, mark);
        }
        for (at, instruction) in code.iter() {
            for to in destinations(code, at) {
                let from = self.site(at);
                let mark = mark(Event::Took { from, to: to.0 });
                match instruction {
                    Instruction::Branch { .. } if to == at.next() => self.plan.after(at, mark),
                    _ => self.plan.jump(at, to, mark),
                }
            }
        }
        let signature = signature(self.method.name(), self.method.descriptor());
        self.probes.bodies.push(Body { signature, events });
    }

    fn calls(&mut self) -> Result<(), OutOfSlots> {
        let code = self.code;
        let calls = possible_advice(self.class, code);
        let mut depth = None;
        for call in &calls {
            let row = int(self.row(call.at)?);
            let Some(number) = call.around else {
                (self.plan).before(call.at, [row, Op::InvokeStatic(runtime::CALL)]);
                continue;
            };
            let depth = depth.get_or_insert_with(|| self.keep_depth()).clone();
            let key = key(self.class.name(), number);
            let around = [row, key, depth.clone(), Op::InvokeStatic(runtime::AROUND)];
            self.plan.before(call.at, around);
            (self.plan).after(call.at, [depth, Op::InvokeStatic(runtime::UNWIND)]);
        }
        // A false residue jumps to just past the call.
        for (at, instruction) in code.iter() {
            if let Instruction::Branch { target, .. } = *instruction
                && target > at.next()
                && (calls.binary_search_by_key(&target, |call| call.at.next())).is_ok()
            {
                let declined = int(self.row(at)? + DECLINED);
                (self.plan).jump(at, target, [declined, Op::InvokeStatic(runtime::HIT)]);
            }
        }
        Ok(())
    }

    /// Notes how much around advice is running, so that any which ends by an exception is
    /// accounted for. Returns the load of that depth.
    fn keep_depth(&mut self) -> Op {
        let depth = self.plan.local(ValueKind::Int);
        (self.plan).entry([Op::InvokeStatic(runtime::DEPTH), Op::StoreExtra(depth)]);
        let constructs = |at: &InstructionIndex| {
            self.method.name() == "<init>" && self.callee(*at).is_some_and(|it| it.name == "<init>")
        };
        let last = self.code.iter().map(|(at, _)| at).filter(constructs).last();
        let from = last.map_or(InstructionIndex(0), InstructionIndex::next);
        let unwind = [Op::LoadExtra(depth), Op::InvokeStatic(runtime::UNWIND)];
        self.plan.escape(from, unwind);
        Op::LoadExtra(depth)
    }

    fn bodies(&mut self) -> Result<(), OutOfSlots> {
        for call in body_calls(self.class, self.method, self.code) {
            let row = self.row(call.at)?;
            let probe = match call.proceeds {
                true => vec![
                    int(row),
                    key(call.owner, call.number),
                    Op::InvokeStatic(runtime::PROCEED),
                ],
                false => vec![int(row + DECLINED), Op::InvokeStatic(runtime::HIT)],
            };
            self.plan.before(call.at, probe);
        }
        Ok(())
    }
}

fn signature(name: &str, descriptor: &str) -> Signature {
    (name.to_owned(), descriptor.to_owned())
}

fn int(number: u32) -> Op {
    Op::Int(number.cast_signed())
}

/// What ties a `proceed` to its advice, though they are in two classes. It is negative, as a
/// proxy's links go by their rows.
fn key(class: &str, number: u32) -> Op {
    Op::Int(FxBuildHasher.hash_one((class, number)) as i32 | i32::MIN)
}
