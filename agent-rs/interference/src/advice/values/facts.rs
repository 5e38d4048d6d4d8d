//! What follows from a case's answers: which questions they settle, and which terms are equal.
//!
//! It is sound and far from complete. A case that it fails to refute can only lead to a doubt,
//! since a witness needs values that really meet its conditions.

use rustc_hash::FxHashMap;

use super::ranges::Ranges;
use super::{Function, Location, Name, Node, Origin, Slot, Term, Terms, Types, class_of};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Less(Term, Term),
    /// Of integers.
    Equal(Term, Term),
    /// Of references. Strings are the same if they are equal.
    Same(Term, Term),
    Instance(Term, Name),
}

impl Question {
    pub fn terms(&self) -> Vec<Term> {
        match *self {
            Self::Less(a, b) | Self::Equal(a, b) | Self::Same(a, b) => vec![a, b],
            Self::Instance(a, _) => vec![a],
        }
    }
}

#[derive(Default)]
pub struct Facts {
    equal: FxHashMap<Term, Term>,
    simplified: FxHashMap<Term, Term>,
    /// By a sum that has no constant.
    ranges: FxHashMap<Term, Ranges>,
    answers: FxHashMap<Question, bool>,
    instances: Vec<(Term, Name, bool)>,
}

impl Facts {
    /// `None` if the answers contradict one another.
    pub fn of(answers: &[(&Question, bool)], terms: &mut Terms, types: &Types) -> Option<Self> {
        let mut facts = Self::default();
        // Each new equality may bear on the answers before it.
        loop {
            let equalities = facts.equal.len();
            for &(question, value) in answers {
                match facts.settle(question, terms, types) {
                    Ok(known) if known != value => return None,
                    Ok(_) => {}
                    Err(open) => facts.learn(open, value, terms),
                }
            }
            if facts.equal.len() == equalities {
                return Some(facts);
            }
        }
    }

    /// The term with all known equalities put in.
    pub fn simplify(&mut self, term: Term, terms: &mut Terms) -> Term {
        if self.equal.is_empty() {
            return term;
        }
        if let Some(&known) = self.simplified.get(&term) {
            return known;
        }
        // This also ends a circle of equalities.
        self.simplified.insert(term, term);
        let node = terms[term].clone().map(|part| self.simplify(part, terms));
        let rebuilt = terms.rebuild(node);
        let simple = match self.equal.get(&rebuilt) {
            Some(&other) => self.simplify(other, terms),
            None => rebuilt,
        };
        self.simplified.insert(term, simple);
        simple
    }

    pub fn locate(&mut self, location: &Location, terms: &mut Terms) -> Location {
        location.map(|it| self.simplify(it, terms))
    }

    /// The answer, or else the question in its simplest form.
    pub fn settle(
        &mut self,
        asked: &Question,
        terms: &mut Terms,
        types: &Types,
    ) -> Result<bool, Question> {
        let mut simple = |it: &Term| self.simplify(*it, terms);
        let question = match asked {
            Question::Less(a, b) => Question::Less(simple(a), simple(b)),
            Question::Instance(a, class) => Question::Instance(simple(a), class.clone()),
            Question::Equal(a, b) | Question::Same(a, b) => {
                let mut pair = [simple(a), simple(b)];
                pair.sort_by_key(|it| (is_literal(&terms[*it]), *it));
                match asked {
                    Question::Equal(..) => Question::Equal(pair[0], pair[1]),
                    _ => Question::Same(pair[0], pair[1]),
                }
            }
        };
        if let Some(&known) = self.answers.get(&question) {
            return Ok(known);
        }
        let known = match question {
            Question::Same(a, b) => match (&terms[a], &terms[b]) {
                (&Node::Boxed(one, a), &Node::Boxed(other, b))
                    if one == other && !"FD".contains(one) =>
                {
                    return self.settle(&Question::Equal(a, b), terms, types);
                }
                _ => self.same(a, b, terms, types),
            },
            Question::Instance(a, ref class) => match self.instance(a, class, terms, types) {
                Some(true) => match self.settle(&Question::Same(a, Term::NULL), terms, types) {
                    Ok(is_null) => Some(!is_null),
                    Err(_) => None,
                },
                other => other,
            },
            Question::Less(a, b) | Question::Equal(a, b) => self.compare(&question, [a, b], terms),
        };
        known.ok_or(question)
    }

    fn compare(&self, question: &Question, [a, b]: [Term; 2], terms: &mut Terms) -> Option<bool> {
        let is_less = matches!(question, Question::Less(..));
        let known = |it| self.answers.get(&it).copied();
        match (known(Question::Less(a, b)), known(Question::Less(b, a))) {
            _ if a == b => return Some(!is_less),
            (Some(true), _) | (_, Some(true)) => return Some(false),
            (_, Some(false))
                if is_less && known(Question::Equal(a.min(b), a.max(b))) == Some(false) =>
            {
                return Some(true);
            }
            _ => {}
        }
        let (subject, holding) = bounds(question, terms)?;
        let possible = self.range(subject, terms);
        match () {
            () if possible.intersection(&holding).is_empty() => Some(false),
            () => possible.without(&holding).is_empty().then_some(true),
        }
    }

