//! When each kind of snippet runs, on hand-assembled code.

use pickglass_classfile::{ClassFile, StackOp, ValueKind};
use pickglass_instrument::{MethodPlan, Op};

use crate::assemble::op::*;
use crate::assemble::{Body, THIS_CLASS, THROWABLE, class, run, same_frame};
use crate::jvm::check;
use crate::plans::{NUMBER, OBJECT, at, padding, plan, trace, with_all};

/// `do n--; while (n > 0); return n;`, whose first instruction is a jump target.
fn countdown() -> Body {
    Body {
        frames: vec![same_frame(0)],
        ..run(&[IINC, 0, 0xFF, ILOAD_0, IFGT, 0xFF, 0xFC, ILOAD_0, IRETURN])
    }
}

fn probe_countdown(method: &mut MethodPlan, base: i32) {
    method.exit(trace(base + 5));
    method.after(at(2), trace(base + 4));
    method.jump(at(2), at(0), trace(base + 3));
    method.before(at(0), trace(base + 2));
    method.entry(trace(base + 1));
}

#[test]
fn a_method_that_opens_with_a_loop_is_entered_once_in_every_version() {
    let without_frames = Body {
        frames: Vec::new(),
        ..countdown()
    };
    let old = [45, 49, 50].map(|version| class(version, std::slice::from_ref(&without_frames)));
    let new = [50, 51, 61].map(|version| class(version, &[countdown()]));
    for subject in old.iter().chain(&new) {
        let subject = with_all(subject, &[plan("a", |method| probe_countdown(method, 0))]);
        check(
            &subject,
            &[(1, "0 [1, 2, 4, 5]"), (3, "0 [1, 2, 3, 2, 3, 2, 4, 5]")],
        );
    }
}

#[test]
fn a_loop_at_the_start_needs_no_entry_snippet() {
    let edge = plan("a", |method| method.jump(at(2), at(0), trace(3)));
    let subject = with_all(&class(61, &[countdown()]), &[edge]);
    check(&subject, &[(1, "0 []"), (3, "0 [3, 3]")]);
}

#[test]
fn plans_nest() {
    let plans = [10, 20].map(|base| plan("a", |method| probe_countdown(method, base)));
    let subject = with_all(&class(61, &[countdown()]), &plans);
    check(
        &subject,
        &[(2, "0 [11, 21, 12, 22, 13, 23, 12, 22, 24, 14, 25, 15]")],
    );
}

#[test]
fn values_left_under_the_operands_reach_their_own_plan() {
    let subject = class(61, &[run(&[BIPUSH, 12, ILOAD_0, IDIV, IRETURN])]);
    let plans = [1, 100_000].map(|value| {
        plan("a", |method| {
            let [bury, pop, swap] = [StackOp::DupX2, StackOp::Pop, StackOp::Swap].map(Op::Stack);
            method.before(at(2), [Op::Int(value), bury, pop]);
            method.after(at(2), [swap, NUMBER]);
        })
    });
    let cases = [(4, "3 [100000, 1]"), (0, "ArithmeticException []")];
    check(&with_all(&subject, &plans), &cases);
}

#[test]
fn each_edge_into_a_shared_target_has_its_own_probe() {
    #[rustfmt::skip]
    let code = [
        ILOAD_0, IFEQ, 0, 34,                                       // 0, 1: to 35
        ILOAD_0, TABLESWITCH, 0, 0, 0, 0, 0, 27, 0, 0, 0, 1, 0, 0, 0, 3, // 2, 3: default to 32
        0, 0, 0, 30, 0, 0, 0, 30, 0, 0, 0, 27,                      // 1 and 2 to 35, 3 to 32
        GOTO, 0, 3,                                                 // 4: to 35
        ILOAD_0, IRETURN,                                           // 5, 6
    ];
    let body = Body {
        frames: vec![same_frame(32), same_frame(2)],
        ..run(&code)
    };
    let edges = plan("a", |method| {
        for (from, to) in [(4, 5), (3, 5), (3, 4), (1, 5)] {
            method.jump(at(from), at(to), trace((from * 10 + to) as i32));
        }
        method.before(at(5), trace(5));
    });
    let cases = [
        (0, "0 [15, 5]"),
        (1, "1 [35, 5]"),
        (2, "2 [35, 5]"),
        (3, "3 [34, 45, 5]"),
        (9, "9 [34, 45, 5]"),
    ];
    check(&with_all(&class(61, &[body]), &[edges]), &cases);
}

#[test]
fn extra_locals_start_empty_and_keep_their_values_across_frames() {
    let plans = [7, 8].map(|value| {
        plan("a", |method| {
            let _unused = method.local(ValueKind::Double);
            let object = method.local(ValueKind::Reference);
            let number = method.local(ValueKind::Int);
            method.before(at(0), [Op::LoadExtra(number), NUMBER]);
            method.before(at(0), [Op::Int(value), Op::StoreExtra(number)]);
            method.before(at(3), [Op::LoadLocal(ValueKind::Int, 0), NUMBER]);
            method.exit([Op::LoadExtra(object), OBJECT]);
        })
    });
    // Past 255, the extra locals need wide instructions.
    for max_locals in [1, 300] {
        let body = Body {
            max_locals,
            ..countdown()
        };
        let subject = with_all(&class(61, &[body]), &plans);
        check(&subject, &[(2, "0 [0, 0, 7, 8, 0, 0, null, null]")]);
    }
}

