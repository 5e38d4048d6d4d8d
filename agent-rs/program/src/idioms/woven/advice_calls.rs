//! Calls to advice, as far as they show while a class loads.

use pickglass_classfile::{ClassFile, Code, Instruction, InstructionIndex, MemberRef};

/// The calls that the weaver may have made to advice, ascending, as far as one class can tell.
pub fn advice_calls(class: &ClassFile, code: &Code) -> Vec<InstructionIndex> {
    if class.attribute("org.aspectj.weaver.WeaverState").is_none() {
        return Vec::new();
    }
    let mut calls = Vec::new();
    let mut has_aspect = false;
    for (at, instruction) in code.iter() {
        if let Instruction::Invoke { index, .. } = *instruction
            && let Ok(callee) = class.pool().member(index)
        {
            if is_aspect_lookup(callee) {
                has_aspect = true;
            } else if has_aspect && callee.descriptor.ends_with('V') {
                has_aspect = false;
                calls.push(at);
            }
        }
    }
    calls
}

/// Whether a call fetches the aspect instance that advice runs on.
pub(super) fn is_aspect_lookup(callee: MemberRef) -> bool {
    callee.name == "aspectOf" || callee.name.ends_with("$localAspectOf")
}
