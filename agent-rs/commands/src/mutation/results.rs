//! The last run's section of the report, which later reports keep while the classes are the same.

use std::fs;
use std::path::PathBuf;

use pickglass_mutation::digest;
use pickglass_report::wire::Mutation;
use pickglass_report::{Draft, Gap};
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

pub(crate) fn add_results(
    draft: &mut Draft,
    project: &Project,
    settings: &Settings,
    scope: &Scope,
    sources: &Sources,
) {
    let results = fs::read(file(project))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Results>(&bytes).ok());
    if let Some(mut results) =
        results.filter(|it| Compiled::read(scope).is_ok_and(|now| stamp(&now) == it.classes))
    {
        // The mutants of some changes must not pass for those of the whole, or of other changes.
        results.mutation.partial |= results.since.is_some() && results.since != settings.since;
        let places = results
            .mutation
            .mutants
            .iter()
            .map(|it| &it.at)
            .chain(results.gaps.iter().map(|it| &it.at));
        places.for_each(|place| sources.add(&place.file));
        results.gaps.into_iter().for_each(|gap| draft.add_gap(gap));
        draft.set_mutation(results.mutation);
    }
}
