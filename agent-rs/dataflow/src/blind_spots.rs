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
        let unprobed = run.unprobed(ANALYSIS);
        for class in program.classes() {
            let name = program[class].file.name();
            if unprobed.has_class(name) {
                spots.hide(program.variables_held_by(class), "its class has no probes");
            }
            for method in program[class].methods() {
                let info = program[method].info;
                if unprobed.has_method(name, info.name(), info.descriptor()) {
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
