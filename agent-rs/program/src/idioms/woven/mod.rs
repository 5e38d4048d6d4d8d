//! The weaver's idioms.
//!
//! Its code has no lines of its own. It takes that of the shadow, or of whatever stands above it,
//! which may be a statement that did not run. So the filters start from the calls that only the
//! weaver makes, and work outwards: to their operands, their residues, their glue and their handlers.

mod annotation_cache;
mod applications;
mod around;
mod boundaries;
mod calls;
mod glue;
mod handlers;
mod inter_type_fields;
mod linkage;
mod residues;
mod returns;
mod stack;
mod unlinked_bodies;

pub use applications::{AdviceCall, Anchor, Residue, Weave};
pub use boundaries::advice_boundaries;
pub(crate) use boundaries::is_aspect_lookup;
pub use linkage::{CallSite, Check, Linkage, Operand};
pub(crate) use returns::{is_diverted_return, returned_local, stores_into};
pub(crate) use unlinked_bodies::hosts_of_unlinked_bodies;

use super::dead_code;
use super::reading::Reading;
use crate::{MethodId, Program};
use stack::Stack;

/// A method with the weaver's code and dead code marked. `None` if it has no code.
pub fn read<'p>(program: &'p Program<'p>, method: MethodId) -> Option<Reading<'p>> {
    read_calls(program, method).map(|(reading, ..)| reading)
}

fn read_calls<'p>(
    program: &'p Program<'p>,
    method: MethodId,
) -> Option<(Reading<'p>, Stack, Vec<calls::Call>)> {
    let mut reading = Reading::new(program, method)?;
    let mut stack = Stack(dead_code::stack_depths(&reading));
    dead_code::filter(&mut reading, &stack.0);
    if !program[reading.method.class].is_woven {
        return Some((reading, stack, Vec::new()));
    }
    annotation_cache::filter(&mut reading, &mut stack);
    let mut calls = calls::filter(&mut reading, &stack);
    residues::filter(&mut reading, &stack, &mut calls);
    handlers::filter(&mut reading, &calls);
    around::filter(&mut reading, &calls);
    glue::filter(&mut reading, &stack, &calls);
    // After the glue, whose filter would mark these again.
    for at in reading.found.interceptions.keys() {
        reading.found.generated[at.as_usize()] = false;
    }
    inter_type_fields::filter(&mut reading);
    Some((reading, stack, calls))
}
