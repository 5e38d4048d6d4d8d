//! Findings for the page: a short row for the list, and the details for the block of its file.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::mutation;
use super::numbers::Numbers;
use crate::Id;
use crate::names::short_name;
use crate::wire::{Finding, Mutant, Report, Rule};

pub(super) fn rows(all: &[Finding], numbers: &Numbers<'_>) -> impl Serialize {
    let row = |it: &'_ Finding| {
        let test = it.test.map(|test| numbers.hitters[&test]);
        (
            it.id,
            rule(it),
            numbers.place(&it.at),
            it.title.clone(),
            test,
        )
    };
    Vec::from_iter(all.iter().map(row))
}

fn rule(finding: &Finding) -> Option<usize> {
    Rule::ALL.iter().position(|&rule| rule == finding.rule)
}

pub(super) fn details(
    finding: &Finding,
    report: &Report,
    numbers: &Numbers<'_>,
    live_mutants: &FxHashMap<Id, &Mutant>,
) -> Value {
    let test = (finding.test).map(|id| &report.tests[numbers.hitters[&id] as usize].name);
    let related = (finding.related.iter()).map(|it| (numbers.place(&it.at), &it.label));
    let mutants = finding
        .items
        .mutants
        .iter()
        .filter_map(|id| live_mutants.get(id));
    let count = finding.items.ids().count();
    let drawing = match finding.rule {
        Rule::ContractViolation => finding
            .items
            .violations
            .first()
            .map(|id| ("violation", *id)),
        Rule::AdviceInterference => finding.items.join_points.first().map(|id| ("order", *id)),
        Rule::UncoveredContract => finding
            .items
            .contract_items
            .first()
            .map(|id| ("contract", *id)),
        _ => None,
    };
    json!({
        "id": finding.id,
        "rule": rule(finding),
        "at": numbers.place(&finding.at),
        "lastLine": finding.last_line,
        "title": finding.title,
        "label": finding.label,
        "notes": finding.notes,
        "nextStep": finding.next_step,
        "test": test.map(|name| (name, short_name(name))),
        "ignore": finding.ignore,
        "related": Vec::from_iter(related),
        "items": (count > 1).then(|| finding.items.text()),
        "mutants": Vec::from_iter(mutants.map(|it| mutation::row(it, numbers))),
        "drawing": drawing,
    })
}
