//! The page's compact copy of the `advice` section. `assets/advice.js` has the types.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::numbers::Numbers;
use crate::Id;
use crate::wire::{Advice, AdviceSection, Place};

/// Gives advice, join points, tests, containers and files by their numbers.
pub(super) fn pack(section: &AdviceSection, numbers: &Numbers<'_>) -> Value {
    let place = |place: &Place| numbers.place(place);
    let describe = |it: &Advice| json!({ "id": it.id, "name": it.name, "kind": it.kind, "at": place(&it.at), "origin": it.origin });
    let (mut advice, mut join_points) = (Numbered::default(), Numbered::default());
    let applications: Vec<_> = (section.applications.iter())
        .map(|it| {
            let own = &it.join_point;
            let join_point = || json!({ "id": own.id, "name": own.name, "within": own.within, "at": place(&own.at) });
            let branches = it.branches.iter().map(|it| (it.line, it.to, u8::from(it.taken)));
            let bypasses = it.bypasses.iter();
            let bypasses = bypasses.map(|it| (place(&it.at), numbers.runs(&it.tests, &it.containers)));
            json!([
                it.id,
                advice.number(it.advice.id, || describe(&it.advice)),
                join_points.number(own.id, join_point),
                it.order,
                it.residues,
                it.status,
                numbers.runs(&it.tests, &it.containers),
                it.around,
                branches.collect::<Vec<_>>(),
                bypasses.collect::<Vec<_>>(),
                it.ignored,
            ])
        })
        .collect();
    let unmatched = section.unmatched.iter().map(|it| {
        json!({ "advice": describe(&it.advice), "nearest": it.nearest, "reason": it.reason, "ignored": it.ignored })
    });
    json!({
        "advice": advice.items,
        "joinPoints": join_points.items,
        "applications": applications,
        "unmatched": unmatched.collect::<Vec<_>>(),
    })
}

#[derive(Default)]
struct Numbered {
    numbers: FxHashMap<Id, usize>,
    items: Vec<Value>,
}

impl Numbered {
    fn number(&mut self, id: Id, describe: impl FnOnce() -> Value) -> usize {
        *self.numbers.entry(id).or_insert_with(|| {
            self.items.push(describe());
            self.items.len() - 1
        })
    }
}
