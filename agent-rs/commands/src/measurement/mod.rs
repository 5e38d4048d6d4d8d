//! From records, classes and sources to a report: the part that `report` and `check` share.

mod advice;
mod aspects;
mod classes;
mod contracts;
mod gaps;
mod interference;
mod sections;
mod since;
pub(crate) mod stale;
mod state;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;

use pickglass_program::Program;
use pickglass_record::{Ending, Run};
use pickglass_report::{Draft, Id, Report};

use self::advice::{Places, Wanted};
use self::aspects::Surroundings;
use self::classes::Classes;
use self::gaps::Gaps;
use crate::scope::Pattern;
use crate::sources::Sources;
use crate::{Analysis, Message, Project, Scope, Settings, empty_run, mutation};

pub(crate) struct Measurement<'a> {
    pub(crate) report: Report,
    /// Those that ran.
    pub(crate) analyses: Vec<Analysis>,
    pub(crate) sources: Sources<'a>,
    pub(crate) test_sources: Sources<'a>,
    pub(crate) warnings: Vec<Message>,
}

/// `None` for a module that has no code of its own.
pub(crate) fn measure<'a>(
    project: &'a Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Option<Measurement<'a>>, Message> {
    let scope = Scope::open(project, settings)?;
    let mut run = pickglass_record::read(&project.records)
        .map_err(|error| Message::error(error.to_string()))?;
    let idle_patterns = idle_patterns(project, settings, &scope, &run);
    let classes = Classes::gather(project, &scope, &mut run, own_jar);
    if run.classes.is_empty() && classes.is_empty() {
        // A build tool knows where its classes are, so this is a module of tests or resources alone.
        if project.tool.is_some() && scope.main_classes().names().next().is_none() {
            return Ok(None);
        }
        return Err(empty_run::no_class_in_scope(project, settings));
    }
    if run.jvms.is_empty() {
        return Err(empty_run::no_records(project));
    }
    if run.classes.is_empty() && run.unmeasured.is_empty() {
        return Err(empty_run::no_class_loaded(project, &run));
    }

    let mut warnings = damaged_records(&run);
    warnings.extend(stale::warning(&run, &scope));
    warnings.extend(idle_patterns);
    let analyses = probed_analyses(settings, &run, &mut warnings)?;
    let sources = Sources::new(project, &project.sources);
    let test_sources = Sources::new(project, &project.test_sources);
    let (files, unreadable) = classes.parse(&run);
    let program = Program::new(&files, &sources);

    let mut draft = Draft::new(&project.module, &run);
    let gaps = Gaps {
        program: &program,
        sources: &sources,
    };
    let gather = || Surroundings::gather(project, &scope, &run, &files, own_jar);
    let needs_advice = analyses.iter().any(|it| it.probes() == Analysis::Advice);
    let surroundings = needs_advice.then(gather).flatten();
    for &analysis in &analyses {
        let is_reported =
            analysis == Analysis::Interference && analyses.contains(&Analysis::Advice);
        if analysis.probes() == Analysis::Advice && (surroundings.is_none() || is_reported) {
            continue;
        }
        if analysis == Analysis::Contracts && run.contract_files.is_empty() {
            warnings.extend(contracts::idle_launch(project, [&sources, &test_sources]));
            continue;
        }
        for (class, reason) in &unreadable {
            draft.add_gap(gaps.of_class(analysis.name(), class, reason));
        }
        for gap in gaps.of_run(analysis.probes().name(), &run) {
            draft.add_gap(gap);
        }
        match analysis {
            Analysis::Lines => sections::add_lines(&mut draft, &run, &gaps),
            Analysis::Dataflow => sections::add_dataflow(&mut draft, &run, &gaps),
            Analysis::State => state::add(&mut draft, &run, &gaps, &test_sources),
            Analysis::Advice | Analysis::Interference => {
                let places = Places {
                    scope: &scope,
                    main: &sources,
                    tests: &test_sources,
                };
                if let Some(surroundings) = &surroundings {
                    let wanted = Wanted {
                        coverage: analysis == Analysis::Advice,
                        interference: (analyses.contains(&Analysis::Interference))
                            .then_some((project, settings.interference)),
                    };
                    advice::add(&mut draft, &run, &files, surroundings, &places, wanted);
                }
            }
            Analysis::Contracts => {
                draft.set_contracts(contracts::section(&run, &project.module, &test_sources)?)
            }
        }
    }

    mutation::add_results(&mut draft, project, settings, &scope, &sources);
    if let Some(reference) = &settings.since {
        let classes = unreadable.iter().map(|(class, _)| class.as_str());
        since::add(
            &mut draft,
            reference,
            project,
            &gaps,
            &test_sources,
            classes,
        )?;
    }

    let reasons: BTreeMap<_, _> = settings
        .ignores
        .iter()
        .map(|ignore| (ignore.id, ignore.reason.clone()))
        .collect();
    let (report, matched) = draft.finish(gaps.method_count() + unreadable.len() as u32, &reasons);
    let idle = settings
        .ignores
        .iter()
        .filter(|ignore| !ignore.inherited && !matched.contains(&ignore.id));
    // Unless mutation has run on them, the report lacks the mutants that are ignored.
    let mutants = LazyCell::new(|| mutation::ids(project, &program, &scope));
    let idle = idle.filter(|ignore| !mutants.contains(&ignore.id));
    warnings.extend(idle.map(|ignore| idle_ignore(ignore.id).at(ignore.origin.excerpt(""))));
    drop(mutants);
    drop(program);
    Ok(Some(Measurement {
        report,
        analyses,
        sources,
        test_sources,
        warnings,
    }))
}

