//! What the first screen needs. Its size follows the number of files, and nothing else.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::files::Files;
use super::findings;
use super::numbers::Numbers;
use crate::findings::FIRST;
use crate::wire::{Finding, Outcome, Report, Rule, Test};

pub(super) fn pack(
    report: &Report,
    module: &str,
    all: &[Finding],
    files: &Files<'_>,
    numbers: &Numbers<'_>,
) -> Value {
    let tests =
        |is_counted: fn(&Test) -> bool| report.tests.iter().filter(|it| is_counted(it)).count();
    let rules = Rule::ALL.map(|rule| {
        json!({
            "name": rule.name(),
            "heading": rule.heading(),
            "summary": rule.summary(),
            "description": rule.description(),
            "severity": rule.severity(),
            "excuse": rule.excuse(),
            "count": all.iter().filter(|it| it.rule == rule).count(),
        })
    });
    let mut gaps = BTreeMap::<_, usize>::new();
    for item in &report.unmeasured {
        *gaps.entry(&item.analysis).or_default() += 1;
    }
    let since = report.since.as_ref().map(|it| {
        json!({ "reference": it.reference, "commit": it.short_commit(), "summary": it.summary, "isIdle": it.is_idle() })
    });
    let state = report.state.as_ref();
    let mut overview = json!({
        "module": module,
        "summary": report.summary,
        "since": since,
        "cutShort": report.cut_short,
        "labelMemoryReached": state.is_some_and(|it| it.label_memory_reached),
        "isPartlyMutated": report.mutation.as_ref().is_some_and(|it| it.partial),
        "testCount": report.tests.len(),
        "counts": {
            "failed": tests(|it| it.outcome == Outcome::Failed),
            "skipped": tests(|it| it.outcome == Outcome::Skipped),
            "strained": state.map_or(0, |_| tests(|it| it.strain.is_some())),
            "idle": state.map_or(0, |it| it.tests_checking_nothing.len()),
            "sharedJoinPoints": report.interference.as_ref().map_or(0, |it| it.join_points.len()),
            "findings": all.len(),
            "unmeasured": report.unmeasured.len(),
            "ignored": ignored(report),
        },
        "gaps": gaps,
        "rules": rules,
        "first": findings::rows(&all[..all.len().min(FIRST)], numbers),
    });
    overview["files"] = files.rows();
    overview
}

/// As many as the view of ignored items lists.
fn ignored(report: &Report) -> usize {
    let advice = report.advice.iter().flat_map(|section| {
        let applications = section.applications.iter().map(|it| &it.ignored);
        applications.chain(section.unmatched.iter().map(|it| &it.ignored))
    });
    let shared = report.interference.iter().flat_map(|it| &it.join_points);
    let contracts = report.contracts.iter().flat_map(|it| &it.contracts);
    (report.associations().iter().map(|it| &it.ignored))
        .chain(report.outputs().iter().map(|it| &it.ignored))
        .chain(advice)
        .chain(shared.map(|it| &it.ignored))
        .chain(contracts.flat_map(|it| &it.items).map(|it| &it.ignored))
        .chain(report.mutants().iter().map(|it| &it.ignored))
        .chain(report.line_files().iter().map(|it| &it.ignored))
        .chain(report.unmeasured.iter().map(|it| &it.ignored))
        .flatten()
        .count()
}
