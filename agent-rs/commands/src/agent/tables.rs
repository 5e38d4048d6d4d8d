//! The memory that probes write to, and the harvest that turns it into hits.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use pickglass_dataflow::Tracker;
use pickglass_lines::Probes;
use pickglass_record::{PointId, Writer};
use rustc_hash::FxHashMap;

/// A row has a byte for each value of a shadow.
const ROW_BYTES: usize = 256;
const WORD_BYTES: usize = size_of::<u64>();

/// The most static fields that can be followed.
pub const CELLS: u32 = 1 << 22;

// The widths that `PickglassLinker` gives them.
const _: () = assert!(pickglass_dataflow::MAX_ROWS < 1 << 25);
const _: () = assert!(pickglass_dataflow::MAX_LINKS <= 1 << 24);

/// The operating system backs a page of these only once it is written to. They are never freed,
/// because probes can run until the process ends.
pub struct Tables {
    lines: &'static [AtomicU64],
    pairs: &'static [AtomicU64],
    reads: &'static [AtomicU64],
    cells: &'static [AtomicU64],
    /// The ids of the points that the record has described, by slot.
    line_points: Vec<Option<PointId>>,
    /// By row and shadow. `None` for a pair that covers nothing.
    pair_points: FxHashMap<(u32, u8), Option<PointId>>,
}

impl Tables {
    /// `None` if the address space cannot be had.
    pub fn reserve() -> Option<Self> {
        let table = |bytes: usize| reserve(bytes.div_ceil(WORD_BYTES));
        let rows = pickglass_dataflow::MAX_ROWS as usize;
        Some(Self {
            lines: table(pickglass_lines::MAX_SLOTS as usize)?,
            pairs: table(rows * ROW_BYTES)?,
            reads: table(rows)?,
            cells: table(CELLS as usize)?,
            line_points: Vec::new(),
            pair_points: FxHashMap::default(),
        })
    }

    /// In the order in which `PickglassProbes` takes them.
    pub fn addresses(&self) -> [usize; 4] {
        [self.lines, self.pairs, self.reads, self.cells]
            .map(|table| table.as_ptr().expose_provenance())
    }

    /// Takes the hits since the last harvest.
    ///
    /// A probe marks a pair and then its row, and another thread may see those in either order.
    /// A pair missed that way waits for the row's next mark, or for a `thorough` harvest.
    pub fn harvest(
        &mut self,
        probes: &Probes,
        tracker: &Tracker,
        thorough: bool,
        record: &mut Writer,
    ) -> Vec<PointId> {
        let mut hits = Vec::new();
        self.line_points.resize(probes.slots() as usize, None);
        drain(self.lines, probes.slots() as usize, |slot, _| {
            let describe = || record.point(probes.point(slot as u32));
            hits.push(*self.line_points[slot].get_or_insert_with(describe));
        });

        let mut harvest_row = |row: usize| {
            drain(
                &self.pairs[row * ROW_BYTES / WORD_BYTES..],
                ROW_BYTES,
                |shadow, _| {
                    let (row, shadow) = (row as u32, shadow as u8);
                    let describe = || tracker.point(row, shadow).map(|point| record.point(point));
                    hits.extend(
                        *self
                            .pair_points
                            .entry((row, shadow))
                            .or_insert_with(describe),
                    );
                },
            );
        };
        let rows = tracker.rows() as usize;
        if thorough {
            (0..rows).for_each(harvest_row);
        } else {
            drain(self.reads, rows, |row, _| harvest_row(row));
        }
        hits
    }
}

/// Zeroed memory that is never freed, or `None` if the address space cannot be had.
pub fn reserve<T: bytemuck::Zeroable>(length: usize) -> Option<&'static [T]> {
    Some(Box::leak(bytemuck::try_zeroed_slice_box(length).ok()?))
}

/// Clears the marked bytes among a table's first `length`, and gives their indices and values. Each word is
/// swapped atomically, so a mark made meanwhile is either given now or kept for next time.
pub fn drain(table: &[AtomicU64], length: usize, mut marked: impl FnMut(usize, u8)) {
    // Nearly all of a table is clear, and one test for a cache line is quicker than eight.
    const STRIDE: usize = 8;
    let words = &table[..length
        .div_ceil(WORD_BYTES)
        .next_multiple_of(STRIDE)
        .min(table.len())];
    for (stride, words) in words.chunks(STRIDE).enumerate() {
        if words.iter().fold(0, |any, word| any | word.load(Relaxed)) == 0 {
            continue;
        }
        for (index, word) in (stride * STRIDE..).zip(words) {
            if word.load(Relaxed) != 0 {
                let bytes = word.swap(0, Relaxed).to_ne_bytes();
                let indices = (index * WORD_BYTES..).zip(bytes);
                indices
                    .filter(|(_, byte)| *byte != 0)
                    .for_each(|(index, byte)| marked(index, byte));
            }
        }
    }
}
