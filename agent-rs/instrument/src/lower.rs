//! Turns a snippet's symbolic operations into instructions, and keeps count of the operand stack.

use pickglass_classfile::StackEffect;
use pickglass_classfile::{FieldOp, Instruction, InvokeKind, Literal, PoolIndex, PoolWriter};
use rustc_hash::FxHashMap;

use crate::locals::ExtraLocals;
use crate::outcome::Failure;
use crate::schedule::Scheduled;
use crate::{FieldRef, Op, StaticMethod};

/// The pool entries of the members that a class's snippets have named so far.
#[derive(Default)]
pub struct References<'plan> {
    /// The runtime has a handful of methods, so a search beats hashing.
    methods: Vec<(&'static StaticMethod, PoolIndex, StackEffect)>,
    fields: FxHashMap<&'plan FieldRef, PoolIndex>,
}

impl Op {
    /// `None` for a malformed descriptor, and where it takes the plan or the pool to tell.
    pub(crate) fn stack_effect(&self) -> Option<StackEffect> {
        match self {
            Op::Int(_) | Op::Null => Some(pushes(1)),
            Op::LoadLocal(kind, _) => Some(pushes(kind.slots())),
            Op::LoadExtra(_) | Op::StoreExtra(_) | Op::Plain(_) => None,
            Op::Stack(op) => Some(op.stack_effect()),
            Op::GetField(field) => StackEffect::of_field(FieldOp::GetField, &field.descriptor),
            Op::PutField(field) => StackEffect::of_field(FieldOp::PutField, &field.descriptor),
            Op::InvokeStatic(method) => StackEffect::of_call(InvokeKind::Static, method.descriptor),
            Op::InvokeHandle(descriptor) => StackEffect::of_call(InvokeKind::Virtual, descriptor),
        }
    }
}

fn pushes(pushed: u16) -> StackEffect {
    StackEffect { popped: 0, pushed }
}

pub struct Lowering<'a, 'class, 'plan> {
    pub pool: &'a mut PoolWriter<'class>,
    references: &'a mut References<'plan>,
    locals: &'a ExtraLocals,
    /// For each plan, the slots that its snippets have left on the stack.
    carried: Vec<i64>,
    /// The most slots by which snippets have raised the stack above the original code's.
    pub peak: i64,
}

impl<'a, 'class, 'plan> Lowering<'a, 'class, 'plan> {
    pub fn new(
        pool: &'a mut PoolWriter<'class>,
        references: &'a mut References<'plan>,
        locals: &'a ExtraLocals,
        plans: usize,
    ) -> Self {
        Lowering {
            pool,
            references,
            locals,
            carried: vec![0; plans],
            peak: 0,
        }
    }

    pub fn emit(
        &mut self,
        snippet: &Scheduled<'plan>,
        out: &mut Vec<Instruction>,
    ) -> Result<(), Failure> {
        let start: i64 = self.carried.iter().sum();
        let mut height = start;
        for op in snippet.ops {
            let (instruction, effect) = self.lower(op, snippet.plan)?;
            out.push(instruction);
            height += i64::from(effect.pushed) - i64::from(effect.popped);
            self.peak = self.peak.max(height);
        }
        self.carried[snippet.plan] += height - start;
        Ok(())
    }

    /// Checks that the stack is as high as the original code expects.
    pub fn check_balance(&self) -> Result<(), Failure> {
        match self.carried.iter().position(|&slots| slots != 0) {
            Some(plan) => Err(Failure::invalid(plan, "a probe changes the stack's height")),
            None => Ok(()),
        }
    }

    #[inline]
    pub fn lower(
        &mut self,
        op: &'plan Op,
        plan: usize,
    ) -> Result<(Instruction, StackEffect), Failure> {
        let effect = || {
            let effect = op.stack_effect();
            effect.ok_or_else(|| Failure::invalid(plan, "a descriptor is malformed"))
        };
        Ok(match *op {
            Op::Int(value) => (self.integer(value)?, pushes(1)),
            Op::Null => (Instruction::Push(Literal::Null), effect()?),
            Op::LoadLocal(kind, slot) => (Instruction::Load { kind, slot }, effect()?),
            Op::LoadExtra(local) => {
                let (kind, slot) = self.locals.find(plan, local)?;
                (Instruction::Load { kind, slot }, pushes(kind.slots()))
            }
            Op::StoreExtra(local) => {
                let (kind, slot) = self.locals.find(plan, local)?;
                let (popped, pushed) = (kind.slots(), 0);
                (
                    Instruction::Store { kind, slot },
                    StackEffect { popped, pushed },
                )
            }
            Op::Plain(_) => {
                return Err(Failure::invalid(plan, "a probe holds a plain instruction"));
            }
            Op::Stack(shuffle) => (Instruction::Stack(shuffle), effect()?),
            Op::GetField(ref field) => (self.field(FieldOp::GetField, field)?, effect()?),
            Op::PutField(ref field) => (self.field(FieldOp::PutField, field)?, effect()?),
            Op::InvokeHandle(ref descriptor) => {
                let index =
                    self.pool
                        .method("java/lang/invoke/MethodHandle", "invoke", descriptor)?;
                let kind = InvokeKind::Virtual;
                (Instruction::Invoke { kind, index }, effect()?)
            }
            Op::InvokeStatic(method) => {
                let methods = &mut self.references.methods;
                let known = methods.iter().find(|known| std::ptr::eq(known.0, method));
                let (_, index, effect) = match known {
                    Some(&known) => known,
                    None => {
                        let index =
                            self.pool
                                .method(method.owner, method.name, method.descriptor)?;
                        methods.push((method, index, effect()?));
                        methods[methods.len() - 1]
                    }
                };
                let kind = InvokeKind::Static;
                (Instruction::Invoke { kind, index }, effect)
            }
        })
    }

    #[inline]
    fn integer(&mut self, value: i32) -> Result<Instruction, Failure> {
        Ok(match i16::try_from(value) {
            Ok(small) => Instruction::Push(Literal::Int(small)),
            Err(_) => Instruction::LoadConstant {
                index: self.pool.integer(value)?,
                two_slots: false,
            },
        })
    }

    fn field(&mut self, op: FieldOp, field: &'plan FieldRef) -> Result<Instruction, Failure> {
        let index = match self.references.fields.get(field) {
            Some(&index) => index,
            None => {
                let index = self
                    .pool
                    .field(&field.owner, &field.name, &field.descriptor)?;
                self.references.fields.insert(field, index);
                index
            }
        };
        Ok(Instruction::Field { op, index })
    }
}
