//! Tells the report which lines and methods have changed.

use std::collections::BTreeSet;

use pickglass_program::MethodId;
use pickglass_report::Draft;
use pickglass_report::wire::Since;

use super::gaps::Gaps;
use crate::sources::Sources;
use crate::{Message, Project, changes};

/// It comes after the analyses, which have by then asked for every source that the report names.
/// `unreadable` are the classes that count as one method each.
pub(super) fn add<'a>(
    draft: &mut Draft,
    reference: &str,
    project: &Project,
    gaps: &Gaps<'_>,
    test_sources: &Sources<'_>,
    unreadable: impl Iterator<Item = &'a str>,
) -> Result<(), Message> {
    let program = gaps.program;
    // A gap has the file of what it stands for, also where no line is known.
    let classes = unreadable.map(|class| gaps.of_class("", class, ""));
    let classes = Vec::from_iter(classes);
    let methods = Vec::from_iter(program.methods().filter_map(|method| {
        let file = match program[method].member {
            Some(member) => gaps.sources.path(&program[member].file),
            None => gaps
                .method_key(method)
                .map(|_| gaps.of_method("", method, "").at.file)?,
        };
        Some((gaps.method_key(method)?, file, method))
    }));
    let files = [gaps.sources, test_sources].map(Sources::asked_for);
    let since = changes::since(
        reference,
        project,
        files.iter().flatten().map(String::as_str),
    )?;

    let classes = classes
        .into_iter()
        .filter(|it| since.has_line(&it.at.file, 0));
    let methods = (methods.into_iter())
        .filter(|(_, file, method)| is_changed(&since, gaps, file, *method))
        .map(|(key, ..)| key);
    let changed = BTreeSet::from_iter(methods.chain(classes.flat_map(|it| it.methods)));
    draft.set_since(since, changed);
    Ok(())
}

/// One whose lines are not known has changed if its file has.
fn is_changed(since: &Since, gaps: &Gaps<'_>, file: &str, method: MethodId) -> bool {
    let program = gaps.program;
    let code = program[method].code.iter().flat_map(|code| code.iter());
    let mut lines = code
        .filter_map(|(at, _)| program.line(method, at))
        .peekable();
    let is_unknown = lines.peek().is_none() && program[method].problem.is_some();
    since.has_line(file, 0) && (is_unknown || lines.any(|line| since.has_line(file, line)))
}
