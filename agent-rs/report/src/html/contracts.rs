//! The page's compact copy of the `contracts` section. `assets/contracts.js` has the types.

use serde_json::{Value, json};

use super::numbers::Numbers;
use crate::wire::{Contracts, Place, Status};

pub(super) fn pack(section: &Contracts, numbers: &Numbers<'_>) -> Value {
    let place = |place: &Place| numbers.place(place);
    let contracts = section.contracts.iter().map(|contract| {
        let items = contract.items.iter().map(|it| {
            json!({
                "id": it.id,
                "kind": it.kind,
                "name": it.name,
                "lines": it.lines,
                "context": it.context,
                "covered": it.status == Status::Covered,
                "wanted": it.wanted,
                "tests": numbers.runs(&it.tests, &[]),
                "ignored": it.ignored,
            })
        });
        json!({
            "id": contract.id,
            "name": contract.name,
            "at": place(&contract.at),
            "deployed": contract.deployed,
            "contexts": contract.contexts,
            "participants": contract.participants,
            "rows": contract.rows,
            "items": Vec::from_iter(items),
            "unlisted": contract.unlisted,
            "summary": contract.summary,
            "ignored": contract.ignored,
        })
    });
    let violations = section.violations.iter().map(|it| {
        json!({
            "id": it.id,
            "contract": it.contract,
            "test": it.test.map(|test| numbers.hitters[&test]),
            "message": it.message,
            "at": place(&it.at),
            "expected": it.expected,
            "happened": it.happened,
            "trace": it.trace,
            "omitted": it.omitted,
        })
    });
    json!({ "contracts": Vec::from_iter(contracts), "violations": Vec::from_iter(violations) })
}
