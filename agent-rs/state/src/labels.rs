//! Labels: numbers that name sets of outputs, so that a value carries one `int` whatever it
//! depends on. Equal sets have one label, which keeps their number far below that of the unions.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Outputs are numbered from 1 up to this, and the number of one is the label that holds it alone.
pub const MAX_OUTPUTS: u32 = 1 << 21;

/// `PickglassLabels` has 26 bits for a label, and keeps the last value for itself.
const MAX_LABELS: u32 = (1 << 26) - 1;

/// The bytes that a set takes besides its chunks: its end, and its entry in a half-full index.
const SET_OVERHEAD: usize = 40;

/// Zero names the empty set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// 32 outputs with consecutive numbers. Those of one class mostly share a few chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Chunk {
    key: u32,
    present: u32,
    /// Those that got here by some way without a coarse summary.
    exact: u32,
}

/// Outputs, each exact or approximate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OutputSet(Vec<Chunk>);

impl OutputSet {
    /// Ascending, each with whether it is approximate.
    pub fn iter(&self) -> impl Iterator<Item = (u32, bool)> {
        self.0.iter().flat_map(|chunk| {
            let mut rest = chunk.present;
            std::iter::from_fn(move || {
                let bit = (rest != 0).then(|| rest.trailing_zeros())?;
                rest &= rest - 1;
                Some((chunk.key * 32 + bit, chunk.exact >> bit & 1 == 0))
            })
        })
    }
}

/// One JVM's labels. None is ever freed, since any object may still carry it.
pub struct Labels {
    chunks: Vec<Chunk>,
    /// Where each set's chunks end.
    ends: Vec<usize>,
    by_digest: FxHashMap<u64, Label>,
    max_bytes: usize,
    /// The outputs that were left out of a label because there was no room for it.
    dropped: OutputSet,
    scratch: Vec<Chunk>,
}

impl Labels {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            chunks: Vec::new(),
            ends: Vec::new(),
            by_digest: FxHashMap::default(),
            max_bytes,
            dropped: OutputSet::default(),
            scratch: Vec::new(),
        }
    }

    /// Past the bound on memory, this is the larger of the two, and the other is dropped.
    pub fn union(&mut self, one: Label, other: Label) -> Label {
        let mut merged = std::mem::take(&mut self.scratch);
        let (mut first, mut second) = (None, None);
        let (first, second) = (self.set(one, &mut first), self.set(other, &mut second));
        merge(first, second, &mut merged);
        let (kept, left_out) = match size(first) < size(second) {
            true => (other, one),
            false => (one, other),
        };
        let label = self.intern(&merged).unwrap_or_else(|| {
            self.drop(left_out);
            kept
        });
        self.scratch = merged;
        label
    }

    /// The same outputs, all approximate. Past the bound on memory they are dropped.
    pub fn coarse(&mut self, label: Label) -> Label {
        let mut set = self.set(label, &mut None).to_vec();
        set.iter_mut().for_each(|chunk| chunk.exact = 0);
        self.intern(&set).unwrap_or_else(|| {
            self.drop(label);
            Label(0)
        })
    }

    pub fn add_to(&mut self, set: &mut OutputSet, label: Label) {
        let mut merged = std::mem::take(&mut self.scratch);
        merge(&set.0, self.set(label, &mut None), &mut merged);
        self.scratch = std::mem::replace(&mut set.0, merged);
    }

    /// The outputs that have been dropped since the last call.
    pub fn take_dropped(&mut self) -> OutputSet {
        std::mem::take(&mut self.dropped)
    }

    fn drop(&mut self, label: Label) {
        let mut dropped = self.take_dropped();
        self.add_to(&mut dropped, label);
        self.dropped = dropped;
    }

    /// `single` is room for a set that is not stored. A number that was never given out is empty.
    fn set<'a>(&'a self, Label(label): Label, single: &'a mut Option<Chunk>) -> &'a [Chunk] {
        let Some(index) = label.checked_sub(MAX_OUTPUTS).map(|index| index as usize) else {
            let bit = 1 << (label % 32);
            *single = (label != 0).then_some(Chunk {
                key: label / 32,
                present: bit,
                exact: bit,
            });
            return single.as_slice();
        };
        let Some(&end) = self.ends.get(index) else {
            return &[];
        };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.chunks[start..end]
    }

    fn intern(&mut self, set: &[Chunk]) -> Option<Label> {
        match set {
            [] => return Some(Label(0)),
            [only] if only.present.is_power_of_two() && only.exact != 0 => {
                return Some(Label(only.key * 32 + only.present.trailing_zeros()));
            }
            _ => {}
        }
        let digest = FxBuildHasher.hash_one(set);
        if let Some(&known) = self.by_digest.get(&digest)
            && self.set(known, &mut None) == set
        {
            return Some(known);
        }
        let label = Label(MAX_OUTPUTS + self.ends.len() as u32);
        let bytes =
            (self.chunks.len() + set.len()) * size_of::<Chunk>() + self.ends.len() * SET_OVERHEAD;
        if bytes > self.max_bytes || label.0 == MAX_LABELS {
            return None;
        }
        self.chunks.extend(set);
        self.ends.push(self.chunks.len());
        self.by_digest.insert(digest, label);
        Some(label)
    }
}

fn size(set: &[Chunk]) -> u32 {
    set.iter().map(|chunk| chunk.present.count_ones()).sum()
}

fn merge(mut first: &[Chunk], mut second: &[Chunk], out: &mut Vec<Chunk>) {
    out.clear();
    while let ([one, first_rest @ ..], [other, second_rest @ ..]) = (first, second) {
        let (chunk, rests) = match one.key.cmp(&other.key) {
            Ordering::Less => (*one, (first_rest, second)),
            Ordering::Greater => (*other, (first, second_rest)),
            Ordering::Equal => (
                Chunk {
                    key: one.key,
                    present: one.present | other.present,
                    exact: one.exact | other.exact,
                },
                (first_rest, second_rest),
            ),
        };
        out.push(chunk);
        (first, second) = rests;
    }
    out.extend(first.iter().chain(second));
}
