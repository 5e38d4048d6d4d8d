//! Which of the mutants this run judges.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pickglass_report::Id;

use super::catalogue::{Body, Candidate, Catalogue};
use super::history::History;
use super::setting::Setting;
use crate::{Message, changes, terminal};

pub(super) struct Selection<'a> {
    /// Stands for the mutants of all shards.
    pub id: Id,
    /// The commit whose changes chose the mutants.
    pub since: Option<String>,
    /// The mutants of one member each. Aspects' come first and large ones early, so that no worker
    /// is left alone with a long one at the end.
    pub jobs: Vec<Vec<&'a Candidate>>,
}

pub(super) fn unknown(id: Id) -> Message {
    Message::error(format!("there is no mutant {id}"))
        .with_help("`mutate --list` gives the ids; a mutant's changes when its member is edited")
}

impl<'a> Selection<'a> {
    pub fn new(
        setting: &Setting,
        catalogue: &'a Catalogue,
        history: &History,
    ) -> Result<Self, Message> {
        let chosen = setting.chosen;
        let project = setting.project;
        let is_missing = |id: &&Id| catalogue.candidates.iter().all(|it| it.shown.id != **id);
        // In a build of several modules, it may be another's.
        if let Some(&id) = chosen
            .only
            .iter()
            .find(is_missing)
            .filter(|_| project.root == project.directory)
        {
            return Err(unknown(id));
        }
        for target in chosen.targets.iter().filter(|it| !it.inherited) {
            if !setting
                .compiled
                .main
                .keys()
                .any(|class| target.pattern.matches(class))
            {
                let title = format!(
                    "the `mutation.targets` pattern `{}` matches no class",
                    target.text
                );
                terminal::tell(&Message::warning(title).at(target.origin.excerpt("")));
            }
        }
        if chosen.shard.is_some() && (chosen.survivors || !chosen.only.is_empty()) {
            return Err(
                Message::error("`shard` cannot be used with `only` or `survivors`")
                    .with_help("leave it out: merged shards stand for a whole run"),
            );
        }
        if chosen.survivors && history.is_empty() {
            return Err(Message::error(
                "there are no survivors to run again, since no mutant has been judged yet",
            )
            .with_help("run `mutate` without `survivors` first"));
        }
        let files = catalogue
            .candidates
            .iter()
            .map(|it| it.shown.at.file.as_str());
        let changes = (chosen.since.as_deref())
            .map(|it| changes::since(it, project, files))
            .transpose()?;
        let is_chosen = |it: &&Candidate| {
            (chosen.only.is_empty() || chosen.only.contains(&it.shown.id))
                && (!chosen.survivors
                    || history
                        .last(it.shown.id)
                        .is_some_and(|it| it.verdict.status.is_missed()))
                && changes
                    .as_ref()
                    .is_none_or(|changes| changes.has_lines(&it.shown.at.file, it.lines.clone()))
        };
        let mut jobs = jobs(catalogue.candidates.iter().filter(is_chosen));
        let ids: String = jobs
            .iter()
            .flatten()
            .map(|it| it.shown.id.to_string())
            .collect();

        let tests: Vec<_> = chosen.tests.iter().map(|it| it.text.as_str()).collect();

        // A member stays whole, so that its duplicates are found as in a run with no shards.
        if let Some(shard) = chosen.shard {
            let mut loads = vec![0; jobs.len().min(shard.count as usize)];
            jobs.retain(|job| {
                let least = (0..loads.len()).min_by_key(|&it| loads[it]).unwrap_or(0);
                loads[least] += job.len();
                least + 1 == shard.number as usize
            });
        }
        Ok(Self {
            id: Id::of("selection", &[&ids, &tests.join(",")]),
            since: changes.map(|it| it.commit),
            jobs,
        })
    }
}

pub(super) fn jobs<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> Vec<Vec<&'a Candidate>> {
    let mut members: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for candidate in candidates {
        let is_java = matches!(candidate.body, Body::Java(_));
        members
            .entry((is_java, &candidate.member))
            .or_default()
            .push(candidate);
    }
    let mut jobs: Vec<_> = members.into_values().collect();
    jobs.sort_by_key(|job| (matches!(job[0].body, Body::Java(_)), Reverse(job.len())));
    jobs
}
