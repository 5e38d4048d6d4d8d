//! What must be known before the first mutant is judged, shared out between two workers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::thread;

use pickglass_program::{Class, Program};
use pickglass_workers::Trouble;

use super::Stop;
use super::baseline::Baseline;
use super::catalogue::{AspectFile, Body, Candidate};
use super::classes::Compiled;
use super::lane::Lane;
use super::original::Original;
use super::setting::Setting;
use super::stage::Stage;
use super::suite::Suite;
use super::tables::{Findings, Survey};
use super::workshop::Workshop;
use crate::paths;
use crate::sources::Sources;

/// All that aspect mutants need.
pub(super) struct Aspects<'a> {
    pub workshop: Workshop<'a>,
    pub original: Original,
    pub findings: Findings,
}

pub(super) struct Preparation<'a> {
    pub setting: &'a Setting<'a>,
    pub program: &'a Program<'a>,
    pub files: &'a [AspectFile],
    pub tested: &'a Compiled,
    /// Those to be judged.
    pub candidates: &'a [&'a Candidate],
}

impl<'a> Preparation<'a> {
    /// The second part is `None` if no aspect mutant is to be judged.
    pub fn run(
        &self,
        lanes: &mut [Lane],
        stage: &Stage,
        suite: &Suite,
    ) -> Result<(Baseline, Option<Result<Aspects<'a>, Trouble>>), Stop> {
        let Self {
            setting,
            files,
            tested,
            candidates,
            ..
        } = *self;
        if (candidates.iter()).all(|it| matches!(it.body, Body::Java(_))) {
            return Ok((Baseline::run(&mut lanes[0], stage, suite)?, None));
        }
        let sources = source_paths(setting, self.program);
        // Each is made by the worker that comes to it first.
        let (workshop, original) = (OnceLock::new(), OnceLock::new());
        let open = |lane: &mut Lane| {
            let open = || Workshop::new(setting, lane, files, tested, sources.clone());
            workshop.get_or_init(open).as_ref().ok()
        };
        let weave = |lane: &mut Lane| {
            open(lane).map(|it| original.get_or_init(|| Original::new(it, lane, tested)));
        };
        let test = |lane: &mut Lane| Baseline::run(lane, stage, suite).inspect(|_| weave(lane));
        let survey = |lane: &mut Lane| {
            let survey = open(lane).map(|it| Survey::new(it, lane, candidates));
            weave(lane);
            survey.unwrap_or_default()
        };
        let (baseline, survey) = match lanes {
            [first, second, ..] => thread::scope(|scope| {
                let survey = scope.spawn(|| survey(second));
                (test(first), join(survey))
            }),
            lanes => (Ok(test(&mut lanes[0])?), survey(&mut lanes[0])),
        };
        let aspects = workshop.into_inner().map(|workshop| {
            let workshop = workshop?;
            let original = original.into_inner().expect("it follows the workshop")?;
            Ok(Aspects {
                findings: survey.findings(&workshop, &original.classes),
                workshop,
                original,
            })
        });
        Ok((baseline?, aspects))
    }
}

pub(super) fn join<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn source_paths(setting: &Setting, program: &Program) -> BTreeMap<String, PathBuf> {
    let sources = Sources::new(setting.project, &setting.project.sources);
    let path = |class: &Class| {
        Some(paths::clean(
            &setting
                .project
                .root
                .join(&sources.get(class.source.as_ref()?)?.path),
        ))
    };
    (program.classes().map(|it| &program[it]))
        .filter_map(|class| Some((class.file.name().to_owned(), path(class)?)))
        .collect()
}
