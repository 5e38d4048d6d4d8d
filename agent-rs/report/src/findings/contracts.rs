//! Contracts that are violated, never deployed, or covered only in part.

use std::collections::BTreeMap;

use super::Tests;
use super::rank::Candidate;
use crate::message::counted;
use crate::names::short_name;
use crate::wire::{
    Contract, ContractItem, ContractItemKind, Finding, Place, Report, Rule, Status, Violation,
};

pub(super) fn findings(report: &Report, tests: &Tests<'_>) -> Vec<Candidate> {
    let Some(section) = &report.contracts else {
        return Vec::new();
    };
    let mut violations = BTreeMap::<_, Vec<_>>::new();
    for it in &section.violations {
        violations
            .entry((&it.contract, &it.at))
            .or_default()
            .push(it);
    }
    let contracts = section.contracts.iter().filter(|it| it.ignored.is_none());
    let violated = violations.values().map(|it| violated(it, tests));
    (violated.chain(contracts.filter_map(uncovered)))
        .map(|finding| {
            let order = [-(finding.items.ids().count() as i64), 0, 0];
            Candidate::new(finding, order)
        })
        .collect()
}

/// All are at one line of one diagram.
fn violated(violations: &[&Violation], tests: &Tests<'_>) -> Finding {
    let first = violations[0];
    let test = first.test.and_then(|id| tests.get(&id));
    let during = test.map_or("outside the tests".to_owned(), |it| {
        format!("in {}", it.name)
    });
    let title = format!("contract {} is violated {during}", first.contract);
    let lead = test.map_or(String::new(), |it| {
        format!("run {}, and ", short_name(&it.name))
    });
    let next_step = format!("{lead}mend the code, or the diagram if the code is right");
    let mut finding = Finding::new(
        Rule::ContractViolation,
        first.id,
        &first.at,
        title,
        next_step,
    );
    finding.notes = vec![
        format!("expected: {}", first.expected),
        format!("happened: {}", first.happened),
    ];
    if violations.len() > 1 {
        let more = counted(violations.len() - 1, "more time", "more times");
        finding
            .notes
            .push(format!("it is violated at this line {more}"));
    }
    finding.test = test.map(|it| it.id);
    finding.items.violations = violations.iter().map(|it| it.id).collect();
    finding
}

fn uncovered(contract: &Contract) -> Option<Finding> {
    let wanted = || (contract.items.iter()).filter(|it| it.wanted && it.ignored.is_none());
    let mut missed = Vec::from_iter(wanted().filter(|it| it.status == Status::Missed));
    // An operand that never ran is why its messages and their strings are missed.
    missed.sort_by_key(|it| {
        !matches!(
            it.kind,
            ContractItemKind::Operand | ContractItemKind::Skipped
        )
    });
    let place = |item: &ContractItem| Place {
        file: contract.at.file.clone(),
        line: item.lines.first().copied().unwrap_or(contract.at.line),
    };
    let name = &contract.name;
    let mut finding = if contract.deployed {
        let first = missed.first()?;
        let (count, all) = (missed.len(), wanted().count());
        let title = format!("no test covers {count} of the {all} parts of contract {name}");
        let next_step = format!("add a test that covers {}", part(first));
        let mut finding = Finding::new(
            Rule::UncoveredContract,
            contract.id,
            &place(first),
            title,
            next_step,
        );
        finding.label = "missed".to_owned();
        finding.ignore = Some(first.id);
        finding
    } else {
        let title = format!("contract {name} was never deployed, so it checked nothing");
        let next_step = match contract.always {
            true => "write a test that makes its first call",
            false => {
                "deploy it from a test or a launch block, or start its title with `<<always>>`"
            }
        };
        let next_step = next_step.to_owned();
        let mut finding = Finding::new(
            Rule::UndeployedContract,
            contract.id,
            &contract.at,
            title,
            next_step,
        );
        finding.ignore = Some(contract.id);
        finding
    };
    for item in &missed[usize::from(contract.deployed)..] {
        finding.relate(&place(item), format!("missed: {}", part(item)));
    }
    finding.items.contract_items = missed.iter().map(|it| it.id).collect();
    Some(finding)
}

fn part(item: &ContractItem) -> String {
    let kind = match item.kind {
        ContractItemKind::Message => "the message",
        ContractItemKind::Operand => "the operand",
        ContractItemKind::Skipped => "the case",
        ContractItemKind::String => "the string of messages",
        ContractItemKind::Value => "the value",
    };
    let context = (item.context.as_ref()).map_or(String::new(), |it| format!(" in {it}"));
    format!("{kind} `{}`{context}", item.name)
}
