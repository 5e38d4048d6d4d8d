//! Finds the advised classes that one file's mutants need not weave again, since only the advice of
//! other files is in them.

use std::collections::BTreeSet;
use std::sync::Arc;

use memchr::memmem;
use pickglass_classfile::ClassFile;
use pickglass_program::{around_host, closure_host, is_aspect, simple_name};
use pickglass_workers::Table;

use super::catalogue::AspectFile;
use super::classes::{self, Classes};
use super::tables::table;
use super::workshop::Workshop;

/// `woven` are the classes as the unchanged aspects leave them.
pub(super) fn of(file: &AspectFile, workshop: &Workshop, woven: &Classes) -> BTreeSet<Arc<str>> {
    let mut others = workshop.files.iter().filter(|it| it.path != file.path);
    // Another aspect may extend it, use its pointcuts or give it a precedence.
    let is_named = others.any(|other| {
        let mut names = file.classes.iter().map(|it| simple_name(it));
        names.any(|it| other.text.contains(it))
    });
    let is_plain = table(workshop) == Some(Table::Shadows)
        && !workshop.declares_annotations()
        && workshop.setting.project.build.aspect_path.is_empty();
    let unwoven = workshop.unwoven.all();
    let unwoven = classes::parse(unwoven.filter(|it| workshop.advised.contains(it.0.as_str())));
    // Of an aspect with no source, such as one from a jar that is woven in, none of that is known.
    let has_source = |class: &ClassFile| {
        let mut sourced = workshop.files.iter().flat_map(|it| &it.classes);
        sourced.any(|it| it == class.name())
    };
    if is_named || !is_plain || !unwoven.iter().filter(|it| is_aspect(it)).all(has_source) {
        return BTreeSet::new();
    }
    let only_advised = unwoven.iter().filter(|before| {
        let after = woven.get(before.name()).map(|it| ClassFile::parse(it));
        matches!(after, Some(Ok(after)) if has_same_members(before, &after))
    });
    let mut found: BTreeSet<_> = only_advised.map(|it| Arc::from(it.name())).collect();
    for (name, bytes) in woven {
        let is_mentioned = |own: &String| memmem::find(bytes, own.as_bytes()).is_some();
        if file.classes.iter().any(is_mentioned) {
            found.remove(closure_host(name).unwrap_or(name));
        }
    }
    found
}

/// Whether the weaver has added only what advice needs. A class that gains more has to be woven in
/// every build, or other classes would not see it.
fn has_same_members(before: &ClassFile, after: &ClassFile) -> bool {
    let is_for_advice = |name: &str| {
        ["ajc$tjp_", "ajc$anno$", "ajc$preClinit", "<clinit>"]
            .iter()
            .any(|it| name.starts_with(it))
            || around_host(name).is_some()
    };
    let own_members = |class: &ClassFile| {
        let fields = class.fields().iter().map(|it| it.name());
        let all = fields.chain(class.methods().iter().map(|it| it.name()));
        all.filter(|it| !is_for_advice(it)).count()
    };
    before.super_name() == after.super_name()
        && before.interfaces().eq(after.interfaces())
        && own_members(before) == own_members(after)
}
