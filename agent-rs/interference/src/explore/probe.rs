//! Looks for a witness among a few orders and cases, chosen by a fixed seed.
//!
//! A search in depth can spend all of its states under one value of one condition. Two random
//! orders disagree on any given pair half of the time, so this finds most witnesses at once.

use super::search::{Evidence, MAX_CONDITIONS};
use super::walk::follow;
use super::{Orders, Step, System};

const TRIALS: usize = 48;

pub(super) fn hunt(system: &mut impl System, allowed: &Orders) -> Option<Evidence> {
    let mut random = fastrand::Rng::with_seed(0);
    (0..TRIALS).find_map(|trial| {
        let orders =
            [(); 2].map(|()| allowed.complete(Vec::new(), |it| it[random.usize(..it.len())]));
        let mut answers = Vec::new();
        while system.assume(&answers) && answers.len() < MAX_CONDITIONS {
            match orders.each_ref().map(|order| follow(system, order)) {
                [Step::Ask(condition), _] | [_, Step::Ask(condition)] => {
                    let usual = system.usual(condition).filter(|_| trial < TRIALS / 2);
                    answers.push((condition, usual.unwrap_or(random.bool())));
                }
                [Step::End(one), Step::End(other)] if one.visible != other.visible => {
                    let difference = system.contrast([one, other]).ok()?;
                    let found = Evidence {
                        answers,
                        orders,
                        difference,
                    };
                    return Some(narrow(system, allowed, &found).unwrap_or(found));
                }
                _ => break,
            }
        }
        None
    })
}

/// The same witness with orders that differ by one swap: the first that matters on the way from one to the other.
fn narrow(system: &mut impl System, allowed: &Orders, wide: &Evidence) -> Option<Evidence> {
    let [mut order, goal] = wide.orders.clone();
    let rank = |advice: usize| goal.iter().position(|it| *it == advice);
    while let Some(place) = order.windows(2).position(|it| rank(it[0]) > rank(it[1])) {
        let before = order.clone();
        order.swap(place, place + 1);
        let orders = [before, order.clone()];
        if let [Step::End(one), Step::End(other)] = orders.each_ref().map(|it| follow(system, it))
            && one.visible != other.visible
            && orders.iter().all(|it| allowed.allows(it))
            && let Ok(difference) = system.contrast([one, other])
        {
            let answers = wide.answers.clone();
            return Some(Evidence {
                answers,
                orders,
                difference,
            });
        }
    }
    None
}
