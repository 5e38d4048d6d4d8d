//! `mark` and `unmark`: add a mutant's `[[ignore]]` to pickglass.toml, and take it out again.

use std::path::Path;
use std::{fs, io};

use pickglass_report::Id;

use crate::command_line::Exit;
use crate::document::Entry;
use crate::files::write_atomically;
use crate::settings::FILE_NAME;
use crate::{Message, Project, Settings, paths, terminal};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub(crate) fn mark(
    id: Id,
    reason: &str,
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Exit, Message> {
    if reason.trim().is_empty() {
        return Err(Message::error("the reason is empty")
            .with_help("say why no test can kill it, for the next reader"));
    }
    if let Some(known) = settings.ignores.iter().find(|it| it.id == id) {
        return Err(
            Message::error(format!("mutant {id} is marked already")).at(known.origin.excerpt(""))
        );
    }
    super::find(id, project, settings, own_jar)?;
    edit(project, &format!("marked mutant {id}"), |text| {
        // A JSON string is a TOML string too, but for the character DEL.
        let reason = serde_json::Value::from(reason)
            .to_string()
            .replace('\u{7f}', "\\u007F");
        let gap = if text.is_empty() {
            ""
        } else if text.ends_with('\n') {
            "\n"
        } else {
            "\n\n"
        };
        let entry = format!("{gap}[[ignore]]\nid = \"{id}\"\nreason = {reason}\n");
        Ok(text.to_owned()
            + &entry.replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" }))
    })
}

pub(crate) fn unmark(id: Id, project: &Project, settings: &Settings) -> Result<Exit, Message> {
    edit(project, &format!("unmarked mutant {id}"), |text| {
        let document = Entry::parse(text.as_bytes(), FILE_NAME.to_owned())?;
        let lists = document.table()?.iter().filter(|it| it.key == "ignore");
        for item in lists
            .map(Entry::list)
            .collect::<Result<Vec<_>, _>>()?
            .concat()
        {
            let keys = item.table()?;
            if keys.iter().any(|it| {
                it.key == "id" && it.string().is_ok_and(|it| Id::parse(it.trim()) == Some(id))
            }) {
                if !text[item.origin.span.start..].starts_with("[[") {
                    break;
                }
                let last = keys
                    .iter()
                    .map(|it| it.origin.span.end)
                    .max()
                    .unwrap_or(item.origin.span.end);
                let after = text[last..].split_once('\n').map_or("", |(_, after)| after);
                let before = text[..item.origin.span.start].trim_end_matches([' ', '\t']);
                // The blank line that set it apart goes with it.
                let shorter = ["\r\n", "\n"]
                    .iter()
                    .find_map(|it| before.strip_suffix(it).filter(|it| it.ends_with('\n')));
                return Ok([shorter.unwrap_or(before), after].concat());
            }
        }
        Err(match settings.ignores.iter().find(|it| it.id == id) {
            Some(known) => Message::error(format!(
                "mutant {id} is not marked by an `[[ignore]]` of this module's own"
            ))
            .at(known.origin.excerpt("remove it here")),
            None => Message::error(format!("mutant {id} is not marked")),
        })
    })
}

/// Leaves the file as it was unless the new text is valid TOML.
fn edit(
    project: &Project,
    done: &str,
    change: impl FnOnce(&str) -> Result<String, Message>,
) -> Result<Exit, Message> {
    let file = project.directory.join(FILE_NAME);
    let saved = match fs::read_to_string(&file) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
        read => read.map_err(|cause| paths::failure("read", &file, cause))?,
    };
    let text = saved.trim_start_matches(BYTE_ORDER_MARK);
    let changed = change(text)?;
    Entry::parse(changed.as_bytes(), FILE_NAME.to_owned())
        .map_err(|it| it.with_note("the file is unchanged; edit its `ignore` list by hand"))?;
    let whole = [&saved[..saved.len() - text.len()], &changed].concat();
    write_atomically(&file, whole.as_bytes())
        .map_err(|it| it.with_note("the file is unchanged"))?;
    terminal::show(&format!("Pickglass: {done} in {}\n", file.display()));
    Ok(Exit::Done)
}
