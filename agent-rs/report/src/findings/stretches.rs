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

/// Lines with code that did not run, with none between them that did.
#[derive(Default)]
pub(super) struct Stretch<'a> {
    file: &'a str,
    /// Never empty.
    lines: Vec<u32>,
    /// The line with code before it, if that ran.
    after: Option<u32>,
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
        let known = known_lines(report, pool);
        // An advice that never runs has a cause of its own, so each starts a new stretch.
        let advice = report.advice.iter().flat_map(|section| {
            let applied = section.applications.iter().map(|it| &it.advice);
            applied.chain(section.unmatched.iter().map(|it| &it.advice))
        });
        let advice = advice.filter(|it| it.origin == Origin::Main);
        let starts = BTreeSet::from_iter(advice.map(|it| spot(&it.at)));
        let listed_files =
            FxHashSet::from_iter(report.line_files().iter().map(|it| it.file.as_str()));

        let (mut lines, mut all) = (BTreeMap::new(), Vec::<Stretch<'a>>::new());
        for of_file in Vec::from_iter(known).chunk_by(|a, b| a.0.0 == b.0.0) {
            let file = of_file[0].0.0;
            let mut previous: Option<(u32, bool)> = None;
            for &((_, line), ran) in of_file {
                let follows = previous.filter(|&(last, _)| {
                    (starts.range((file, last + 1)..=(file, line)).next()).is_none()
                });
                if !ran && follows.is_none_or(|(_, ran)| ran) {
                    all.push(Stretch {
                        file,
                        after: follows.map(|(line, _)| line),
                        ..Stretch::default()
                    });
                }
                if let Some(stretch) = all.last_mut().filter(|_| !ran) {
                    stretch.lines.push(line);
                    stretch.is_whole_file =
                        stretch.lines.len() == of_file.len() && listed_files.contains(file);
                }
                lines.insert((file, line), (!ran).then(|| all.len() - 1));
                previous = Some((line, ran));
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
        let guard = self.after.map(|line| (self.file, line));
        let guard = guard.filter(|it| pool.forks.get(it).is_some_and(|it| it.branches_missed > 0));
        let methods = self.methods();
        let next_step = match (guard, methods.first()) {
            (Some(guard), _) => {
                let guard = short_place(&place(guard));
                format!("add a test in which the condition at {guard} goes the other way")
            }
            (None, Some(method)) => {
                format!(
                    "add a test that calls {method} and reaches {}",
                    short_place(&at)
                )
            }
            (None, None) => format!("add a test that reaches {}", short_place(&at)),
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
