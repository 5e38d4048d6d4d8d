//! Finishes the `contracts` section.

use super::Reason;
use crate::wire::{ContractScores, Contracts};

pub(super) fn finish(section: &mut Contracts, reason: &mut Reason<'_>) -> ContractScores {
    let mut scores = ContractScores::default();
    for contract in &mut section.contracts {
        contract.ignored = reason(contract.id);
        for item in &mut contract.items {
            item.ignored = reason(item.id).or_else(|| contract.ignored.clone());
        }
        let mut own = ContractScores::default();
        own.count(contract, |_| true);
        scores.count(contract, |_| true);
        contract.summary = own;
    }
    scores
}
