//! What to do about the records of another build that is at work in the same folder.

use std::path::PathBuf;

use pickglass_report::message::counted;

use crate::{Message, Project, terminal};

const HELP: &str =
    "run one build at a time in a folder; if a JVM is left over from an earlier one, end it";

const KEPT: &str = "no record is removed, so the next report counts that build's tests too";

/// For a plugin that has found another build between its `prepare` and its `report`.
pub(crate) fn keep_records(project: &Project) {
    let title = format!(
        "another build is at work in {}",
        project.directory.display()
    );
    terminal::tell(&Message::warning(title).with_note(KEPT).with_help(HELP));
}

/// Removes the last run's records, unless that run has not ended.
pub(crate) fn discard_records(project: &Project) -> Result<(), Message> {
    for folder in &project.records {
        let running = pickglass_record::discard(folder);
        let running = running.map_err(|error| Message::error(error.to_string()))?;
        if let Some(warning) = still_running(&running) {
            terminal::tell(&warning.with_note(KEPT));
        }
    }
    Ok(())
}

pub(crate) fn warning(project: &Project) -> Option<Message> {
    let running = project
        .records
        .iter()
        .map(|it| pickglass_record::running(it));
    let warning = still_running(&Vec::from_iter(running.flatten().flatten()))?;
    Some(warning.with_note("it counts as cut short, with the tests that it has finished so far"))
}

fn still_running(records: &[PathBuf]) -> Option<Message> {
    let first = records.first()?;
    let jvms = counted(records.len(), "test JVM is", "test JVMs are");
    Some(
        Message::warning(format!("{jvms} still running, perhaps for another build"))
            .with_note(format!(
                "{} is being written; its name starts with the process id",
                first.display()
            ))
            .with_help(HELP),
    )
}
