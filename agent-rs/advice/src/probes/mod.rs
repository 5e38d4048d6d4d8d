//! The probes of advice coverage, and what their slots mean.
//!
//! Whatever calls advice has a *row* of slots, one for each of [`ROW`]'s events. It leaves its row
//! with the thread, and the advice trades that for a block of slots of its own, so that its
//! branches are told apart by join point.

mod planner;
mod runtime;
pub mod spring;

use pickglass_record::{Assertion, Caller, Chain, Crossing, Event, Link, MemberName};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many slots can be given out, and how many methods can be watched.
pub const MAX_SLOTS: u32 = 1 << 24;

/// The size of the runtime's table. Past [`MAX_SLOTS`] lies room for one advice's block, whose
/// marks are never read.
pub const TABLE_SIZE: u32 = MAX_SLOTS + (1 << 16);

/// In the order of `PickglassAdvice.java`.
const ROW: [Event; 5] = [
    Event::Ran,
    Event::Skipped,
    Event::Proceeded,
    Event::ProceededElsewhere,
    Event::Declined,
];
const DECLINED: u32 = 4;

/// The row of [`Caller::Unknown`].
const NOBODY: u32 = 0;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this JVM has used all of its {MAX_SLOTS} advice probes; measure fewer classes")]
pub struct OutOfSlots;

/// A method's name and descriptor.
type Signature = (String, String);

struct Row {
    caller: Caller,
    /// The advice that it calls.
    callee: Option<Signature>,
}

/// Advice, or an inlined copy of it.
struct Body {
    signature: Signature,
    /// One for each slot of a block.
    events: Vec<Event>,
}

enum Slot {
    /// With the first slot of its caller's row.
    Advised(u32, Event),
    Bypassed(Box<Crossing>),
}

/// The advice probes of one JVM.
pub struct Probes {
    slots: Vec<Slot>,
    rows: FxHashMap<u32, Row>,
    bodies: Vec<Body>,
    /// By row and body.
    blocks: FxHashMap<(u32, u32), u32>,
    /// The methods that report each call, in case it went past a proxy.
    watched: FxHashMap<MemberName, u32>,
    selected: FxHashMap<u32, MemberName>,
    chains: FxHashSet<Chain>,
}

impl Default for Probes {
    fn default() -> Self {
        let mut probes = Self {
            slots: Vec::new(),
            rows: FxHashMap::default(),
            bodies: Vec::new(),
            blocks: FxHashMap::default(),
            watched: FxHashMap::default(),
            selected: FxHashMap::default(),
            chains: FxHashSet::default(),
        };
        assert_eq!(probes.row(Caller::Unknown, None), Ok(NOBODY));
        probes
    }
}

impl Probes {
    /// How many slots have been given out.
    pub fn slots(&self) -> u32 {
        self.slots.len() as u32
    }

    /// What a mark in one of those slots means.
    pub fn crossing(&self, slot: u32) -> Crossing {
        match &self.slots[slot as usize] {
            Slot::Advised(row, event) => Crossing::Advised {
                by: self.rows[row].caller.clone(),
                event: *event,
            },
            Slot::Bypassed(crossing) => (**crossing).clone(),
        }
    }

    /// The first slot of the block for advice that finds this row left with its thread.
    pub fn enter(&mut self, row: u32, body: u32) -> Result<u32, OutOfSlots> {
        let advice = &self.bodies[body as usize];
        // A library's advice has no probes, and so leaves its row lying.
        let callee = self.rows.get(&row).and_then(|row| row.callee.as_ref());
        let row = match callee == Some(&advice.signature) {
            true => row,
            false => NOBODY,
        };
        if let Some(&block) = self.blocks.get(&(row, body)) {
            return Ok(block);
        }
        let slots = advice.events.iter().map(|&it| Slot::Advised(row, it));
        let block = self.allot(slots.collect())?;
        self.blocks.insert((row, body), block);
        Ok(block)
    }

    /// The row of one link of a proxy's chain.
    pub fn proxy_row(&mut self, method: MemberName, link: Link) -> Result<u32, OutOfSlots> {
        let callee = (link.method.clone()).map(|it| (it.name, it.descriptor));
        self.row(Caller::Proxy { method, link }, callee)
    }

    /// Notes a proxy's chain. Returns whether it is new, and its method's number if that is watched.
    pub fn chain(&mut self, chain: &Chain) -> (bool, Option<u32>) {
        let number = self.watched.get(&chain.method).copied();
        (self.selected).extend(number.map(|number| (number, chain.method.clone())));
        (self.chains.insert(chain.clone()), number)
    }

    /// The slot of a call to a method whose number [`Probes::chain`] gave.
    pub fn bypass(
        &mut self,
        bean: String,
        method: u32,
        from: Assertion,
    ) -> Result<u32, OutOfSlots> {
        let method = self.selected[&method].clone();
        let crossing = Crossing::Bypassed { bean, method, from };
        self.allot(vec![Slot::Bypassed(Box::new(crossing))])
    }

    fn row(&mut self, caller: Caller, callee: Option<Signature>) -> Result<u32, OutOfSlots> {
        let first = self.slots();
        self.allot(ROW.map(|event| Slot::Advised(first, event)).into())?;
        self.rows.insert(first, Row { caller, callee });
        Ok(first)
    }

    fn allot(&mut self, slots: Vec<Slot>) -> Result<u32, OutOfSlots> {
        let first = self.slots();
        if self.slots.len() + slots.len() > MAX_SLOTS as usize {
            return Err(OutOfSlots);
        }
        self.slots.extend(slots);
        Ok(first)
    }
}
