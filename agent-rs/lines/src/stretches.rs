//! Cuts a method into stretches, each of which one probe at its start can speak for.
//!
//! A stretch is a basic block, cut again where a line that is new to it follows something that can
//! throw. So once a stretch has begun, each of its lines begins. Woven code has boundaries that
//! its lines do not show, such as the end of advice that may throw, and a stretch ends there too.

use std::ops::Range;

use pickglass_classfile::{ArithmeticOp, ClassFile, Code, FieldOp, Instruction};
use pickglass_classfile::{InstructionIndex, Method, ValueKind};

use crate::ways_in::WaysIn;

/// `advice_boundaries` is ascending.
pub fn stretches(
    class: &ClassFile,
    method: &Method,
    code: &Code,
    ways_in: &WaysIn,
    advice_boundaries: &[InstructionIndex],
) -> Vec<Range<InstructionIndex>> {
    let mut stretches = Vec::new();
    let mut start = InstructionIndex(0);
    let mut lines = Vec::from_iter(code.line(start));
    let mut may_have_thrown = false;
    let mut entries = code.lines.iter().peekable();
    for (at, instruction) in code.iter().take(code.instructions.len() - 1) {
        let next = at.next();
        may_have_thrown = may_have_thrown || can_throw(class, method, code, at);
        // The line can change at an entry, and again after it where entries share a start.
        while entries.next_if(|entry| entry.start < at).is_some() {}
        let may_change = entries.peek().is_some_and(|entry| entry.start <= next);
        let ends_block = instruction.targets().next().is_some() || !ways_in.is_only(at, next);
        let new_line = may_change.then(|| code.line(next)).flatten();
        let new_line = new_line.filter(|line| !lines.contains(line));
        let is_boundary = new_line.is_some() || advice_boundaries.binary_search(&next).is_ok();
        if ends_block || may_have_thrown && is_boundary {
            stretches.push(start..next);
            (start, may_have_thrown) = (next, false);
            lines.clear();
            lines.extend(code.line(next));
        } else {
            lines.extend(new_line);
        }
    }
    stretches.push(start..code.end());
    stretches
}

/// Errors that can strike anywhere, such as running out of memory, do not count.
fn can_throw(class: &ClassFile, method: &Method, code: &Code, at: InstructionIndex) -> bool {
    use Instruction::*;
    let is_this = |instruction: &Instruction| {
        matches!(instruction, Load { slot: 0, .. }) && !method.access().is_static()
    };
    let earlier = &code.instructions[..at.as_usize()];
    match code[at] {
        Field { op, index } => match (op, earlier) {
            (FieldOp::GetField, [.., object]) => !is_this(object),
            (FieldOp::PutField, [.., object, Load { .. } | Push(_) | LoadConstant { .. }]) => {
                !is_this(object)
            }
            // Another class may have to be initialised first.
            (FieldOp::GetStatic | FieldOp::PutStatic, _) => {
                !(class.pool().member(index)).is_ok_and(|field| field.owner == class.name())
            }
            _ => true,
        },
        Arithmetic { op, kind } => {
            matches!(op, ArithmeticOp::Divide | ArithmeticOp::Remainder)
                && matches!(kind, ValueKind::Int | ValueKind::Long)
        }
        Invoke { .. } | InvokeDynamic(_) | New(_) | CheckCast(_) | Throw => true,
        ArrayLoad(_) | ArrayStore(_) | ArrayLength | MonitorEnter | MonitorExit => true,
        NewPrimitiveArray(_) | NewReferenceArray(_) | NewMultiArray { .. } => true,
        _ => false,
    }
}
