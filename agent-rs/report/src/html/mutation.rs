//! The `mutation` section, as `assets/mutants.js` reads it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::Id;
use crate::wire::{Mutant, Mutation};

const KILLERS_SHOWN: usize = 3;

pub(super) fn pack(
    section: &Mutation,
    files: &BTreeMap<&str, usize>,
    hitters: &FxHashMap<Id, u32>,
) -> Value {
    let numbers = |tests: &[Id]| {
        tests
            .iter()
            .filter_map(|it| hitters.get(it).copied())
            .collect::<Vec<_>>()
    };
    let mutant = |it: &Mutant| {
        json!({
            "id": it.id,
            "operator": it.operator,
            "at": (files[it.at.file.as_str()], it.at.line),
            "description": it.description,
            "diff": it.diff.iter().flat_map(|diff| diff.lines().skip(2)).filter(|line| line.starts_with(['-', '+'])).collect::<Vec<_>>(),
            "status": it.status,
            "killers": numbers(&it.killed_by[..it.killed_by.len().min(KILLERS_SHOWN)]),
            "killerCount": it.killed_by.len(),
            "reason": it.reason,
            "ignored": it.ignored,
        })
    };
    json!({
        "mutants": section.mutants.iter().map(mutant).collect::<Vec<_>>(),
        "partial": section.partial,
        "operators": section.operators,
        "aspects": section.aspects,
        "faultTypes": section.fault_types,
        "minimalTests": section.minimal_tests.as_deref().map(numbers),
    })
}
