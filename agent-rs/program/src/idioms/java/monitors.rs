//! A `synchronized` block has a handler that releases the monitor and throws again.

use crate::idioms::HandlerKind;
use crate::idioms::reading::Reading;
use crate::idioms::steps::{Action, Steps};

pub fn filter(reading: &mut Reading, steps: &Steps) {
    for start in reading.handler_starts(None) {
        if let [release, throw, ..] = steps.from(start)
            && (release.action, throw.action) == (Action::MonitorExit, Action::Throw)
        {
            reading.mark_range(start..throw.at.next());
            reading.found.handlers.insert(start, HandlerKind::Generated);
        }
    }
}
