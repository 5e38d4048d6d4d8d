//! Joins the runs of a build's modules. They share classes, and so points. Tests, containers and
//! assertions stay apart, since two modules may well each have an `ApplicationTest`.

use std::mem::take;

use crate::merge::{describe_unknown, make_set, merge_classes, merge_crossings, merge_points};
use crate::{Point, Run};

/// For each item of a joined run, the position of the run that it came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origins {
    pub tests: Vec<usize>,
    pub containers: Vec<usize>,
    pub assertions: Vec<usize>,
}

/// Each run's tests, containers and assertions follow those of the run before. `runs` keep their
/// JVMs and chains, and what the monitors of contracts saw, which needs that module's diagrams.
pub fn join(runs: &mut [Run]) -> (Run, Origins) {
    let (mut all, mut origins) = (Run::default(), Origins::default());
    for (module, run) in runs.iter_mut().enumerate() {
        for point in &mut run.points {
            if let Point::Checked { by, .. } = point {
                by.0 += all.assertions.len() as u32;
            }
        }
        all.assertions.append(&mut run.assertions);
        origins.assertions.resize(all.assertions.len(), module);
    }
    if let [only] = runs {
        all.classes = take(&mut only.classes);
        all.crossings = take(&mut only.crossings);
        all.points = take(&mut only.points);
    } else {
        // Each renumbering keeps the order within a run, so hits still ascend.
        merge_classes(runs, &mut all);
        merge_crossings(runs, &mut all);
        merge_points(runs, &mut all);
    }
    for (module, run) in runs.iter_mut().enumerate() {
        run.points = Vec::new();
        all.tests.append(&mut run.tests);
        origins.tests.resize(all.tests.len(), module);
        all.containers.append(&mut run.containers);
        origins.containers.resize(all.containers.len(), module);
        all.unmeasured.append(&mut run.unmeasured);
        all.bystanders.append(&mut run.bystanders);
        all.chains.extend_from_slice(&run.chains);
        all.jvms.extend_from_slice(&run.jvms);
    }
    make_set(&mut all.unmeasured);
    make_set(&mut all.bystanders);
    make_set(&mut all.chains);
    describe_unknown(&mut all.jvms);
    (all, origins)
}
