//! Puts what is wrong with contracts into messages.

use pickglass_contracts::Fault;
use pickglass_report::message::{Excerpt, Mark};

use super::files;
use crate::sources::Sources;
use crate::{Message, Project, paths};

pub(super) fn errors(faults: &[Fault], project: &Project) -> Vec<Message> {
    faults
        .iter()
        .map(|it| describe(Message::error(&it.title), it, project))
        .collect()
}

pub(super) fn warnings(faults: &[Fault], project: &Project) -> Vec<Message> {
    faults
        .iter()
        .map(|it| describe(Message::warning(&it.title), it, project))
        .collect()
}

fn describe(message: Message, fault: &Fault, project: &Project) -> Message {
    let file = paths::clean(&project.root.join(&fault.file));
    let text = match file.starts_with(files::folder(project)) {
        true => files::diagram(&file, String::new()).ok().map(|it| it.text),
        false => Sources::new(project, &[]).read(&file).map(|it| it.text),
    };
    let place = || Excerpt::Place {
        path: fault.file.clone(),
        line: Some(fault.line),
    };
    let message = message.at(text.and_then(|it| excerpt(it, fault)).unwrap_or_else(place));
    fault.help.iter().fold(message, Message::with_help)
}

fn excerpt(text: String, fault: &Fault) -> Option<Excerpt> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines
        .by_ref()
        .take((fault.line as usize).checked_sub(1)?)
        .map(str::len)
        .sum();
    let line = lines.next()?;
    let word = fault
        .word
        .as_deref()
        .filter(|it| !it.is_empty() && line.contains(it))
        .unwrap_or(line.trim());
    let is_whole = |at: &usize| {
        let beside = [
            line[..*at].chars().next_back(),
            line[at + word.len()..].chars().next(),
        ];
        !beside.into_iter().flatten().any(char::is_alphanumeric)
    };
    let start = start
        + line
            .match_indices(word)
            .map(|it| it.0)
            .find(is_whole)
            .or(line.find(word))?;
    let mark = Mark {
        span: start..start + word.len(),
        label: String::new(),
        primary: true,
    };
    Some(Excerpt::Text {
        path: Some(fault.file.clone()),
        text,
        marks: vec![mark],
    })
}
