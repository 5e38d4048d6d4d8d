//! The page's compact copy of the `interference` section. `assets/interference.js` has the types.

use serde_json::{Value, json};

use super::numbers::Numbers;
use crate::wire::{Interference, Place};

/// Each group has the details of its first join point, and the names and places of all.
pub(super) fn pack(section: &Interference, numbers: &Numbers<'_>) -> Value {
    let place = |place: &Place| numbers.place(place);
    let groups = section.grouped().into_iter().map(|(group, members)| {
        let first = members[0];
        let advice = (first.advice.iter())
            .map(|it| json!({ "name": it.name, "kind": it.kind, "class": it.class, "at": place(&it.at), "origin": it.origin }));
        let join_points = (members.iter())
            .map(|it| json!({ "id": it.id, "name": it.name, "at": place(&it.at), "ignored": it.ignored }));
        json!({
            "id": group.id,
            "verdict": first.verdict,
            "ordered": first.ordered,
            "advice": Vec::from_iter(advice),
            "joinPoints": Vec::from_iter(join_points),
            "cases": first.cases,
            "witness": first.witness,
            "reason": first.reason,
            "suggestion": first.suggestion,
            "states": group.states,
            "transitions": group.transitions,
            "whole": group.whole,
        })
    });
    groups.collect()
}
