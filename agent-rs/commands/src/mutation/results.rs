//! The last run's section of the report, which later reports keep while the classes are the same.

use std::fs;
use std::path::PathBuf;

use pickglass_mutation::digest;
use pickglass_report::wire::Mutation;
use pickglass_report::{Draft, Gap, Id};
use serde::{Deserialize, Serialize};

use super::classes::Compiled;
use super::setting::{Setting, folder};
use crate::files::{self, write_atomically};
use crate::sources::Sources;
use crate::{Message, Project, Scope, Settings, shelf};

/// It is only a cache of report.json, so another version's counts as out of date.
#[derive(Serialize, Deserialize)]
struct Results {
    classes: u64,
    /// The top-level `since`, if it chose the mutants.
    since: Option<String>,
    mutation: Mutation,
    gaps: Vec<Gap>,
}

fn file(project: &Project) -> PathBuf {
    folder(project).join("results.json")
}

fn stamp(compiled: &Compiled) -> u64 {
    digest(&(env!("CARGO_PKG_VERSION"), compiled))
}

/// A run that fails must not leave an earlier one's verdicts to pass for its own.
pub(super) fn discard(project: &Project) -> Result<(), Message> {
    match files::remove(&file(project))? {
        true => shelf::retire(&project.output),
        false => Ok(()),
    }
}

pub(super) fn store(setting: &Setting, mutation: Mutation, gaps: Vec<Gap>) -> Result<(), Message> {
    let chosen = setting.chosen;
    let results = Results {
        classes: stamp(&setting.compiled),
        since: chosen.since.clone().filter(|_| !chosen.has_own_since),
        mutation,
        gaps,
    };
    write_atomically(
        &file(setting.project),
        &serde_json::to_vec(&results).expect("every key is a string"),
    )
}

/// The verdicts on a module's present classes, if it has any.
fn read(project: &Project, scope: &Scope) -> Option<Results> {
    let results: Results = serde_json::from_slice(&fs::read(file(project)).ok()?).ok()?;
    (stamp(&Compiled::read(scope).ok()?) == results.classes).then_some(results)
}

pub(crate) fn add_results(
    draft: &mut Draft,
    modules: &[(&Project, &Scope)],
    settings: &Settings,
    sources: &Sources,
) {
    let mut all: Option<Mutation> = None;
    let mut is_partial = false;
    for (project, scope) in modules {
        let Some(Results {
            mutation,
            gaps,
            since,
            ..
        }) = read(project, scope)
        else {
            is_partial |= scope.main_classes().names().next().is_some();
            continue;
        };
        // The mutants of some changes must not pass for those of the whole, or of other changes.
        is_partial |= since.is_some() && since != settings.since;
        let places = (mutation.mutants.iter().map(|it| &it.at)).chain(gaps.iter().map(|it| &it.at));
        places.for_each(|place| sources.add(&place.file));
        gaps.into_iter().for_each(|gap| draft.add_gap(gap));
        all = Some(match all {
            None => mutation,
            Some(earlier) => joined(earlier, mutation),
        });
    }
    if let Some(mut all) = all {
        all.partial |= is_partial;
        draft.set_mutation(all);
    }
}

fn joined(mut all: Mutation, more: Mutation) -> Mutation {
    let selections = [all.selection, more.selection].map(|it| it.to_string());
    all.selection = Id::of("selection", &[&selections[0], &selections[1]]);
    all.shard = all.shard.filter(|it| more.shard == Some(*it));
    all.partial |= more.partial;
    all.matrix &= more.matrix;
    all.mutants.extend(more.mutants);
    all
}
