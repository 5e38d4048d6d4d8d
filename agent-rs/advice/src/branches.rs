//! The branches of advice, and which of them its marks at one join point show.

use pickglass_classfile::InstructionIndex;
use pickglass_program::idioms::{Authorship, HandlerKind};
use pickglass_program::{MethodId, Program, Shape};
use pickglass_record::Event;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Branch;
use crate::marks::{Mark, Marks};

/// A branch's line and its rank there, which are the same in each copy of the advice.
type Key = (u32, usize);

/// An edge, or with no first instruction a handler.
type Way = (Option<InstructionIndex>, InstructionIndex);

#[derive(Default)]
struct Table {
    branches: Vec<(Key, Option<u32>)>,
    ways: FxHashMap<Way, Key>,
}

#[derive(Default)]
pub struct Branches(FxHashMap<MethodId, Table>);

impl Branches {
    pub fn of(
        &mut self,
        program: &Program,
        marks: &Marks,
        advice: MethodId,
        seen: &[Mark],
    ) -> Vec<Branch> {
        let mut taken = FxHashSet::default();
        for (event, _) in seen {
            let found = match *event {
                Event::Entered(site) => {
                    (marks.locate(program, site)).map(|(method, at)| (method, (None, at)))
                }
                Event::Took { from, to } => (marks.locate(program, from))
                    .map(|(method, at)| (method, (Some(at), InstructionIndex(to)))),
                _ => None,
            };
            taken.extend(
                found.and_then(|(method, way)| self.table(program, method).ways.get(&way).copied()),
            );
        }
        let branches = self.table(program, advice).branches.iter();
        let branch = |&(key, to): &(Key, _)| Branch {
            line: key.0,
            to,
            taken: taken.contains(&key),
        };
        branches.map(branch).collect()
    }

    /// Whether around advice has cut branches out of this advice, to where no probe knows the join point.
    pub fn are_moved(&mut self, program: &Program, advice: MethodId) -> bool {
        program[program[advice].class].methods().any(|each| {
            matches!(program[each].shape, Shape::AroundBody(_))
                && program[each].member == program[advice].member
                && !self.table(program, each).branches.is_empty()
        })
    }

    fn table(&mut self, program: &Program, method: MethodId) -> &Table {
        (self.0.entry(method)).or_insert_with(|| Table::new(program, method).unwrap_or_default())
    }
}

impl Table {
    fn new(program: &Program, method: MethodId) -> Option<Self> {
        let code = program[method].code.as_ref()?;
        let authorship = Authorship::of(program, method);
        let line = |at| program.line(method, at);
        let mut table = Self::default();
        // A `finally` block has several copies of each of its decisions.
        let mut keys = FxHashMap::default();
        for (at, _) in code.iter().filter(|&(at, _)| authorship.is_authored(at)) {
            let Some(own) = line(at) else {
                continue;
            };
            let mut handlers = code.handlers.iter().filter(|it| it.handler == at);
            if handlers.any(|it| {
                it.catch_type.is_some() && authorship.handler_kind(it) == HandlerKind::Authored
            }) {
                let key = table.add(own, None);
                table.ways.insert((None, at), key);
            }
            for (nth, edges) in authorship.outcomes(code, at).into_iter().enumerate() {
                let to = edges.first().and_then(|edge| line(edge.to)).or(Some(own));
                let known = keys.entry((authorship.original(at), nth));
                let key = *known.or_insert_with(|| table.add(own, to));
                (table.ways).extend(edges.iter().map(|edge| ((Some(edge.from), edge.to), key)));
            }
        }
        Some(table)
    }

    fn add(&mut self, line: u32, to: Option<u32>) -> Key {
        let earlier = self.branches.iter().filter(|((own, _), _)| *own == line);
        let key = (line, earlier.count());
        self.branches.push((key, to));
        key
    }
}
