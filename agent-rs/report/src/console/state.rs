//! What the summary says of state coverage.

use rustc_hash::FxHashSet;

use crate::idle;
use crate::message::{Message, counted};
use crate::names::short_name;
use crate::wire::{Outcome, Report, Strain};

const TESTS_NAMED: usize = 3;

pub(super) fn idle_tests(report: &Report) -> Option<Message> {
    let tests = idle::tests(report);
    if tests.is_empty() {
        return None;
    }
    let title = counted(tests.len(), "test checks", "tests check");
    let mut message = Message::warning(format!("{title} no output"));
    // One invocation stands for all those of a parameterized test.
    let mut methods = FxHashSet::default();
    let named: Vec<_> = (tests.iter())
        .filter(|(test, _)| methods.insert(test.name.split('[').next()))
        .take(TESTS_NAMED)
        .collect();
    for (test, executed) in &named {
        let executed = match executed {
            0 => "none".to_owned(),
            _ => counted(*executed, "output", "outputs"),
        };
        let failed = if test.outcome == Outcome::Failed {
            ", and failed"
        } else {
            ""
        };
        let name = short_name(&test.name);
        message = message.with_note(format!("{name} executes {executed}{failed}"));
    }
    if tests.len() > named.len() {
        message = message.with_note(format!("the report lists all {}", tests.len()));
    }
    Some(message.with_help(
        "add an assertion; or, if it asserts by a method that Pickglass does not know, name that in `state.assertions`",
    ))
}

/// Warnings that taint probes may be why tests failed.
pub(super) fn strained_tests(report: &Report) -> impl Iterator<Item = Message> {
    let cases = [
        (
            Strain::Timeout,
            "timed out",
            "the slowdown from state coverage",
            "busiest",
        ),
        (
            Strain::StackOverflow,
            "overflowed the stack",
            "the larger stack frames of state coverage",
            "recursive",
        ),
    ];
    (cases.into_iter().filter(|_| report.state.is_some())).filter_map(
        |(strain, fate, cause, culprits)| {
            let names: Vec<_> = (report.tests.iter())
                .filter(|test| test.strain == Some(strain))
                .map(|test| short_name(&test.name))
                .collect();
            let tests = counted(names.len(), "test", "tests");
            let named = names[..names.len().min(TESTS_NAMED)].join(", ");
            let others = if names.len() > TESTS_NAMED { ", ..." } else { "" };
            (!names.is_empty()).then(|| {
                Message::warning(format!("{tests} {fate}, and {cause} may be the cause"))
                    .with_note(format!("{named}{others}"))
                    .with_help(format!(
                        "name the {culprits} classes in `state.exclude`, or leave `state` out of `analyses`"
                    ))
            })
        },
    )
}

/// The warning that labels outgrew their memory.
pub fn label_memory(report: &Report) -> Option<Message> {
    report.state.as_ref()?.label_memory_reached.then(|| {
        Message::warning("state coverage reached `state.max-label-memory`, and lost track of some values")
            .with_note("those that no assertion was seen to check are unmeasured, not unchecked")
            .with_help("raise `state.max-label-memory`, which is in megabytes, or name the busiest classes in `state.exclude`")
    })
}
