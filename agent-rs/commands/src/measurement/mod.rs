//! From records, classes and sources to a report: the part that `report` and `check` share.

mod classes;
mod gaps;
mod sections;

use std::collections::BTreeMap;
use std::path::Path;

use pickglass_program::Program;
use pickglass_record::{Ending, Run};
use pickglass_report::{Draft, Id, Report};

use self::classes::Classes;
use self::gaps::Gaps;
use crate::sources::Sources;
use crate::{Analysis, Message, Project, Scope, Settings, empty_run, terminal};

pub(crate) struct Measurement<'a> {
    pub(crate) report: Report,
    pub(crate) sources: Sources<'a>,
    pub(crate) warnings: Vec<Message>,
}

/// `None`, after saying so, for a module that has no code of its own.
pub(crate) fn measure<'a>(
    project: &'a Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Option<Measurement<'a>>, Message> {
    let scope = Scope::open(project, settings)?;
    let mut run = pickglass_record::read(&project.records)
        .map_err(|error| Message::error(error.to_string()))?;
    let classes = Classes::gather(project, &scope, &mut run, own_jar);
    if run.classes.is_empty() && classes.is_empty() {
        // A build tool knows where its classes are, so this is a module of tests or resources alone.
        if project.tool.is_some() && scope.main_classes().names().next().is_none() {
            terminal::tell(&Message::note(format!(
                "{} has no main classes, so Pickglass has nothing to measure",
                project.module
            )));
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
    let analyses = probed_analyses(settings, &run, &mut warnings)?;
    let sources = Sources::new(project);
    let (files, unreadable) = classes.parse(&run);
    let program = Program::new(&files, &sources);

    let mut draft = Draft::new(&project.module, &run);
    let gaps = Gaps {
        program: &program,
        sources: &sources,
    };
    for analysis in analyses {
        for (class, reason) in &unreadable {
            draft.add_gap(gaps.of_class(analysis.name(), class, reason));
        }
        match analysis {
            Analysis::Lines => sections::add_lines(&mut draft, &run, &gaps),
            Analysis::Dataflow => sections::add_dataflow(&mut draft, &run, &gaps),
            _ => unreachable!("only available analyses run"),
        }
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
    warnings.extend(idle.map(|ignore| idle_ignore(ignore.id).at(ignore.origin.excerpt(""))));
    drop(program);
    Ok(Some(Measurement {
        report,
        sources,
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
            run.jvms
                .iter()
                .all(|jvm| jvm.analyses.iter().any(|name| name == analysis.name()))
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

fn idle_ignore(id: Id) -> Message {
    Message::warning(format!("the ignored id {id} matches nothing")).with_help(
        "remove the entry; or, if its member was edited, take the new id from the report",
    )
}
