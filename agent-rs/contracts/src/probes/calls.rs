//! The probes around a call. Its arguments wait in extra locals while the event is made.

use std::collections::BTreeSet;

use pickglass_classfile::{Error, FieldType, Instruction, InstructionIndex, InvokeKind};
use pickglass_classfile::{MethodDescriptor, StackOp, ValueKind};
use pickglass_instrument::{ExtraLocal, Op};

use super::{Probed, copy, runtime};
use crate::classes::watches::Watches;

impl Probed<'_> {
    /// `own` is this method's signature, if it is watched.
    pub(super) fn calls(&mut self, watches: &Watches, own: Option<u32>) -> Result<(), Error> {
        let method = self.method;
        // One call is over before the next begins, so they share their locals.
        let (mut event, mut waiting) = (None, Vec::new());
        let mut handlers = BTreeSet::new();
        for at in (0..self.code.end().0).map(InstructionIndex) {
            let Instruction::Invoke { kind, index } = self.code.instructions[at.as_usize()] else {
                continue;
            };
            let callee = method.pool().member(index)?;
            let signature = watches.signature(
                callee.owner,
                callee.name,
                callee.descriptor,
                kind == InvokeKind::Static,
            );
            let (Some(signature), Some(descriptor)) =
                (signature, MethodDescriptor::parse(callee.descriptor))
            else {
                continue;
            };
            let event = *event.get_or_insert_with(|| self.plan.local(ValueKind::Reference));
            let is_constructor = callee.name == "<init>";
            let is_chained = match is_constructor {
                true => at.next() == self.body,
                false => {
                    kind == InvokeKind::Special
                        && callee.name == method.name()
                        && callee.descriptor == method.descriptor()
                        && !method.access().is_private()
                }
            };
            let creates = is_constructor && !is_chained;
            let arguments = self.locals_for(descriptor, &mut waiting);

            let mut ops = Vec::from_iter(arguments.iter().rev().map(|it| Op::StoreExtra(it.0)));
            // The copy of a new object stays under the operands, and is the result.
            ops.extend(creates.then_some(Op::Stack(StackOp::Dup)));
            ops.push(if is_constructor || kind == InvokeKind::Static {
                Op::Null
            } else {
                Op::Stack(StackOp::Dup)
            });
            let place = if is_chained {
                runtime::AT_CHAINED_CALL
            } else {
                runtime::AT_CALL
            };
            ops.extend(
                [
                    signature as i32,
                    runtime::overload(callee.descriptor),
                    arguments.len() as i32,
                    place,
                    own.map_or(runtime::UNKNOWN, |it| it as i32),
                ]
                .map(Op::Int),
            );
            ops.push(Op::InvokeStatic(runtime::BEGIN));
            ops.extend(
                arguments
                    .iter()
                    .flat_map(|it| [Op::LoadExtra(it.0), Op::InvokeStatic(runtime::with(it.1))]),
            );
            ops.extend([Op::InvokeStatic(runtime::ENTER), Op::StoreExtra(event)]);
            ops.extend(arguments.iter().map(|it| Op::LoadExtra(it.0)));
            // A test may wait for an argument to be collected.
            let references = arguments
                .iter()
                .filter(|it| it.1.kind() == ValueKind::Reference);
            ops.extend(references.flat_map(|it| [Op::Null, Op::StoreExtra(it.0)]));
            self.plan.before(at, ops);

            let result = (!creates).then(|| copy(descriptor.result()));
            let end = [
                Op::LoadExtra(event),
                Op::InvokeStatic(runtime::returned(descriptor.result())),
            ];
            self.plan.after(at, result.into_iter().chain(end));
            handlers.extend(
                self.code
                    .handlers
                    .iter()
                    .filter(|it| it.covers(at))
                    .map(|it| it.handler),
            );
        }
        if let Some(event) = event {
            let (load, thrown) = (Op::LoadExtra(event), Op::InvokeStatic(runtime::THROWN));
            for handler in handlers {
                self.at_handler(handler, [load.clone(), thrown.clone()]);
            }
            self.cleanups.push([Op::Stack(StackOp::Dup), load, thrown]);
        }
        Ok(())
    }

    fn locals_for<'a>(
        &mut self,
        callee: MethodDescriptor<'a>,
        made: &mut Vec<(ValueKind, ExtraLocal)>,
    ) -> Vec<(ExtraLocal, FieldType<'a>)> {
        let mut free = made.clone();
        let local = |parameter: FieldType<'a>| {
            let kind = parameter.kind();
            let local = match free.iter().position(|it| it.0 == kind) {
                Some(at) => free.remove(at).1,
                None => {
                    made.push((kind, self.plan.local(kind)));
                    made[made.len() - 1].1
                }
            };
            (local, parameter)
        };
        callee.parameters().map(local).collect()
    }
}
