//! Where control passes between advice and the author's code, as far as one class shows it.

use pickglass_classfile::{ClassFile, Code, Instruction, InstructionIndex, MemberRef};

/// The places, ascending, where the line table may hide that the author's code stops or goes on:
/// on the way to advice, which may replace a call, and after advice, which may throw.
pub fn advice_boundaries(class: &ClassFile, code: &Code) -> Vec<InstructionIndex> {
    if class.attribute("org.aspectj.weaver.WeaverState").is_none() {
        return Vec::new();
    }
    let mut boundaries = Vec::new();
    let mut has_aspect = false;
    for (at, instruction) in code.iter() {
        if let Instruction::Invoke { index, .. } = *instruction
            && let Ok(callee) = class.pool().member(index)
        {
            if is_aspect_lookup(callee) {
                has_aspect = true;
                boundaries.push(at);
            } else if has_aspect && callee.descriptor.ends_with('V') {
                has_aspect = false;
                boundaries.push(at.next());
            }
        }
    }
    boundaries
}

/// Whether a call fetches the aspect instance that advice runs on.
pub(crate) fn is_aspect_lookup(callee: MemberRef) -> bool {
    callee.name == "aspectOf" || callee.name.ends_with("$localAspectOf")
}
