//! Code that no test runs. A stretch of it is one finding, with all the items in it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::pool::{Pool, Spot, place, spot, survived};
use super::rank::{Candidate, Standing};
use crate::Id;
use crate::message::counted;
use crate::names::{file_name, listed, short_name, short_place};
use crate::wire::{
    Association, Finding, Mutant, Origin, Output, OutputKind, OutputStatus, Place, Report, Rule,
};

const METHODS_NAMED: usize = 3;
/// A stretch of fewer lines is most often a getter or a `throw`.
const SIZEABLE: usize = 3;
/// The report does not say where methods end. Code that is more lines than this away may be in the next.
const NEAR: u32 = 3;

/// Lines with code that did not run, with none between them that did.
#[derive(Default)]
pub(super) struct Stretch<'a> {
    file: &'a str,
    /// Never empty.
    lines: Vec<u32>,
    /// The line whose missed branch leads to it.
    guard: Option<u32>,
    is_whole_file: bool,
    outputs: Vec<&'a Output>,
    pairs: Vec<&'a Association>,
    mutants: Vec<&'a Mutant>,
    pub(super) applications: Vec<Id>,
}

pub(super) struct Stretches<'a> {
    /// Every line that is known to hold code, with its stretch if it did not run.
    lines: BTreeMap<Spot<'a>, Option<usize>>,
    /// `None` once another finding has taken it over.
    all: Vec<Option<Stretch<'a>>>,
}

impl<'a> Stretches<'a> {
    /// Claims the outputs, defs and mutants in them.
    pub(super) fn new(report: &'a Report, pool: &mut Pool<'a>) -> Self {
        let (mut lines, mut all) = (BTreeMap::new(), Vec::new());
        let borders = Borders::new(report);
        let listed = FxHashSet::from_iter(report.line_files().iter().map(|it| it.file.as_str()));
        for known in Vec::from_iter(known_lines(report, pool)).chunk_by(|a, b| a.0.0 == b.0.0) {
            lines.extend(known.iter().map(|&(spot, _)| (spot, None)));
            for mut stretch in borders.divide(known, pool) {
                let file = stretch.file;
                stretch.is_whole_file = stretch.lines.len() == known.len() && listed.contains(file);
                lines.extend((stretch.lines.iter()).map(|&line| ((file, line), Some(all.len()))));
                all.push(stretch);
            }
        }
        for stretch in &mut all {
            let (file, range) = (stretch.file, stretch.first()..=stretch.last());
            stretch.outputs = pool.unexecuted.take(file, range.clone(), |_| true);
            stretch.mutants = pool.mutants.take(file, range.clone(), |it| !survived(it));
            // A field may be declared between two methods, and its default value is no part of them.
            let has_code = |it: &Association| stretch.lines.binary_search(&it.def.line).is_ok();
            stretch.pairs = pool.pairs.take(file, range, has_code);
        }
        let all = all.into_iter().map(Some).collect();
        Self { lines, all }
    }

    /// Claims the pairs whose uses are in them.
    pub(super) fn claim_uses(&mut self, pool: &mut Pool<'a>) {
        let mut pairs = std::mem::take(&mut pool.pairs.0);
        for on_line in pairs.values_mut() {
            on_line.retain(|pair| {
                let stretch = self.at_or_after(&pair.used);
                let stretch = stretch.and_then(|index| self.all[index].as_mut());
                let stretch = stretch
                    .filter(|it| it.first() <= pair.used.line && !pool.has_run(spot(&pair.used)));
                stretch.map(|it| it.pairs.push(pair)).is_none()
            });
        }
        pool.pairs.0 = pairs;
    }

    /// The stretch that holds the first code at or after a place, which may be a declaration's.
    fn at_or_after(&self, at: &Place) -> Option<usize> {
        let mut rest = self.lines.range(spot(at)..=(&at.file, u32::MAX));
        *rest.next().filter(|_| at.line > 0)?.1
    }

    pub(super) fn around(&mut self, at: &Place) -> Option<&mut Stretch<'a>> {
        let index = self.at_or_after(at)?;
        self.all[index].as_mut()
    }

    /// Makes the body of the advice at a place, if it never ran, part of the finding that says why.
    pub(super) fn give_body(&mut self, at: &Place, finding: &mut Finding) {
        let body = self.at_or_after(at);
        if let Some(stretch) = body.and_then(|it| self.all[it].take_if(|it| it.first() >= at.line))
        {
            for &line in &stretch.lines {
                if (stretch.file, line) != spot(&finding.at) {
                    finding.relate(&place((stretch.file, line)), "never runs");
                }
            }
            stretch.add_items(finding);
        }
    }

    pub(super) fn findings(self, pool: &mut Pool<'a>) -> Vec<Candidate> {
        let all = self.all.into_iter().flatten();
        all.map(|stretch| stretch.candidate(pool)).collect()
    }
}

/// The lines at which one cause ends and another begins.
struct Borders<'a> {
    advice: BTreeSet<Spot<'a>>,
    returns: FxHashSet<Spot<'a>>,
}

impl<'a> Borders<'a> {
    fn new(report: &'a Report) -> Self {
        let advice = report.advice.iter().flat_map(|section| {
            let applied = section.applications.iter().map(|it| &it.advice);
            applied.chain(section.unmatched.iter().map(|it| &it.advice))
        });
        let advice = advice.filter(|it| it.origin == Origin::Main);
        let returns = (report.outputs().iter()).filter(|it| it.kind != OutputKind::Field);
        Self {
            advice: advice.map(|it| spot(&it.at)).collect(),
            returns: returns.map(|it| spot(&it.at)).collect(),
        }
    }

