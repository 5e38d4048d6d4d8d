//! `mutate` on an aggregate: the mutants that their own module's tests let by meet the tests of
//! each module that uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pickglass_mutation::{Group, Operator};
use pickglass_report::Id;
use pickglass_report::wire::{Mutant, MutantStatus};

use super::catalogue::{Body, Candidate};
use super::history::History;
use super::results::{self, Results};
use super::selection::{self, Selection};
use super::setting::{Setting, Weaving, folder};
use super::suite::Suite;
use super::{Stop, campaign, java, results_of, with_catalogue, with_selection};
use crate::{Message, Project, Scope, Settings, empty_run, paths, terminal};

const WOVEN_ELSEWHERE: &str =
    "it was not tried in the other modules that ajc weaves its aspect into";

struct Module<'a> {
    project: &'a Project,
    settings: Settings,
    scope: Scope,
    /// The classes that its tests loaded. `None` if no test ran.
    loaded: Option<BTreeSet<String>>,
}

/// A mutant with the verdict so far.
struct Docket {
    mutant: Mutant,
    /// Its module's position.
    owner: usize,
    /// Whether any module's tests have judged it.
    is_judged: bool,
}

/// As [`super::judge`].
pub(super) fn judge(
    aggregate: &Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Option<Vec<Message>>, Stop> {
    if settings.mutation.list {
        return Ok(None);
    }
    let mut modules =
        (aggregate.modules.iter().map(Module::open)).collect::<Result<Vec<_>, _>>()?;
    modules.retain(|it| !it.settings.skip);
    let tested = modules.iter().find(|it| it.loaded.is_some());
    let tested = tested.ok_or_else(|| empty_run::no_records(aggregate))?;

    let (mut all, mut dockets) = (None::<Results>, BTreeMap::new());
    for (owner, module) in modules.iter().enumerate() {
        let uses_it = |it: &&Module| it.loaded.is_some() && it.project.can_use(module.project);
        let lender = modules.iter().find(uses_it).unwrap_or(tested);
        let Some(mut own) = module.own_results(lender, aggregate, own_jar)? else {
            continue;
        };
        for mutant in own.mutation.mutants.drain(..) {
            let is_judged = module.loaded.is_some();
            let docket = Docket {
                mutant,
                owner,
                is_judged,
            };
            // Two modules may each have a class of one name.
            dockets.insert((docket.mutant.id, docket.mutant.at.file.clone()), docket);
        }
        all = Some(match all {
            None => own,
            Some(earlier) => earlier.join(own),
        });
    }
    let Some(mut all) = all else { return Ok(None) };

    results::discard(aggregate)?;
    let mut disagreements = Vec::new();
    for user in modules.iter().filter(|it| !it.settings.spares_siblings) {
        disagreements.extend(user.try_siblings(&modules, &mut dockets, aggregate, own_jar)?);
    }
    all.mutation.mutants = dockets.into_values().map(|it| it.mutant).collect();
    let scopes = Vec::from_iter(modules.iter().map(|it| (it.project, &it.scope)));
    let stamp = results::stamp_of_modules(&scopes);
    std::fs::create_dir_all(folder(aggregate))
        .map_err(|cause| paths::failure("create", &folder(aggregate), cause))?;
    Results::new(stamp, all.mutation, all.gaps).store(aggregate)?;
    Ok(Some(disagreements))
}

impl<'a> Module<'a> {
    fn open(project: &'a Project) -> Result<Self, Message> {
        let settings = Settings::load(project, &[])?;
        let run = pickglass_record::read(&project.records)
            .map_err(|error| Message::error(error.to_string()))?;
        let loaded = run.classes.into_iter().map(|it| it.name);
        Ok(Self {
            project,
            scope: Scope::open(project, &settings)?,
            settings,
            loaded: (!run.tests.is_empty()).then(|| loaded.collect()),
        })
    }

    /// Where its workers and its history go while it serves the aggregate.
    fn output(&self, aggregate: &Project) -> PathBuf {
        let directory = paths::relative(&aggregate.root, &self.project.directory);
        folder(aggregate).join(Id::of("module", &[&self.project.module, &directory]).to_string())
    }

    /// `None` for a module with no classes. One with no tests borrows a JVM, and all that can be
    /// killed in it is uncovered so far.
    fn own_results(
        &self,
        lender: &Self,
        aggregate: &Project,
        own_jar: &Path,
    ) -> Result<Option<Results>, Stop> {
        if self.scope.main_classes().names().next().is_none() {
            return Ok(None);
        }
        if self.loaded.is_some() {
            let results = Results::of_module(self.project, &self.scope).ok_or_else(|| {
                let name = &self.project.module;
                Message::error(format!(
                    "`mutate` has not judged the present classes of {name}"
                ))
                .with_help("run it in each module first, and then on the aggregate")
            })?;
            return Ok(Some(results));
        }
        let mut project = Project {
            records: lender.project.records.clone(),
            output: self.output(aggregate),
            ..self.project.clone()
        };
        // Only there may its aspects be woven, and so have mutants.
        let is_used = lender.project.can_use(self.project);
        if is_used {
            project.classpath.clone_from(&lender.project.classpath);
            project.build.clone_from(&lender.project.build);
        }
        let mut settings = self.settings.clone();
        settings.mutation.survivors = false;
        let Some(mut setting) = Setting::new(&project, &settings, own_jar)? else {
            return Ok(None);
        };
        if !is_used {
            setting.weaving = Weaving::None;
        }
        with_selection(&setting, |_, catalogue, selection, _, _| {
            let jobs = selection.jobs.iter();
            let mutants = jobs.flat_map(|job| (0..job.len()).map(|at| untested(job, at)));
            Ok(Some(results_of(
                &setting,
                catalogue,
                selection,
                mutants.collect(),
            )))
        })
    }

    /// Runs its tests on the open mutants of the modules that it uses.
    fn try_siblings(
        &self,
        modules: &[Self],
        dockets: &mut BTreeMap<(Id, String), Docket>,
        aggregate: &Project,
        own_jar: &Path,
    ) -> Result<Vec<Message>, Stop> {
        let Some(loaded) = &self.loaded else {
            return Ok(Vec::new());
        };
        let is_used = Vec::from_iter(modules.iter().map(|it| self.project.can_use(it.project)));
        let is_open = |it: &Docket| {
            // A changed pointcut may reach classes that the original never loaded its aspect for.
            let may_run = !is_java(&it.mutant) || loaded.contains(&internal(&it.mutant.class));
            is_used[it.owner] && may_run && it.is_open(self.settings.mutation.matrix)
        };
        let open = Vec::from_iter(
            dockets
                .values()
                .filter(|it| is_open(it))
                .map(|it| &it.mutant),
        );
        if open.is_empty() {
            return Ok(Vec::new());
        }
        let classes = BTreeSet::from_iter(open.iter().map(|it| internal(&it.class)));
        let is_named = |operator: &Operator| open.iter().any(|it| it.operator == operator.name());
        let operators = Vec::from_iter(Operator::all().filter(is_named));

        let used = (modules.iter().zip(&is_used)).filter_map(|(it, is)| is.then_some(it.project));
        let project = self.with_siblings(used.collect(), aggregate);
        let mut settings = self.settings.clone();
        settings.mutation.only.clear();
        settings.mutation.survivors = false;
        let Some(setting) = Setting::new(&project, &settings, own_jar)? else {
            return Ok(Vec::new());
        };
        let is_target = |class: &str| classes.contains(class);
        with_catalogue(&setting, &operators, &is_target, |program, catalogue, _| {
            let mut chosen = Vec::new();
            for candidate in &catalogue.candidates {
                let key = (candidate.shown.id, candidate.shown.at.file.clone());
                let Some(docket) = dockets.get_mut(&key).filter(|it| is_open(it)) else {
                    continue;
                };
                // One weave of all the modules' classes is not what the build does.
                match matches!(candidate.body, Body::Aspect(..))
                    && setting.weaving == Weaving::Ahead
                {
                    true => docket.leave_untried(),
                    false => chosen.push(candidate),
                }
            }
            if chosen.is_empty() {
                return Ok(Vec::new());
            }
            let name = &self.project.module;
            terminal::update(
                &format!("Pickglass: other modules' mutants meet the tests of {name}"),
                false,
            );
            let selection = Selection {
                id: Id::of("selection", &[]),
                since: None,
                jobs: selection::jobs(chosen.into_iter()),
            };
            let history = History::open(&setting.history_file())?;
            let suite = Suite::new(&setting)?;
            let (mutants, disagreements) =
                campaign::run(&setting, program, catalogue, &selection, &suite, &history)?;
            for mutant in mutants {
                let docket = dockets.get_mut(&(mutant.id, mutant.at.file.clone()));
                docket.expect("it was chosen from these").hear(mutant);
            }
            Ok(disagreements)
        })
    }

    /// Its tests, with the other modules' code as their own.
    fn with_siblings(&self, used: Vec<&Project>, aggregate: &Project) -> Project {
        let mut project = self.project.clone();
        project.output = self.output(aggregate);
        for other in &used {
            project.classes.extend_from_slice(&other.classes);
            project.sources.extend_from_slice(&other.sources);
        }
        // For the encodings of their sources.
        project.modules = used.into_iter().cloned().collect();
        project
    }
}

impl Docket {
    fn is_open(&self, wants_every_killer: bool) -> bool {
        match self.mutant.status {
            MutantStatus::Survived | MutantStatus::Uncovered | MutantStatus::Error => true,
            MutantStatus::Killed | MutantStatus::Timeout => wants_every_killer,
            // Two pointcuts may agree on one module's classes alone.
            MutantStatus::Equivalent | MutantStatus::Duplicate => !is_java(&self.mutant),
            MutantStatus::Anomalous => false,
        }
    }

    fn leave_untried(&mut self) {
        if !self.mutant.status.is_detected() {
            self.mutant.status = MutantStatus::Error;
            self.mutant.reason = Some(WOVEN_ELSEWHERE.to_owned());
            self.is_judged = true;
        }
    }

    /// Takes in the verdict of one more module's tests.
    fn hear(&mut self, verdict: Mutant) {
        let known = &mut self.mutant;
        if !self.is_judged || weight(verdict.status) > weight(known.status) {
            (known.status, known.reason) = (verdict.status, verdict.reason);
        }
        known.killed_by.extend(verdict.killed_by);
        if let Some(tests) = verdict.covered_by {
            known.covered_by.get_or_insert_default().extend(tests);
        }
        known.tests_run += verdict.tests_run;
        self.is_judged = true;
    }
}

/// Of two modules' verdicts, the weightier is that of the whole build.
fn weight(status: MutantStatus) -> u8 {
    match status {
        MutantStatus::Equivalent => 0,
        MutantStatus::Duplicate => 1,
        MutantStatus::Uncovered => 2,
        MutantStatus::Survived => 3,
        MutantStatus::Error => 4,
        MutantStatus::Anomalous => 5,
        MutantStatus::Timeout => 6,
        MutantStatus::Killed => 7,
    }
}

fn untested(job: &[&Candidate], at: usize) -> Mutant {
    let verdict = java::without_tests(job[at], &job[..at]);
    Mutant {
        status: verdict
            .as_ref()
            .map_or(MutantStatus::Uncovered, |it| it.status),
        reason: verdict.and_then(|it| it.reason),
        ..job[at].shown.clone()
    }
}

fn is_java(mutant: &Mutant) -> bool {
    Operator::all().any(|it| it.name() == mutant.operator && it.group() >= Group::Java)
}

fn internal(class: &str) -> String {
    class.replace('.', "/")
}
