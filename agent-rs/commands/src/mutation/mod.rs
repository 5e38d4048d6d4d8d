//! `mutate`, and the commands that go with it.

mod across;
mod aspects;
mod baseline;
mod building;
mod bystanders;
mod campaign;
mod catalogue;
mod classes;
mod hierarchy;
mod history;
mod java;
mod lane;
mod load_time;
mod marks;
mod merge;
mod module_path;
mod original;
mod preparation;
mod progress;
mod results;
mod selection;
mod setting;
mod stage;
mod suite;
mod tables;
mod trial;
mod workshop;

use std::path::Path;

use pickglass_mutation::Operator;
use pickglass_program::Program;
use pickglass_report::message::counted;
use pickglass_report::wire::{Mutant, Mutation};
use pickglass_report::{Id, Report, SourceTexts, console};

use self::catalogue::Catalogue;
pub(crate) use self::catalogue::ids;
use self::history::History;
pub(crate) use self::marks::{mark, unmark};
pub(crate) use self::merge::merge;
use self::results::Results;
pub(crate) use self::results::{add_results, file as results_file};
use self::selection::Selection;
use self::setting::Setting;
use self::suite::Suite;
use crate::command_line::Exit;
use crate::sources::Sources;
use crate::{Message, Project, Settings, check, reporting, terminal};

const TESTS_NAMED: usize = 20;

/// Why a run ends before its mutants are judged.
enum Stop {
    /// Each with its name, and how it failed if that is known.
    TestsFail(Vec<String>),
    Error(Message),
}

impl From<Message> for Stop {
    fn from(message: Message) -> Self {
        Self::Error(message)
    }
}

/// Hands `then` the mutants of these operators.
fn with_catalogue<T>(
    setting: &Setting,
    operators: &[Operator],
    is_target: &dyn Fn(&str) -> bool,
    then: impl FnOnce(&Program, &Catalogue, &Sources) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let project = setting.project;
    let tested = setting.tested()?;
    let files = classes::parse(&tested.main);
    let sources = Sources::new(project, &project.sources);
    let program = Program::new(&files, &sources);
    let catalogue = Catalogue::new(project, &program, &sources, is_target, operators);
    then(&program, &catalogue, &sources)
}