    /// The stretches among one file's lines, each of which comes with whether it ran.
    fn divide(&self, known: &[(Spot<'a>, bool)], pool: &Pool<'a>) -> Vec<Stretch<'a>> {
        let mut all = Vec::<Stretch<'a>>::new();
        for (index, &((file, line), _)) in known.iter().enumerate().filter(|(_, it)| !it.1) {
            // An advice that never runs has a cause of its own.
            let before =
                (index.checked_sub(1).map(|index| known[index])).filter(|&((_, last), _)| {
                    self.advice.range((file, last + 1)..=(file, line)).count() == 0
                });
            let is_near = before.is_some_and(|((_, last), _)| line - last <= NEAR);
            match (before, all.last_mut()) {
                (Some((_, false)), Some(last)) if is_near || last.guard.is_none() => {
                    last.lines.push(line)
                }
                _ => {
                    let is_guard = |it: &Spot<'a>| {
                        is_near && pool.forks.contains_key(it) && !self.returns.contains(it)
                    };
                    all.push(Stretch {
                        file,
                        lines: vec![line],
                        guard: before.map(|it| it.0).filter(is_guard).map(|it| it.1),
                        ..Stretch::default()
                    });
                }
            }
        }
        all
    }
}

/// Whether each line ran. Where `lines` has nothing on a file, or the file is ignored there, outputs stand in.
fn known_lines<'a>(report: &'a Report, pool: &Pool<'a>) -> BTreeMap<Spot<'a>, bool> {
    let files = report.line_files().iter().filter(|it| it.ignored.is_none());
    let mut known = BTreeMap::from_iter(files.flat_map(|file| {
        (file.lines.iter()).map(|line| ((file.file.as_str(), line.line), line.ran))
    }));
    for output in report.outputs().iter().filter(|it| it.at.line > 0) {
        let ran = pool.has_run(spot(&output.at));
        if ran || (output.status == OutputStatus::Unexecuted && output.ignored.is_none()) {
            known.entry(spot(&output.at)).or_insert(ran);
        }
    }
    known
}

impl<'a> Stretch<'a> {
    fn first(&self) -> u32 {
        self.lines[0]
    }

    fn last(&self) -> u32 {
        self.lines[self.lines.len() - 1]
    }

    fn candidate(self, pool: &mut Pool<'a>) -> Candidate {
        let at = place((self.file, self.first()));
        let name = file_name(self.file);
        let title = match self.lines.len() {
            _ if self.is_whole_file => format!("no test runs any code in {name}"),
            1 => format!("no test runs line {} of {name}", at.line),
            _ => format!(
                "no test runs lines {} to {} of {name}",
                at.line,
                self.last()
            ),
        };
        let guard = self.guard.map(|line| (self.file, line));
        let methods = self.methods();
        let start = short_place(&at);
        let next_step = match (guard.map(|it| short_place(&place(it))), methods.first()) {
            (Some(guard), _) => {
                format!("add a test that takes the missed branch at {guard} and reaches {start}")
            }
            (None, Some(method)) => format!("add a test that calls {method} and reaches {start}"),
            (None, None) => format!("add a test that reaches {start}"),
        };
        let key = pool.key_of(spot(&at));
        let mut finding = Finding::new(Rule::UnexecutedCode, key, &at, title, next_step);
        finding.last_line = Some(self.last()).filter(|&last| last > at.line);
        finding.label = match self.lines.len() {
            1 => "never runs".to_owned(),
            count => format!("the first of {count} lines with code that never run"),
        };
        if let Some(guard) = guard {
            finding.relate(&place(guard), "runs, but has a branch that no test takes");
            // A second missed branch on that line leads somewhere else.
            if pool.forks[&guard].branches_missed == 1 {
                pool.forks.remove(&guard);
            }
        }
        if methods.len() > 1 {
            let mut named = methods[..methods.len().min(METHODS_NAMED)].to_vec();
            let more = methods.len() - named.len();
            named.extend((more > 0).then(|| counted(more, "more method", "more methods")));
            finding
                .notes
                .push(format!("they are in {}", listed(&named)));
        }
        self.add_items(&mut finding);
        let is_minor = self.lines.len() < SIZEABLE && self.applications.is_empty();
        let order = [self.applications.len(), self.lines.len(), self.pairs.len()];
        Candidate {
            standing: if is_minor {
                Standing::Minor
            } else {
                Standing::Usual
            },
            ..Candidate::new(finding, order.map(|count| -(count as i64)))
        }
    }

    /// Those that are known to end in it, in order and in backticks.
    fn methods(&self) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let ends = self.outputs.iter().filter(|it| seen.insert(&it.name));
        ends.filter_map(|it| match it.kind {
            OutputKind::Field => None,
            OutputKind::Return => Some(format!("`{}`", short_name(&it.name))),
            OutputKind::Constructor => Some(format!("`new {}`", it.name.rsplit('.').next()?)),
        })
        .collect()
    }

    fn add_items(&self, finding: &mut Finding) {
        let items = &mut finding.items;
        items.outputs.extend(self.outputs.iter().map(|it| it.id));
        items.pairs.extend(self.pairs.iter().map(|it| it.id));
        items.mutants.extend(self.mutants.iter().map(|it| it.id));
        items.applications.extend(&self.applications);
        let mut seen = FxHashSet::default();
        for pair in &self.pairs {
            let variable = short_name(&pair.variable);
            for (end, role) in [(&pair.def, "def"), (&pair.used, "use")] {
                let is_inside =
                    end.file == self.file && (self.first()..=self.last()).contains(&end.line);
                if !is_inside && seen.insert((end, role, variable)) {
                    finding.relate(
                        end,
                        format!("{role} of `{variable}`, in a pair with that code"),
                    );
                }
            }
        }
    }
}
