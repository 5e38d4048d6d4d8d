//! The classes of a report: those that the JVMs loaded, then those in scope that none did.

use std::path::Path;

use pickglass_classfile::ClassFile;
use pickglass_record::{ClassId, Point, PointId, Run};
use rustc_hash::FxHashSet;

use crate::{Project, Scope, weaving};

/// A class's internal name, and why it is unmeasured.
pub(super) type Unreadable = (String, String);

/// The classes in scope that are not in the run.
pub(super) struct Classes {
    /// Internal names and bytes.
    unloaded: Vec<(String, Vec<u8>)>,
    unreadable: Vec<Unreadable>,
}

impl Classes {
    /// Also takes out of `run` the classes that cannot be read, or that the settings now leave out.
    pub(super) fn gather(project: &Project, scope: &Scope, run: &mut Run, own_jar: &Path) -> Self {
        let mut unreadable = Vec::new();
        let loaded: FxHashSet<&str> = run
            .classes
            .iter()
            .map(|class| class.name.as_str())
            .collect();
        let mut unloaded = Vec::new();
        for (name, bytes) in scope.read_measured(project, |name| !loaded.contains(name)) {
            match bytes {
                Ok(bytes) => unloaded.push((name, bytes)),
                Err(cause) => unreadable.push((name, cannot_be_read(cause))),
            }
        }

        let unloaded = weaving::weave(unloaded, run, project, scope, own_jar, &mut unreadable);

        let mut kept = Vec::new();
        for class in &run.classes {
            let wanted = scope.patterns_allow(&class.name);
            let failure = ClassFile::parse(&class.bytes).err().filter(|_| wanted);
            kept.push(wanted && failure.is_none());
            unreadable.extend(failure.map(|cause| (class.name.clone(), cannot_be_read(cause))));
        }
        if kept.contains(&false) {
            retain_classes(run, &kept);
        }
        run.unmeasured
            .retain(|item| scope.patterns_allow(&item.class));
        Self {
            unloaded,
            unreadable,
        }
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
