//! The `merge` command: joins the reports of a run's shards.

use std::path::{Path, PathBuf};

use pickglass_report::wire::{FORMAT, Mutation, Shard, Since, Unmeasured};
use pickglass_report::{Report, console};

use crate::command_line::Exit;
use crate::limits::{self, MAX_REPORT_BYTES};
use crate::sources::Sources;
use crate::{Message, Project, Settings, changes, check, paths, reporting, terminal};

/// Read first, since a later format may have other fields.
#[derive(serde::Deserialize)]
struct Header {
    format: u32,
}

fn read(path: &Path) -> Result<(Report, Mutation, Shard), Message> {
    let file = if path.is_dir() {
        path.join("report.json")
    } else {
        path.to_owned()
    };
    let bytes = limits::read(&file, MAX_REPORT_BYTES)
        .map_err(|cause| paths::failure("read", &file, cause))?;
    let refusal = |what: String| Message::error(format!("{} {what}", file.display()));
    let unreadable = |cause| {
        refusal(format!(
            "is no report.json of this version of Pickglass: {cause}"
        ))
    };
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let Header { format } = serde_json::from_str(&text).map_err(unreadable)?;
    if format != FORMAT {
        return Err(refusal(format!(
            "has format {format}, and this version of Pickglass reads {FORMAT}"
        )));
    }
    let mut report: Report = serde_json::from_str(&text).map_err(unreadable)?;
    match report.mutation.take() {
        Some(
            mutation @ Mutation {
                shard: Some(shard), ..
            },
        ) => Ok((report, mutation, shard)),
        _ => Err(refusal("is not the report of a shard".to_owned())
            .with_help("run `mutate` with `shard`, and keep its report.json")
            .with_help("to join modules, give the project.toml of each")),
    }
}

pub(crate) fn merge(
    files: &[&PathBuf],
    project: &Project,
    settings: &Settings,
) -> Result<Exit, Message> {
    let (mut report, mut all, first) = read(files[0])?;
    let mut numbers = vec![first.number];
    for file in &files[1..] {
        let (_, mutation, shard) = read(file)?;
        if (mutation.selection, mutation.matrix, shard.count)
            != (all.selection, all.matrix, first.count)
        {
            return Err(Message::error(format!(
                "{} and {} are shards of different runs",
                files[0].display(),
                file.display()
            ))
            .with_help("all shards need the same module, code, settings and number of shards"));
        }
        if numbers.contains(&shard.number) {
            return Err(Message::error(format!(
                "shard {}/{} is given twice, the second time as {}",
                shard.number,
                shard.count,
                file.display()
            )));
        }
        numbers.push(shard.number);
        all.mutants.extend(mutation.mutants);
    }
    if let Some(missing) = (1..=first.count).find(|it| !numbers.contains(it)) {
        return Err(
            Message::error(format!("shard {missing}/{} is missing", first.count))
                .with_help("give the reports of all the shards"),
        );
    }
    (all.shard, all.partial) = (None, false);
    report.summary.mutation = Some(all.tally());
    report.mutation = Some(all);
    recount_changes(&mut report, project, settings)?;

    let sources = Sources::new(project, &[]);
    report
        .files()
        .chain(report.assertion_files())
        .for_each(|file| sources.add(file));
    let found = sources.found();
    if found.is_empty() {
        terminal::tell(
            &Message::note("no source file was found, so the page cannot show any")
                .with_help("give the build's top folder with --root"),
        );
    }
    let texts = found
        .iter()
        .map(|it| (it.path.as_str(), it.text.as_str()))
        .collect();
    let module = report
        .tests
        .first()
        .map_or(&project.module, |test| &test.module);
    let page = reporting::write_reports(project, &report, module, &texts)?;
    terminal::show(&console::mutation::summary(&report, module, &texts, &page));
    Ok(check::check_mutation(&report, project, settings))
}

/// Without a `since` of its own, `merge` keeps that of the shards.
fn recount_changes(
    report: &mut Report,
    project: &Project,
    settings: &Settings,
) -> Result<(), Message> {
    let mut since = report.since.take();
    if let Some(reference) = &settings.since {
        let found = changes::since(reference, project, report.all_files())?;
        if since.as_ref().is_none_or(|it| it.commit != found.commit) {
            // Only the classes tell where a method ends, so the share stays that of all methods.
            let is_near = |it: &&Unmeasured| found.has_line(&it.at.file, 0);
            let unmeasured = report
                .unmeasured
                .iter()
                .filter(is_near)
                .map(|it| it.id)
                .collect();
            since = Some(Since {
                summary: report.summary.clone(),
                unmeasured,
                ..found
            });
        }
    }
    if let Some((since, all)) = since.as_ref().zip(report.mutation.as_mut()) {
        all.partial = all.since.as_ref().is_some_and(|it| *it != since.commit);
    }
    since.iter_mut().for_each(|since| since.count(report));
    report.since = since;
    Ok(())
}
