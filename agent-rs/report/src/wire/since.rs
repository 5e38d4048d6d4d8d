//! The `since` section.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Summary;
use crate::Id;

/// The lines that have changed since a Git reference, and the scores over them. The other sections stay whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Since {
    /// As it was given, such as `origin/main`.
    pub reference: String,
    /// The commit at which `HEAD` branched from it, with which the working tree was compared.
    pub commit: String,
    /// For each changed file that the report names, as in a place: the first and the last line of each change, in order.
    pub files: BTreeMap<String, Vec<[u32; 2]>>,
    /// As the top-level `summary`, over the items on changed lines. `unmeasured` is over the methods that have a changed line.
    pub summary: Summary,
    /// The items of `unmeasured` that affect such a method.
    pub unmeasured: BTreeSet<Id>,
}