    fn range(&self, subject: Term, terms: &Terms) -> Ranges {
        let widened = match &terms[subject] {
            Node::Apply {
                function: Function::Convert,
                operands,
                of,
            } if &**of == "J" => {
                Some(terms.descriptor(operands[0])).filter(|it| !matches!(&**it, "F" | "D"))
            }
            _ => None,
        };
        match (
            self.ranges.get(&subject),
            &terms[subject],
            terms.constant(subject),
        ) {
            (Some(known), ..) => known.clone(),
            (_, _, Some(value)) => Ranges::between(value.into(), value.into()),
            (
                _,
                Node::Apply {
                    function: Function::Compare(_),
                    ..
                },
                _,
            ) => Ranges::between(-1, 1),
            (
                _,
                Node::Apply {
                    function: Function::Named("length") | Function::Size,
                    ..
                },
                _,
            )
            | (
                _,
                Node::Unknown {
                    origin:
                        Origin::Stored(
                            Location {
                                slot: Slot::Length, ..
                            },
                            _,
                        ),
                    ..
                },
                _,
            ) => Ranges::between(0, i32::MAX.into()),
            _ => Ranges::of_type(&widened.unwrap_or_else(|| terms.descriptor(subject))),
        }
    }

    fn same(&self, a: Term, b: Term, terms: &Terms, types: &Types) -> Option<bool> {
        let is_unique = |it: Term| {
            matches!(
                terms[it],
                Node::New { .. } | Node::Lambda { .. } | Node::JoinPoint(_)
            )
        };
        let differ = match b {
            _ if a == b => return Some(true),
            _ if is_literal(&terms[a]) => true,
            Term::NULL => {
                types.is_never_null(a, terms) || self.instances.iter().any(|it| it.0 == a && it.2)
            }
            _ => {
                is_unique(a)
                    || is_unique(b)
                    || types.are_owned_apart([a, b], terms)
                    || types.are_disjoint(
                        class_of(&terms.descriptor(a)),
                        class_of(&terms.descriptor(b)),
                    )
            }
        };
        differ.then_some(false)
    }

    /// `Some(true)` if it is one unless it is null.
    fn instance(&self, term: Term, class: &str, terms: &Terms, types: &Types) -> Option<bool> {
        let declared = terms.descriptor(term);
        let declared = class_of(&declared);
        match terms[term] {
            Node::Null => return Some(false),
            Node::Lambda { .. } | Node::JoinPoint(_) => return None,
            Node::New { .. } | Node::Constant { .. } => return types.is_subtype(declared, class),
            _ => {}
        }
        let learned = self.instances.iter().filter(|it| it.0 == term);
        let mut known = learned.map(|it| (&*it.1, it.2)).chain([(declared, true)]);
        known.find_map(|(other, holds)| match holds {
            true if types.is_subtype(other, class) == Some(true) => Some(true),
            true => types.are_disjoint(other, class).then_some(false),
            false => (types.is_subtype(class, other) == Some(true)).then_some(false),
        })
    }

    fn learn(&mut self, question: Question, value: bool, terms: &mut Terms) {
        match question {
            Question::Same(a, b) if value && is_literal(&terms[b]) => self.equate(a, b),
            Question::Same(a, b) if value => match (&terms[a], &terms[b]) {
                (Node::Unknown { .. }, Node::Boxed(..)) => self.equate(a, b),
                _ => self.equate(b, a),
            },
            Question::Instance(a, ref class) => self.instances.push((a, class.clone(), value)),
            Question::Less(a, b)
                if !value && self.answers.get(&Question::Less(b, a)) == Some(&false) =>
            {
                self.learn(Question::Equal(a, b), true, terms);
            }
            _ => {}
        }
        if let Some((subject, holding)) = bounds(&question, terms) {
            let possible = self.range(subject, terms);
            let left = match value {
                true => possible.intersection(&holding),
                false => possible.without(&holding),
            };
            if let Some(only) = left.only() {
                self.solve(subject, only, terms);
            }
            self.ranges.insert(subject, left);
        }
        self.answers.insert(question, value);
    }

    /// Solves `sum == value` for the sum's last part, which no other part can contain.
    fn solve(&mut self, sum: Term, value: i64, terms: &mut Terms) {
        let (is_long, (_, mut parts)) = (terms.is_long(sum), terms.linear(sum));
        if let Some((last, sign @ (1 | -1))) = parts.pop() {
            parts
                .iter_mut()
                .for_each(|it| it.1 = it.1.wrapping_mul(-sign));
            self.equate(last, terms.sum(is_long, value.wrapping_mul(sign), &parts));
        }
    }

    pub fn equate(&mut self, term: Term, simpler: Term) {
        self.equal.insert(term, simpler);
        self.simplified.clear();
    }
}

fn is_literal(node: &Node) -> bool {
    match node {
        Node::Sum { parts, .. } => parts.is_empty(),
        _ => matches!(
            node,
            Node::Null | Node::Text(_) | Node::Constant { .. } | Node::Ordinal(..)
        ),
    }
}

/// A comparison as a sum with no constant, and the values of it for which the comparison holds.
fn bounds(question: &Question, terms: &mut Terms) -> Option<(Term, Ranges)> {
    let (term, holding) = match *question {
        Question::Less(a, b) => {
            let all = Ranges::of_type(if terms.is_long(a) { "J" } else { "I" });
            let (term, low, high) = match (terms.constant(a), terms.constant(b)) {
                (_, Some(limit)) => (a, i128::MIN, i128::from(limit) - 1),
                (Some(limit), _) => (b, i128::from(limit) + 1, i128::MAX),
                _ => return None,
            };
            (term, all.intersection(&Ranges::between(low, high)))
        }
        Question::Equal(a, b) => {
            let is_long = terms.is_long(a);
            let difference = terms.sum(is_long, 0, &[(a, 1), (b, -1)]);
            let sign = terms
                .linear(difference)
                .1
                .first()
                .map_or(1, |it| it.1.signum());
            (
                terms.sum(is_long, 0, &[(difference, sign)]),
                Ranges::between(0, 0),
            )
        }
        _ => return None,
    };
    let (is_long, (offset, parts)) = (terms.is_long(term), terms.linear(term));
    Some((
        terms.sum(is_long, 0, &parts),
        holding.before_adding(offset, is_long),
    ))
}
