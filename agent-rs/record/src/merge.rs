//! Merges records. Everything is renumbered in sorted order, which is what makes the result
//! independent of the order of the records and of the order in which classes happened to load.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::mem::take;

use rustc_hash::FxHashMap;

use crate::{ClassId, Container, ContainerKind, Point, PointId, Run, Test};

pub fn merge(mut records: Vec<Run>) -> Run {
    let mut run = Run::default();
    merge_classes(&mut records, &mut run);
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
    }
    make_set(&mut run.unmeasured);
    run.jvms.sort();
    run
}

/// Moves the classes into `run`, and makes each record's points refer to them there.
fn merge_classes(records: &mut [Run], run: &mut Run) {
    let mut ids: Vec<Vec<ClassId>> = Vec::new();
    let mut classes = Vec::new();
    for (index, record) in records.iter_mut().enumerate() {
        ids.push(vec![ClassId(0); record.classes.len()]);
        let own = take(&mut record.classes).into_iter().enumerate();
        classes.extend(own.map(|(old, class)| (class, index, old)));
    }
    classes.sort_unstable();
    for (class, record, old) in classes {
        if run.classes.last() != Some(&class) {
            run.classes.push(class);
        }
        ids[record][old] = ClassId(run.classes.len() as u32 - 1);
    }
    for (record, ids) in records.iter_mut().zip(ids) {
        for point in &mut record.points {
            *point = point
                .renumbered(|class| ids.get(class.0 as usize).copied())
                .expect("the reader has checked every class id");
        }
    }
}

/// Moves the points into `run`, and makes each record's hits refer to them there. A point that
/// only an unfinished test hit has no owner, and is left out.
fn merge_points(records: &mut [Run], run: &mut Run) {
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

fn make_set<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}
