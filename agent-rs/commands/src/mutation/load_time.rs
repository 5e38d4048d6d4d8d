//! Weaves a project ahead as its load-time weaver would, so that workers need no weaver.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::fs;

use pickglass_advice::named_aspects;
use pickglass_classfile::ClassFile;
use pickglass_mutation::digest;
use pickglass_program::{closure_host, is_aspect, is_woven};

use super::classes::{self, Compiled};
use super::lane::Lane;
use super::setting::Setting;
use super::workshop::{in_weaving_order, is_weavers};
use crate::scope::ClassIndex;
use crate::{Message, paths};

/// The result is kept for the next run.
pub(super) fn weave_as_loaded(setting: &Setting) -> Result<Compiled, Message> {
    let (folder, stamp_file) = (setting.work("woven"), setting.work("woven.stamp"));
    let foreign = foreign_aspects(setting);
    let stamp = digest(&(setting.surroundings, &setting.compiled, &foreign)).to_string();
    if fs::read_to_string(&stamp_file).ok().as_ref() != Some(&stamp) {
        let write_stamp = |text: &str| {
            fs::write(&stamp_file, text)
                .map_err(|cause| paths::failure("write", &stamp_file, cause))
        };
        classes::empty(&folder)?;
        write_stamp("")?;
        let mut files = classes::parse(setting.compiled.all());
        files.retain(|it| !is_weavers(it.name()));
        let names = [&foreign[..], &in_weaving_order(&files)].concat();
        // The weaver's errors were the tests' too, which went on without what it could not weave.
        (Lane::new(setting, 0)?)
            .build(|it| it.weave_as_loaded(&setting.launch.class_path, &folder, &names))
            .map_err(|trouble| {
                Message::error(format!(
                    "the classes cannot be woven as at load time: {trouble}"
                ))
            })?;
        write_stamp(&stamp)?;
    }
    let is_test = |name: &str| {
        let host = closure_host(name).unwrap_or(name);
        // Another's aspects go with the tests, since they are not to be mutated.
        setting.compiled.tests.contains_key(host) || foreign.iter().any(|it| it == host)
    };
    let (tests, main) = classes::read(&folder)?
        .into_iter()
        .partition(|(name, _)| is_test(name));
    Ok(Compiled { main, tests })
}

/// The aspects of libraries and other modules that the tests' classes called. One that javac
/// compiled has no `aspectOf` until it is woven itself.
fn foreign_aspects(setting: &Setting) -> Vec<String> {
    let recorded = setting.run.classes.iter().chain(&setting.run.bystanders);
    let files = Vec::from_iter(recorded.filter_map(|it| ClassFile::parse(&it.bytes).ok()));
    let compiled = &setting.compiled;
    let mut names = BTreeSet::from_iter(files.iter().flat_map(named_aspects));
    names.retain(|it| !compiled.main.contains_key(*it) && !compiled.tests.contains_key(*it));
    let class_path = LazyCell::new(|| ClassIndex::open_class_path(&setting.launch.class_path));
    let is_unwoven = |name: &&str| {
        let bytes = class_path.bytes(name).unwrap_or_default();
        ClassFile::parse(&bytes).is_ok_and(|it| is_aspect(&it) && !is_woven(&it))
    };
    names
        .into_iter()
        .filter(is_unwoven)
        .map(str::to_owned)
        .collect()
}
