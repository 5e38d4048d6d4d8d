//! What missing probes make unknowable.
//!
//! A read without a probe hides only its own pairs. A write without one leaves an older def in
//! the shadow, so that no pair of its variable can be trusted.

use pickglass_program::{MemberId, MethodId, Program, VariableId};
use pickglass_record::Run;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ANALYSIS;
use crate::sites::Sites;

#[derive(Default)]
pub struct BlindSpots {
    /// The members whose uses are left out.
    pub members: FxHashSet<MemberId>,
    /// Each with the reason.
    pub variables: FxHashMap<VariableId, String>,
}

impl BlindSpots {
    pub fn new(program: &Program, sites: &Sites, run: &Run) -> Self {
        let mut spots = BlindSpots::default();
        let mut unprobed: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for entry in run
            .unmeasured
            .iter()
            .filter(|entry| entry.analysis == ANALYSIS)
        {
            unprobed
                .entry(&entry.class)
                .or_default()
                .push(entry.method.as_ref());
        }
        for class in program.classes() {
            let Some(entries) = unprobed.get(program[class].file.name()) else {
                continue;
            };
            if entries.contains(&None) {
                let reason = "its class has no probes";
                spots.hide(program.variables_held_by(class), reason);
            }
            for method in program[class].methods() {
                let info = program[method].info;
                let names = (info.name(), info.descriptor());
                if entries
                    .iter()
                    .any(|entry| entry.is_none_or(|it| names == (&it.name, &it.descriptor)))
                {
                    let writes = sites
                        .in_method(method)
                        .iter()
                        .filter(|site| site.access.writes);
                    spots.add(
                        program,
                        method,
                        writes.map(|site| site.access.variable).collect(),
                    );
                }
            }
        }
        for &(method, _) in &sites.failures {
            let fields = program[method].info.pool().members();
            spots.add(
                program,
                method,
                fields
                    .filter_map(|(_, field)| program.variable_named(field))
                    .collect(),
            );
        }
        spots
    }

    fn add(&mut self, program: &Program, id: MethodId, mut written: Vec<VariableId>) {
        let method = &program[id];
        if method.info.name() == "<init>" {
            // It would have stamped the default values.
            written.extend(
                program
                    .variables_held_by(method.class)
                    .filter(|&each| !program[each].is_static),
            );
        }
        self.members.extend(method.member);
        let name = method
            .member
            .map_or(method.info.name(), |member| &program[member].name);
        let class = program[method.class].file.name().replace('/', ".");
        self.hide(
            written,
            &format!("it is written in {class}.{name}, which has no probes"),
        );
    }

    fn hide(&mut self, variables: impl IntoIterator<Item = VariableId>, reason: &str) {
        for variable in variables {
            self.variables
                .entry(variable)
                .or_insert_with(|| reason.to_owned());
        }
    }
}
