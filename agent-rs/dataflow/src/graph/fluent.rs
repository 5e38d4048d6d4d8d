//! The methods that always return their receiver, so that a chain of calls stays on one object.

use pickglass_classfile::{Instruction, InvokeKind, ValueKind};
use pickglass_program::{Flow, MethodId, Program, Source, Values};
use rustc_hash::{FxHashMap, FxHashSet};

use super::targets::Targets;

pub fn methods<'a>(program: &'a Program<'a>, targets: &mut Targets<'a, '_>) -> FxHashSet<MethodId> {
    let conditions = |method| Some((method, conditions(program, method, targets)?));
    let mut candidates: FxHashMap<_, _> = program.methods().filter_map(conditions).collect();
    loop {
        let remaining: FxHashSet<_> = candidates.keys().copied().collect();
        candidates.retain(|_, others| others.iter().all(|other| remaining.contains(other)));
        if candidates.len() == remaining.len() {
            return remaining;
        }
    }
}

/// The other methods that must return their receiver for this one to. `None` if it cannot.
fn conditions<'a>(
    program: &'a Program<'a>,
    id: MethodId,
    targets: &mut Targets<'a, '_>,
) -> Option<Vec<MethodId>> {
    let (info, code) = (program[id].info, program[id].code.as_ref()?);
    let result = info.parsed_descriptor().ok()?.result()?.class_name()?;
    program
        .class_named(result)
        .filter(|_| !info.access().is_static())?;
    let values = Values::new(code, info.pool(), &Flow::new(code)).ok()?;
    let mut others = Vec::new();
    for (at, instruction) in code.iter() {
        if *instruction != Instruction::Return(Some(ValueKind::Reference)) {
            continue;
        }
        let mut consumer = at;
        while let Some(&value) = values.operands(consumer).first() {
            consumer = match values.source(values.identity(value)) {
                Source::Parameter(0) => break,
                Source::Instruction(producer) => producer,
                _ => return None,
            };
            let call = match code[consumer] {
                Instruction::Invoke { kind, index } if kind != InvokeKind::Static => {
                    targets.call(kind, info.pool().member(index).ok()?, Vec::new())
                }
                _ => return None,
            };
            others.extend((!call.is_open).then_some(call.targets)?);
        }
    }
    Some(others)
}
