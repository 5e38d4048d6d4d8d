//! Which plans are left out when they do not all fit, and that what remains still runs.

use pickglass_classfile::{AccessFlags, ClassFile, ErrorKind, MethodIndex, StackOp, ValueKind};
use pickglass_instrument::{ClassPlan, DropReason, MethodPlan, NewField, Op, Rewritten, rewrite};

use crate::assemble::op::*;
use crate::assemble::{Body, class, class_with_pool_room, run};
use crate::jvm::check;
use crate::plans::{at, padding, plan, rewritten, trace};

fn identity() -> Body {
    run(&[ILOAD_0, IRETURN])
}

/// Traces `number` at entry, in three bytes and one for the constant, then does `more`.
fn traced(analysis: &'static str, number: i32, more: impl FnOnce(&mut MethodPlan)) -> ClassPlan {
    plan(analysis, |method| {
        method.entry(trace(number));
        more(method);
    })
}

fn three_plans() -> [ClassPlan; 3] {
    [("first", 1), ("second", 2), ("third", 3)].map(|(name, number)| traced(name, number, |_| {}))
}

fn with_field(mut plan: ClassPlan) -> ClassPlan {
    plan.fields.push(NewField {
        access: AccessFlags::PUBLIC,
        name: "shadow".into(),
        descriptor: "B".into(),
    });
    plan
}

#[track_caller]
fn assert_too_large(result: &Rewritten, analyses: &[&str], part: &'static str) {
    let dropped: Vec<_> = result.dropped.iter().map(|each| each.analysis).collect();
    assert_eq!(dropped, analyses);
    for each in &result.dropped {
        assert_eq!(each.reason, DropReason::TooLarge(part));
        assert_eq!(each.method, MethodIndex(0));
    }
}

#[test]
fn a_full_method_loses_its_last_plan_first() {
    let cases: [(usize, &[&str], &str); 5] = [
        (12, &[], "7 [1, 2, 3]"),
        (11, &["third"], "7 [1, 2]"),
        (7, &["third", "second"], "7 [1]"),
        (4, &["third", "second"], "7 [1]"),
        (3, &["third", "second", "first"], "7 []"),
    ];
    for (room, dropped, outcome) in cases {
        let code = [vec![NOP; 65_533 - room], identity().code].concat();
        let result = rewritten(&class(61, &[run(&code)]), &three_plans());
        assert_too_large(&result, dropped, "the method's code");
        check(&result.bytes, &[(7, outcome)]);
    }
}

#[test]
fn other_methods_and_new_fields_outlive_a_drop() {
    let other = Body {
        name: "other",
        ..identity()
    };
    let mut probes = with_field(plan("only", |method| method.entry(padding(66_000))));
    probes.method(MethodIndex(1)).entry(trace(1));
    let result = rewritten(&class(61, &[other, identity()]), &[probes]);
    assert_too_large(&result, &["only"], "the method's code");
    check(&result.bytes, &[(7, "7 [1]")]);
    assert_eq!(ClassFile::parse(&result.bytes).unwrap().fields().len(), 1);
}

#[test]
fn locals_and_the_stack_have_limits_too() {
    let body = Body {
        max_locals: 65_533,
        ..identity()
    };
    let plans = [
        traced("first", 1, |method| _ = method.local(ValueKind::Long)),
        traced("second", 2, |method| _ = method.local(ValueKind::Int)),
    ];
    let result = rewritten(&class(61, &[body]), &plans);
    assert_too_large(&result, &["second"], "the method's locals");

    let body = Body {
        max_stack: 65_535,
        ..identity()
    };
    let result = rewritten(&class(61, &[body]), &plans[..1]);
    assert_too_large(&result, &["first"], "the method's operand stack");
}

#[test]
fn a_full_pool_costs_the_last_plan_and_keeps_the_fields() {
    // The field takes two entries, the call six, and each large number one.
    let plans = [
        traced("first", 100_001, |_| {}),
        with_field(traced("second", 100_002, |_| {})),
    ];
    let cases: [(usize, &[&str], &str); 4] = [
        (10, &[], "7 [100001, 100002]"),
        (9, &["second"], "7 [100001]"),
        (8, &["second", "first"], "7 []"),
        (2, &["second", "first"], "7 []"),
    ];
    for (room, dropped, outcome) in cases {
        let result = rewritten(&class_with_pool_room(61, &[identity()], Some(room)), &plans);
        assert_too_large(&result, dropped, "the constant pool");
        check(&result.bytes, &[(7, outcome)]);
        assert_eq!(ClassFile::parse(&result.bytes).unwrap().fields().len(), 1);
    }
    let full = class_with_pool_room(61, &[identity()], Some(1));
    let error = rewrite(&ClassFile::parse(&full).unwrap(), &plans).unwrap_err();
    assert_eq!(error.kind, ErrorKind::TooLarge("the constant pool"));
}

#[test]
fn a_class_whose_plans_are_all_dropped_is_unchanged() {
    let subject = class(61, &[run(&[ILOAD_0, 0xCB, IRETURN])]);
    let result = rewritten(&subject, &three_plans());
    assert_eq!(result.bytes, subject);
    assert_eq!(result.dropped.len(), 3);
    for dropped in result.dropped {
        let message = dropped.reason.to_string();
        assert!(
            message.contains("cannot be read: unknown opcode 0xcb"),
            "{message}"
        );
    }
    let subject = class(61, &[identity()]);
    let large = traced("only", 1, |method| method.entry(padding(66_000)));
    assert_eq!(rewritten(&subject, &[large]).bytes, subject);
}

#[test]
fn a_faulty_plan_is_dropped_alone() {
    let faults: [fn(&mut MethodPlan); 7] = [
        |method| method.before(at(2), trace(0)),
        |method| method.after(at(1), trace(0)),
        |method| method.jump(at(0), at(1), trace(0)),
        |method| method.before(at(0), [Op::Null]),
        |method| method.entry([Op::Stack(StackOp::Pop)]),
        |method| method.exit([Op::LoadLocal(ValueKind::Int, 0), Op::Stack(StackOp::Pop)]),
        |method| {
            method.entry([
                Op::Null,
                Op::StoreExtra(MethodPlan::default().local(ValueKind::Int)),
            ])
        },
    ];
    let subject = class(61, &[identity()]);
    let [first, _, third] = three_plans();
    let expected = rewritten(&subject, &[first.clone(), third.clone()]).bytes;
    check(&expected, &[(7, "7 [1, 3]")]);
    for fault in faults {
        let result = rewritten(
            &subject,
            &[first.clone(), traced("faulty", 2, fault), third.clone()],
        );
        let [dropped] = &result.dropped[..] else {
            panic!("{:?}", result.dropped);
        };
        assert_eq!(dropped.analysis, "faulty");
        assert!(matches!(dropped.reason, DropReason::InvalidPlan(_)));
        assert_eq!(result.bytes, expected);
    }
}

#[test]
fn a_field_that_is_there_already_is_not_added_again() {
    let plans = [with_field(ClassPlan::new("only"))];
    let once = rewritten(&class(61, &[identity()]), &plans).bytes;
    assert_eq!(rewritten(&once, &plans).bytes, once);
}
