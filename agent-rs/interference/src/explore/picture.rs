//! The transition system as the paper draws it: first the conditions, then every order.

use super::search::Evidence;
use super::walk::{Halt, Walk, Walked};
use super::{Answers, Orders, Step, System};
use crate::{Picture, Stage, Transition};

/// More would not be legible.
const MAX_STAGES: usize = 120;
const MAX_STEPS: usize = 1_000;

/// All of it if that fits; or else the witness's case; or else just the witness's two paths.
pub(super) fn draw<S: System>(
    system: &mut S,
    orders: &Orders,
    witness: Option<&Evidence>,
) -> Picture {
    let (cases, is_whole) = match (walk_cases(system, orders, Vec::new()), witness) {
        (Some(cases), _) => (cases, true),
        (None, Some(it)) => {
            let case = walk_cases(system, orders, it.answers.clone());
            (case.unwrap_or_else(|| vec![paths(system, it)]), false)
        }
        (None, None) => return Picture::default(),
    };
    let mut picture = Picture {
        is_whole: is_whole && cases.iter().all(|it| it.1.lost.is_none()),
        ..Picture::default()
    };
    if cases.iter().any(|(answers, _)| !answers.is_empty()) {
        picture.stages.push(Stage::default());
    }
    let mut unmarked = witness;
    for (answers, walked) in &cases {
        let agrees = |it: &mut &Evidence| {
            (it.answers.iter()).all(|&(condition, value)| !answers.contains(&(condition, !value)))
        };
        add(
            &mut picture,
            system,
            answers,
            walked,
            unmarked.take_if(agrees),
        );
    }
    picture
}

fn walk_cases<S: System>(
    system: &mut S,
    orders: &Orders,
    given: Answers,
) -> Option<Vec<(Answers, Walked)>> {
    let (mut cases, mut waiting) = (Vec::new(), vec![given]);
    let (mut steps, mut stages) = (MAX_STEPS, MAX_STAGES);
    while let Some(answers) = waiting.pop() {
        if !system.assume(&answers) {
            continue;
        }
        match Walk::new(system, orders, None, true, &mut steps).run() {
            (_, Some(Halt::Limit)) => return None,
            (_, Some(Halt::Ask(condition))) => {
                waiting.extend([false, true].map(|it| [&answers[..], &[(condition, it)]].concat()));
            }
            (walked, None) => {
                stages = stages.checked_sub(walked.states)?;
                cases.push((answers, walked));
            }
        }
    }
    Some(cases)
}

fn paths<S: System>(system: &mut S, witness: &Evidence) -> (Answers, Walked) {
    system.assume(&witness.answers);
    let mut walked = Walked {
        states: 1,
        ..Walked::default()
    };
    for order in &witness.orders {
        let (mut state, mut from) = (system.start(), 0);
        for (place, &advice) in order.iter().enumerate() {
            from = after(&walked, from, advice).unwrap_or_else(|| {
                walked.transitions.push((from, advice, walked.states));
                walked.states += 1;
                walked.states - 1
            });
            match system.step(&state, advice, place + 1 == order.len()) {
                Step::Next(next) => state = next,
                Step::End(outcome) => {
                    walked.ends.push(super::walk::End {
                        outcome,
                        state: from,
                        order: order.clone(),
                    });
                    break;
                }
                Step::Ask(_) | Step::Lost(_) => break,
            }
        }
    }
    (witness.answers.clone(), walked)
}

fn after(walked: &Walked, from: usize, advice: usize) -> Option<usize> {
    let mut transitions = walked.transitions.iter();
    transitions.find_map(|it| ((it.0, it.1) == (from, advice)).then_some(it.2))
}

fn add<S: System>(
    picture: &mut Picture,
    system: &S,
    answers: &Answers,
    walked: &Walked,
    witness: Option<&Evidence>,
) {
    let base = picture.stages.len();
    (picture.stages).resize(base + walked.states, Stage::default());
    for end in &walked.ends {
        picture.stages[base + end.state].result = Some(system.describe(end.outcome));
    }
    if base > 0 {
        picture.transitions.push(Transition {
            from: 0,
            to: base,
            advice: None,
            conditions: answers.iter().map(|it| system.name(it.0, it.1)).collect(),
            paths: [witness.is_some(); 2],
        });
    }
    let paths = [0, 1].map(|nth| {
        let order = witness.iter().flat_map(|it| &it.orders[nth]);
        let steps = order.scan(0, |from, &advice| {
            let to = after(walked, *from, advice)?;
            Some((std::mem::replace(from, to), advice))
        });
        Vec::from_iter(steps)
    });
    let mut transitions = walked.transitions.clone();
    transitions.sort_unstable();
    (picture.transitions).extend(transitions.iter().map(|&(from, advice, to)| Transition {
        from: base + from,
        to: base + to,
        advice: Some(advice),
        conditions: Vec::new(),
        paths: paths.each_ref().map(|it| it.contains(&(from, advice))),
    }));
}
