//! Keeps the findings that a change touches.

use rustc_hash::FxHashSet;

use super::rank::Candidate;
use crate::Id;
use crate::wire::{Report, Rule, Since};

/// A violation stays wherever it is: its place is in a diagram, and says nothing of the code that caused it.
pub(super) fn retain(all: &mut Vec<Candidate>, report: &Report, since: &Since) {
    let changed = changed_items(report, since);
    all.retain(|Candidate { finding, .. }| {
        let (at, last) = (&finding.at, finding.last_line.unwrap_or(finding.at.line));
        finding.rule == Rule::ContractViolation
            || since.has_lines(&at.file, at.line..=last)
            || finding.related.iter().any(|it| since.has(&it.at))
            || (finding.items.ids().chain(finding.ignore)).any(|id| changed.contains(&id))
    });
}

/// Those that the scores over changed lines count by more than their places.
fn changed_items(report: &Report, since: &Since) -> FxHashSet<Id> {
    let mutants = report.mutants().iter().filter(|it| since.has_mutant(it));
    let mut ids = FxHashSet::from_iter(mutants.map(|it| it.id));
    if let Some(section) = &report.advice {
        let applications = section.applications.iter();
        ids.extend(
            applications
                .filter(|it| since.has_application(it))
                .map(|it| it.id),
        );
        let unmatched = section.unmatched.iter().map(|it| &it.advice);
        ids.extend(unmatched.filter(|it| since.has_advice(it)).map(|it| it.id));
    }
    for contract in report.contracts.iter().flat_map(|it| &it.contracts) {
        ids.extend(since.has_contract(contract).then_some(contract.id));
        let items = contract
            .items
            .iter()
            .filter(|it| since.has_item(contract, it));
        ids.extend(items.map(|it| it.id));
    }
    ids
}