pub(crate) fn mutate(
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Exit, Message> {
    let judged = match project.is_aggregate() {
        true => across::judge(project, settings, own_jar),
        false => judge(project, settings, own_jar),
    };
    let disagreements = match judged {
        Ok(None) => return Ok(Exit::Done),
        Ok(Some(disagreements)) => disagreements,
        Err(stop) => return stop.end(),
    };
    let announce = |report: &Report, texts: &SourceTexts, page: &str| {
        terminal::show(&console::mutation::summary(
            report,
            &project.module,
            texts,
            page,
        ));
        Ok(check::check_mutation(report, project, settings))
    };
    let exit = reporting::report_then(project, settings, own_jar, announce)?;
    if settings.mutation.verify && disagreements.is_empty() {
        terminal::show(
            "Pickglass: every verdict holds with all the tests, and every aspect mutant's with a full build\n",
        );
    }
    disagreements.iter().for_each(terminal::tell);
    Ok(if disagreements.is_empty() {
        exit
    } else {
        Exit::OurFault
    })
}

/// Stores the verdicts, and gives what `verify` has against them. `None` if nothing was to be judged.
fn judge(
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Option<Vec<Message>>, Stop> {
    let Some(setting) = Setting::new(project, settings, own_jar)? else {
        terminal::tell(&Message::note(format!(
            "{} has no main classes, so there is nothing to mutate",
            project.module
        )));
        return Ok(None);
    };
    let chosen = &settings.mutation;
    with_selection(
        &setting,
        |program, catalogue, selection, history, sources| {
            if chosen.list {
                list(selection, !chosen.only.is_empty(), sources);
                return Ok(None);
            }
            results::discard(project)?;
            let suite = Suite::new(&setting)?;
            let (mutants, disagreements) =
                campaign::run(&setting, program, catalogue, selection, &suite, history)?;
            results_of(&setting, catalogue, selection, mutants).store(project)?;
            Ok(Some(disagreements))
        },
    )
}

/// Hands `then` the mutants that the settings choose.
fn with_selection<T>(
    setting: &Setting,
    then: impl FnOnce(&Program, &Catalogue, &Selection, &History, &Sources) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let operators = match setting.chosen.only.is_empty() {
        true => setting.chosen.operators.clone(),
        false => Operator::all().collect(),
    };
    let is_target = |class: &str| setting.is_target(class);
    with_catalogue(
        setting,
        &operators,
        &is_target,
        |program, catalogue, sources| {
            (catalogue.problems.iter()).for_each(|(message, _)| terminal::tell(message));
            let history = History::open(&setting.history_file())?;
            let selection = Selection::new(setting, catalogue, &history)?;
            then(program, catalogue, &selection, &history, sources)
        },
    )
}

fn results_of(
    setting: &Setting,
    catalogue: &Catalogue,
    selection: &Selection,
    mutants: Vec<Mutant>,
) -> Results {
    let chosen = setting.chosen;
    let mutation = Mutation {
        selection: selection.id,
        shard: chosen.shard,
        since: selection.since.clone(),
        partial: chosen.shard.is_some_and(|it| it.count > 1)
            || chosen.survivors
            || !chosen.only.is_empty(),
        matrix: chosen.matrix,
        mutants,
        operators: Vec::new(),
        aspects: Vec::new(),
        fault_types: Vec::new(),
        minimal_tests: None,
    };
    let gaps = catalogue.problems.iter().map(|(_, gap)| gap.clone());
    Results::new(results::stamp(&setting.compiled), mutation, gaps.collect())
}

fn list(selection: &Selection, in_full: bool, sources: &Sources) {
    let mut mutants: Vec<_> = selection
        .jobs
        .iter()
        .flatten()
        .map(|it| it.shown.clone())
        .collect();
    mutants.sort_by(|a, b| a.at.cmp(&b.at));
    if !in_full {
        return terminal::show(&console::mutation::list(&mutants));
    }
    let found = sources.found();
    let texts = found
        .iter()
        .map(|it| (it.path.as_str(), it.text.as_str()))
        .collect();
    for mutant in &mutants {
        terminal::show(&format!(
            "{}\n",
            console::mutation::unjudged(mutant, &texts)
        ));
    }
}

/// Prints the diff alone, so that it can be piped to `patch`.
pub(crate) fn show(
    id: Id,
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Exit, Message> {
    let (mutant, text) = find(id, project, settings, own_jar)?;
    terminal::show(&mutant.diff.unwrap_or(text));
    Ok(Exit::Done)
}

/// A mutant of any operator, and its description with its line.
fn find(
    id: Id,
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<(Mutant, String), Message> {
    let setting =
        Setting::new(project, settings, own_jar)?.ok_or_else(|| selection::unknown(id))?;
    let found = with_catalogue(
        &setting,
        &Operator::all().collect::<Vec<_>>(),
        &|class| setting.is_target(class),
        |_, catalogue, sources| {
            let mutant = catalogue.candidates.iter().find(|it| it.shown.id == id);
            let mutant = mutant.ok_or_else(|| selection::unknown(id))?.shown.clone();
            let found = sources.found();
            let texts = found
                .iter()
                .map(|it| (it.path.as_str(), it.text.as_str()))
                .collect();
            let text = format!("{}\n", console::mutation::unjudged(&mutant, &texts));
            Ok((mutant, text))
        },
    );
    found.map_err(Stop::into_message)
}

impl Stop {
    fn into_message(self) -> Message {
        let tests = match self {
            Self::Error(message) => return message,
            Self::TestsFail(tests) => tests,
        };
        let title = format!(
            "{} before any mutation",
            counted(tests.len(), "test fails", "tests fail")
        );
        (tests.into_iter().take(TESTS_NAMED))
            .fold(Message::error(title), Message::with_note)
            .with_help("mend them, or choose the others with `mutation.tests`; `mutation.jvm-options` gives the tests a flag that they lack")
    }

    fn end(self) -> Result<Exit, Message> {
        let tests_fail = matches!(self, Self::TestsFail(_));
        let message = self.into_message();
        if !tests_fail {
            return Err(message);
        }
        terminal::tell(&message);
        Ok(Exit::TestsFail)
    }
}
