//! Snippets and plans that several tests use.

use pickglass_classfile::{ClassFile, Instruction, InstructionIndex, MethodIndex};
use pickglass_classfile::{StackOp, ValueKind};
use pickglass_instrument::{ClassPlan, MethodPlan, Op, Rewritten, StaticMethod, rewrite};

pub const NUMBER: Op = Op::InvokeStatic(&trace_method("number", "(I)V"));
pub const OBJECT: Op = Op::InvokeStatic(&trace_method("object", "(Ljava/lang/Object;)V"));
const IGNORE: Op = Op::InvokeStatic(&trace_method("ignore", "(I)V"));

const fn trace_method(name: &'static str, descriptor: &'static str) -> StaticMethod {
    StaticMethod {
        owner: "Trace",
        name,
        descriptor,
    }
}

pub fn at(index: u32) -> InstructionIndex {
    InstructionIndex(index)
}

pub fn trace(number: i32) -> [Op; 2] {
    [Op::Int(number), NUMBER]
}

/// A snippet of `bytes` bytes, rounded down to a multiple of four, that does nothing.
pub fn padding(bytes: usize) -> impl Iterator<Item = Op> {
    std::iter::repeat_n([Op::Int(1000), Op::Stack(StackOp::Pop)], bytes / 4).flatten()
}

/// A plan for the first method.
pub fn plan(analysis: &'static str, fill: impl FnOnce(&mut MethodPlan)) -> ClassPlan {
    let mut plan = ClassPlan::new(analysis);
    fill(plan.method(MethodIndex(0)));
    plan
}

pub fn rewritten(bytes: &[u8], plans: &[ClassPlan]) -> Rewritten {
    rewrite(&ClassFile::parse(bytes).unwrap(), plans).unwrap()
}

#[track_caller]
pub fn with_all(bytes: &[u8], plans: &[ClassPlan]) -> Vec<u8> {
    let Rewritten { bytes, dropped } = rewritten(bytes, plans);
    assert_eq!(dropped, []);
    bytes
}

/// A call at every place that can hold one, and extra locals that cross every frame.
pub fn everywhere(class: &ClassFile) -> ClassPlan {
    let mut class_plan = ClassPlan::new("everywhere");
    for method in class.methods() {
        let plan = class_plan.method(method.index());
        let (wide, number) = (plan.local(ValueKind::Long), plan.local(ValueKind::Int));
        let call = || [Op::Int(70_000), IGNORE];
        let read = || {
            let wide = [Op::LoadExtra(wide), Op::Stack(StackOp::Pop2)];
            wide.into_iter().chain([Op::LoadExtra(number), IGNORE])
        };
        plan.entry([Op::Int(1), Op::StoreExtra(number)]);
        if method.name() != "<init>" {
            plan.exit(read());
        }
        let code = method.code().ok().flatten().unwrap_or_default();
        for (at, instruction) in code.iter() {
            plan.before(at, call());
            if instruction.falls_through() {
                plan.after(at, call());
            }
            if !matches!(instruction, Instruction::Jsr(_)) {
                instruction
                    .targets()
                    .for_each(|to| plan.jump(at, to, read()));
            }
        }
    }
    class_plan
}
