//! The probes of `invokedynamic`: lambdas, string concatenation, records' methods and switches.

use pickglass_classfile::{
    BootstrapMethod, ClassFile, Code, HandleKind, Instruction, InstructionIndex, Method,
};
use pickglass_classfile::{MethodDescriptor, MethodHandle, PoolIndex, StackOp, ValueKind};
use pickglass_program::lambda_target;
use rustc_hash::FxHashMap;

use super::callees::{Binding, Callee};
use super::calls::{Call, UNNAMED};
use super::emitter::Taint;
use super::method::Walker;
use super::{Obstacle, Planning, runtime};
use crate::models::{Applied, Flow};

/// One class's lambdas.
pub struct Lambdas<'a> {
    bootstraps: Vec<BootstrapMethod<'a>>,
    /// By a body's name and descriptor: how many of its parameters are captured variables.
    captured: FxHashMap<(&'a str, &'a str), usize>,
}

impl<'a> Lambdas<'a> {
    pub fn new<'code>(class: &'a ClassFile, bodies: impl Iterator<Item = &'code Code>) -> Self {
        let bootstraps = class.bootstrap_methods().unwrap_or_default();
        let mut captured = FxHashMap::default();
        for instruction in bodies
            .filter(|_| !bootstraps.is_empty())
            .flat_map(|code| &code.instructions)
        {
            if let Instruction::InvokeDynamic(index) = *instruction
                && let Some(target) = lambda_target(class.pool(), &bootstraps, index)
                && target.member.owner == class.name()
                && target.member.name.contains("lambda$")
                && let Ok(site) = class.pool().invoke_dynamic(index)
                && let Some(descriptor) = MethodDescriptor::parse(site.descriptor)
            {
                let count = descriptor
                    .parameters()
                    .count()
                    .saturating_sub(receivers(target));
                captured.insert((target.member.name, target.member.descriptor), count);
            }
        }
        Self {
            bootstraps,
            captured,
        }
    }

    pub fn captured(&self, method: &Method) -> usize {
        let key = (method.name(), method.descriptor());
        self.captured.get(&key).copied().unwrap_or(0)
    }
}

fn receivers(target: MethodHandle) -> usize {
    usize::from(!matches!(
        target.kind,
        HandleKind::InvokeStatic | HandleKind::NewInvokeSpecial
    ))
}

impl Planning<'_> {
    /// The number under which a lambda body's captured parameter is filed.
    pub(super) fn slot(
        &mut self,
        name: &str,
        descriptor: &str,
        position: usize,
    ) -> Result<i32, Obstacle> {
        let body = (self.class.name().to_owned(), [name, descriptor].concat());
        Ok(self.tracer.slots.number((body, position))?.cast_signed())
    }
}

impl Walker<'_, '_> {
    pub fn invoke_dynamic(
        &mut self,
        at: InstructionIndex,
        index: PoolIndex,
    ) -> Result<(), Obstacle> {
        let site = self.method.pool().invoke_dynamic(index)?;
        let call = self.operands(at, site.descriptor, None)?;
        let bootstraps = &self.planning.lambdas.bootstraps;
        if let Some(target) = lambda_target(self.planning.class.pool(), bootstraps, index) {
            return self.lambda(at, &call, target);
        }
        let flow = match bootstraps
            .get(usize::from(site.bootstrap))
            .map(|it| it.handle.member.owner)
        {
            Some("java/lang/invoke/StringConcatFactory") => Flow::Pure,
            Some("java/lang/runtime/ObjectMethods") => Flow::Components,
            Some("java/lang/runtime/SwitchBootstraps") => Flow::Value,
            _ => Flow::Summary,
        };
        let binding = Binding::Fixed(Applied::plain(flow));
        self.follow(
            call,
            Callee {
                tag: UNNAMED,
                binding,
            },
        )
    }

    fn lambda(
        &mut self,
        at: InstructionIndex,
        call: &Call,
        target: MethodHandle,
    ) -> Result<(), Obstacle> {
        let (member, skipped) = (target.member, receivers(target));
        let is_body = member.owner == self.planning.class.name()
            && self
                .planning
                .lambdas
                .captured
                .contains_key(&(member.name, member.descriptor));
        if is_body {
            let count = call.operands.len();
            let slots = (skipped..count).map(|at| {
                self.planning
                    .slot(member.name, member.descriptor, at - skipped)
            });
            let slots = slots.collect::<Result<Vec<_>, _>>()?;
            let wanted: Vec<_> = (0..count).map(|position| position >= skipped).collect();
            self.out.reveal(&call.kinds(), &wanted, |out, position| {
                let operand = &call.operands[position];
                out.label(&operand.taint)
                    .int(slots[position - skipped])
                    .call(runtime::capture(operand.kind).0);
            });
        }
        let is_bound = !is_body
            && call.kinds() == [ValueKind::Reference]
            && !self.planning.project.has(member.owner);
        self.out
            .shuffle(if is_bound { &[StackOp::Dup] } else { &[] })
            .before(at);
        if is_bound {
            self.out.shuffle(&[StackOp::DupX1]).call(&runtime::BIND);
        }
        if !is_body && call.operands.is_empty() && self.planning.is_pure(target) {
            self.out
                .shuffle(&[StackOp::Dup])
                .call(&runtime::PURE_REFERENCE);
        }
        // A method reference stands for its receiver.
        self.out.push(
            if is_body {
                Taint::default()
            } else {
                call.taint()
            },
            1,
        );
        Ok(())
    }
}
