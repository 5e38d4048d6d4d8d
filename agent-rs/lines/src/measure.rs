//! Adds up the hits of every copy of the author's code, in source terms.
//!
//! A line ran if any copy of it did. Decisions need more care, since a line can hold several and
//! each can have many copies. So the code is read one [`Whole`] at a time.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use pickglass_program::{MemberId, Origin, Position, Program, Whole};
use pickglass_record::Run;
use rustc_hash::FxHashMap;

use crate::hits::Hits;
use crate::{FileCoverage, Line, unmeasured};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DecisionKey<'a> {
    origin: Origin<'a>,
    line: u32,
    rank: u32,
}

struct Decision {
    position: Position,
    /// Whether each outcome was taken.
    taken: Vec<bool>,
}

#[derive(Default)]
struct Tally<'a> {
    lines: FxHashMap<Position, bool>,
    decisions: FxHashMap<DecisionKey<'a>, Decision>,
}

/// The first classes of `program` must be those of `run`, in the same order. Gives the files
/// that have a line of code, sorted by name, without the members that are unmeasured.
pub fn measure(program: &Program, run: &Run) -> Vec<FileCoverage> {
    let exclusions = unmeasured::members(program, run);
    let hits = Hits::new(program, run);
    let mut tally = Tally::default();
    for whole in program.wholes(|member| !exclusions.contains(&member)) {
        tally.add(program, &hits, &whole);
    }
    tally.into_files(program)
}

impl<'a> Tally<'a> {
    fn add(&mut self, program: &Program<'a>, hits: &Hits, whole: &Whole) {
        let mut ranks: FxHashMap<u32, u32> = FxHashMap::default();
        for &(method, ref authorship) in &whole.parts {
            let Some(code) = &program[method].code else {
                continue;
            };
            let hits = hits.of(method, code);
            let mut keys = FxHashMap::default();
            for (at, _) in code.iter().filter(|&(at, _)| authorship.is_authored(at)) {
                let original = authorship.original(at);
                let interception = authorship.interception(at);
                let (holder, place) = interception.map_or((method, original), |each| each.shadow);
                let Some(position) = program.position(holder, place) else {
                    continue;
                };
                *self.lines.entry(position).or_default() |= hits.ran(at);

                let outcomes = authorship.outcomes(code, at);
                if outcomes.is_empty() {
                    continue;
                }
                let key = match keys.entry(original) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        let rank = ranks.entry(position.line).or_default();
                        *rank += 1;
                        *new.insert(DecisionKey {
                            origin: program.origin_in(whole, position),
                            line: position.line,
                            rank: *rank,
                        })
                    }
                };
                let new = Decision {
                    position,
                    taken: Vec::new(),
                };
                let taken = &mut self.decisions.entry(key).or_insert(new).taken;
                taken.resize(taken.len().max(outcomes.len()), false);
                for (taken, edges) in taken.iter_mut().zip(outcomes) {
                    *taken |= edges.iter().any(|&edge| hits.took(edge));
                }
            }
        }
    }

    fn into_files(self, program: &Program) -> Vec<FileCoverage> {
        let mut files: BTreeMap<&str, BTreeMap<u32, Line>> = BTreeMap::new();
        let file_of = |member: MemberId| program[member].file.as_str();
        for (Position { member, line }, ran) in self.lines {
            let lines = files.entry(file_of(member)).or_default();
            let entry = lines.entry(line).or_default();
            (entry.line, entry.ran) = (line, entry.ran || ran);
        }
        for Decision {
            position,
            taken: outcomes,
        } in self.decisions.into_values()
        {
            let lines = files.entry(file_of(position.member)).or_default();
            let line = lines.entry(position.line).or_default();
            let taken = outcomes.iter().filter(|&&taken| taken).count() as u32;
            line.branches_taken += taken;
            line.branches_missed += outcomes.len() as u32 - taken;
        }
        let files = files.into_iter().map(|(file, lines)| FileCoverage {
            file: file.to_owned(),
            lines: lines.into_values().collect(),
        });
        files.collect()
    }
}
