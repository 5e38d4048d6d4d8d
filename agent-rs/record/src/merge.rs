//! Merges records. Everything is renumbered in sorted order, which is what makes the result
//! independent of the order of the records and of the order in which classes happened to load.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::mem::take;

use rustc_hash::FxHashMap;

use crate::{ClassId, Container, ContainerKind, Jvm, Point, PointId, Run, Test};

pub fn merge(mut records: Vec<Run>) -> Run {
    let mut run = Run::default();
    merge_classes(&mut records, &mut run);
    merge_assertions(&mut records, &mut run);
    merge_crossings(&mut records, &mut run);
    merge_points(&mut records, &mut run);
    run.tests = merge_tests(
        records
            .iter_mut()
            .flat_map(|record| take(&mut record.tests)),
    );
    run.containers = merge_containers(
        records
            .iter_mut()
            .flat_map(|record| take(&mut record.containers)),
    );
    for record in records {
        run.unmeasured.extend(record.unmeasured);
        run.jvms.extend(record.jvms);
        run.bystanders.extend(record.bystanders);
        run.chains.extend(record.chains);
        run.contract_files.extend(record.contract_files);
        run.observations.extend(record.observations);
        run.violations.extend(record.violations);
    }
    make_set(&mut run.contract_files);
    make_set(&mut run.observations);
    // Each test's stay in the order in which they came.
    run.violations.sort_by(|a, b| a.test.cmp(&b.test));
    let mut known = std::collections::BTreeSet::new();
    run.violations.retain(|it| known.insert(it.clone()));
    make_set(&mut run.bystanders);
    make_set(&mut run.chains);
    make_set(&mut run.unmeasured);
    run.jvms.sort();
    describe_unknown(&mut run.jvms);
    run
}

/// A record that ends before its first frame has no hits. It must not read as a JVM that probed for
/// nothing, which would void the others' results.
pub(crate) fn describe_unknown(jvms: &mut [Jvm]) {
    if let Some(known) = jvms.iter().find(|it| !it.analyses.is_empty()).cloned() {
        for jvm in jvms
            .iter_mut()
            .filter(|it| it.java_home.is_empty() && it.analyses.is_empty())
        {
            let ending = take(&mut jvm.ending);
            *jvm = Jvm {
                ending,
                ..known.clone()
            };
        }
    }
}

/// Moves the classes into `run`, and makes each record's points refer to them there.
pub(crate) fn merge_classes(records: &mut [Run], run: &mut Run) {
    let lists = records.iter_mut().map(|record| take(&mut record.classes));
    let ids = unite(lists, &mut run.classes);
    for (record, ids) in records.iter_mut().zip(ids) {
        for point in &mut record.points {
            *point = point
                .renumbered(|class| ids.get(class.0 as usize).copied().map(ClassId))
                .expect("the reader has checked every class id");
        }
    }
}

/// The same for the assertions.
fn merge_assertions(records: &mut [Run], run: &mut Run) {
    let lists = records.iter_mut().map(|it| take(&mut it.assertions));
    let ids = unite(lists, &mut run.assertions);
    for (record, ids) in records.iter_mut().zip(ids) {
        for point in &mut record.points {
            if let Point::Checked { by, .. } = point {
                by.0 = ids[by.0 as usize];
            }
        }
    }
}

/// The same for the crossings.
pub(crate) fn merge_crossings(records: &mut [Run], run: &mut Run) {
    let lists = records.iter_mut().map(|it| take(&mut it.crossings));
    let ids = unite(lists, &mut run.crossings);
    for (record, ids) in records.iter_mut().zip(ids) {
        for point in &mut record.points {
            if let Point::Crossed(crossing) = point {
                crossing.0 = ids[crossing.0 as usize];
            }
        }
    }
}

/// Fills `united` with the distinct items, sorted, and gives each list's items their places there.
fn unite<T: Ord>(lists: impl Iterator<Item = Vec<T>>, united: &mut Vec<T>) -> Vec<Vec<u32>> {
    let mut places = Vec::new();
    let mut all = Vec::new();
    for (list, items) in lists.enumerate() {
        places.push(vec![0; items.len()]);
        let items = items.into_iter().enumerate();
        all.extend(items.map(|(old, item)| (item, list, old)));
    }
    all.sort_unstable();
    for (item, list, old) in all {
        if united.last() != Some(&item) {
            united.push(item);
        }
        places[list][old] = united.len() as u32 - 1;
    }
    places
}

/// Moves the points into `run`, and makes each record's hits refer to them there. A point that
/// only an unfinished test hit has no owner, and is left out.
pub(crate) fn merge_points(records: &mut [Run], run: &mut Run) {
    for record in records.iter_mut() {
        let mut owned = vec![false; record.points.len()];
        for hit in hits(&mut record.tests, &mut record.containers) {
            owned[hit.0 as usize] = true;
        }
        let points = record.points.iter().zip(owned);
        run.points
            .extend(points.filter_map(|(point, owned)| owned.then_some(*point)));
    }
    make_set(&mut run.points);
    let ids: FxHashMap<Point, PointId> =
        run.points.iter().copied().zip((0..).map(PointId)).collect();
    for record in records {
        let new: Vec<_> = record
            .points
            .iter()
            .map(|point| ids.get(point).copied())
            .collect();
        for hit in hits(&mut record.tests, &mut record.containers) {
            *hit = new[hit.0 as usize].expect("a point that was hit has been kept");
        }
    }
}

fn hits<'a>(
    tests: &'a mut [Test],
    containers: &'a mut [Container],
) -> impl Iterator<Item = &'a mut PointId> {
    let of_tests = tests.iter_mut().flat_map(|test| &mut test.hits);
    of_tests.chain(
        containers
            .iter_mut()
            .flat_map(|container| &mut container.hits),
    )
}

fn merge_tests(all: impl Iterator<Item = Test>) -> Vec<Test> {
    let mut tests: Vec<Test> = Vec::new();
    let mut places: FxHashMap<String, usize> = FxHashMap::default();
    for test in all {
        let place = *places.entry(test.unique_id.clone()).or_insert(tests.len());
        match tests.get_mut(place) {
            None => tests.push(test),
            Some(known) => {
                known.name = take(&mut known.name).min(test.name);
                known.outcome = known.outcome.max(test.outcome);
                known.strain = known.strain.max(test.strain);
                known.shared |= test.shared;
                known.hits.extend(test.hits);
            }
        }
    }
    for test in &mut tests {
        make_set(&mut test.hits);
    }
    tests.sort_unstable_by(|a, b| (&a.name, &a.unique_id).cmp(&(&b.name, &b.unique_id)));
    tests
}

fn merge_containers(all: impl Iterator<Item = Container>) -> Vec<Container> {
    let mut containers: BTreeMap<(ContainerKind, String), Container> = BTreeMap::new();
    for container in all {
        match containers.entry((container.kind, container.name.clone())) {
            Entry::Vacant(entry) => {
                entry.insert(container);
            }
            Entry::Occupied(mut entry) => {
                entry.get_mut().during.extend(container.during);
                entry.get_mut().hits.extend(container.hits);
            }
        }
    }
    for container in containers.values_mut() {
        make_set(&mut container.during);
        make_set(&mut container.hits);
    }
    containers.into_values().collect()
}

pub(crate) fn make_set<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}
