//! Finds what is unmeasured among the changed methods.

use std::collections::{BTreeMap, BTreeSet};

use super::Gap;
use crate::Id;
use crate::wire::{Score, Since};

pub(super) fn with_gaps(
    mut since: Since,
    changed: &BTreeSet<String>,
    gaps: &[Gap],
    ignores: &BTreeMap<Id, String>,
) -> Since {
    let mut affected = BTreeSet::new();
    for gap in gaps {
        let methods = Vec::from_iter(gap.methods.iter().filter(|it| changed.contains(*it)));
        // Aspects that cannot be mutated affect no method, and nobody knows their lines.
        let is_placeless = gap.methods.is_empty() && since.has_line(&gap.at.file, 0);
        if !methods.is_empty() || is_placeless {
            since.unmeasured.insert(gap.id());
        }
        if !ignores.contains_key(&gap.id()) {
            affected.extend(methods);
        }
    }
    since.summary.unmeasured = Score {
        numerator: affected.len() as u32,
        denominator: changed.len() as u32,
    };
    since
}
