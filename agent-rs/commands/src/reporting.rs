//! The `report` command.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use pickglass_report::message::counted;
use pickglass_report::{Report, SourceTexts, console, dot, exports, html};

use crate::command_line::Exit;
use crate::measurement::measure;
use crate::sources::Sources;
use crate::{Message, Project, Settings, paths, terminal};

const JSON: &str = "report.json";
const HTML: &str = "report.html";
const ELEMENTS: &str = "mutation-testing-report.json";
const DOT: &str = "interference.dot";
const PIT: &str = "mutations.xml";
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
    let Some(measurement) = measure(project, settings, own_jar)? else {
        terminal::tell(&Message::note(format!(
            "{} has no main classes, so Pickglass has nothing to measure",
            project.module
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
            report.assertion_files(),
            "`test-sources`",
            &texts,
        ))
        .chain(&undecoded_sources(project, &texts))
        .for_each(terminal::tell);
    let exit = then(report, &texts, &page)?;

    // The plugins run `prepare`. Where nobody does, the next test JVM drops what has been reported.
    if project.tool.is_none() {
        for folder in &project.records {
            // Nor can a JVM add to a folder that is read-only.
            let _ = pickglass_record::mark_reported(folder);
        }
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
    let page = project.output.join(HTML);
    fs::create_dir_all(&project.output)
        .map_err(|cause| paths::failure("create", &project.output, cause))?;
    write_atomically(&project.output.join(JSON), &report.to_json())?;
    write_atomically(&page, html::page(report, module, texts).as_bytes())?;

    if let Some(section) = report
        .interference
        .as_ref()
        .filter(|it| !it.groups.is_empty())
    {
        write_atomically(&project.output.join(DOT), dot::graphs(section).as_bytes())?;
    }
    if report.mutation.is_some() {
        write_atomically(
            &project.output.join(ELEMENTS),
            &exports::mutation_testing_report(report, texts),
        )?;
        write_atomically(&project.output.join(PIT), &exports::pit(report))?;
    }
    Ok(page.display().to_string())
}

pub(crate) fn remove_reports(project: &Project) -> Result<(), Message> {
    for path in [JSON, HTML, DOT, ELEMENTS, PIT].map(|name| project.output.join(name)) {
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(paths::failure("remove", &path, cause));
            }
            _ => {}
        }
    }
    Ok(())
}

/// A reader sees the whole file or none.
pub(crate) fn write_atomically(path: &Path, content: &[u8]) -> Result<(), Message> {
    let write = || {
        // Made as any other file is: a temporary file's own mode would hide the report from other users.
        let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |path| {
            fs::File::create_new(path)
        })?;
        file.write_all(content)?;
        file.persist(path)?;
        Ok::<_, io::Error>(())
    };
    write().map_err(|cause| paths::failure("write", path, cause))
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
