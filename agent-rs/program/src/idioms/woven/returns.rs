//! After advice on an execution, and the clean-up of a `cflow` or a per-clause, must run on every
//! way out. So each return becomes a store into one new local and a jump to the weaver's code,
//! which ends by returning that local. Further advice does the same to that return.

use pickglass_classfile::{Code, Instruction, InstructionIndex, StackOp};

use crate::idioms::reading::{Reading, indices, previous};
use crate::{MethodId, Program};

/// The load, and its slot, that gives a return or a store its value, if it could be the weaver's:
/// it starts no line, and the local has no name.
pub(crate) fn returned_local(code: &Code, at: InstructionIndex) -> Option<(InstructionIndex, u16)> {
    let mut load = previous(at)?;
    // For advice that takes the returned value.
    if matches!(code[load], Instruction::Stack(StackOp::Dup | StackOp::Dup2)) {
        load = previous(load)?;
    }
    let Instruction::Load { slot, .. } = code[load] else {
        return None;
    };
    let starts_line = (code.lines.iter()).any(|entry| (load..=at).contains(&entry.start));
    let is_named = (code.local_variables.iter())
        .any(|local| local.slot == slot && (local.start..local.end).contains(&load));
    (!starts_line && !is_named && stores_into(code, slot).next().is_some()).then_some((load, slot))
}

pub(crate) fn stores_into(code: &Code, local: u16) -> impl Iterator<Item = InstructionIndex> {
    let stores = code.iter().filter(
        move |(_, instruction)| matches!(instruction, Instruction::Store { slot, .. } if *slot == local),
    );
    stores.map(|(at, _)| at)
}

/// Whether such a load is the weaver's: its code, and nothing else, leads from each store to it.
pub(crate) fn is_diverted_return(
    program: &Program,
    method: MethodId,
    load: InstructionIndex,
) -> bool {
    super::read(program, method).is_some_and(|reading| {
        reading.loaded_slot(load).is_some_and(|slot| {
            stores_into(reading.code, slot).all(|store| leads_to(&reading, store, load))
        })
    })
}

fn leads_to(reading: &Reading, store: InstructionIndex, load: InstructionIndex) -> bool {
    let start = match reading.get(store.next()) {
        Some(&Instruction::Goto(target)) => target,
        _ => store.next(),
    };
    let mut between = indices(start..load);
    between.clone().any(|at| reading.callee(at).is_some())
        && between.all(|at| reading.is_generated(at) || reading.is_glue(at))
}
