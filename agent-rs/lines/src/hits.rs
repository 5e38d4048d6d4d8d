//! What a run's points say about each method's instructions.

use pickglass_classfile::{Code, InstructionIndex};
use pickglass_program::idioms::Edge;
use pickglass_program::{ClassIndex, MethodId, Program};
use pickglass_record::{Point, Run};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ways_in::WaysIn;

pub struct Hits(FxHashMap<MethodId, Vec<Point>>);

pub struct MethodHits {
    ran: Vec<bool>,
    jumps: FxHashSet<Edge>,
    ways_in: WaysIn,
}

impl Hits {
    pub fn new(program: &Program, run: &Run) -> Self {
        let mut points: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &point in &run.points {
            if let Point::Stretch { start: site, .. } | Point::Jump { from: site, .. } = point
                && let Some(method) = program.method_at(ClassIndex(site.class.0), site.method)
            {
                points.entry(method).or_default().push(point);
            }
        }
        Hits(points)
    }

    pub fn of(&self, method: MethodId, code: &Code) -> MethodHits {
        let mut ran = vec![false; code.instructions.len()];
        let mut jumps = FxHashSet::default();
        let mut mark = |start: u32, end: u32| {
            if let Some(stretch) = ran.get_mut(start as usize..end as usize) {
                stretch.fill(true);
            }
        };
        for point in self.0.get(&method).into_iter().flatten() {
            match *point {
                Point::Stretch { start, end } => mark(start.instruction, end),
                Point::Jump { from, to } => {
                    let (from, to) = (InstructionIndex(from.instruction), InstructionIndex(to));
                    jumps.insert(Edge { from, to });
                }
                _ => {}
            }
        }
        let ways_in = WaysIn::new(code);
        MethodHits {
            ran,
            jumps,
            ways_in,
        }
    }
}

impl MethodHits {
    pub fn ran(&self, at: InstructionIndex) -> bool {
        self.ran.get(at.as_usize()) == Some(&true)
    }

    pub fn took(&self, edge: Edge) -> bool {
        self.jumps.contains(&edge) || self.ran(edge.to) && self.ways_in.is_only(edge.from, edge.to)
    }
}
