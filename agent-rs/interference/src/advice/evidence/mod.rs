//! Shows that two outcomes really differ.
//!
//! Different terms may still be equal, and a case may be impossible. So a difference counts only
//! with values for the inputs that meet the case's conditions and make the two sides unequal.

mod model;
mod search;
mod words;

use std::collections::BTreeSet;

use self::model::Goal;
pub(super) use self::words::Words;
use super::run::{Hidden, Visible, World, Writes};
use super::values::{Location, Node, Origin, Question, Term, Terms};
use crate::Difference;

pub(super) struct Contrast<'a> {
    pub answers: Vec<(&'a Question, bool)>,
    pub visible: [&'a Visible; 2],
    pub hidden: [&'a [Hidden]; 2],
}

/// One thing in which two outcomes are not the same term.
struct Point {
    subject: String,
    results: [String; 2],
    /// What must differ, whatever the order within each. `None` where `results` say it all.
    values: Option<[Vec<Term>; 2]>,
}

impl Contrast<'_> {
    pub fn show(&self, world: &mut World) -> Result<Difference, String> {
        let points = self.points(world);
        let world = &*world;
        let (terms, words) = (&world.terms, Words(&world.terms));
        if let Some(reason) = self.failure(world) {
            return Err(reason);
        }
        // So all that is left of those questions is that nothing throws.
        let is_open = |it: &&(&Question, bool)| {
            !matches!(terms.origin(it.0.terms()[0]), Some(Origin::Fails(_)))
        };
        let answers = Vec::from_iter(self.answers.iter().filter(is_open));
        let asked = Vec::from_iter(terms.within(answers.iter().flat_map(|it| it.0.terms())));
        let questions = Vec::from_iter(answers.iter().map(|it| it.0));
        let mut doubt = None;
        for Point {
            subject,
            results,
            values,
        } in points
        {
            let sides = (values.iter().flatten())
                .map(|it| BTreeSet::from_iter(terms.within(it.iter().copied())));
            let sides = Vec::from_iter(sides);
            if let Some(term) =
                unreliable(&asked, &sides, terms).or_else(|| tied(&questions, terms))
            {
                doubt.get_or_insert_with(|| depends_on(term, "does", world));
                continue;
            }
            let mut goals = Vec::from_iter(answers.iter().map(|it| Goal::Answer(it.0, it.1)));
            goals.extend(values.iter().map(Goal::Differ));
            let Some(mut model) = search::solve(&goals, terms, world.types) else {
                let [one, other] = &results;
                doubt.get_or_insert(format!("{subject} is `{one}` or `{other}`, and no values were found that tell those apart"));
                continue;
            };
            let examples = values.map(|sides| sides.map(|it| model.spell(&it).join(", ")));
            return Ok(Difference {
                subject,
                examples: examples.unwrap_or_else(|| results.clone()),
                results,
                values: model.inputs(&words),
            });
        }
        let [one, other] = self.hidden;
        let moved = |it: &&Hidden| !one.contains(it) || !other.contains(it);
        let swapped = one.iter().zip(other).find(|it| it.0 != it.1).map(|it| it.0);
        let call = one.iter().chain(other).find(moved).or(swapped);
        let unseen = call.map(|it| depends_on(it.call, "does", world));
        Err(unseen
            .or(doubt)
            .unwrap_or_else(|| "the orders leave states that cannot be compared".to_owned()))
    }

    /// Nothing says that a call which cannot be seen through can throw.
    fn failure(&self, world: &World) -> Option<String> {
        self.answers
            .iter()
            .find_map(|(question, is_zero)| match question {
                Question::Equal(term, _) if !is_zero => match world.terms.origin(*term)? {
                    Origin::Fails(call) => Some(depends_on(*call, "throws", world)),
                    _ => None,
                },
                _ => None,
            })
    }

    /// The most telling first.
    fn points(&self, world: &mut World) -> Vec<Point> {
        let both @ [one, other] = self.visible;
        let plain = |subject: &str, results| Point {
            subject: subject.to_owned(),
            results,
            values: None,
        };
        if one.calls.len() != other.calls.len() {
            return vec![plain(
                "how often the method runs",
                both.map(|it| Words::times(it.calls.len())),
            )];
        }
        let mut points = Vec::new();
        let mut add = |subject: String, values: [Term; 2], terms: &Terms| {
            points.extend((values[0] != values[1]).then(|| Point {
                subject,
                results: values.map(|it| Words(terms).term(it)),
                values: Some(values.map(|it| vec![it])),
            }));
        };
        for nth in 0..one.calls.len() {
            let (calls, run) = (both.map(|it| &it.calls[nth]), Words::run(nth));
            for index in 0..calls[0].operands.arguments.len() {
                add(
                    format!("`args[{index}]` as {run} gets it"),
                    calls.map(|it| it.operands.arguments[index]),
                    &world.terms,
                );
            }
            add(
                format!("the target of {run}"),
                calls.map(|it| it.operands.target),
                &world.terms,
            );
            for (name, values) in written(calls.map(|it| &it.writes), nth, world) {
                add(format!("`{name}` as {run} starts"), values, &world.terms);
            }
        }
        match (one.ending, other.ending) {
            (Ok(one), Ok(other)) => add("the result".to_owned(), [one, other], &world.terms),
            (Err(one), Err(other)) => add("what is thrown".to_owned(), [one, other], &world.terms),
            _ => {}
        }
        for (name, values) in written(both.map(|it| &it.writes), one.calls.len(), world) {
            add(format!("`{name}` at the end"), values, &world.terms);
        }
        let words = Words(&world.terms);
        if one.ending.is_ok() != other.ending.is_ok() {
            points.insert(
                0,
                plain("how it ends", both.map(|it| words.ending(it.ending))),
            );
        }
        let transactions = both.map(|it| Words::transactions(&it.calls));
        if transactions[0] != transactions[1] {
            points.push(plain(
                "what becomes of the method's transaction",
                transactions,
            ));
        }
        let logs = [
            without(&one.logs, &other.logs),
            without(&other.logs, &one.logs),
        ];
        if logs[0] != logs[1] {
            points.push(Point {
                subject: "what is logged".to_owned(),
                results: logs.each_ref().map(|it| words.logs(it)),
                values: Some(logs).filter(|it| it[0].len() == it[1].len()),
            });
        }
        points
    }
}

/// Each location that either has written, with its name and its two values.
fn written(writes: [&Writes; 2], epoch: usize, world: &mut World) -> Vec<(String, [Term; 2])> {
    let locations = BTreeSet::from_iter(writes.iter().flat_map(|it| it.iter().map(|it| &it.0)));
    let locations = Vec::from_iter(
        locations
            .into_iter()
            .filter(|it| !matches!(world.terms[it.object], Node::New { .. })),
    );
    let describe = |location: &Location| {
        let values = writes.map(|it| match it.iter().find(|it| it.0 == *location) {
            Some((_, value)) => *value,
            None if it
                .iter()
                .any(|it| Some(&it.0) == location.emptier().as_ref()) =>
            {
                world.terms.zero(&location.slot.descriptor())
            }
            None => world.unwritten(location, epoch),
        });
        let values = values.map(|it| match &*location.slot.descriptor() {
            "Z" => world.terms.add(Node::Boxed('Z', it)),
            _ => it,
        });
        (Words(&world.terms).location(location), values)
    };
    locations.into_iter().map(describe).collect()
}

/// The difference of two multisets.
fn without(all: &[Term], others: &[Term]) -> Vec<Term> {
    let mut left = all.to_vec();
    for other in others {
        if let Some(index) = left.iter().position(|it| it == other) {
            left.remove(index);
        }
    }
    left
}

/// A value that may not be chosen freely. The result of code that is not simulated may be, if it
/// stands on both sides or in a condition, and no other result of that code does.
fn unreliable(asked: &[Term], sides: &[BTreeSet<Term>], terms: &Terms) -> Option<Term> {
    let all = || asked.iter().chain(sides.iter().flatten()).copied();
    let callee = |term: Term| match terms.origin(term)? {
        Origin::Pure { name, .. } | Origin::Unseen { name, .. } | Origin::Reading { name, .. } => {
            Some(name)
        }
        _ => None,
    };
    all().find(|&term| match terms.origin(term) {
        Some(Origin::Murky { .. }) => true,
        Some(Origin::Stored(at, _)) => matches!(terms[at.object], Node::New { .. }),
        _ => callee(term).is_some_and(|name| {
            sides.iter().filter(|it| it.contains(&term)).count() == 1
                || all().any(|it| it != term && callee(it) == Some(name))
        }),
    })
}

/// A result of the JDK's that one condition takes freely, though it is settled by constants, by the
/// join point, or in part by another condition.
fn tied(questions: &[&Question], terms: &Terms) -> Option<Term> {
    const NAMES: [&str; 7] = [
        "getDeclaringTypeName",
        "getKind",
        "getName",
        "getSimpleName",
        "toLongString",
        "toShortString",
        "toString",
    ];
    let within = Vec::from_iter(questions.iter().map(|it| terms.within(it.terms())));
    let is_tied = |term: Term, operands: &[Term]| {
        let mut inputs = terms.within(operands.iter().copied());
        inputs.retain(|it| terms.origin(*it).is_some());
        let mut others = (questions.iter().zip(&within))
            .filter(|it| !it.1.contains(&term) && !matches!(it.0, Question::Same(_, Term::NULL)));
        inputs.is_empty() || others.any(|it| !it.1.is_disjoint(&inputs))
    };
    within
        .iter()
        .flatten()
        .copied()
        .find(|&term| match terms.origin(term) {
            // The summaries' own functions have names of several words.
            Some(Origin::Pure { name, operands }) => {
                !name.contains(' ') && &**name != "key" && is_tied(term, operands)
            }
            Some(Origin::Fixed { name, operands }) if &**name == "getClass" => {
                is_tied(term, operands)
            }
            Some(Origin::Fixed { name, .. }) => NAMES.contains(&&**name),
            _ => false,
        })
}

fn depends_on(term: Term, verb: &str, world: &World) -> String {
    let terms = &world.terms;
    let call = terms
        .within([term])
        .into_iter()
        .find_map(|it| match terms.origin(it)? {
            Origin::Unseen { name, .. } => Some(name),
            _ => None,
        });
    let subject = if verb == "throws" { "whether" } else { "what" };
    match call {
        Some(name) => {
            let place = world
                .places
                .get(name)
                .map_or(String::new(), |it| format!(" at {it}"));
            format!(
                "it depends on {subject} `{name}` {verb}, and the call{place} cannot be seen through"
            )
        }
        None => format!(
            "it depends on `{}`, which is not simulated",
            Words(terms).term(term)
        ),
    }
}
