//! The list of what each advice matches, which a project may commit to guard its pointcuts.
//!
//! After the line that gives the format, each line names advice, or else one of the join points of
//! the advice above it. No line number is in it, so only an edit that changes
//! a match changes the list.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pickglass_report::Report;
use pickglass_report::message::{Excerpt, counted};
use pickglass_report::wire::{Application, Origin};

use crate::command_line::Exit;
use crate::files::write_atomically;
use crate::limits::{self, MAX_MATCHES_BYTES};
use crate::measurement::measure;
use crate::project::Tool;
use crate::sources::unify_line_ends;
use crate::{Analysis, Message, Project, Settings, paths, terminal};

const FILE_NAME: &str = "pickglass-matches.txt";
const FORMAT: &str = "format 1";
const CHANGES_SHOWN: usize = 50;

/// Each advice's join points.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Matches(BTreeMap<String, BTreeSet<String>>);

/// The `matches` command.
pub(crate) fn refresh(
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Exit, Message> {
    let Some(measurement) = measure(project, settings, own_jar)? else {
        return Ok(Exit::Done);
    };
    require_advice(&measurement.analyses)?;
    let (matches, file) = (Matches::of(&measurement.report), path(project));
    if matches.0.is_empty() && !file.exists() {
        terminal::show(&format!(
            "Pickglass: {} has no advice to list\n",
            project.module
        ));
        return Ok(Exit::Done);
    }
    write_atomically(&file, matches.text().as_bytes())?;
    let count = counted(
        matches.0.values().map(BTreeSet::len).sum(),
        "match",
        "matches",
    );
    terminal::show(&format!(
        "Pickglass: listed {count} in {}\n",
        file.display()
    ));
    Ok(Exit::Done)
}

pub(crate) fn require_advice(analyses: &[Analysis]) -> Result<(), Message> {
    match analyses.contains(&Analysis::Advice) {
        true => Ok(()),
        false => Err(Message::error(format!(
            "{FILE_NAME} needs the analysis `advice`, which did not run"
        ))
        .with_help("run the tests with `advice` among the `analyses`")),
    }
}

pub(crate) fn path(project: &Project) -> PathBuf {
    project.directory.join(FILE_NAME)
}

impl Matches {
    /// Spring's own annotations have no pointcut to break, and tests come and go.
    pub(crate) fn of(report: &Report) -> Self {
        let mut matches = Self::default();
        let Some(section) = &report.advice else {
            return matches;
        };
        for unmatched in &section.unmatched {
            matches.0.entry(unmatched.advice.name.clone()).or_default();
        }
        for Application {
            advice, join_point, ..
        } in &section.applications
        {
            if advice.name.starts_with('@') {
                continue;
            }
            let known = matches.0.entry(advice.name.clone()).or_default();
            let name = &join_point.name;
            let kind = name.split('(').next().unwrap_or(name);
            let is_body = kind.ends_with("execution") || kind.ends_with("initialization");
            match join_point.origin {
                Origin::Test => false,
                // It is known only if a test happens to call it.
                _ if join_point.within.starts_with("java.lang.Object.") => false,
                _ if is_body => known.insert(name.clone()),
                _ => known.insert(format!("{name} in {}", join_point.within)),
            };
        }
        matches
    }

    fn text(&self) -> String {
        let mut text = format!(
            "# What each advice matches. Pickglass's `check` fails if that changes.\n{FORMAT}\n"
        );
        for (advice, join_points) in &self.0 {
            text.extend(["\n", advice, "\n"]);
            text.extend(join_points.iter().flat_map(|it| ["  ", it, "\n"]));
        }
        text
    }

    /// `None` if the project has no list.
    pub(crate) fn read(project: &Project) -> Result<Option<Self>, Message> {
        let file = path(project);
        if !file.exists() {
            return Ok(None);
        }
        let bytes = limits::read(&file, MAX_MATCHES_BYTES)
            .map_err(|cause| paths::failure("read", &file, cause))?;
        let text = unify_line_ends(&encoding_rs::UTF_8.decode(&bytes).0);
        let error = |number: usize, title: &str| {
            Message::error(title)
                .at(place(project, Some(number as u32 + 1)))
                .with_help(refresh_help(project, "to write it afresh"))
        };
        let lines = text.lines().enumerate();
        let mut lines =
            lines.filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#'));
        match lines.next() {
            Some((_, line)) if line.trim().eq_ignore_ascii_case(FORMAT) => {}
            other => {
                let title =
                    format!("this version of Pickglass needs a list that begins with `{FORMAT}`");
                return Err(error(other.map_or(0, |(number, _)| number), &title));
            }
        }
        let mut matches = Self::default();
        let mut advice = None;
        for (number, line) in lines {
            let name = line.trim();
            match (name.contains('('), advice) {
                (true, Some(advice)) => {
                    let known = matches.0.entry(str::to_owned(advice));
                    known.or_default().insert(name.to_owned());
                }
                (true, None) => {
                    return Err(error(number, "this join point stands under no advice"));
                }
                _ if name.contains([' ', '<', '=', '>']) => {
                    return Err(error(
                        number,
                        "this line names neither advice nor a join point",
                    ));
                }
                _ => {
                    matches.0.entry(name.to_owned()).or_default();
                    advice = Some(name);
                }
            }
        }
        Ok(Some(matches))
    }

    /// What the program has lost and gained since this list was written, if anything.
    pub(crate) fn difference(&self, now: &Self, project: &Project) -> Option<Message> {
        let mut changes = Vec::new();
        let nothing = BTreeSet::new();
        for advice in BTreeSet::from_iter(self.0.keys().chain(now.0.keys())) {
            let (listed, found) = (self.0.get(advice), now.0.get(advice));
            match (listed, found) {
                (None, _) => changes.push(format!("{advice} is new")),
                (_, None) => changes.push(format!("{advice} is gone")),
                _ => {}
            }
            let (listed, found) = (listed.unwrap_or(&nothing), found.unwrap_or(&nothing));
            changes.extend(
                listed
                    .difference(found)
                    .map(|it| format!("- {advice} no longer matches {it}")),
            );
            changes.extend(
                found
                    .difference(listed)
                    .map(|it| format!("+ {advice} now matches {it}")),
            );
        }
        let more = changes.len().saturating_sub(CHANGES_SHOWN);
        changes.truncate(CHANGES_SHOWN);
        changes.extend((more > 0).then(|| format!("and {more} more")));
        (!changes.is_empty()).then(|| {
            let message =
                Message::error("what advice matches has changed").at(place(project, None));
            (changes.into_iter().fold(message, Message::with_note))
                .with_help(refresh_help(project, "if that is intended"))
        })
    }
}

fn place(project: &Project, line: Option<u32>) -> Excerpt {
    let path = paths::relative(&project.root, &path(project));
    Excerpt::Place { path, line }
}

fn refresh_help(project: &Project, lead: &str) -> String {
    let command = match project.tool {
        Some(Tool::Maven) => "mvn test pickglass:matches",
        Some(Tool::Gradle) => "gradle pickglassMatches",
        None => "java -jar pickglass.jar matches",
    };
    format!("{lead}, run `{command}` and commit the file")
}
