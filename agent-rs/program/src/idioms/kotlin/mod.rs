//! The idioms of the Kotlin compiler.

mod coroutines;
mod forwarders;
mod null_checks;
mod whens;

use super::reading::Reading;
use super::steps::Steps;

pub fn filter(reading: &mut Reading) {
    if !reading.program[reading.method.class].is_kotlin {
        return;
    }
    let steps = Steps::of(reading);
    forwarders::filter(reading, &steps);
    inlined_code(reading);
    null_checks::filter(reading, &steps);
    whens::filter(reading, &steps);
    coroutines::filter(reading, &steps);
}

/// The author wrote the call and its lambdas. The decisions between them are the callee's.
fn inlined_code(reading: &mut Reading) {
    let Some(map) = &reading.program[reading.method.class].source_map else {
        return;
    };
    for (at, _) in reading.code.iter() {
        if (reading.code.line(at)).is_some_and(|line| map.is_inlined(line.into())) {
            reading.mark(at);
        }
    }
}
