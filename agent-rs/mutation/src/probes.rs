//! Gives a class its switches, and the probes that tell what ran and end a loop without end.

use pickglass_classfile::ValueKind;
use pickglass_classfile::{ClassFile, Code, Error, Instruction, InstructionIndex, MethodIndex};
use pickglass_instrument::{ClassPlan, MethodPlan, Op, Rewritten, StaticMethod, rewrite};

use crate::java::Switch;

pub const RUNTIME: &str = "dev/pickglass/worker/Switches";
pub const SWITCHES: &str = "switches";

/// Counts a hit of a mutant's slot, and tells whether that mutant is on.
const ON: &StaticMethod = &StaticMethod {
    owner: RUNTIME,
    name: "on",
    descriptor: "(I)Z",
};
/// Counts a hit of a method's slot, and throws once the run has taken too many steps.
const STEP: &StaticMethod = &StaticMethod {
    owner: RUNTIME,
    name: "step",
    descriptor: "(I)V",
};

/// The slots of a class's methods follow `first_slot` in their order; with `None` all count in slot
/// 0. Each switch comes with its method and its mutant's slot.
pub fn add(
    class: &ClassFile,
    first_slot: Option<u32>,
    switches: &[(MethodIndex, u32, &Switch)],
) -> Result<Rewritten, Error> {
    let (mut steps, mut mutants) = (ClassPlan::new("steps"), ClassPlan::new(SWITCHES));
    for method in class.methods() {
        let Ok(Some(code)) = method.code() else {
            continue;
        };
        let slot = first_slot.map_or(0, |first| first + u32::from(method.index().0));
        let step = || [Op::Int(slot as i32), Op::InvokeStatic(STEP)];
        let plan = steps.method(method.index());
        plan.entry(step());
        for head in loop_heads(&code) {
            plan.before(head, step());
        }
        for &(_, slot, switch) in switches.iter().filter(|it| it.0 == method.index()) {
            add_switch(mutants.method(method.index()), &code, slot, switch);
        }
    }
    rewrite(class, &[steps, mutants])
}

fn loop_heads(code: &Code) -> Vec<InstructionIndex> {
    let backward = code
        .iter()
        .flat_map(|(at, it)| it.targets().filter(move |&to| to <= at));
    let mut heads: Vec<_> = backward.collect();
    heads.sort_unstable();
    heads.dedup();
    heads
}

fn add_switch(plan: &mut MethodPlan, code: &Code, slot: u32, switch: &Switch) {
    let is_on = vec![Op::Int(slot as i32), Op::InvokeStatic(ON)];
    if !switch.is_deferred {
        return plan.alternative(switch.at, is_on, switch.ops.clone());
    }
    let passed = plan.local(ValueKind::Int);
    plan.before(switch.at, is_on.into_iter().chain([Op::StoreExtra(passed)]));
    for (at, _) in code
        .iter()
        .filter(|(_, it)| matches!(it, Instruction::Return(_)))
    {
        plan.alternative(at, vec![Op::LoadExtra(passed)], switch.ops.clone());
    }
}
