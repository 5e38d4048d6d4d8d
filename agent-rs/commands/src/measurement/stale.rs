//! Notices classes that were compiled again, with other line numbers, after the tests ran.

use std::collections::BTreeSet;

use pickglass_classfile::{ClassFile, Method};
use pickglass_record::Run;
use pickglass_report::message::counted;

use crate::{Message, Scope};

const CLASSES_NAMED: usize = 10;

pub(crate) fn warning(run: &Run, scope: &Scope) -> Option<Message> {
    let main = scope.main_classes();
    let stale: BTreeSet<_> = (run.classes.iter())
        // Of several class files with one name, the records do not say which was loaded.
        .filter(|class| {
            !main.has_alternatives(&class.name) && !scope.test_classes().contains(&class.name)
        })
        .filter(|class| {
            main.bytes(&class.name).is_ok_and(|present| {
                present != class.bytes && lines_differ(&class.bytes, &present) == Some(true)
            })
        })
        .map(|class| class.name.replace('/', "."))
        .collect();
    if stale.is_empty() {
        return None;
    }
    let mut named: Vec<_> = stale
        .iter()
        .take(CLASSES_NAMED)
        .map(String::as_str)
        .collect();
    if stale.len() > CLASSES_NAMED {
        named.push("...");
    }
    let classes = counted(stale.len(), "class has", "classes have");
    Some(
        Message::warning(format!(
            "{classes} changed since the tests ran: {}",
            named.join(", ")
        ))
        .with_note(
            "the scores and line numbers are those of the code that ran, not of the present source",
        )
        .with_help("run the tests again"),
    )
}

/// Bytes cannot be compared, since a weaver or another agent may have changed the recorded ones.
/// Both keep line numbers. `None` if either class cannot be read.
fn lines_differ(recorded: &[u8], present: &[u8]) -> Option<bool> {
    let recorded = ClassFile::parse(recorded).ok()?;
    let present = ClassFile::parse(present).ok()?;
    let is_woven = pickglass_program::is_woven(&recorded);
    // The methods that a weaver adds may carry an aspect's lines, or lines moved from other methods.
    let is_original = |method: &&Method| {
        !is_woven
            || present
                .find_method(method.name(), method.descriptor())
                .is_some()
    };
    let present_lines = lines(present.methods().iter())?;
    let gained = !present_lines.is_subset(&lines(recorded.methods().iter())?);
    let lost = !lines(recorded.methods().iter().filter(is_original))?.is_subset(&present_lines);
    Some(gained || lost)
}

/// Leaves out line 1, which the weaver gives to its own code, and the copies of inlined advice.
fn lines<'a>(methods: impl Iterator<Item = &'a Method<'a>>) -> Option<BTreeSet<u16>> {
    let mut lines = BTreeSet::new();
    for method in methods.filter(|method| !method.name().contains("$advice")) {
        if let Some(code) = method.code().ok()? {
            lines.extend(code.iter().filter_map(|(at, _)| code.line(at)));
        }
    }
    lines.retain(|&line| line > 1);
    Some(lines)
}
