//! Runs state coverage, and hands its results to the report with places for outputs and assertions.

use pickglass_advice::Spot;
use pickglass_program::{ClassIndex, Program};
use pickglass_record::{Assertion, Loss, Point, Run, Site};
use pickglass_report::wire::{OutputKind, OutputStatus, Place};
use pickglass_report::{CheckFinding, Draft, OutputFinding, StateFindings};
use pickglass_state::{self as state, ANALYSIS, Owner};
use rustc_hash::FxHashSet;

use super::advice::Places;
use super::gaps::{Gaps, source_of};
use super::groovy;
use crate::sources::Sources;

pub(super) fn add(draft: &mut Draft, run: &Run, gaps: &Gaps<'_>, places: &Places<'_>) {
    let mut outputs = state::measure(gaps.program, run).outputs;
    let mut obscured = groovy::tests(run, places.modules);
    (outputs.iter_mut()).for_each(|output| groovy::obscure(output, &obscured));
    obscured.extend(obscured_tests(run, gaps.program));
    let outputs = outputs.into_iter();
    let is_memory_loss = |point: &Point| {
        matches!(
            point,
            Point::Lost {
                why: Loss::Memory,
                ..
            }
        )
    };
    draft.set_state(StateFindings {
        outputs: outputs.map(|output| finding(output, run, gaps)).collect(),
        assertions: assertion_places(run, places),
        obscured: obscured.into_iter().collect(),
        label_memory_reached: run.points.iter().any(is_memory_loss),
    });
}

fn finding(output: state::Output, run: &Run, gaps: &Gaps<'_>) -> OutputFinding {
    let number = |owner| match owner {
        Owner::Test(index) => index,
        Owner::Container(index) => run.tests.len() as u32 + index,
    };
    let file = &gaps.program[output.at.member].file;
    // The run already names the methods that have no probes.
    let loss = (output.reason.as_ref()).filter(|_| !output.lost_by.is_empty());
    OutputFinding {
        kind: match output.kind {
            state::Kind::Field => OutputKind::Field,
            state::Kind::Return => OutputKind::Return,
            state::Kind::Constructor => OutputKind::Constructor,
        },
        status: match output.status {
            state::Status::Checked => OutputStatus::Checked,
            state::Status::Unchecked => OutputStatus::Unchecked,
            state::Status::Unexecuted => OutputStatus::Unexecuted,
            state::Status::Unmeasured => OutputStatus::Unmeasured,
        },
        at: gaps.sources.place(file, output.at.line),
        checks: (output.checked_by.iter())
            .map(|check| CheckFinding {
                assertion: check.by.0,
                owner: number(check.owner),
                approximate: check.approximate,
            })
            .collect(),
        executions: (output.executed_by.iter())
            .map(|execution| (number(execution.owner), execution.depth))
            .collect(),
        losses: output.lost_by.iter().copied().map(number).collect(),
        gap: loss.map(|reason| gaps.at_position(ANALYSIS, output.at, reason)),
        key: output.key,
        name: output.name,
        reason: output.reason,
    }
}

/// Each is looked for among its own module's tests first. A library of test helpers has its
/// assertions among its main sources.
fn assertion_places(run: &Run, places: &Places<'_>) -> Vec<Place> {
    let modules = places.modules.all.iter();
    let own = Vec::from_iter(modules.map(|it| Sources::new(it.project, &it.project.test_sources)));
    let place = |(assertion, &module): (&Assertion, &usize)| {
        let (file, line) = (source_of(assertion), assertion.line.unwrap_or(0));
        match own[module].get(&file) {
            Some(_) => own[module].place(&file, line),
            None => places.place(&Spot { file, line }),
        }
    };
    let assertions = run
        .assertions
        .iter()
        .zip(&places.modules.origins.assertions);
    let found = assertions.map(place).collect();
    for source in own.iter().flat_map(Sources::found) {
        places.tests.remember(&source.path, &source.text);
    }
    found
}

/// The tests that ran measured code without taint probes, as other analyses' probes show, and those
/// whose own class lacks some.
fn obscured_tests(run: &Run, program: &Program<'_>) -> Vec<u32> {
    let classes: FxHashSet<_> = (run.unmeasured.iter())
        .filter(|item| item.analysis == ANALYSIS)
        .map(|item| item.class.replace('/', "."))
        .collect();
    if classes.is_empty() {
        return Vec::new();
    }
    let unprobed = run.unprobed(ANALYSIS);
    let is_unprobed = |site: Site| {
        let method = program.method_at(ClassIndex(site.class.0), site.method);
        method.is_some_and(|method| {
            let (class, info) = (&run.classes[site.class.0 as usize], program[method].info);
            unprobed.has_method(&class.name, info.name(), info.descriptor())
        })
    };
    let unseen: Vec<_> = (run.points.iter())
        .map(|point| matches!(*point, Point::Stretch { start, .. } if is_unprobed(start)))
        .collect();
    (0..)
        .zip(&run.tests)
        .filter(|(_, test)| {
            (test.name.rsplit_once('.')).is_some_and(|(class, _)| classes.contains(class))
                || test.hits.iter().any(|hit| unseen[hit.0 as usize])
        })
        .map(|(number, _)| number)
        .collect()
}
