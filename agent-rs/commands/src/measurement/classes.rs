//! The classes of a report: those that the JVMs loaded, then those in scope that none did.

use std::collections::BTreeSet;
use std::path::Path;

use pickglass_advice::Standing;
use pickglass_classfile::ClassFile;
use pickglass_program::{is_aspect, may_be_advised};
use pickglass_record::{ClassId, Point, PointId, Run};

use super::modules::{Module, Modules};
use crate::weaving::Weaving;

/// A class's internal name, and why it is unmeasured.
pub(super) type Unreadable = (String, String);

/// The classes in scope that are not in the run.
#[derive(Default)]
pub(super) struct Classes {
    /// Internal names and bytes.
    unloaded: Vec<(String, Vec<u8>)>,
    unreadable: Vec<Unreadable>,
}

impl Classes {
    /// Also takes out of `run` the classes that cannot be read, or that the report leaves out.
    pub(super) fn gather(modules: &Modules, run: &mut Run, own_jar: &Path) -> Self {
        let mut classes = Self::default();
        classes.add_unloaded(modules, run, own_jar);

        let mut kept = Vec::new();
        for class in &run.classes {
            let (wanted, file) = (modules.keep(&class.name), ClassFile::parse(&class.bytes));
            kept.push(wanted && file.is_ok());
            match file {
                Err(cause) if wanted => {
                    (classes.unreadable).push((class.name.clone(), cannot_be_read(cause)));
                }
                // Its advice may have run in the report's classes, or theirs in it.
                Ok(file) if !wanted && (is_aspect(&file) || may_be_advised(&file)) => {
                    run.bystanders.push(class.clone());
                }
                _ => {}
            }
        }
        if kept.contains(&false) {
            retain_classes(run, &kept);
        }
        run.unmeasured.retain(|item| modules.keep(&item.class));
        classes.unreadable.extend(modules.clashes.iter().map(|(name, clash)| {
            let owners = &clash.modules;
            let reason = format!(
                "the modules {owners} have different classes of this name, which only their own reports show"
            );
            (name.clone(), reason)
        }));
        classes.unreadable.sort();
        classes.unreadable.dedup_by(|a, b| a.0 == b.0);
        classes
    }

    fn add_unloaded(&mut self, modules: &Modules, run: &Run, own_jar: &Path) {
        let mut found = BTreeSet::new();
        let mut known = BTreeSet::from_iter(run.classes.iter().map(|it| it.name.clone()));
        // A load-time weaver advises the other modules' classes too.
        for module in &modules.all {
            let Some(weaving) = Weaving::of(&module.run, module.project, own_jar) else {
                continue;
            };
            let mut unloaded = Vec::new();
            for owner in modules.seen_by(module) {
                unloaded.extend(self.read(modules, owner, |name| !module.loaded.contains(name)));
            }
            let is_measured = |name: &str| modules.standing(name) == Standing::Measured;
            known.extend(unloaded.iter().map(|(name, _)| name.clone()));
            let unloaded = BTreeSet::from_iter(unloaded.into_iter().map(|(name, _)| name));
            found.extend(weaving.weave(
                &unloaded,
                &module.loaded,
                is_measured,
                &mut self.unreadable,
            ));
        }
        for module in &modules.all {
            if Weaving::of(&module.run, module.project, own_jar).is_none() {
                // Another module's copy of a class may be woven where this one is not.
                let is_new = |name: &str| match modules.owners(name).count() {
                    0 | 1 => !known.contains(name),
                    _ => !module.loaded.contains(name),
                };
                let unloaded = self.read(modules, module, is_new);
                known.extend(unloaded.iter().map(|(name, _)| name.clone()));
                found.extend(unloaded);
            }
        }
        let recorded = BTreeSet::from_iter(run.classes.iter().map(|it| (&it.name, &it.bytes)));
        found.retain(|(name, bytes)| !recorded.contains(&(name, bytes)));
        self.unloaded.extend(found);
    }

    /// A module's measured classes on disk, without those that are another's.
    fn read(
        &mut self,
        modules: &Modules,
        module: &Module,
        wanted: impl Fn(&str) -> bool,
    ) -> Vec<(String, Vec<u8>)> {
        let is_own = |name: &str| {
            module.scope.main_classes().contains(name) || modules.owners(name).next().is_none()
        };
        let wanted = |name: &str| {
            wanted(name) && is_own(name) && modules.standing(name) == Standing::Measured
        };
        let mut classes = Vec::new();
        for (name, bytes) in module.scope.read_measured(module.project, wanted) {
            match bytes {
                Ok(bytes) => classes.push((name, bytes)),
                Err(cause) => self.unreadable.push((name, cannot_be_read(cause))),
            }
        }
        classes
    }

    pub(super) fn is_empty(&self) -> bool {
        self.unloaded.is_empty() && self.unreadable.is_empty()
    }

    /// The run's classes at the index of their ids, then the rest; and those that cannot be read.
    pub(super) fn parse<'a>(&'a self, run: &'a Run) -> (Vec<ClassFile<'a>>, Vec<Unreadable>) {
        let recorded = run
            .classes
            .iter()
            .map(|class| ClassFile::parse(&class.bytes).expect("only readable classes were kept"));
        let mut files: Vec<_> = recorded.collect();
        let mut unreadable = self.unreadable.clone();
        for (name, bytes) in &self.unloaded {
            match ClassFile::parse(bytes) {
                Ok(file) if file.name() == name => files.push(file),
                Ok(file) => unreadable.push((
                    name.clone(),
                    format!(
                        "its class file is misplaced: it holds {}",
                        file.name().replace('/', ".")
                    ),
                )),
                Err(cause) => unreadable.push((name.clone(), cannot_be_read(cause))),
            }
        }
        (files, unreadable)
    }
}

fn cannot_be_read(cause: impl std::fmt::Display) -> String {
    format!("its class file cannot be read: {cause}")
}

/// Drops classes, and every hit that touches one of them.
fn retain_classes(run: &mut Run, kept: &[bool]) {
    let class_ids = new_numbers(kept.iter().copied());
    let point = |point: &Point| point.renumbered(|class| class_ids[class.0 as usize].map(ClassId));
    let points: Vec<_> = run.points.iter().map(point).collect();
    let point_ids = new_numbers(points.iter().map(Option::is_some));
    run.points = points.into_iter().flatten().collect();
    let hits = (run.tests.iter_mut().map(|test| &mut test.hits)).chain(
        run.containers
            .iter_mut()
            .map(|container| &mut container.hits),
    );
    for hits in hits {
        *hits = hits
            .iter()
            .filter_map(|hit| point_ids[hit.0 as usize].map(PointId))
            .collect();
    }
    let mut kept = kept.iter();
    run.classes.retain(|_| kept.next() == Some(&true));
}

/// For each item, its number among those that are kept.
fn new_numbers(kept: impl Iterator<Item = bool>) -> Vec<Option<u32>> {
    let mut numbers = 0..;
    kept.map(|kept| if kept { numbers.next() } else { None })
        .collect()
}
