//! Gives things the numbers by which probes name them.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Obstacle;

/// Numbers from 1, below a limit that the runtime's tables set.
pub struct Numbering<T> {
    items: IndexSet<T, FxBuildHasher>,
    limit: u32,
    what: &'static str,
}

impl<T: Hash + Eq> Numbering<T> {
    pub fn new(limit: u32, what: &'static str) -> Self {
        Self {
            items: IndexSet::default(),
            limit,
            what,
        }
    }

    pub fn number(&mut self, item: T) -> Result<u32, Obstacle> {
        if self.count() + 1 == self.limit && !self.items.contains(&item) {
            return Err(Obstacle::TooMany(self.limit, self.what));
        }
        Ok(self.items.insert_full(item).0 as u32 + 1)
    }

    pub fn get(&self, number: u32) -> Option<&T> {
        self.items.get_index(number.checked_sub(1)? as usize)
    }

    pub fn count(&self) -> u32 {
        self.items.len() as u32
    }
}
