//! Values for the unknowns, and what terms come to under them.

use rustc_hash::FxHashMap;

use super::Words;
use crate::advice::values::{
    Function, Name, Node, Origin, Question, STRING, Scalar, Slot, Term, Terms, Types, box_of,
    class_of, unboxed,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Null,
    Scalar(Scalar),
    Boxed(char, Scalar),
    /// Told from others by the term that first stood for it.
    Object {
        identity: Term,
        class: Name,
    },
    /// Equal to another of its class with equal parts.
    Compound(Name, Vec<Value>),
}

pub(super) enum Goal<'a> {
    Answer(&'a Question, bool),
    Differ(&'a [Vec<Term>; 2]),
}

/// Two terms are one unknown if they are the same field of the same object.
#[derive(Clone, PartialEq)]
enum Key {
    Term(Term),
    Stored(Value, Slot, Option<Value>, usize),
}

pub(super) struct Choice {
    key: Key,
    pub term: Term,
    pub value: Value,
}

pub(super) struct Model<'a> {
    pub terms: &'a Terms,
    types: &'a Types<'a>,
    pub choices: Vec<Choice>,
    /// The choices that have been read since [`Model::forget`].
    pub read: Vec<usize>,
    known: FxHashMap<Term, Option<Value>>,
}

impl<'a> Model<'a> {
    pub fn new(terms: &'a Terms, types: &'a Types<'a>) -> Self {
        Self {
            terms,
            types,
            choices: Vec::new(),
            read: Vec::new(),
            known: FxHashMap::default(),
        }
    }

    /// To be called after a choice is changed.
    pub fn forget(&mut self) {
        self.read.clear();
        self.known.clear();
    }

    pub fn meets(&mut self, goal: &Goal) -> bool {
        match goal {
            Goal::Answer(question, wanted) => self.answer(question) == Some(*wanted),
            Goal::Differ(sides) => {
                let [one, other] = sides.each_ref().map(|side| self.all(side));
                one.zip(other).is_some_and(|(one, other)| {
                    let count = |all: &[Value], value| all.iter().filter(|it| *it == value).count();
                    // NaN is equal to nothing, and is no proof.
                    one.iter().any(|it| count(&one, it) > count(&other, it))
                })
            }
        }
    }

    fn answer(&mut self, question: &Question) -> Option<bool> {
        let values = self.all(&question.terms())?;
        match (question, &values[..]) {
            (
                Question::Less(..),
                [Value::Scalar(Scalar::Int(a)), Value::Scalar(Scalar::Int(b))],
            ) => Some(a < b),
            (Question::Equal(..) | Question::Same(..), [a, b]) => Some(a == b),
            (Question::Instance(_, class), [value]) => match value {
                Value::Null => Some(false),
                Value::Scalar(_) => self.types.is_subtype(class_of(STRING), class),
                Value::Boxed(kind, _) => self.types.is_subtype(box_of(*kind), class),
                Value::Object { class: own, .. } | Value::Compound(own, _) => {
                    self.types.is_subtype(own, class)
                }
            },
            _ => None,
        }
    }

    fn all(&mut self, terms: &[Term]) -> Option<Vec<Value>> {
        let values = Vec::from_iter(terms.iter().map(|it| self.value(*it)));
        values.into_iter().collect()
    }

    pub fn scalar(&mut self, term: Term) -> Option<Scalar> {
        match self.value(term)? {
            Value::Scalar(it) | Value::Boxed(_, it) => Some(it),
            _ => None,
        }
    }

    /// `None` where the program would throw, or the value cannot be worked out.
    pub fn value(&mut self, term: Term) -> Option<Value> {
        if let Some(known) = self.known.get(&term) {
            return known.clone();
        }
        let value = self.work_out(term);
        self.known.insert(term, value.clone());
        value
    }

