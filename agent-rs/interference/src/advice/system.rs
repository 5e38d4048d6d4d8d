//! The advice at one join point, as a system for the explorer.

use pickglass_program::AdviceKind;
use rustc_hash::FxHashMap;

use super::evidence::{Contrast, Words};
use super::plan::{Body, Plan};
use super::run::{Exit, Hidden, Key, Mode, Traits, Visible, World};
use super::values::{Facts, Node, Origin, Question, Term, Terms, Types};
use crate::explore::{self, Answers, Condition, Orders, Outcome, Precedence, Step, System};
use crate::{Class, Difference, Finding, Numbering, Options, Verdict};

/// How many instructions may be simulated for one join point.
const FUEL: usize = 20_000_000;
/// How many states may go to one advice alone, or to one pair.
const MAX_LOCAL_STATES: usize = 2_000;

#[derive(Clone)]
pub(super) struct State {
    /// One of the orders that lead to it.
    order: Vec<usize>,
    key: Key,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for State {}

impl std::hash::Hash for State {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

pub(super) struct Advising<'p> {
    world: World<'p>,
    /// The advice that takes part, by the explorer's numbers.
    members: Vec<usize>,
    questions: Numbering<Question>,
    answers: Answers,
    visible: Numbering<Visible>,
    hidden: Numbering<Vec<Hidden>>,
    /// Of each advice, alone.
    traits: Vec<Traits>,
    pairs: FxHashMap<(usize, usize), bool>,
}

impl<'p> Advising<'p> {
    /// Also says whether any condition was about the join point's own name or class.
    pub fn decide(
        plan: &'p Plan,
        types: &'p Types<'p>,
        precedence: &Precedence,
        options: Options,
    ) -> (Finding, bool) {
        let mut system = Self {
            world: World {
                plan,
                types,
                terms: Terms::default(),
                facts: Facts::default(),
                mode: Mode::Hopeful,
                traits: Traits::default(),
                places: FxHashMap::default(),
                fuel: FUEL,
            },
            members: (0..plan.advice.len()).collect(),
            questions: Numbering::default(),
            answers: Vec::new(),
            visible: Numbering::default(),
            hidden: Numbering::default(),
            traits: Vec::new(),
            pairs: FxHashMap::default(),
        };
        system.traits = (0..plan.advice.len()).map(|it| system.alone(it)).collect();
        let mut finding = explore::decide(&mut system, precedence, options);
        // Hope may find a difference, but agreement must hold whatever other code does.
        let commutes = matches!(finding.verdict, Verdict::Commutes);
        if commutes || finding.is_ordered && !precedence.declared.is_total() {
            system.world.mode = Mode::Wary;
            if !explore::agree(&mut system, precedence, !commutes, options) {
                let reason = "the orders agree only if the method, and calls that cannot be seen through, leave the aspects' fields alone";
                finding.is_ordered = precedence.declared.is_total();
                finding.verdict = Verdict::Unknown(reason.to_owned());
                finding.cases.clear();
            }
        }
        let terms = &system.world.terms;
        let is_specific = system.questions.iter().any(|question| {
            terms
                .within(question.terms())
                .iter()
                .any(|&it| match terms.origin(it) {
                    Some(Origin::Fixed { name, .. }) => {
                        matches!(&**name, "getName" | "getDeclaringTypeName")
                    }
                    Some(Origin::Input(name) | Origin::Optional(name)) => {
                        &**name == "target" && question.terms().contains(&it)
                    }
                    _ => false,
                })
        });
        (finding, is_specific)
    }

    /// Whether these agree in every order, whatever advice surrounds them. Also gives their traits.
    fn surrounded(&mut self, members: Vec<usize>) -> (bool, Traits) {
        let orders = Orders::any(members.len());
        let all = std::mem::replace(&mut self.members, members);
        let mode = std::mem::replace(&mut self.world.mode, Mode::Surrounded);
        self.world.traits = Traits::default();
        let agree = explore::is_confluent(self, &orders, MAX_LOCAL_STATES);
        (self.members, self.world.mode) = (all, mode);
        (agree, self.world.traits)
    }

    fn alone(&mut self, advice: usize) -> Traits {
        match self.surrounded(vec![advice]) {
            (true, traits) => traits,
            (false, _) => Traits {
                changes: true,
                steers: true,
                rebinds: true,
                assumes: true,
                changes_arguments: true,
                reads_exposed: true,
            },
        }
    }