/// The chosen analyses, less those that some JVM had no probes for, whose scores would be false.
fn probed_analyses(
    settings: &Settings,
    run: &Run,
    warnings: &mut Vec<Message>,
) -> Result<Vec<Analysis>, Message> {
    let (probed, unprobed): (Vec<_>, Vec<_>) = (Analysis::ALL.into_iter())
        .filter(|analysis| settings.runs(*analysis))
        .partition(|analysis| {
            run.jvms.iter().all(|jvm| {
                jvm.analyses
                    .iter()
                    .any(|name| name == analysis.probes().name())
            })
        });
    let names = unprobed
        .iter()
        .map(|analysis| format!("`{}`", analysis.name()))
        .collect::<Vec<_>>()
        .join(" and ");
    let help = "run the tests and the report with the same `analyses`";
    if !unprobed.is_empty() && probed.is_empty() {
        return Err(Message::error(format!(
            "the tests ran without {names}, so there is no report"
        ))
        .with_help(help));
    }
    // Somebody who narrowed the test run and then chose nothing for the report has no need of a warning.
    if !unprobed.is_empty() && settings.names_analyses() {
        warnings.push(
            Message::warning(format!(
                "the tests ran without {names}, which the report leaves out"
            ))
            .with_help(help),
        );
    }
    Ok(probed)
}

fn damaged_records(run: &Run) -> Vec<Message> {
    let damage = run.jvms.iter().filter_map(|jvm| match &jvm.ending {
        Ending::Damaged { file, offset } => Some(format!(
            "{} is damaged from byte {offset} on",
            file.display()
        )),
        Ending::Finished | Ending::CutShort => None,
    });
    damage
        .map(|title| {
            Message::warning(title).with_help("only the part before counts; run the tests again")
        })
        .collect()
}

/// Needs the whole run, before the classes that the settings leave out are taken from it.
fn idle_patterns(project: &Project, settings: &Settings, scope: &Scope, run: &Run) -> Vec<Message> {
    let dependencies = LazyCell::new(|| scope.dependencies(project));
    let matches_a_class = |pattern: &Pattern| {
        let recorded = run.classes.iter().map(|class| class.name.as_str());
        let mut known = scope.main_classes().names().chain(recorded);
        known.any(|name| pattern.matches(name))
            || (dependencies.names())
                .any(|name| pattern.matches(name) && !scope.test_classes().contains(name))
    };
    let matches_a_test = |it: &Pattern| scope.test_classes().names().any(|name| it.matches(name));
    let untainted = (settings.state.exclude.iter()).filter(|it| !matches_a_test(&it.pattern));
    [("include", &settings.include), ("exclude", &settings.exclude)]
        .into_iter()
        .flat_map(|(key, filters)| filters.iter().map(move |filter| (key, filter)))
        .chain(untainted.map(|filter| ("state.exclude", filter)))
        .filter(|(_, filter)| !filter.inherited && !matches_a_class(&filter.pattern))
        .map(|(key, filter)| {
            Message::warning(format!("the `{key}` pattern `{}` matches no class that could be measured", filter.text))
                .at(filter.origin.excerpt(""))
                .with_help("correct or remove it; `com.acme.*` is one package, and `com.acme.**` takes in its subpackages")
        })
        .collect()
}

fn idle_ignore(id: Id) -> Message {
    Message::warning(format!("the ignored id {id} matches nothing")).with_help(
        "remove the entry; or, if its member was edited, take the new id from the report",
    )
}
