//! Looks for a witness among a few orders and cases, chosen by a fixed seed.
//!
//! A search in depth can spend all of its states under one value of one condition. Two random
//! orders disagree on any given pair half of the time, so this finds most witnesses at once.

use super::search::{Evidence, MAX_CONDITIONS};
use super::walk::follow;
use super::{Orders, Step, System};

const TRIALS: usize = 48;

pub(super) fn hunt(system: &mut impl System, orders: &Orders) -> Option<Evidence> {
    let mut random = fastrand::Rng::with_seed(0);
    (0..TRIALS).find_map(|trial| {
        let orders =
            [(); 2].map(|()| orders.complete(Vec::new(), |it| it[random.usize(..it.len())]));
        let mut answers = Vec::new();
        while system.assume(&answers) && answers.len() < MAX_CONDITIONS {
            match orders.each_ref().map(|order| follow(system, order)) {
                [Step::Ask(condition), _] | [_, Step::Ask(condition)] => {
                    let usual = system.usual(condition).filter(|_| trial < TRIALS / 2);
                    answers.push((condition, usual.unwrap_or(random.bool())));
                }
                [Step::End(one), Step::End(other)] if one.visible != other.visible => {
                    return Some(Evidence {
                        difference: system.contrast([one, other]).ok()?,
                        answers,
                        orders,
                    });
                }
                _ => break,
            }
        }
        None
    })
}