    fn work_out(&mut self, term: Term) -> Option<Value> {
        let terms = self.terms;
        let text = |text: String| Value::Scalar(Scalar::Text(text));
        Some(match &terms[term] {
            Node::Null => Value::Null,
            Node::Sum {
                is_long,
                constant,
                parts,
            } => {
                let values =
                    Vec::from_iter(
                        parts
                            .iter()
                            .map(|(part, factor)| match self.scalar(*part)? {
                                Scalar::Int(value) => Some(value.wrapping_mul(*factor)),
                                _ => None,
                            }),
                    );
                let sum = values
                    .into_iter()
                    .try_fold(*constant, |sum, it| Some(sum.wrapping_add(it?)))?;
                Value::Scalar(
                    Function::Convert
                        .evaluate(&[Scalar::Int(sum)], if *is_long { "J" } else { "I" })?,
                )
            }
            Node::Real { .. } | Node::Text(_) | Node::Ordinal(..) => {
                Value::Scalar(terms.scalar(term)?)
            }
            Node::Join(pieces) => text(self.all(pieces)?.iter().map(|it| self.text(it)).collect()),
            Node::Shown { object, .. } => self.value(*object).map(|it| text(self.text(&it)))?,
            Node::Apply {
                function: Function::Spell('L'),
                operands,
                ..
            } => self.value(operands[0]).map(|it| text(self.text(&it)))?,
            Node::Apply {
                function: Function::Size,
                ..
            } => self.choose(Key::Term(term), term),
            Node::Apply {
                function,
                operands,
                of,
            } => {
                let values = Vec::from_iter(operands.iter().map(|it| self.scalar(*it)));
                Value::Scalar(
                    function.evaluate(&values.into_iter().collect::<Option<Vec<_>>>()?, of)?,
                )
            }
            Node::Boxed(kind, inner) => Value::Boxed(*kind, self.scalar(*inner)?),
            Node::Constant { class, .. } => Value::Object {
                identity: term,
                class: class.clone(),
            },
            Node::New { class, .. } => Value::Compound(class.clone(), Vec::new()),
            node @ Node::Frozen { class, .. } => {
                Value::Compound(class.clone(), self.all(&node.parts())?)
            }
            node @ Node::Added(..) => Value::Compound("".into(), self.all(&node.parts())?),
            Node::Unknown {
                origin: Origin::Stored(at, epoch),
                ..
            } => {
                let key = at
                    .slot
                    .key()
                    .map(|it| self.value(it).ok_or(()))
                    .transpose()
                    .ok()?;
                let key = Key::Stored(
                    self.value(at.object)?,
                    at.slot.map(|_| Term::NULL),
                    key,
                    *epoch,
                );
                self.choose(key, term)
            }
            Node::Unknown { .. } => self.choose(Key::Term(term), term),
            Node::Lambda { .. } | Node::JoinPoint(_) | Node::SwitchTable(_) => return None,
        })
    }

    /// Each unknown starts as a value of its own.
    fn choose(&mut self, key: Key, term: Term) -> Value {
        let index = self
            .choices
            .iter()
            .position(|it| it.key == key)
            .unwrap_or_else(|| {
                let (of, number) = (self.terms.descriptor(term), self.choices.len() as i64 + 1);
                let scalar = |kind| match kind {
                    'Z' => Scalar::Int(0),
                    'F' | 'D' => Scalar::Real(number as f64),
                    _ => Scalar::Int(number),
                };
                let value = match (class_of(&of), unboxed(class_of(&of))) {
                    (_, Some(kind)) => Value::Boxed(kind, scalar(kind)),
                    _ if of.len() == 1 => Value::Scalar(scalar(char::from(of.as_bytes()[0]))),
                    _ if &*of == STRING => Value::Scalar(Scalar::Text(format!("Text{number}"))),
                    ("java/lang/Throwable", _) => Value::Object {
                        identity: term,
                        class: "java/lang/RuntimeException".into(),
                    },
                    (class, _) => Value::Object {
                        identity: term,
                        class: class.into(),
                    },
                };
                self.choices.push(Choice { key, term, value });
                self.choices.len() - 1
            });
        self.read.push(index);
        self.choices[index].value.clone()
    }

    /// As `String.valueOf` would, but that an object goes by its term.
    fn text(&self, value: &Value) -> String {
        match value {
            Value::Null => "null".to_owned(),
            Value::Scalar(Scalar::Text(text)) | Value::Boxed(_, Scalar::Text(text)) => text.clone(),
            Value::Boxed('Z', Scalar::Int(it)) => (*it != 0).to_string(),
            Value::Scalar(Scalar::Int(it)) | Value::Boxed(_, Scalar::Int(it)) => it.to_string(),
            Value::Scalar(Scalar::Real(it)) | Value::Boxed(_, Scalar::Real(it)) => {
                format!("{it:?}")
            }
            Value::Object { identity, .. } => Words(self.terms).term(*identity),
            Value::Compound(class, parts) => {
                let parts = Vec::from_iter(parts.iter().map(|it| self.literal(it))).join(", ");
                match &**class {
                    "" => format!("[{parts}]"),
                    class => format!("new {}({parts})", Words::class(class)),
                }
            }
        }
    }

    fn literal(&self, value: &Value) -> String {
        match value {
            Value::Scalar(Scalar::Text(text)) => format!("{text:?}"),
            other => self.text(other),
        }
    }

    pub fn spell(&mut self, terms: &[Term]) -> Vec<String> {
        let values = self.all(terms).unwrap_or_default();
        values.iter().map(|it| self.literal(it)).collect()
    }

    /// The choices that were read, by name. An object that is only itself says nothing, nor does a
    /// choice that a condition spells out.
    pub fn inputs(&self, words: &Words) -> Vec<(String, String)> {
        let read = self
            .choices
            .iter()
            .enumerate()
            .filter(|it| self.read.contains(&it.0));
        let inputs = read.filter_map(|(_, Choice { term, value, .. })| {
            let of = self.terms.descriptor(*term);
            let text = match value {
                _ if matches!(
                    self.terms.origin(*term),
                    Some(Origin::Throws(_) | Origin::CommitFails(_))
                ) =>
                {
                    return None;
                }
                Value::Object { identity, class } if identity == term => {
                    (class_of(&of) != &**class).then(|| format!("a {}", class.replace('/', ".")))?
                }
                Value::Scalar(Scalar::Int(it)) if &*of == "Z" => (*it != 0).to_string(),
                other => self.literal(other),
            };
            Some((words.term(*term), text))
        });
        inputs.collect()
    }
}
