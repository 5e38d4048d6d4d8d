//! The last run's section of the report, which later reports keep while the classes are the same.

use std::fs;
use std::path::PathBuf;

use pickglass_mutation::digest;
use pickglass_report::wire::Mutation;
use pickglass_report::{Draft, Gap, Id};
use serde::{Deserialize, Serialize};

use super::classes::Compiled;
use super::setting::folder;
use crate::files::{self, write_atomically};
use crate::sources::Sources;
use crate::{Message, Project, Scope, Settings, changes, shelf};

/// It is only a cache of report.json, so another version's counts as out of date.
#[derive(Serialize, Deserialize)]
pub(super) struct Results {
    /// A digest of what the verdicts are about.
    classes: u64,
    pub mutation: Mutation,
    pub gaps: Vec<Gap>,
}

pub(crate) fn file(project: &Project) -> PathBuf {
    folder(project).join("results.json")
}

pub(super) fn stamp(compiled: &Compiled) -> u64 {
    digest(&(env!("CARGO_PKG_VERSION"), compiled))
}

/// An aggregate's verdicts are about each module's classes, and rest on that module's own verdicts.
pub(super) fn stamp_of_modules(modules: &[(&Project, &Scope)]) -> u64 {
    digest(&Vec::from_iter(modules.iter().map(|(project, scope)| {
        let classes = Compiled::read(scope).ok().map(|it| stamp(&it));
        (classes, fs::read(file(project)).ok())
    })))
}

/// A run that fails must not leave an earlier one's verdicts to pass for its own.
pub(super) fn discard(project: &Project) -> Result<(), Message> {
    match files::remove(&file(project))? {
        true => shelf::retire(&project.output),
        false => Ok(()),
    }
}

impl Results {
    pub fn new(stamp: u64, mutation: Mutation, gaps: Vec<Gap>) -> Self {
        Self {
            classes: stamp,
            mutation,
            gaps,
        }
    }

    pub fn store(&self, project: &Project) -> Result<(), Message> {
        let bytes = serde_json::to_vec(self).expect("every key is a string");
        write_atomically(&file(project), &bytes)
    }

    fn read(project: &Project, stamp: impl FnOnce() -> Option<u64>) -> Option<Self> {
        let results: Self = serde_json::from_slice(&fs::read(file(project)).ok()?).ok()?;
        (stamp()? == results.classes).then_some(results)
    }

    /// The verdicts on a module's present classes, if it has any.
    pub fn of_module(project: &Project, scope: &Scope) -> Option<Self> {
        Self::read(project, || Some(stamp(&Compiled::read(scope).ok()?)))
    }

    /// Those of two modules as one.
    pub fn join(mut self, more: Self) -> Self {
        let (all, added) = (&mut self.mutation, more.mutation);
        let selections = [all.selection, added.selection].map(|it| it.to_string());
        all.selection = Id::of("selection", &[&selections[0], &selections[1]]);
        all.shard = all.shard.filter(|it| added.shard == Some(*it));
        all.partial |= added.partial || all.since != added.since;
        all.matrix &= added.matrix;
        all.mutants.extend(added.mutants);
        self.gaps.extend(more.gaps);
        self
    }
}

/// For an aggregate on which `mutate` has not run: what each module's own tests found.
fn of_modules_apart(modules: &[(&Project, &Scope)]) -> Option<Results> {
    let mut all: Option<Results> = None;
    let mut is_partial = false;
    for (project, scope) in modules {
        let Some(mut results) = Results::of_module(project, scope) else {
            is_partial |= scope.main_classes().names().next().is_some();
            continue;
        };
        if modules.iter().any(|(other, _)| other.can_use(project)) {
            is_partial = true;
            for mutant in (results.mutation.mutants.iter_mut()).filter(|it| it.status.is_missed()) {
                mutant.reason = Some("only its own module's tests were run on it".to_owned());
            }
        }
        all = Some(match all {
            None => results,
            Some(earlier) => earlier.join(results),
        });
    }
    all.iter_mut()
        .for_each(|it| it.mutation.partial |= is_partial);
    all
}

/// `modules` are those of `project`, or it alone.
pub(crate) fn add_results(
    draft: &mut Draft,
    project: &Project,
    settings: &Settings,
    modules: &[(&Project, &Scope)],
    sources: &Sources,
) {
    let of_all = || Results::read(project, || Some(stamp_of_modules(modules)));
    let stored = project.is_aggregate().then(of_all).flatten();
    let Some(mut results) = stored.or_else(|| of_modules_apart(modules)) else {
        return;
    };
    // The mutants of some changes must not pass for those of the whole, or of other changes.
    if let Some(commit) = &results.mutation.since {
        let judged = settings.since.as_ref().or(settings.mutation.since.as_ref());
        let judged = judged.and_then(|it| changes::commit(it, project).ok());
        results.mutation.partial |= judged.as_ref() != Some(commit);
    }
    let mutants = results.mutation.mutants.iter().map(|it| &it.at);
    (mutants.chain(results.gaps.iter().map(|it| &it.at))).for_each(|it| sources.add(&it.file));
    results.gaps.into_iter().for_each(|gap| draft.add_gap(gap));
    draft.set_mutation(results.mutation);
}
