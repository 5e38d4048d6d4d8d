//! The page's compact copy of the `dataflow` section. `assets/data.js` has the types.

use rustc_hash::FxHashMap;

use super::blocks;
use super::numbers::Numbers;
use crate::wire::{Report, Status};

/// One block for the pairs, and one for the sets of tests that cover them.
pub(super) fn push_blocks(page: &mut String, report: &Report, numbers: &Numbers<'_>) {
    let (classes, variables) =
        (report.dataflow.as_ref()).map_or((&[][..], &[][..]), |it| (&it.classes, &it.variables));
    let variable_numbers = FxHashMap::from_iter(variables.iter().map(|it| &it.name).zip(0_usize..));

    // Many pairs are covered by just the same tests.
    let mut sets = Vec::new();
    let mut set_numbers = FxHashMap::default();
    let pairs = Vec::from_iter(report.associations().iter().map(|pair| {
        let set = set_numbers.entry((&pair.tests, &pair.containers));
        let set = *set.or_insert_with(|| {
            sets.push(numbers.runs(&pair.tests, &pair.containers));
            sets.len() - 1
        });
        (
            pair.id,
            variable_numbers[&pair.variable],
            pair.kind,
            numbers.place(&pair.def),
            numbers.place(&pair.used),
            u8::from(pair.status == Status::Covered),
            u8::from(pair.predicted),
            set,
            &pair.ignored,
        )
    }));
    blocks::push(page, "pairs", &(classes, variables, pairs));
    blocks::push(page, "sets", &sets);
}
