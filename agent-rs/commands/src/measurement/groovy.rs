//! Groovy calls methods by name at run time, so an assertion in it cannot be told from any other
//! call. What such a test ran is unmeasured, and not unchecked.

use std::collections::BTreeSet;

use pickglass_classfile::ClassFile;
use pickglass_record::Run;
use pickglass_state::{Output, Owner, Status};
use rustc_hash::FxHashMap;

use super::modules::Modules;

const REASON: &str = "a test in Groovy ran it, and Groovy's assertions cannot be followed";

/// Their positions in the run.
pub(super) fn tests(run: &Run, modules: &Modules) -> BTreeSet<u32> {
    let mut known = FxHashMap::default();
    let mut is_groovy = |module: usize, name: &str| {
        let classes = modules.all[module].scope.test_classes();
        // A test's own name may hold dots, as Spock's sentences do.
        let prefixes = name.rmatch_indices('.').map(|(end, _)| &name[..end]);
        let class = prefixes
            .map(|it| it.replace('.', "/"))
            .find(|it| classes.contains(it));
        class.is_some_and(|class| {
            *known
                .entry((module, class))
                .or_insert_with_key(|(_, class)| {
                    let bytes = classes.bytes(class).unwrap_or_default();
                    let file = ClassFile::parse(&bytes).ok();
                    let source = file.as_ref().and_then(|it| it.source_file().ok()?);
                    source.is_some_and(|it| it.ends_with(".groovy"))
                })
        })
    };
    let tests = (0..).zip(run.tests.iter().zip(&modules.origins.tests));
    let tests = tests.filter(|(_, (test, module))| is_groovy(**module, &test.name));
    tests.map(|(at, _)| at).collect()
}

pub(super) fn obscure(output: &mut Output, tests: &BTreeSet<u32>) {
    let owners = output.executed_by.iter().map(|it| it.owner);
    let owners =
        Vec::from_iter(owners.filter(|it| matches!(it, Owner::Test(at) if tests.contains(at))));
    if owners.is_empty() {
        return;
    }
    output.lost_by.extend(owners);
    output.lost_by.sort_unstable();
    output.lost_by.dedup();
    if matches!(output.status, Status::Unchecked) {
        (output.status, output.reason) = (Status::Unmeasured, Some(REASON.to_owned()));
    }
}
