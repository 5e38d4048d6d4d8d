//! The explorer: runs a system's advice in every order and decides whether the results agree.
//!
//! A transition gives one more advice its place, from the highest precedence down. A condition gets
//! a value only when it is read: the case then splits in two, and each half is explored afresh. So
//! the cases partition all values of the conditions, and confluence is decided within each.

mod independence;
mod orders;
mod picture;
mod probe;
mod search;
mod walk;

use std::hash::Hash;

use self::independence::Independence;
pub(crate) use self::orders::{MAX_ADVICE, Orders};
use self::search::{Search, Searched, Tally};
use crate::{Case, Class, Difference, Finding, Options, Picture, Verdict, Witness};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Condition(pub usize);

pub(crate) type Answers = Vec<(Condition, bool)>;

/// A final state, by the system's own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Outcome {
    pub visible: usize,
    /// The calls that could not be seen through, with what each could have seen.
    pub hidden: usize,
}

pub(crate) enum Step<S> {
    Next(S),
    End(Outcome),
    /// It reads a condition that has no value yet.
    Ask(Condition),
    /// It cannot be followed, for this reason.
    Lost(String),
}

/// The semantics of the advice at one join point.
pub(crate) trait System {
    type State: Clone + Eq + Hash;

    /// Makes these the values of the conditions. False if they contradict one another.
    fn assume(&mut self, answers: &Answers) -> bool;
    fn start(&mut self) -> Self::State;
    /// The step of the last advice never gives [`Step::Next`].
    fn step(&mut self, from: &Self::State, advice: usize, is_last: bool) -> Step<Self::State>;
    /// Shows how two outcomes differ under the assumed answers, or says why that is in doubt.
    fn contrast(&mut self, outcomes: [Outcome; 2]) -> Result<Difference, String>;

    fn class(&mut self, advice: usize) -> Class;
    /// True only if two neighbours can change places in any order of all the advice, under any answers.
    fn commute(&mut self, one: usize, other: usize) -> bool;

    /// Those that are known before anything runs.
    fn conditions(&self) -> Vec<Condition> {
        Vec::new()
    }
    /// The value that a witness should have if it can, where the other is exceptional.
    fn usual(&self, _: Condition) -> Option<bool> {
        None
    }
    fn name(&self, condition: Condition, value: bool) -> (String, bool);
    fn describe(&self, outcome: Outcome) -> String;
}

/// Which orders are possible.
pub(crate) struct Precedence {
    /// Whatever is declared.
    pub language: Orders,
    /// With the declarations too.
    pub declared: Orders,
}

impl Precedence {
    /// Where the language leaves one order, the question is whether its rule matters.
    fn free(&self) -> Orders {
        match self.language.is_total() {
            true => Orders::any(self.language.count()),
            false => self.language.clone(),
        }
    }
}

/// Up to so many advices, all outcomes are worth counting after a witness is found.
const COUNTABLE: usize = 7;
/// How many states are spent where the verdict can no longer be `commutes` and no count is due.
const HUNT: usize = 4_000;

/// The verdict is over all the orders that the language allows, unless the declarations too leave
/// orders that disagree. Then it is over those.
pub(crate) fn decide<S: System>(system: &mut S, given: &Precedence, options: Options) -> Finding {
    let count = given.language.count();
    let classes: Vec<_> = (0..count).map(|advice| system.class(advice)).collect();
    let mut independence = Independence::new(&classes);
    let free = given.free();
    let mut orders = &free;
    let mut found = judge(system, orders, &mut independence, options);
    let mut is_ordered = given.declared.is_total();
    if !is_ordered && !found.commutes() && given.declared != *orders {
        let left = judge(system, &given.declared, &mut independence, options);
        is_ordered = left.commutes();
        if !is_ordered {
            (found, orders) = (left, &given.declared);
        }
    }
    let picture = picture::draw(system, orders, found.witness.as_ref());
    let named = |answers: &Answers| answers.iter().map(|it| system.name(it.0, it.1)).collect();
    let cases = (found.cases.iter()).map(|(answers, tally)| Case {
        conditions: named(answers),
        outcomes: tally.outcomes as u32,
        is_exact: tally.is_exact,
    });
    Finding {
        cases: cases.collect(),
        verdict: match (found.witness, found.doubt) {
            (Some(it), _) => Verdict::Interferes(Box::new(Witness {
                conditions: named(
                    &it.answers
                        .into_iter()
                        .filter(|it| system.usual(it.0) != Some(it.1))
                        .collect(),
                ),
                orders: it.orders,
                difference: it.difference,
            })),
            (None, Some(reason)) => Verdict::Unknown(reason),
            (None, None) => Verdict::Commutes,
        },
        is_ordered,
        classes,
        picture,
    }
}

