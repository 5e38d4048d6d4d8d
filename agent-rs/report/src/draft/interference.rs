//! Finishes the `interference` section.

use super::Reason;
use crate::wire::{Interference, InterferenceScores};

pub(super) fn finish(section: &mut Interference, reason: &mut Reason<'_>) -> InterferenceScores {
    let mut scores = InterferenceScores::default();
    for join_point in &mut section.join_points {
        let of_group = reason(join_point.group);
        join_point.ignored = reason(join_point.id).or(of_group);
        scores.count(join_point);
    }
    scores
}
