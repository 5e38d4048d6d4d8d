//! The `report` command.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

use pickglass_report::message::counted;
use pickglass_report::{Report, SourceTexts, console, dot, exports, html};

use crate::command_line::Exit;
use crate::measurement::measure;
use crate::sources::Sources;
use crate::{Message, Project, Settings, overlap, paths, shelf, terminal};

const MISSING_SOURCES_NAMED: usize = 3;

pub(crate) fn report(
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Exit, Message> {
    let show = |report: &Report, texts: &SourceTexts, page: &str| {
        terminal::show(&console::summary(report, &project.module, texts, page));
        Ok(Exit::Done)
    };
    report_then(project, settings, own_jar, show)
}

/// Writes the reports, and hands them to `then` with the sources and the page's path.
pub(crate) fn report_then(
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
    then: impl FnOnce(&Report, &SourceTexts, &str) -> Result<Exit, Message>,
) -> Result<Exit, Message> {
    // Listed first, so that none is marked as reported which this report has not read.
    let ended = project.records.iter().map(|it| pickglass_record::ended(it));
    let ended = Vec::from_iter(ended.flatten().flatten());
    // Where this run has no report, an earlier run's must not pass for it.
    let measured = catch_unwind(AssertUnwindSafe(|| measure(project, settings, own_jar)));
    let measured = measured.unwrap_or_else(|panic| {
        let _ = shelf::retire(&project.output);
        resume_unwind(panic)
    });
    overlap::warning(project).iter().for_each(terminal::tell);
    let Some(measurement) = measured.map_err(|it| shelf::retire_for(it, &project.output))? else {
        shelf::retire(&project.output)?;
        terminal::tell(&Message::note(format!(
            "{} has no main classes, so {}",
            project.module,
            match project.sibling_classes.is_empty() {
                true => "Pickglass has nothing to measure",
                false => "its tests count only in the aggregate",
            }
        )));
        return Ok(Exit::Done);
    };
    let report = &measurement.report;
    let found = [&measurement.sources, &measurement.test_sources].map(Sources::found);
    let texts: SourceTexts<'_> = found
        .iter()
        .flatten()
        .map(|source| (source.path.as_str(), source.text.as_str()))
        .collect();

    let page = write_reports(project, report, &project.module, &texts)?;
    measurement.warnings.iter().for_each(terminal::tell);
    missing_sources(report.files(), "the source roots", &texts)
        .iter()
        .chain(&missing_sources(
            report
                .assertion_files()
                .filter(|it| texts.contains_key(it) || !is_siblings(project, it)),
            "`test-sources`",
            &texts,
        ))
        .chain(&undecoded_sources(project, &texts))
        .for_each(terminal::tell);
    let exit = then(report, &texts, &page)?;

    // The plugins run `prepare`. Where nobody does, the next test JVM drops what has been reported.
    if project.tool.is_none() {
        // Nor can a JVM add to a folder that is read-only.
        let _ = pickglass_record::mark_reported(&ended);
    }
    Ok(exit)
}

/// Gives the page's path.
pub(crate) fn write_reports(
    project: &Project,
    report: &Report,
    module: &str,
    texts: &SourceTexts,
) -> Result<String, Message> {
    let (page, (json, mut files)) = rayon::join(
        || html::page(report, module, texts),
        || (report.to_json(), exported(project, report, module, texts)),
    );
    files.insert(0, (shelf::HTML, page.into_bytes()));
    shelf::publish(&project.output, &json, &files)?;
    Ok(project.output.join(shelf::HTML).display().to_string())
}

/// The files for other tools, by name.
fn exported(
    project: &Project,
    report: &Report,
    module: &str,
    texts: &SourceTexts,
) -> Vec<(&'static str, Vec<u8>)> {
    let findings = report.findings();
    let sarif = exports::sarif(report, &findings, texts, &within_repository(&project.root));
    let markdown = exports::markdown(report, &findings, module, texts);
    let mut files = vec![
        (shelf::SARIF, sarif),
        (shelf::MARKDOWN, markdown.into_bytes()),
    ];
    if report.lines.is_some() {
        files.push((shelf::JACOCO, exports::jacoco(report, module)));
    }
    if let Some(section) = report
        .interference
        .as_ref()
        .filter(|it| !it.groups.is_empty())
    {
        files.push((shelf::DOT, dot::graphs(section).into_bytes()));
    }
    if report.mutation.is_some() {
        files.push((
            shelf::ELEMENTS,
            exports::mutation_testing_report(report, texts),
        ));
        files.push((shelf::PIT, exports::pit(report)));
    }
    files
}

/// The way to a folder from the top of the Git working tree that holds it, if one does.
fn within_repository(folder: &Path) -> String {
    let top = folder.ancestors().find(|it| it.join(".git").exists());
    paths::relative(top.unwrap_or(folder), folder)
}

fn undecoded_sources(project: &Project, texts: &SourceTexts<'_>) -> Option<Message> {
    let name = project.encoding.as_ref().err()?;
    texts.values().any(|text| !text.is_ascii()).then(|| {
        Message::warning(format!(
            "Pickglass cannot read the encoding `{name}`, so source text outside ASCII is shown wrongly"
        ))
        .with_note("the code is measured all the same")
    })
}

/// Whether a source that was not found is another module's, which only the aggregate shows.
fn is_siblings(project: &Project, name: &str) -> bool {
    let class = || Path::new(name).with_extension("class");
    (project.sibling_classes.iter()).any(|it| it.join(class()).exists())
}

fn missing_sources<'a>(
    files: impl Iterator<Item = &'a str>,
    roots: &str,
    texts: &SourceTexts<'_>,
) -> Option<Message> {
    let mut missing: Vec<_> = files.filter(|file| !texts.contains_key(file)).collect();
    missing.sort_unstable();
    missing.dedup();
    let named = missing[..missing.len().min(MISSING_SOURCES_NAMED)].join(", ");
    let others = if missing.len() > MISSING_SOURCES_NAMED {
        ", ..."
    } else {
        ""
    };
    (!missing.is_empty()).then(|| {
        let files = counted(missing.len(), "source file was", "source files were");
        Message::note(format!("{files} not found under {roots}: {named}{others}"))
            .with_note("the code is measured all the same, but the report cannot show it")
    })
}