/// Whether the orders that [`decide`] begins with agree, or only the declared ones.
pub(crate) fn agree<S: System>(
    system: &mut S,
    given: &Precedence,
    only_declared: bool,
    options: Options,
) -> bool {
    let orders = if only_declared {
        given.declared.clone()
    } else {
        given.free()
    };
    let classes = Vec::from_iter((0..orders.count()).map(|advice| system.class(advice)));
    let ties = (options.shortcuts).then(|| Independence::new(&classes).ties(system, &orders));
    let ties = match ties {
        Some(None) => return true,
        ties => ties.flatten(),
    };
    Search::new(
        system,
        &orders,
        ties.as_ref(),
        options.max_states,
        options.shortcuts,
    )
    .all_agree()
}

/// The finding for a join point that cannot be explored at all.
pub(crate) fn give_up(count: usize, is_ordered: bool, reason: String) -> Finding {
    Finding {
        verdict: Verdict::Unknown(reason),
        is_ordered,
        classes: vec![Class::Invasive; count],
        cases: Vec::new(),
        picture: Picture::default(),
    }
}

pub(crate) fn too_many(count: usize) -> Option<Finding> {
    let reason = format!("it has {count} advices, and the limit is {MAX_ADVICE}");
    (count > MAX_ADVICE).then(|| give_up(count, false, reason))
}

/// Whether every order ends alike in every case. No pairs are compared on the way.
pub(crate) fn is_confluent<S: System>(system: &mut S, orders: &Orders, max_states: usize) -> bool {
    Search::new(system, orders, None, max_states, true).all_agree()
}

fn judge<S: System>(
    system: &mut S,
    orders: &Orders,
    independence: &mut Independence,
    options: Options,
) -> Searched {
    // A witness that keeps each aspect's advice together is one that a declaration can bring about.
    let found = judge_once(system, orders, independence, options);
    let whole = orders.keeping_groups();
    let is_split = |it: &search::Evidence| !it.orders.iter().all(|order| whole.allows(order));
    let better = (found.witness.as_ref().is_some_and(is_split))
        .then(|| judge_once(system, &whole, independence, options).witness);
    Searched {
        witness: better.flatten().or(found.witness),
        ..found
    }
}

fn judge_once<S: System>(
    system: &mut S,
    orders: &Orders,
    independence: &mut Independence,
    options: Options,
) -> Searched {
    let limit = options.max_states;
    if !options.shortcuts {
        return Search::new(system, orders, None, limit, false).run(None, limit, limit);
    }
    let Some(ties) = independence.ties(system, orders) else {
        return Searched {
            cases: vec![(Vec::new(), Tally::ONE)],
            witness: None,
            doubt: None,
        };
    };
    let (witness, counting) = match orders.count() > COUNTABLE {
        true => (probe::hunt(system, orders), HUNT),
        false => (None, limit),
    };
    let search = Search::new(system, orders, Some(&ties), limit, true);
    let mut found = search.run(witness, counting, HUNT);
    if found.witness.is_none() && found.doubt.is_some() && orders.count() <= COUNTABLE {
        found.adopt(probe::hunt(system, orders));
    }
    found
}
