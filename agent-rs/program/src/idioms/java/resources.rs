//! Try-with-resources closes its resource on each way out of the block, and in a handler.
//!
//! ```text
//! javac                              ecj, innermost         ecj, each further one
//! catch (Throwable t) {              catch (any t) {        catch (any s) {
//!   [if (r != null)]                   if (r != null)         if (t == null) t = s;
//!     try { r.close(); }                 r.close();           else if (t != s) t.addSuppressed(s);
//!     catch (Throwable s) {            throw t;               [if (outer != null) outer.close();]
//!       t.addSuppressed(s); }        }                        throw t;
//!   throw t;                                                }
//! }
//! ```

use pickglass_classfile::{Condition, InstructionIndex};

use super::THROWABLE;
use crate::idioms::reading::{Reading, indices, previous};
use crate::idioms::steps::{Action, Step, Steps};

pub fn filter(reading: &mut Reading, steps: &Steps) {
    for start in reading.handler_starts(THROWABLE) {
        if let Some((_, [suppress, throw, ..])) = after_close(steps.from(start))
            && suppress.action.calls("addSuppressed")
        {
            mark_handler(reading, steps, start, throw);
        }
    }
    let catch_all = reading.handler_starts(None);
    for &start in &catch_all {
        let [first, same, suppress, rest @ ..] = steps.from(start) else {
            continue;
        };
        if first.action == Action::Branch(Condition::NotNull)
            && same.action == Action::Branch(Condition::SameReference)
            && suppress.action.calls("addSuppressed")
            && let [throw, ..] = after_close(rest).map_or(rest, |(_, rest)| rest)
            && mark_handler(reading, steps, start, throw)
        {
            // The innermost handler is also how a `finally` written by hand looks, but for the
            // local that it keeps the exception in.
            let primary = previous(first.at).and_then(|at| reading.loaded_slot(at));
            let guarded = reading.guarded_by(start);
            for &inner in &catch_all {
                if guarded.iter().any(|range| range.contains(&inner))
                    && reading.stored_slot(inner) == primary
                    && let Some((_, [throw, ..])) = after_close(steps.from(inner))
                {
                    mark_handler(reading, steps, inner, throw);
                }
            }
        }
    }
}

/// If the steps begin with `[if (r != null)] r.close()`: the call, and the steps that follow.
fn after_close<'s, 'p>(steps: &'s [Step<'p>]) -> Option<(Step<'p>, &'s [Step<'p>])> {
    let steps = match steps {
        [test, rest @ ..] if test.action == Action::Branch(Condition::Null) => rest,
        _ => steps,
    };
    let (close, rest) = steps.split_first()?;
    close.action.calls("close").then_some((*close, rest))
}

/// Marks a handler and the closing on the other ways out of its block, unless it spans several
/// lines as one written by hand does.
fn mark_handler(
    reading: &mut Reading,
    steps: &Steps,
    start: InstructionIndex,
    throw: &Step,
) -> bool {
    let first = steps.from(start)[0].at;
    if throw.action != Action::Throw || reading.code.line(first) != reading.code.line(throw.at) {
        return false;
    }
    reading.mark_range(start..throw.at.next());
    let loaded: Vec<_> = indices(start..throw.at)
        .filter_map(|at| reading.loaded_slot(at))
        .collect();
    for exit in reading.guarded_by(start).into_iter().map(|range| range.end) {
        if reading
            .loaded_slot(exit)
            .is_some_and(|resource| loaded.contains(&resource))
            && let Some((close, _)) = after_close(steps.from(exit))
        {
            reading.mark_range(exit..close.at.next());
            reading.mark_glue_after(close.at);
        }
    }
    true
}
