//! Terms, questions and outcomes as a Java programmer would write them.

use pickglass_classfile::ArithmeticOp;

use crate::advice::run::{Call, Hidden, Visible};
use crate::advice::values::{Function, Location, Node, Origin, Question, Slot, Term, Terms};

/// How many parts of one term are spelled out.
const MAX_PARTS: usize = 200;

pub struct Words<'a>(pub &'a Terms);

impl Words<'_> {
    pub fn class(name: &str) -> &str {
        pickglass_program::simple_name(name).trim_end_matches(';')
    }

    /// The method's nth run, counted from 0.
    pub fn run(nth: usize) -> String {
        match nth {
            0 => "the method".to_owned(),
            _ => format!("run {} of the method", nth + 1),
        }
    }

    pub fn times(count: usize) -> String {
        match count {
            0 => "never".to_owned(),
            1 => "once".to_owned(),
            2 => "twice".to_owned(),
            _ => format!("{count} times"),
        }
    }

    pub fn transactions(calls: &[Call]) -> String {
        let each = calls
            .chunk_by(|a, b| a.transaction == b.transaction)
            .filter_map(|runs| {
                let fate = if runs[0].transaction?.1 {
                    "committed"
                } else {
                    "rolled back"
                };
                Some(match runs.len() {
                    1 => fate.to_owned(),
                    count => format!("{fate} with {count} runs in it"),
                })
            });
        Vec::from_iter(each).join(", then another is ")
    }

    pub fn ending(&self, ending: Result<Term, Term>) -> String {
        match ending {
            Ok(Term::NULL) => "it returns".to_owned(),
            Ok(result) => format!("it returns {}", self.term(result)),
            Err(thrown) => format!("it throws {}", self.term(thrown)),
        }
    }

    pub fn logs(&self, logs: &[Term]) -> String {
        let mut lines = Vec::from_iter(logs.iter().map(|it| self.term(*it)));
        lines.sort();
        if lines.is_empty() {
            "nothing".to_owned()
        } else {
            lines.join(", ")
        }
    }

    pub fn outcome(&self, visible: &Visible, hidden: &[Hidden]) -> String {
        let mut parts = Vec::new();
        for call in &visible.calls {
            parts.extend(call.writes.iter().map(|it| self.assignment(it)));
            parts.push(format!(
                "method({})",
                self.list(&call.operands.arguments, &mut { MAX_PARTS })
            ));
        }
        parts.extend(Some(Self::transactions(&visible.calls)).filter(|it| !it.is_empty()));
        parts.extend(visible.writes.iter().map(|it| self.assignment(it)));
        parts.extend(
            (!visible.logs.is_empty()).then(|| format!("it logs {}", self.logs(&visible.logs))),
        );
        parts.extend(
            hidden
                .iter()
                .map(|it| format!("it calls {}", self.term(it.call))),
        );
        parts.push(self.ending(visible.ending));
        parts.join("; ")
    }

    /// A truth value goes by its own name, and not by a comparison with zero.
    pub fn question(&self, question: &Question, value: bool) -> (String, bool) {
        let (terms, budget) = (self.0, &mut { MAX_PARTS });
        let (mut a, mut sign, mut b) = match *question {
            Question::Instance(a, ref class) => {
                return (
                    format!(
                        "{} instanceof {}",
                        self.operand(a, budget),
                        Self::class(class)
                    ),
                    value,
                );
            }
            Question::Equal(a, b)
                if &*terms.descriptor(a) == "Z" && terms.constant(b).is_some() =>
            {
                return (self.term(a), value == (terms.constant(b) != Some(0)));
            }
            Question::Equal(a, b) | Question::Same(a, b) => (a, "==", b),
            Question::Less(a, b) => (a, "<", b),
        };
        if sign == "<" && terms.constant(a).is_some() {
            (a, sign, b) = (b, ">", a);
        }
        if let (
            Node::Apply {
                function: Function::Compare(_),
                operands,
                ..
            },
            Some(0),
        ) = (&terms[a], terms.constant(b))
        {
            (a, b) = (operands[0], operands[1]);
        }
        (
            format!(
                "{} {sign} {}",
                self.operand(a, budget),
                self.operand(b, budget)
            ),
            value,
        )
    }

    pub fn term(&self, term: Term) -> String {
        self.spell(term, &mut { MAX_PARTS })
    }

    pub fn location(&self, location: &Location) -> String {
        self.place(location, &mut { MAX_PARTS })
    }

    fn place(&self, Location { object, slot }: &Location, budget: &mut usize) -> String {
        let owner = match slot {
            Slot::Field { class, .. } if *object == Term::NULL => Self::class(class).to_owned(),
            _ => self.operand(*object, budget),
        };
        match slot {
            // The weaver mangles the names of some inter-type fields.
            Slot::Field { name, .. } => {
                format!("{owner}.{}", name.rsplit('$').next().unwrap_or(name))
            }
            Slot::Length => format!("{owner}.length"),
            Slot::Element(key, _) | Slot::Entry(key, _) => {
                format!("{owner}[{}]", self.spell(*key, budget))
            }
            Slot::Contents(_) => format!("the contents of {owner}"),
            Slot::Emptied => format!("whether {owner} is cleared"),
        }
    }

    fn list(&self, terms: &[Term], budget: &mut usize) -> String {
        Vec::from_iter(terms.iter().map(|it| self.spell(*it, budget))).join(", ")
    }

    /// In parentheses, where it needs them.
    fn operand(&self, term: Term, budget: &mut usize) -> String {
        let text = self.spell(term, budget);
        let mut depth = 0;
        let is_loose = text.chars().any(|it| {
            depth += i32::from("([".contains(it)) - i32::from(")]".contains(it));
            it == ' ' && depth == 0
        });
        if is_loose && !matches!(self.0[term], Node::Text(_)) {
            format!("({text})")
        } else {
            text
        }
    }

    fn spell(&self, term: Term, budget: &mut usize) -> String {
        let Some(left) = budget.checked_sub(1) else {
            return "…".to_owned();
        };
        *budget = left;
        match &self.0[term] {
            Node::Null => "null".to_owned(),
            Node::Sum {
                constant, parts, ..
            } => self.sum(*constant, parts, budget),
            Node::Ordinal(_, value) => value.to_string(),
            Node::Real {
                is_double: true,
                bits,
            } => format!("{:?}", f64::from_bits(*bits)),
            Node::Real { bits, .. } => format!("{:?}f", f64::from_bits(*bits) as f32),
            Node::Text(text) => format!("{text:?}"),
            Node::Join(pieces) => {
                Vec::from_iter(pieces.iter().map(|it| self.operand(*it, budget))).join(" + ")
            }
            Node::Constant { class, name } if name.is_empty() => Self::class(class).to_owned(),
            Node::Constant { class, name } if &**class == "java/lang/Object" => name.to_string(),
            Node::Constant { class, name } if &**class == "java/lang/Class" => {
                format!("{}.class", Self::class(name))
            }
            Node::Constant { class, name } => format!("{}.{name}", Self::class(class)),
            Node::Boxed('Z', inner) => self.truth(*inner, budget),
            Node::Shown { object, writes, .. } if !writes.is_empty() => {
                let mut assignment = |(at, value): &(Location, Term)| {
                    format!(
                        "{} = {}",
                        self.place(at, budget),
                        self.spell(*value, budget)
                    )
                };
                let writes = Vec::from_iter(writes.iter().map(&mut assignment)).join(", ");
                format!("{} after {writes}", self.spell(*object, budget))
            }
            Node::Boxed(_, inner) | Node::Shown { object: inner, .. } => self.spell(*inner, budget),
            Node::Apply {
                function,
                operands,
                of,
            } => self.application(*function, operands, of, budget),
            Node::Unknown { origin, .. } => self.unknown(origin, budget),
            Node::New { class, .. } => format!("a new {}", Self::class(class)),
            Node::Frozen { class, slots } => {
                let values = slots.iter().filter_map(|(slot, value)| match slot {
                    Slot::Length => None,
                    Slot::Field { class, name, .. } if !class.starts_with("java/") => {
                        Some(format!("{name} = {}", self.spell(*value, budget)))
                    }
                    _ => Some(self.spell(*value, budget)),
                });
                format!(
                    "new {}({})",
                    Self::class(class),
                    Vec::from_iter(values).join(", ")
                )
            }
            Node::Added(Term::NULL, added) => format!("[{}]", self.list(added, budget)),
            Node::Added(_, added) => format!("[…, {}]", self.list(added, budget)),
            Node::Lambda { .. } | Node::SwitchTable(_) => "a function".to_owned(),
            Node::JoinPoint(_) => "joinPoint".to_owned(),
        }
    }

    fn truth(&self, term: Term, budget: &mut usize) -> String {
        (self.0.constant(term)).map_or_else(|| self.spell(term, budget), |it| (it != 0).to_string())
    }

    fn assignment(&self, (at, value): &(Location, Term)) -> String {
        let value = match &*at.slot.descriptor() {
            "Z" => self.truth(*value, &mut { MAX_PARTS }),
            _ => self.term(*value),
        };
        format!("{} = {value}", self.location(at))
    }

    fn sum(&self, constant: i64, parts: &[(Term, i64)], budget: &mut usize) -> String {
        let parts = parts
            .iter()
            .map(|&(part, factor)| match factor.unsigned_abs() {
                1 => (factor, self.operand(part, budget)),
                size => (factor, format!("{size} * {}", self.operand(part, budget))),
            });
        let mut parts = Vec::from_iter(parts);
        parts.extend(
            (constant != 0 || parts.is_empty())
                .then(|| (constant, constant.unsigned_abs().to_string())),
        );
        let signed =
            parts
                .iter()
                .enumerate()
                .map(|(index, (sign, text))| match (index, *sign < 0) {
                    (0, false) => text.clone(),
                    (0, true) => format!("-{text}"),
                    (_, false) => format!(" + {text}"),
                    (_, true) => format!(" - {text}"),
                });
        signed.collect()
    }

    fn application(
        &self,
        function: Function,
        operands: &[Term],
        of: &str,
        budget: &mut usize,
    ) -> String {
        if matches!(function, Function::Unbox | Function::Spell(_)) {
            return self.spell(operands[0], budget);
        }
        let first = self.operand(operands[0], budget);
        match function {
            Function::Arithmetic(ArithmeticOp::Negate) => format!("-{first}"),
            Function::Arithmetic(op) => {
                let sign = [
                    "+", "-", "*", "/", "%", "-", "<<", ">>", ">>>", "&", "|", "^",
                ][op as usize];
                operands[1..].iter().fold(first, |text, it| {
                    format!("{text} {sign} {}", self.operand(*it, budget))
                })
            }
            Function::Convert => {
                let names = [
                    ("B", "byte"),
                    ("C", "char"),
                    ("S", "short"),
                    ("J", "long"),
                    ("F", "float"),
                    ("D", "double"),
                ];
                format!(
                    "({}) {first}",
                    names.iter().find(|it| it.0 == of).map_or("int", |it| it.1)
                )
            }
            Function::Named(name @ ("abs" | "min" | "max")) => {
                format!("Math.{name}({})", self.list(operands, budget))
            }
            Function::Named(name) => {
                format!("{first}.{name}({})", self.list(&operands[1..], budget))
            }
            Function::Size => format!("{first}.size()"),
            _ => format!("compare({})", self.list(operands, budget)),
        }
    }

    fn unknown(&self, origin: &Origin, budget: &mut usize) -> String {
        let numbered = |word: &str, nth: usize| match nth {
            0 => word.to_owned(),
            _ => format!("{word} of run {}", nth + 1),
        };
        match origin {
            Origin::Input(name) | Origin::Optional(name) => name.to_string(),
            Origin::Stored(at, 0) => self.place(at, budget),
            Origin::Stored(at, epoch) => {
                format!("{} after {}", self.place(at, budget), Self::run(epoch - 1))
            }
            Origin::Result(nth) => numbered("result", *nth),
            Origin::Thrown(nth) => numbered("exception", *nth),
            Origin::Throws(nth) => format!("{} throws", Self::run(*nth)),
            Origin::CommitFails(0) => "the commit fails".to_owned(),
            Origin::CommitFails(nth) => format!("the commit of {} fails", Self::run(*nth)),
            Origin::Fixed { name, operands } => match &operands[..] {
                [] if name.starts_with(|it: char| !it.is_lowercase()) => name.to_string(),
                [] if &**name == "currentThread" => "Thread.currentThread()".to_owned(),
                [] => format!("joinPoint.{name}()"),
                [first, rest @ ..] => format!(
                    "{}.{name}({})",
                    self.operand(*first, budget),
                    self.list(rest, budget)
                ),
            },
            Origin::Pure { name, operands } | Origin::Murky { name, operands }
                if name.is_empty() || name.contains(' ') =>
            {
                format!("{name} {}", self.list(operands, budget))
                    .trim()
                    .to_owned()
            }
            Origin::Pure { name, operands }
            | Origin::Murky { name, operands }
            | Origin::Unseen {
                name,
                operands,
                nth: 0,
            } => {
                format!("{name}({})", self.list(operands, budget))
            }
            Origin::Unseen {
                name,
                operands,
                nth,
            } => format!("{name}({}) #{}", self.list(operands, budget), nth + 1),
            Origin::Reading { name, advice, nth } => format!("{name}()#{}.{}", advice + 1, nth + 1),
            Origin::Fails(call) => format!("{} throws", self.spell(*call, budget)),
            Origin::Failure(call) => format!("what {} throws", self.spell(*call, budget)),
        }
    }
}
