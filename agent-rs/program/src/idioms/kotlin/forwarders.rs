//! Methods that only lead to another: to an interface's default, or for `@JvmOverloads` to the one
//! that fills in default arguments.

use pickglass_classfile::{Instruction, InstructionIndex, InvokeKind};

use super::null_checks::INTRINSICS;
use crate::idioms::reading::Reading;
use crate::idioms::steps::{Action, Steps};

pub fn filter(reading: &mut Reading, steps: &Steps) {
    let mut own = (steps.0.iter())
        .filter(|step| !matches!(step.action, Action::Call(callee) if callee.owner == INTRINSICS));
    let (Some(only), None) = (own.next(), own.next()) else {
        return;
    };
    let (Action::Call(callee), name) = (only.action, reading.method.info.name()) else {
        return;
    };
    let is_super = matches!(
        reading.code[only.at],
        Instruction::Invoke {
            kind: InvokeKind::Special,
            ..
        }
    );
    let is_forwarder = match callee.name.strip_prefix(name) {
        Some("") if name == "<init>" => {
            callee.owner == reading.class.name()
                && callee.descriptor.ends_with("DefaultConstructorMarker;)V")
        }
        Some("") => is_super || callee.owner.ends_with("$DefaultImpls"),
        Some("$default") => true,
        _ => callee.name == format!("access${name}$jd"),
    };
    if is_forwarder {
        reading.found.is_implied = true;
        reading.mark_range(InstructionIndex(0)..reading.code.end());
    }
}
