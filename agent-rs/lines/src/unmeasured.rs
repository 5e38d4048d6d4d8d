//! Which members stay outside the figures.

use pickglass_program::{MemberId, Program};
use pickglass_record::Run;
use rustc_hash::FxHashSet;

use crate::ANALYSIS;

/// A member is measured whole or not at all: the hits of a copy without probes would be missing.
pub fn members(program: &Program, run: &Run) -> FxHashSet<MemberId> {
    let unprobed = run.unprobed(ANALYSIS);
    let methods = program.methods().map(|id| &program[id]).filter(|method| {
        let class = program[method.class].file.name();
        method.problem.is_some()
            || unprobed.has_method(class, method.info.name(), method.info.descriptor())
    });
    methods.filter_map(|method| method.member).collect()
}
