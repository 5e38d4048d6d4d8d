//! The `unmeasured` section.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Reason;
use crate::Id;
use crate::wire::{Place, Unmeasured};

/// Something that an analysis could not measure.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gap {
    /// With dots.
    pub class: String,
    /// `None` for the whole class.
    pub member: Option<String>,
    /// Names it in source terms, overloads apart.
    pub key: String,
    pub analysis: String,
    pub at: Place,
    pub reason: String,
    /// A name for each method that it affects, so that none is counted twice.
    pub methods: Vec<String>,
}

impl Gap {
    pub(super) fn id(&self) -> Id {
        Id::of("unmeasured", &[&self.analysis, &self.key])
    }
}

pub(super) fn finish(mut gaps: Vec<Gap>, reason: &mut Reason<'_>) -> (Vec<Unmeasured>, u32) {
    gaps.sort();
    let mut affected = BTreeSet::new();
    let mut items: Vec<Unmeasured> = Vec::new();
    for gap in gaps {
        let id = gap.id();
        let ignored = reason(id);
        if ignored.is_none() {
            affected.extend(gap.methods);
        }
        // The agent and the analysis often give up on the same method.
        if items.last().is_none_or(|last| last.id != id) {
            let Gap {
                analysis,
                class,
                member,
                at,
                reason,
                ..
            } = gap;
            items.push(Unmeasured {
                id,
                analysis,
                class,
                member,
                at,
                reason,
                ignored,
            });
        }
    }
    (items, affected.len() as u32)
}
