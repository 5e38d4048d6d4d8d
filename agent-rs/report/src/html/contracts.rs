//! The page's compact copy of the `contracts` section. `assets/contracts.js` has the types.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::runs;
use crate::Id;
use crate::wire::{Contracts, Place, Status};

pub(super) fn pack(
    section: &Contracts,
    files: &BTreeMap<&str, usize>,
    hitters: &FxHashMap<Id, u32>,
) -> Value {
    let place = |place: &Place| (files[place.file.as_str()], place.line);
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
                "tests": runs(&it.tests, &[], hitters),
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
            "test": it.test.map(|test| hitters[&test]),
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
