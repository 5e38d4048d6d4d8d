//! The open items that no finding has claimed yet, by their lines.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::wire::{
    Association, Finding, Line, Mutant, MutantStatus, Output, OutputStatus, Place, Report, Status,
};

/// A file and a line.
pub(super) type Spot<'a> = (&'a str, u32);

pub(super) fn spot(place: &Place) -> Spot<'_> {
    (&place.file, place.line)
}

pub(super) fn place((file, line): Spot<'_>) -> Place {
    let file = file.to_owned();
    Place { file, line }
}

/// Items by their lines.
pub(super) struct Shelf<'a, T>(pub(super) BTreeMap<Spot<'a>, Vec<&'a T>>);

impl<'a, T> Shelf<'a, T> {
    fn new(items: impl Iterator<Item = &'a T>, at: impl Fn(&'a T) -> &'a Place) -> Self {
        let mut shelf = BTreeMap::<_, Vec<_>>::new();
        items.for_each(|item| shelf.entry(spot(at(item))).or_default().push(item));
        Self(shelf)
    }

    /// Takes the wanted items on some lines of a file.
    pub(super) fn take(
        &mut self,
        file: &'a str,
        lines: RangeInclusive<u32>,
        is_wanted: impl Fn(&T) -> bool,
    ) -> Vec<&'a T> {
        let mut taken = Vec::new();
        for (_, items) in (self.0).range_mut((file, *lines.start())..=(file, *lines.end())) {
            taken.extend(items.extract_if(.., |item| is_wanted(item)));
        }
        taken
    }

    pub(super) fn take_at(&mut self, at: &'a Place, is_wanted: impl Fn(&T) -> bool) -> Vec<&'a T> {
        // Line 0 stands for a whole class without line numbers, whose items share no cause.
        self.take(&at.file, at.line..=at.line, |it| {
            at.line > 0 && is_wanted(it)
        })
    }
}

pub(super) struct Pool<'a> {
    pub(super) report: &'a Report,
    pub(super) unexecuted: Shelf<'a, Output>,
    /// By their defs.
    pub(super) pairs: Shelf<'a, Association>,
    pub(super) mutants: Shelf<'a, Mutant>,
    /// The lines that ran and have a missed branch.
    pub(super) forks: BTreeMap<Spot<'a>, &'a Line>,
    ran: FxHashSet<Spot<'a>>,
    /// Sorted. Their ids do not hang on line numbers.
    landmarks: Vec<(Spot<'a>, crate::Id)>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(report: &'a Report) -> Self {
        let unexecuted = (report.outputs().iter())
            .filter(|it| it.status == OutputStatus::Unexecuted && it.ignored.is_none());
        let pairs = (report.associations().iter())
            .filter(|it| it.status == Status::Missed && it.predicted && it.ignored.is_none());
        let mutants =
            (report.mutants().iter()).filter(|it| it.status.is_missed() && it.ignored.is_none());
        let files = report.line_files().iter().filter(|it| it.ignored.is_none());
        let forks = files.flat_map(|file| {
            let lines = file.lines.iter();
            let lines = lines.filter(|line| line.ran && line.branches_missed > 0);
            lines.map(|line| ((file.file.as_str(), line.line), line))
        });
        let mut landmarks = Vec::from_iter(report.outputs().iter().map(|it| (spot(&it.at), it.id)));
        landmarks.sort_unstable();
        Self {
            report,
            unexecuted: Shelf::new(unexecuted, |it| &it.at),
            pairs: Shelf::new(pairs, |it| &it.def),
            mutants: Shelf::new(mutants, |it| &it.at),
            forks: forks.collect(),
            ran: lines_that_ran(report),
            landmarks,
        }
    }

    pub(super) fn has_run(&self, spot: Spot<'_>) -> bool {
        self.ran.contains(&spot)
    }

    /// Whether both lines ran, so that line coverage would not have shown the miss.
    pub(super) fn is_hidden(&self, pair: &Association) -> bool {
        self.has_run(spot(&pair.def)) && self.has_run(spot(&pair.used))
    }

    /// Names a line, which has no id, by its distance from the next output. That is most often in its method.
    pub(super) fn key_of(&self, (file, line): Spot<'_>) -> String {
        let next = self.landmarks.partition_point(|it| it.0 < (file, line));
        let near = [next, next.wrapping_sub(1)].into_iter();
        let mut near = near.filter_map(|index| self.landmarks.get(index));
        match near.find(|(spot, _)| spot.0 == file) {
            Some((spot, id)) => format!("{id} {}", i64::from(spot.1) - i64::from(line)),
            None => format!("{file} {line}"),
        }
    }
}

/// Covered pairs speak for field declarations, which hold no code. They and outputs also speak for runs without `lines`.
fn lines_that_ran(report: &Report) -> FxHashSet<Spot<'_>> {
    let from_lines = report.line_files().iter().flat_map(|file| {
        let lines = file.lines.iter().filter(|line| line.ran);
        lines.map(|line| (file.file.as_str(), line.line))
    });
    let from_pairs = (report.associations().iter())
        .filter(|pair| pair.status == Status::Covered)
        .flat_map(|pair| [&pair.def, &pair.used]);
    let from_outputs = (report.outputs().iter())
        .filter(|it| matches!(it.status, OutputStatus::Checked | OutputStatus::Unchecked))
        .map(|it| &it.at);
    (from_lines.chain(from_pairs.chain(from_outputs).map(spot))).collect()
}

pub(super) fn survived(mutant: &Mutant) -> bool {
    mutant.status == MutantStatus::Survived
}

impl Finding {
    pub(super) fn add_mutants(&mut self, mutants: &[&Mutant]) {
        for mutant in mutants {
            let fate = if survived(mutant) {
                "survives"
            } else {
                "is never reached"
            };
            let label = format!("a mutant {fate}: {} (id {})", mutant.description, mutant.id);
            self.relate(&mutant.at, label);
            self.items.mutants.push(mutant.id);
        }
    }
}
