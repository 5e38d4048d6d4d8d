//! Code that nothing leads to, such as the `athrow` that the weaver leaves after around advice.

use pickglass_classfile::InstructionIndex;

use super::reading::Reading;

/// How many slots the operand stack holds before each instruction; `None` in dead code.
pub fn stack_depths(reading: &Reading) -> Vec<Option<u16>> {
    let code = reading.code;
    let mut depths = vec![None; code.instructions.len()];
    let mut waiting: Vec<_> = code.handlers.iter().map(|each| (each.handler, 1)).collect();
    waiting.push((InstructionIndex(0), 0u16));
    while let Some((at, depth)) = waiting.pop() {
        let Some(unknown @ None) = depths.get_mut(at.as_usize()) else {
            continue;
        };
        *unknown = Some(depth);
        let effect = code[at].stack_effect(reading.class.pool());
        let after = effect.map_or(depth, |effect| {
            (depth.saturating_sub(effect.popped)).saturating_add(effect.pushed)
        });
        let next = code[at].falls_through().then(|| at.next());
        waiting.extend(code[at].targets().chain(next).map(|to| (to, after)));
    }
    depths
}

pub fn filter(reading: &mut Reading, depths: &[Option<u16>]) {
    for (generated, depth) in reading.found.generated.iter_mut().zip(depths) {
        *generated |= depth.is_none();
    }
}
