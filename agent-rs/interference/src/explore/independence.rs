//! Pairwise commutation, and what it saves.
//!
//! Any order becomes any other by swaps of neighbours. So if every two advices that may swap
//! commute *in any context*, all orders agree. Two that agree only when they are alone prove
//! nothing, which is why [`System::commute`] must not merely run them from the start state.

use rustc_hash::FxHashMap;

use super::System;
use super::orders::{Mask, Orders, members};
use crate::Class;

pub(super) struct Independence {
    spectators: Vec<bool>,
    known: FxHashMap<(usize, usize), bool>,
}

/// For each advice, those that it cannot pass without effect.
pub(super) struct Ties(Vec<Mask>);

impl Independence {
    pub fn new(classes: &[Class]) -> Self {
        Self {
            spectators: classes.iter().map(|it| *it == Class::Spectative).collect(),
            known: FxHashMap::default(),
        }
    }

    /// `None` if every two that may swap commute.
    pub fn ties(&mut self, system: &mut impl System, orders: &Orders) -> Option<Ties> {
        let mut ties = vec![0; orders.count()];
        let mut any_conflict = false;
        for one in 0..orders.count() {
            for other in 0..one {
                let conflicts = !(orders.is_fixed(one, other)
                    || self.spectators[one] && self.spectators[other]
                    || *(self.known.entry((other, one)))
                        .or_insert_with(|| system.commute(other, one)));
                if conflicts || orders.are_bound(one, other) {
                    ties[one] |= 1 << other;
                    ties[other] |= 1 << one;
                }
                any_conflict |= conflicts;
            }
        }
        any_conflict.then_some(Ties(ties))
    }
}

impl Ties {
    /// The pending advice that is tied, directly or not, to this one. The rest can pass all of it,
    /// so every order agrees with one in which this cluster comes first.
    pub fn cluster(&self, advice: usize, pending: Mask) -> Mask {
        let mut cluster = 1 << advice;
        loop {
            let grown = members(cluster).fold(cluster, |set, it| set | self.0[it] & pending);
            if grown == cluster {
                return cluster;
            }
            cluster = grown;
        }
    }
}
