//! Finishes the `contracts` section.

use super::Reason;
use crate::wire::{Contract, ContractItemKind, ContractScores, Contracts, Status};

pub(super) fn finish(section: &mut Contracts, reason: &mut Reason<'_>) -> ContractScores {
    let mut scores = ContractScores::default();
    for contract in &mut section.contracts {
        contract.ignored = reason(contract.id);
        for item in &mut contract.items {
            item.ignored = reason(item.id).or_else(|| contract.ignored.clone());
        }
        let mut own = ContractScores::default();
        count(&mut own, contract);
        count(&mut scores, contract);
        contract.summary = own;
    }
    scores
}

fn count(scores: &mut ContractScores, contract: &Contract) {
    if contract.ignored.is_none() {
        scores.deployed.add(contract.deployed.into(), 1);
    }
    for item in contract
        .items
        .iter()
        .filter(|it| it.wanted && it.ignored.is_none())
    {
        let of_kind = match item.kind {
            ContractItemKind::Message => &mut scores.messages,
            ContractItemKind::Operand | ContractItemKind::Skipped => &mut scores.operands,
            ContractItemKind::String => &mut scores.strings,
            ContractItemKind::Value => &mut scores.values,
        };
        for score in [of_kind, &mut scores.all] {
            score.add((item.status == Status::Covered).into(), 1);
        }
    }
}
