//! A compiled program cannot tell that it was rewritten, and neither can the JIT compilers.

use std::fs;

use pickglass_classfile::{AccessFlags, ClassFile, Code, FieldOp, Instruction, StackOp};
use pickglass_classfile::{TypeAnnotationTarget, ValueKind, modified_utf8};
use pickglass_instrument::{ClassPlan, FieldRef, NewField, Op};

use crate::jvm::{fixtures, outputs};
use crate::plans::{NUMBER, everywhere, padding, with_all};

fn behaviour(with_variables: bool) -> Vec<u8> {
    fs::read(fixtures(with_variables).join("Behaviour.class")).unwrap()
}

fn printed(bytes: &[u8]) -> Vec<String> {
    outputs("Behaviour", bytes, &["Behaviour"])
}

/// Reads and writes a new field after each read of one of the class's own, on the same receiver.
fn shadowed(class: &ClassFile) -> ClassPlan {
    let name = modified_utf8::from_utf16(&[0xD800, 0, 0xE9, 0xD835, 0xDCB3]);
    let shadow = FieldRef::new(class.name(), &name, "B");
    let mut plan = ClassPlan::new("shadowed");
    plan.fields.push(NewField {
        access: AccessFlags::PUBLIC | AccessFlags::TRANSIENT | AccessFlags::SYNTHETIC,
        name,
        descriptor: "B".into(),
    });
    for method in class.methods() {
        for (at, instruction) in method.code().unwrap().unwrap().iter() {
            if let Instruction::Field {
                op: FieldOp::GetField,
                index,
            } = *instruction
            {
                let raise_receiver = match class.pool().member(index).unwrap().descriptor {
                    "J" => &[StackOp::Dup2X1, StackOp::Pop2, StackOp::Dup][..],
                    _ => &[StackOp::Swap, StackOp::Dup],
                };
                let plan = plan.method(method.index());
                plan.before(at, [Op::Stack(StackOp::Dup)]);
                plan.after(at, raise_receiver.iter().copied().map(Op::Stack));
                plan.after(at, [Op::GetField(shadow.clone()), NUMBER]);
                plan.after(at, [Op::Int(2), Op::PutField(shadow.clone())]);
            }
        }
    }
    plan
}

fn fully_probed(bytes: &[u8]) -> Vec<u8> {
    let class = ClassFile::parse(bytes).unwrap();
    with_all(bytes, &[everywhere(&class), shadowed(&class)])
}

#[test]
fn results_messages_and_stack_traces_do_not_change() {
    for (with_variables, culprit) in [(true, "\"first.next\""), (false, "\"<local1>.next\"")] {
        let original = behaviour(with_variables);
        let expected = printed(&original);
        assert!(expected[0].contains(culprit) && expected[0].contains("(Behaviour.java:"));
        assert_eq!(printed(&fully_probed(&original)), expected);
    }
}

#[test]
fn every_conditional_can_be_widened() {
    let original = behaviour(true);
    let class = ClassFile::parse(&original).unwrap();
    let expected = printed(&original);
    for nth in 0.. {
        let mut far = ClassPlan::new("far");
        for method in class.methods() {
            let code = method.code().unwrap().unwrap();
            let mut branches = code
                .iter()
                .filter(|each| matches!(each.1, Instruction::Branch { .. }));
            if let Some((at, branch)) = branches.nth(nth) {
                let plan = far.method(method.index());
                match branch.targets().all(|target| target > at) {
                    true => plan.after(at, padding(33_000)),
                    false => plan.before(at, padding(33_000)),
                }
            }
        }
        if far.is_empty() {
            return assert!(nth > 4);
        }
        let widened = with_all(&original, &[far, shadowed(&class)]);
        assert_eq!(printed(&widened), expected, "conditional {nth}");
    }
}

const FIRST_TIER: &str = "-XX:TieredStopAtLevel=1";
const LAST_TIER: &str = "-XX:-TieredCompilation";

