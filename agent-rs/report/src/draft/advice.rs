//! Finishes the `advice` section.

use super::Reason;
use crate::Id;
use crate::wire::{AdviceScores, AdviceSection};

/// What advice coverage found. The items are in no order, and none is marked as ignored.
pub struct AdviceFindings {
    pub section: AdviceSection,
    /// The project's advice that applies somewhere.
    pub matched: Vec<Id>,
}

pub(super) fn finish(
    findings: AdviceFindings,
    reason: &mut Reason<'_>,
) -> (AdviceSection, AdviceScores) {
    let AdviceFindings {
        mut section,
        matched,
    } = findings;
    section.applications.sort_by_cached_key(|it| {
        let join_point = &it.join_point;
        (
            join_point.at.clone(),
            join_point.name.clone(),
            join_point.id,
            it.order,
        )
    });
    (section.unmatched).sort_by_cached_key(|it| (it.advice.at.clone(), it.advice.id));

    let mut scores = AdviceScores::default();
    for application in &mut section.applications {
        let of_advice = reason(application.advice.id);
        application.ignored = reason(application.id).or(of_advice);
        scores.count(application, |_| true);
    }
    for unmatched in &mut section.unmatched {
        unmatched.ignored = reason(unmatched.advice.id);
        scores.matched.add(0, unmatched.ignored.is_none().into());
    }
    let counted = matched
        .into_iter()
        .filter(|id| reason(*id).is_none())
        .count() as u32;
    scores.matched.add(counted, counted);
    (section, scores)
}