    /// Whether Spring's shared copies of the arguments make each advice depend on its place among all.
    fn is_tangled(&self) -> bool {
        let advice = &self.world.plan.advice;
        let pointcut = |it: usize| match &advice[it].body {
            Body::Advice { pointcut, .. } => pointcut.as_ref(),
            _ => None,
        };
        let shares = |one: usize| {
            !matches!(advice[one].kind, AdviceKind::Before | AdviceKind::Around)
                && (0..advice.len()).any(|other| {
                    other != one && pointcut(one).is_some() && pointcut(one) == pointcut(other)
                })
        };
        self.world.plan.is_proxied
            && self.traits.iter().any(|it| it.changes_arguments)
            && (0..advice.len()).any(|it| self.traits[it].reads_exposed || shares(it))
    }

    /// Whether other advice may break what these take for granted.
    fn is_exposed(&self, own: &[usize]) -> bool {
        own.iter().any(|it| self.traits[*it].assumes)
            && (self.traits.iter().enumerate())
                .any(|(other, it)| it.rebinds && !own.contains(&other))
    }
}

impl System for Advising<'_> {
    type State = State;

    fn assume(&mut self, answers: &Answers) -> bool {
        let given = Vec::from_iter(answers.iter().map(|it| (&self.questions[it.0.0], it.1)));
        self.answers.clone_from(answers);
        let facts = Facts::of(&given, &mut self.world.terms, self.world.types);
        facts.map(|it| self.world.facts = it).is_some()
    }

    fn start(&mut self) -> State {
        State {
            order: Vec::new(),
            key: Key::default(),
        }
    }

    fn step(&mut self, from: &State, advice: usize, is_last: bool) -> Step<State> {
        let order = [&from.order[..], &[self.members[advice]]].concat();
        match self.world.run(&order, is_last) {
            Ok((visible, hidden)) => Step::End(Outcome {
                visible: self.visible.insert_full(visible).0,
                hidden: self.hidden.insert_full(hidden).0,
            }),
            Err(Exit::Waiting(key)) => Step::Next(State { order, key: *key }),
            Err(Exit::Lost(reason)) => Step::Lost(reason),
            Err(Exit::Throw(_)) => unreachable!("a run that throws has an outcome"),
            Err(Exit::Ask(question)) => match Condition(self.questions.insert_full(question).0) {
                asked if self.answers.iter().any(|it| it.0 == asked) => Step::Lost(format!(
                    "it cannot be told whether {}",
                    self.name(asked, true).0
                )),
                asked => Step::Ask(asked),
            },
        }
    }

    fn contrast(&mut self, outcomes: [Outcome; 2]) -> Result<Difference, String> {
        let contrast = Contrast {
            answers: self
                .answers
                .iter()
                .map(|it| (&self.questions[it.0.0], it.1))
                .collect(),
            visible: outcomes.map(|it| &self.visible[it.visible]),
            hidden: outcomes.map(|it| &self.hidden[it.hidden][..]),
        };
        contrast.show(&mut self.world)
    }

    fn class(&mut self, advice: usize) -> Class {
        match self.traits[advice] {
            it if it.changes || self.is_tangled() => Class::Invasive,
            it if it.steers || self.is_exposed(&[advice]) => Class::Regulative,
            _ => Class::Spectative,
        }
    }

    fn commute(&mut self, one: usize, other: usize) -> bool {
        if let Some(&known) = self.pairs.get(&(one, other)) {
            return known;
        }
        let commute = !self.is_tangled()
            && !self.is_exposed(&[one, other])
            && self.surrounded(vec![one, other]).0;
        self.pairs.insert((one, other), commute);
        commute
    }

    fn usual(&self, condition: Condition) -> Option<bool> {
        let terms = &self.world.terms;
        match self.questions[condition.0] {
            Question::Equal(it, _) => match terms.origin(it)? {
                Origin::Throws(_) | Origin::Fails(_) | Origin::CommitFails(_) => Some(true),
                _ => None,
            },
            Question::Same(it, Term::NULL) => {
                matches!(terms.origin(it)?, Origin::Input(_) | Origin::Optional(_)).then_some(false)
            }
            Question::Same(_, other) => match &terms[other] {
                Node::Unknown { .. } => Some(false),
                Node::Constant { class, .. } if &**class == "java/lang/Object" => Some(false),
                _ => None,
            },
            _ => None,
        }
    }

    fn name(&self, condition: Condition, value: bool) -> (String, bool) {
        Words(&self.world.terms).question(&self.questions[condition.0], value)
    }

    fn describe(&self, outcome: Outcome) -> String {
        Words(&self.world.terms)
            .outcome(&self.visible[outcome.visible], &self.hidden[outcome.hidden])
    }
}
