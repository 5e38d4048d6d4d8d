//! From records, classes and sources to a report: the part that `report` and `check` share.

mod advice;
mod aspects;
mod classes;
mod contracts;
mod gaps;
mod groovy;
mod interference;
mod modules;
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
use self::modules::{Module, Modules};
use crate::scope::Pattern;
use crate::sources::Sources;
use crate::{Analysis, Message, Project, Settings, empty_run, mutation};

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
    let (modules, mut run) = Modules::open(project, settings)?;
    let idle_patterns = match &modules.all[..] {
        [only] if !project.is_aggregate() => idle_patterns(only, &run),
        _ => Vec::new(),
    };
    let classes = Classes::gather(&modules, &mut run, own_jar);
    if run.classes.is_empty() && classes.is_empty() {
        // A build tool knows where its classes are, so this is a module of tests or resources alone.
        if project.tool.is_some() && !modules.have_classes() {
            return Ok(None);
        }
        return Err(empty_run::no_class_in_scope(project, settings));
    }
    if run.jvms.is_empty() {
        return Err(empty_run::no_records(project));
    }
    if run.classes.is_empty() && run.unmeasured.is_empty() && !modules.ran_guests() {
        return Err(empty_run::no_class_loaded(project, &run));
    }

    let mut warnings = damaged_records(&run);
    warnings.extend(absent_modules(project));
    warnings.extend((modules.all.iter()).filter_map(|it| stale::warning(&run, &it.scope)));
    warnings.extend(idle_patterns);
    let analyses = probed_analyses(project, settings, &run, &mut warnings)?;
    let is_measured = |it: &&Project| modules.all.iter().any(|own| own.project.file == it.file);
    let members = project.members().iter().filter(is_measured);
    let sources = Sources::new(project, members.clone().flat_map(|it| &it.sources));
    let test_sources = Sources::new(project, members.flat_map(|it| &it.test_sources));
    let (files, unreadable) = classes.parse(&run);
    let program = Program::new(&files, &sources);

    let name = |module: usize| modules.all[module].project.module.as_str();
    let origins = &modules.origins;
    let mut draft = Draft::of_modules(
        &run,
        |test| name(origins.tests[test]),
        |container| name(origins.containers[container]),
    );
    let places = Places {
        modules: &modules,
        main: &sources,
        tests: &test_sources,
    };
    let gaps = Gaps {
        program: &program,
        sources: &sources,
    };
    let add_others = || {
        let gather = || Surroundings::gather(project, &modules, &run, &files, own_jar);
        let needs_advice = analyses.iter().any(|it| it.probes() == Analysis::Advice);
        let surroundings = needs_advice.then(gather).flatten();
        for &analysis in &analyses {
            let is_reported =
                analysis == Analysis::Interference && analyses.contains(&Analysis::Advice);
            if analysis.probes() == Analysis::Advice && (surroundings.is_none() || is_reported) {
                continue;
            }
            if analysis == Analysis::Contracts {
                match contracts::section(&modules, &run, &test_sources)? {
                    Some(section) => draft.set_contracts(section),
                    None => {
                        warnings.extend(contracts::idle_launch(project, [&sources, &test_sources]));
                        continue;
                    }
                }
            }
            for (class, reason) in &unreadable {
                draft.add_gap(gaps.of_class(analysis.name(), class, reason));
            }
            for gap in gaps.of_run(analysis.probes().name(), &run) {
                draft.add_gap(gap);
            }
            match analysis {
                Analysis::Lines => sections::add_lines(&mut draft, &run, &gaps),
                Analysis::State => state::add(&mut draft, &run, &gaps, &places),
                Analysis::Advice | Analysis::Interference => {
                    if let Some(surroundings) = &surroundings {
                        let wanted = Wanted {
                            coverage: analysis == Analysis::Advice,
                            interference: (analyses.contains(&Analysis::Interference))
                                .then_some((project, settings.interference)),
                        };
                        advice::add(&mut draft, &run, &files, surroundings, &places, wanted);
                    }
                }
                Analysis::Dataflow | Analysis::Contracts => {}
            }
        }
        Ok::<_, Message>(())
    };
    // Def-use coverage takes as long as the others together.
    let has_dataflow = analyses.contains(&Analysis::Dataflow);
    let (added, dataflow) = rayon::join(add_others, || {
        has_dataflow.then(|| pickglass_dataflow::measure(&program, &run))
    });
    added?;
    if let Some(coverage) = dataflow {
        sections::add_dataflow(&mut draft, coverage, &gaps);
    }

    let scopes = Vec::from_iter(modules.all.iter().map(|it| (it.project, &it.scope)));
    mutation::add_results(&mut draft, project, settings, &scopes, &sources);
    if let Some(reference) = &settings.since {
        let classes = unreadable.iter().map(|(class, _)| class.as_str());
        since::add(
            &mut draft,
            reference,
            project,
            &modules,
            &gaps,
            &test_sources,
            classes,
        )?;
    }

    let of_modules = modules.all.iter().flat_map(|it| &it.settings.ignores);
    let reasons: BTreeMap<_, _> = (of_modules.chain(&settings.ignores))
        .map(|ignore| (ignore.id, ignore.reason.clone()))
        .collect();
    let (mut report, matched) =
        draft.finish(gaps.method_count() + unreadable.len() as u32, &reasons);
    report.absent_modules.clone_from(&project.absent_modules);
    let idle = settings
        .ignores
        .iter()
        .filter(|ignore| !ignore.inherited && !matched.contains(&ignore.id));
    // Unless mutation has run on them, the report lacks the mutants that are ignored.
    let mutants = LazyCell::new(|| mutation::ids(project, &program, &|it| modules.keep(it)));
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
    project: &Project,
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
    if !unprobed.is_empty() && (settings.names_analyses() || differ(project, run)) {
        warnings.push(
            Message::warning(format!(
                "the tests ran without {names}, which the report leaves out"
            ))
            .with_help(help),
        );
    }
    Ok(probed)
}

/// Whether the modules of an aggregate ran different analyses.
fn differ(project: &Project, run: &Run) -> bool {
    project.is_aggregate()
        && run
            .jvms
            .iter()
            .any(|it| it.analyses != run.jvms[0].analyses)
}

fn absent_modules(project: &Project) -> Option<Message> {
    (!project.absent_modules.is_empty()).then(|| {
        let names = project.absent_modules.join(", ");
        Message::warning(format!("this aggregate leaves out {names}")).with_note(
            "it has only the modules whose tests ran with the agent, and those that have none",
        )
    })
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
fn idle_patterns(module: &Module, run: &Run) -> Vec<Message> {
    let (project, settings, scope) = (module.project, &module.settings, &module.scope);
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
