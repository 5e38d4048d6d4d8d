//! The idioms of javac and of ecj, which is the compiler inside ajc.

mod assertions;
mod exhaustive_switches;
mod finally_blocks;
mod implied_members;
mod lombok_checks;
mod monitors;
mod record_patterns;
mod resources;
mod string_switches;

use super::reading::Reading;
use super::steps::Steps;

const THROWABLE: Option<&str> = Some("java/lang/Throwable");
const MATCH_EXCEPTION: &str = "java/lang/MatchException";

pub fn filter(reading: &mut Reading) {
    let steps = Steps::of(reading);
    implied_members::filter(reading, &steps);
    assertions::filter(reading, &steps);
    lombok_checks::filter(reading);
    monitors::filter(reading, &steps);
    resources::filter(reading, &steps);
    string_switches::filter(reading, &steps);
    exhaustive_switches::filter(reading, &steps);
    record_patterns::filter(reading, &steps);
    // Last, since the handlers of `synchronized` and of resources look like `finally` blocks.
    finally_blocks::filter(reading, &steps);
}
