//! What advice coverage's runtime asks of the session, and the harvest of its marks.
//! `PickglassAdviceCore.java` describes each call.

use std::sync::atomic::{AtomicU8, AtomicU64};

use pickglass_advice::{MAX_SLOTS, OutOfSlots, Probes, Standing, TABLE_SIZE, spring};
use pickglass_record::{Assertion, PointId, Writer};

use super::tables::{drain, reserve};
use super::{Session, warn};
use crate::Membership;

/// A slot whose marks are never read.
pub const SPARE_SLOT: u32 = MAX_SLOTS;

pub(super) struct AdviceHits {
    slots: &'static [AtomicU64],
    /// Only the runtime uses it: a byte for each method, set once a proxy has advice for that.
    selected: &'static [AtomicU8],
    /// The ids of the points that the record has described, by slot.
    points: Vec<Option<PointId>>,
}

impl AdviceHits {
    /// `None` if the address space cannot be had.
    pub fn reserve() -> Option<Self> {
        Some(Self {
            slots: reserve(TABLE_SIZE as usize / size_of::<u64>())?,
            selected: reserve(MAX_SLOTS as usize)?,
            points: Vec::new(),
        })
    }

    pub fn harvest(&mut self, probes: &Probes, record: &mut Writer, hits: &mut Vec<PointId>) {
        self.points.resize(probes.slots() as usize, None);
        drain(self.slots, self.points.len(), |slot, _| {
            let describe = || record.crossing(&probes.crossing(slot as u32));
            hits.push(*self.points[slot].get_or_insert_with(describe));
        });
    }
}

/// Class names here are binary ones, with dots.
pub struct Advice<'a>(pub(super) &'a Session);

impl Advice<'_> {
    /// In the order in which `PickglassAdvice` takes them. `None` unless advice coverage runs.
    pub fn addresses(&self) -> Option<[usize; 2]> {
        let state = self.0.lock();
        let AdviceHits {
            slots, selected, ..
        } = state.advice.as_ref()?;
        Some([
            slots.as_ptr().expose_provenance(),
            selected.as_ptr().expose_provenance(),
        ])
    }

    pub fn standing(&self, class: &str) -> i32 {
        match self.0.scope.standing(&class.replace('.', "/")) {
            Standing::Library => 0,
            Standing::Test => 1,
            Standing::Measured | Standing::Excluded => 2,
        }
    }

    pub fn enter(&self, row: u32, advice: u32) -> u32 {
        or_spare(self.0.lock().classes.advice.enter(row, advice))
    }

    pub fn row(&self, chain: &[String]) -> u32 {
        let mut chain = spring::chain(chain).expect("the runtime describes a chain");
        let probes = &mut self.0.lock().classes.advice;
        or_spare(probes.proxy_row(chain.method, chain.links.remove(0)))
    }

    pub fn chain(&self, chain: &[String]) -> Option<u32> {
        let chain = spring::chain(chain).expect("the runtime describes a chain");
        let state = &mut *self.0.lock();
        let (is_new, number) = state.classes.advice.chain(&chain);
        if is_new {
            state.record.chain(&chain);
        }
        let is_measured = self.0.scope.membership(&chain.method.class) == Membership::Measured;
        if is_measured && !state.classes.watches_beans {
            warn(
                "Pickglass cannot see calls that go past Spring's proxies, as no jar on the class path is named spring-aop",
            );
        }
        number
    }

    pub fn bypass(&self, method: u32, names: [String; 4], line: Option<u32>) -> u32 {
        let [bean, class, caller, file] = names;
        let from = Assertion {
            class: class.replace('.', "/"),
            method: caller,
            source_file: Some(file).filter(|name| !name.is_empty()),
            line,
        };
        let probes = &mut self.0.lock().classes.advice;
        or_spare(probes.bypass(bean.replace('.', "/"), method, from))
    }
}

fn or_spare(slot: Result<u32, OutOfSlots>) -> u32 {
    slot.unwrap_or_else(|error| {
        warn(&error.to_string());
        SPARE_SLOT
    })
}
