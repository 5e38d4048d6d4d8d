//! What taint probes leave behind, and the harvest that turns it into hits.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::ThreadId;

use pickglass_record::{AssertionId, Loss, Point, PointId, Writer};
use pickglass_state::{Labels, MAX_FIELDS, MAX_OUTPUTS, OutputSet, Tracer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::tables::{drain, reserve};

/// A probe stores this less the call depth, and at least 1.
const NEAREST: u8 = 128;

/// How many points' ids are kept. Most checks are made by one test, and a repeated point costs only room.
const REMEMBERED: usize = 1 << 16;

/// What probes reach without the session's lock, which rewriting a class holds for long.
pub struct TaintTables {
    /// A byte for each output.
    executed: &'static [AtomicU64],
    /// The labels of static fields.
    pub cells: &'static [AtomicU32],
    /// The epoch and the round, as `PickglassChecks` reads them.
    clock: &'static [AtomicU32],
    sinks: Mutex<Sinks>,
}

pub struct Sinks {
    pub labels: Labels,
    /// Since the last harvest, by thread and assertion.
    pub checked: FxHashMap<(ThreadId, u32), OutputSet>,
    /// What has gone into a method that has no taint probes.
    pub lost: OutputSet,
    /// What has gone into an object that was refused a box.
    pub refused: OutputSet,
}

impl TaintTables {
    /// `None` if the address space cannot be had.
    pub fn reserve(max_label_bytes: usize) -> Option<Self> {
        Some(Self {
            executed: reserve(MAX_OUTPUTS as usize / size_of::<u64>())?,
            cells: reserve(MAX_FIELDS as usize)?,
            clock: reserve(2)?,
            sinks: Mutex::new(Sinks {
                labels: Labels::new(max_label_bytes),
                checked: FxHashMap::default(),
                lost: OutputSet::default(),
                refused: OutputSet::default(),
            }),
        })
    }

    /// In the order in which `PickglassTaint` takes them.
    pub fn addresses(&self) -> [usize; 3] {
        [
            self.executed.as_ptr().expose_provenance(),
            self.cells.as_ptr().expose_provenance(),
            self.clock.as_ptr().expose_provenance(),
        ]
    }

    pub fn sinks(&self) -> MutexGuard<'_, Sinks> {
        self.sinks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// No test is running, so labels that wait for another thread can be forgotten.
    pub fn end_round(&self) {
        self.clock[1].fetch_add(1, Relaxed);
    }
}

pub struct TaintHits {
    tables: Arc<TaintTables>,
    points: FxHashMap<Point, PointId>,
    assertions: FxHashMap<u32, AssertionId>,
    /// The outputs that have ever run.
    executed: FxHashSet<u32>,
    /// The losses that the record has. Each is a fact about the run, and no test's.
    losses: FxHashSet<(u32, Loss)>,
    /// What [`Tracer::exposed_fields`] was at the last harvest.
    exposed_fields: usize,
}

impl TaintHits {
    pub fn new(tables: Arc<TaintTables>) -> Self {
        Self {
            tables,
            points: FxHashMap::default(),
            assertions: FxHashMap::default(),
            executed: FxHashSet::default(),
            losses: FxHashSet::default(),
            exposed_fields: 0,
        }
    }

    /// Adds to `hits` those whose thread is not known, and returns the rest, ascending, by thread.
    pub fn harvest(
        &mut self,
        tracer: &Tracer,
        record: &mut Writer,
        hits: &mut Vec<PointId>,
    ) -> FxHashMap<ThreadId, Vec<PointId>> {
        // First, so that a thread which has just told us of a check tells us again next time.
        self.tables.clock[0].fetch_add(1, SeqCst);
        let (checked, lost, refused, dropped) = {
            let sinks = &mut *self.tables.sinks();
            (
                std::mem::take(&mut sinks.checked),
                std::mem::take(&mut sinks.lost),
                std::mem::take(&mut sinks.refused),
                sinks.labels.take_dropped(),
            )
        };
        if self.points.len() > REMEMBERED {
            self.points.clear();
        }

        let mut unexamined = Vec::new();
        if std::mem::replace(&mut self.exposed_fields, tracer.exposed_fields())
            != self.exposed_fields
        {
            unexamined.extend(&self.executed);
        }
        drain(
            self.tables.executed,
            tracer.outputs() as usize + 1,
            |number, nearness| {
                let (number, depth) = (number as u32, NEAREST.saturating_sub(nearness));
                unexamined.extend(self.executed.insert(number).then_some(number));
                hits.extend(
                    tracer
                        .output(number)
                        .map(|output| self.point(Point::Executed { output, depth }, record)),
                );
            },
        );

        let exposed = unexamined
            .into_iter()
            .filter(|number| tracer.is_exposed(*number));
        let unprobed = exposed
            .chain(lost.iter().map(|(number, _)| number))
            .map(|number| (number, Loss::Unprobed));
        for (number, why) in
            unprobed.chain(dropped.iter().map(|(number, _)| (number, Loss::Memory)))
        {
            if let (true, Some(output)) = (self.losses.insert((number, why)), tracer.output(number))
            {
                hits.push(record.point(Point::Lost { output, why }));
            }
        }

        for output in refused
            .iter()
            .filter_map(|(number, _)| tracer.output(number))
        {
            let why = Loss::Repetition;
            hits.push(self.point(Point::Lost { output, why }, record));
        }

        let mut by_thread: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for ((thread, number), outputs) in checked {
            let Some(assertion) = tracer.assertion(number) else {
                continue;
            };
            let by = *self
                .assertions
                .entry(number)
                .or_insert_with(|| record.assertion(assertion));
            let points = outputs.iter().filter_map(|(number, approximate)| {
                let output = tracer.output(number)?;
                Some(self.point(
                    Point::Checked {
                        output,
                        by,
                        approximate,
                    },
                    record,
                ))
            });
            by_thread.entry(thread).or_default().extend(points);
        }
        by_thread
            .values_mut()
            .for_each(|checks| checks.sort_unstable());
        by_thread
    }

    fn point(&mut self, point: Point, record: &mut Writer) -> PointId {
        *self
            .points
            .entry(point)
            .or_insert_with(|| record.point(point))
    }
}