/// What a JIT compiler holds against the methods with monitors and `finally` blocks, on each JDK.
fn refusals(bytes: &[u8], tier: &str) -> Vec<Vec<String>> {
    let arguments = [
        tier,
        "-Xcomp",
        "-XX:CompileCommand=quiet",
        "-XX:CompileCommand=compileonly,Behaviour::locked",
        "-XX:CompileCommand=compileonly,Behaviour::cleanup",
        "-XX:+PrintCompilation",
        "-Xlog:monitormismatch=info",
        "Behaviour",
    ];
    let refusals_in = |output: &String| {
        let tried = ["Behaviour::locked (", "Behaviour::cleanup ("];
        assert!(tried.iter().all(|name| output.contains(name)), "{output}");
        let signs = ["COMPILE SKIPPED", "not compilable", "mismatch"];
        let is_refusal = |line: &&str| signs.iter().any(|sign| line.contains(sign));
        output
            .lines()
            .filter(is_refusal)
            .map(str::to_owned)
            .collect()
    };
    outputs("Behaviour", bytes, &arguments)
        .iter()
        .map(refusals_in)
        .collect()
}

#[test]
fn both_compilers_still_take_methods_with_monitors_and_finally_blocks() {
    let probed = fully_probed(&behaviour(true));
    for tier in [FIRST_TIER, LAST_TIER] {
        assert_eq!(refusals(&probed, tier).concat(), [""; 0]);
    }
}

#[test]
fn a_call_that_cannot_be_moved_out_of_its_own_handler_stops_the_first_tier() {
    let original = behaviour(true);
    let class = ClassFile::parse(&original).unwrap();
    let method = class
        .find_method("locked", "(I)Ljava/lang/Object;")
        .unwrap();
    let mut plan = ClassPlan::new("pinned");
    for handler in method.code().unwrap().unwrap().handlers {
        let call = [Op::LoadLocal(ValueKind::Int, 0), NUMBER];
        plan.method(method.index()).before(handler.handler, call);
    }
    let refusals = refusals(&with_all(&original, &[plan]), FIRST_TIER);
    assert!(refusals.iter().all(|on_one_jdk| !on_one_jdk.is_empty()));
}

fn code_of(bytes: &[u8], name: &str) -> Code {
    let class = ClassFile::parse(bytes).unwrap();
    let method = class.methods().iter().find(|method| method.name() == name);
    method.unwrap().code().unwrap().unwrap()
}

/// Were it to overflow the stack, such a call would be tried again for ever.
#[test]
fn no_call_is_put_where_a_handler_guards_itself() {
    let code = code_of(&fully_probed(&behaviour(true)), "locked");
    let own_guards: Vec<_> = code
        .handlers
        .iter()
        .filter(|each| each.covers(each.handler))
        .collect();
    assert_eq!(own_guards.len(), 2);
    for handler in own_guards {
        let guarded = &code.instructions[handler.handler.as_usize()..handler.end.as_usize()];
        assert!(
            matches!(guarded, [_, _, Instruction::MonitorExit]),
            "{guarded:?}"
        );
    }
}

#[test]
fn type_annotations_stay_on_their_instructions() {
    let annotated = |bytes: &[u8]| -> Vec<_> {
        let code = code_of(bytes, "annotated");
        let subject = |target: &TypeAnnotationTarget| match target {
            TypeAnnotationTarget::Instruction(at) => format!("{:?}", code[*at]),
            TypeAnnotationTarget::Catch(nth) => {
                format!("{:?}", code.handlers[usize::from(*nth)].catch_type)
            }
            TypeAnnotationTarget::LocalVariable(ranges) => {
                let live = &ranges[0].0;
                format!(
                    "{:?}",
                    [live.start.0 - 1, live.end.0].map(|at| &code.instructions[at as usize])
                )
            }
        };
        let annotations = code.visible_type_annotations.iter();
        annotations
            .map(|each| (subject(&each.target), each.rest.clone()))
            .collect()
    };
    let original = behaviour(true);
    assert_eq!(annotated(&original).len(), 5);
    assert_eq!(annotated(&fully_probed(&original)), annotated(&original));
}
