//! Which missed associations a reader should see first.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::wire::{Association, Kind, Place, Report, Status};

/// A def with the uses that no test let it reach.
pub(crate) struct MissedDef<'a> {
    /// Never empty. The most telling comes first.
    pub(crate) missed: Vec<Miss<'a>>,
    /// How many uses the def can reach.
    pub(crate) uses: usize,
    /// Whether any test read the value, even in an ignored or unpredicted pair.
    pub(crate) is_read: bool,
}

pub(crate) struct Miss<'a> {
    pub(crate) association: &'a Association,
    /// Both lines ran, so line coverage would not have shown this miss.
    pub(crate) both_ran: bool,
}

impl Miss<'_> {
    /// Greater is more useful. A pair that crosses an aspect's border is the hardest to see in the source.
    fn weight(&self) -> (bool, u8) {
        let crossings = match self.association.kind {
            Kind::Class | Kind::Aspect => 0,
            Kind::Observation | Kind::Activation => 1,
            Kind::MultiAspect => 2,
        };
        (self.both_ran, crossings)
    }
}

/// Every def with a miss, the most useful first, and spread over variables.
pub(crate) fn rank(report: &Report) -> Vec<MissedDef<'_>> {
    let ran = lines_that_ran(report);
    let has_run = |place: &Place| ran.contains(&(place.file.as_str(), place.line));
    let mut defs = Vec::new();
    for pairs in report
        .associations()
        .chunk_by(|a, b| a.variable == b.variable && a.def == b.def)
    {
        let required = || {
            pairs
                .iter()
                .filter(|pair| pair.predicted && pair.ignored.is_none())
        };
        let mut missed: Vec<_> = required()
            .filter(|pair| pair.status == Status::Missed)
            .map(|association| Miss {
                association,
                both_ran: has_run(&association.def) && has_run(&association.used),
            })
            .collect();
        missed.sort_by_key(|miss| Reverse(miss.weight()));
        if !missed.is_empty() {
            defs.push(MissedDef {
                missed,
                uses: required().count(),
                is_read: pairs.iter().any(|pair| pair.status == Status::Covered),
            });
        }
    }
    // Among equals, a def whose value no test ever reads says more than one with a use left over.
    defs.sort_by_key(|def| Reverse((def.missed[0].weight(), !def.is_read)));

    // Each variable gets one turn before any gets a second, but never ahead of a hidden miss.
    let mut turns = FxHashMap::default();
    let mut ranked: Vec<_> = (defs.into_iter())
        .map(|def| {
            let turn = turns
                .entry(&def.missed[0].association.variable)
                .or_insert(0_u32);
            *turn += 1;
            ((!def.missed[0].both_ran, *turn), def)
        })
        .collect();
    ranked.sort_by_key(|(order, _)| *order);
    ranked.into_iter().map(|(_, def)| def).collect()
}

/// Covered pairs speak for field declarations, which hold no code, and for runs without `lines`.
fn lines_that_ran(report: &Report) -> FxHashSet<(&str, u32)> {
    let from_lines = (report.line_files().iter()).flat_map(|file| {
        file.lines
            .iter()
            .filter(|line| line.ran)
            .map(|line| (file.file.as_str(), line.line))
    });
    let from_pairs = (report.associations().iter())
        .filter(|pair| pair.status == Status::Covered)
        .flat_map(|pair| [&pair.def, &pair.used])
        .map(|place| (place.file.as_str(), place.line));
    from_lines.chain(from_pairs).collect()
}
