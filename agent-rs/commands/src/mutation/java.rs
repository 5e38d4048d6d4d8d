//! Judges a Java mutant, which costs a switch and no reload.

use pickglass_mutation::digest;
use pickglass_report::Id;
use pickglass_report::wire::MutantStatus;

use super::catalogue::{Body, Candidate};
use super::history::{Entry, Verdict};
use super::lane::{Lane, Loaded};
use super::trial::{Court, Subject};

/// What can be said of a mutant from the code alone. `earlier` are those before it in its member.
pub(super) fn without_tests(candidate: &Candidate, earlier: &[&Candidate]) -> Option<Verdict> {
    let Body::Java(mutant) = &candidate.body else {
        return None;
    };
    if let Some(reason) = mutant.equivalence {
        return Some(Verdict::because(MutantStatus::Equivalent, reason));
    }
    let mut same_line = earlier
        .iter()
        .rev()
        .take_while(|it| it.lines == candidate.lines);
    let twin = same_line
        .find(|it| matches!(&it.body, Body::Java(other) if other.copies == mutant.copies))?;
    Some(Verdict::because(
        MutantStatus::Duplicate,
        format!("it does what {} does", twin.shown.id),
    ))
}

/// Gives the verdict, and a digest of all that it depends on.
pub(super) fn judge(
    court: &Court,
    lane: &mut Lane,
    candidate: &Candidate,
    killers: &[Id],
    earlier: Option<&Entry>,
    surroundings: u64,
) -> (Verdict, u64) {
    let slot = match &court.stage.switches[&candidate.shown.id] {
        Ok(slot) => *slot,
        Err(reason) => return (Verdict::because(MutantStatus::Error, reason), 0),
    };
    let (reach, class) = (&court.baseline.reach, court.stage.owners[slot as usize]);
    let mut reaching: Vec<_> = reach.tests(slot).collect();
    let is_run_once = reach.is_run_once(slot);
    let mut users: Vec<_> = reach
        .users(class)
        .filter(|it| reaching.binary_search(it).is_err())
        .collect();
    let key_of = |units: &[usize]| {
        let mut digests: Vec<_> = units.iter().map(|&it| court.baseline.digests[it]).collect();
        digests.sort_unstable();
        digest(&(surroundings, digests))
    };
    let keys = [key_of(&reaching), key_of(&[&reaching[..], &users].concat())];
    if let Some(entry) = earlier.filter(|it| keys[usize::from(is_run_once)..].contains(&it.key)) {
        return (entry.verdict.clone(), entry.key);
    }

    court.likeliest_first(&mut reaching, &candidate.shown.class, killers);
    let subject = Subject {
        slot: Some(slot),
        ..Subject::default()
    };
    if !is_run_once {
        let is_fresh = lane.is_fresh();
        let (mut verdict, mut was_asked) = court.judge(lane, subject, &reaching);
        // Earlier runs may have left in a static field just what the mutant fails to put there.
        if verdict.status == MutantStatus::Survived && was_asked && !is_fresh {
            lane.loaded = Loaded::Nothing;
            (verdict, was_asked) = court.judge(lane, subject, &reaching);
        }
        // A switch that is not asked again may lie behind a cache that some other mutant's tests filled.
        if was_asked || verdict.status != MutantStatus::Survived {
            return (verdict, keys[0]);
        }
    }
    court.likeliest_first(&mut users, &candidate.shown.class, killers);
    let subject = Subject {
        needs_own_loader: true,
        ..subject
    };
    (
        court.judge(lane, subject, &[reaching, users].concat()).0,
        keys[1],
    )
}

/// With all the tests, in a new loader.
pub(super) fn verify(court: &Court, lane: &mut Lane, candidate: &Candidate) -> Option<Verdict> {
    let slot = court
        .stage
        .switches
        .get(&candidate.shown.id)?
        .clone()
        .ok()?;
    let subject = Subject {
        slot: Some(slot),
        needs_own_loader: true,
        ..Subject::default()
    };
    Some(
        court
            .judge(
                lane,
                subject,
                &(0..court.suite.units.len()).collect::<Vec<_>>(),
            )
            .0,
    )
}
