//! Tells the report which lines and methods have changed.

use std::collections::BTreeMap;

use pickglass_report::Draft;

use super::gaps::Gaps;
use super::modules::Modules;
use crate::sources::Sources;
use crate::{Message, Project, changes};

/// It comes after the analyses, which have by then asked for every source that the report names.
/// `unreadable` are the classes that count as one method each.
pub(super) fn add<'a>(
    draft: &mut Draft,
    reference: &str,
    project: &Project,
    modules: &Modules<'_>,
    gaps: &Gaps<'_>,
    test_sources: &Sources<'_>,
    unreadable: impl Iterator<Item = &'a str>,
) -> Result<(), Message> {
    let program = gaps.program;
    let classes = Vec::from_iter(unreadable.map(|class| gaps.of_class("", class, "")));
    // A method's lambdas, and the parts that the weaver cut it into, share its key.
    let mut methods = BTreeMap::<_, (String, Vec<u32>)>::new();
    for (method, key) in (program.methods()).filter_map(|it| Some((it, gaps.method_key(it)?))) {
        let file = || match program[method].member {
            Some(member) => gaps.sources.path(&program[member].file),
            None => gaps.of_method("", method, "").at.file,
        };
        let (_, lines) = methods.entry(key).or_insert_with(|| (file(), Vec::new()));
        let code = program[method].code.iter().flat_map(|code| code.iter());
        lines.extend(code.filter_map(|(at, _)| program.line(method, at)));
        lines.dedup();
    }
    let files = [gaps.sources, test_sources].map(Sources::asked_for);
    let of_namesakes = modules.clashes.values().flat_map(|it| &it.files);
    let files = files.iter().flatten().chain(of_namesakes);
    let since = changes::since(reference, project, files.map(String::as_str))?;

    // What has no known line has changed if its file has.
    let is_changed = |file: &str, lines: &[u32]| {
        since.has_line(file, 0)
            && (lines.is_empty() || lines.iter().any(|&it| since.has_line(file, it)))
    };
    let classes = classes.into_iter().filter(|class| {
        let others = modules.clashes.get(&class.key).into_iter();
        let mut files = others.flat_map(|it| &it.files).chain([&class.at.file]);
        files.any(|it| is_changed(it, &[]))
    });
    methods.retain(|_, (file, lines)| is_changed(file, lines));
    let changed = (methods.into_keys().chain(classes.flat_map(|it| it.methods))).collect();
    draft.set_since(since, changed);
    Ok(())
}