#[test]
fn a_subroutine_returns_to_the_snippet_after_its_jsr() {
    let code = [
        JSR, 0, 8, JSR, 0, 5, ILOAD_0, IRETURN, ASTORE_1, IINC, 0, 5, RET, 1,
    ];
    for (version, distance) in [(45, 0), (50, 0), (45, 33_000)] {
        let probes = plan("a", |method| {
            method.after(at(0), trace(1));
            method.after(at(1), trace(2));
            method.before(at(2), padding(distance));
            method.before(at(4), trace(3));
            method.before(at(6), trace(4));
            method.exit(trace(5));
        });
        let subject = with_all(&class(version, &[run(&code)]), &[probes]);
        check(&subject, &[(1, "11 [3, 4, 1, 3, 4, 2, 5]")]);
    }
}

#[test]
fn an_initialiser_is_left_once_however_it_ends() {
    for (divisor, expected) in [
        (ICONST_1, "5 [1, 2]"),
        (ICONST_0, "ArithmeticException [1, 2]"),
    ] {
        for version in [45, 50, 61] {
            let initialiser = Body {
                name: "<clinit>",
                descriptor: "()V",
                ..run(&[ICONST_1, divisor, IDIV, POP, RETURN])
            };
            let probes = plan("a", |method| {
                method.entry(trace(1));
                method.exit(trace(2));
            });
            let subject = class(version, &[initialiser, run(&[ILOAD_0, IRETURN])]);
            check(&with_all(&subject, &[probes]), &[(5, expected)]);
        }
    }
}

#[test]
fn an_escape_sees_only_exceptions_from_its_start_on() {
    // 1 / n / (n - 1), of which the escape covers the second division.
    let code = [
        ICONST_1, ILOAD_0, IDIV, IINC, 0, 0xFF, ILOAD_0, IDIV, IRETURN,
    ];
    let probes = plan("a", |method| {
        let kept = method.local_of("java/lang/Throwable");
        let keep = [Op::Stack(StackOp::Dup), Op::StoreExtra(kept)];
        method.escape(at(3), keep.into_iter().chain(trace(1)));
    });
    let cases = [
        (0, "ArithmeticException []"),
        (1, "ArithmeticException [1]"),
        (2, "0 []"),
    ];
    for version in [49, 61] {
        let subject = class(version, &[run(&code)]);
        check(&with_all(&subject, std::slice::from_ref(&probes)), &cases);
    }
}

#[test]
fn a_snippet_after_a_range_sees_the_handlers_of_what_follows() {
    // The last guarded instruction changes a local's type, which the handler's frame relies on.
    let body = Body {
        handlers: vec![[0, 8, 10]],
        frames: vec![vec![64 + 10, 7, 0, THROWABLE]],
        ..run(&[
            ICONST_1, ILOAD_0, IDIV, POP, NEW, 0, THIS_CLASS, ASTORE_0, ICONST_1, IRETURN, POP,
            ILOAD_0, IRETURN,
        ])
    };
    let probes = plan("a", |method| {
        method.after(at(5), trace(1));
        method.before(at(8), trace(2));
        method.exit(trace(3));
    });
    let subject = with_all(&class(61, &[body]), &[probes]);
    check(&subject, &[(1, "1 [1, 3]"), (0, "0 [2, 3]")]);
}

#[test]
fn widening_one_jump_can_put_another_out_of_reach() {
    // Two overlapping jumps of 32,767 bytes. The probe lies inside the second alone, and widening
    // the second, which starts inside the first, then stretches the first.
    let mut code = vec![ILOAD_0, IFEQ, 0x7F, 0xFF, ILOAD_0, IFGT, 0x7F, 0xFF];
    code.resize(32_768, NOP);
    code.extend([IINC, 0, 50, NOP, ILOAD_0, IRETURN]);
    let first_target = at(4 + 32_760);
    for version in [49, 61] {
        let body = Body {
            frames: vec![same_frame(32_768), same_frame(3)],
            ..run(&code)
        };
        let probes = plan("a", |method| method.after(first_target, trace(1)));
        let subject = with_all(&class(version, &[body]), &[probes]);
        check(&subject, &[(0, "50 [1]"), (1, "1 []"), (-1, "49 [1]")]);
    }
}

#[test]
fn a_backward_jump_is_widened() {
    let probes = plan("a", |method| {
        probe_countdown(method, 0);
        method.before(at(1), padding(33_000));
    });
    let subject = with_all(&class(61, &[countdown()]), &[probes]);
    check(&subject, &[(2, "0 [1, 2, 3, 2, 4, 5]")]);
}

#[test]
fn an_instruction_with_several_lines_keeps_the_one_that_traces_show() {
    let body = Body {
        max_stack: 3,
        lines: vec![[0, 10], [3, 20], [3, 30]],
        ..run(&[ILOAD_0, ICONST_1, ILOAD_0, IDIV, IDIV, IRETURN])
    };
    let cases = [
        (0, "ArithmeticException:20 []"),
        (2, "ArithmeticException:30 []"),
    ];
    let subject = class(61, &[body]);
    check(&subject, &cases);
    let probes = plan("a", |method| {
        (0..6).for_each(|index| method.before(at(index), padding(4)));
    });
    check(&with_all(&subject, &[probes]), &cases);

    let class = ClassFile::parse(&subject).unwrap();
    let code = class.methods()[0].code().unwrap().unwrap();
    assert_eq!(
        [3, 4].map(|index| code.line(at(index))),
        [Some(20), Some(30)]
    );
}
