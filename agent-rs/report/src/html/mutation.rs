//! The `mutation` section, as `assets/mutants.js` reads it.

use serde::Serialize;
use serde_json::json;

use super::numbers::Numbers;
use crate::Id;
use crate::wire::{Mutant, Mutation};

const KILLERS_SHOWN: usize = 3;

pub(super) fn pack(section: &Mutation, numbers: &Numbers<'_>) -> impl Serialize {
    let tallies = json!({
        "operators": section.operators,
        "aspects": section.aspects,
        "faultTypes": section.fault_types,
        "minimalTests": section.minimal_tests.as_deref().map(|it| numbered(it, numbers)),
    });
    let rows = section.mutants.iter().map(|it| row(it, numbers));
    (Vec::from_iter(rows), tallies)
}

pub(super) fn row(mutant: &Mutant, numbers: &Numbers<'_>) -> impl Serialize {
    let hunks = mutant.diff.iter().flat_map(|diff| diff.lines().skip(2));
    let killers = &mutant.killed_by[..mutant.killed_by.len().min(KILLERS_SHOWN)];
    (
        mutant.id,
        &mutant.operator,
        numbers.place(&mutant.at),
        &mutant.description,
        Vec::from_iter(hunks.filter(|line| line.starts_with(['-', '+']))),
        mutant.status,
        numbered(killers, numbers),
        mutant.killed_by.len(),
        &mutant.reason,
        &mutant.ignored,
    )
}

fn numbered(tests: &[Id], numbers: &Numbers<'_>) -> Vec<u32> {
    Vec::from_iter(
        tests
            .iter()
            .filter_map(|it| numbers.hitters.get(it).copied()),
    )
}
