//! Models of the JDK's common methods and of the weaver's runtime.

use pickglass_classfile::{FieldType, MemberRef, MethodDescriptor};

use super::calls::result_type;
use super::{Flow, Run};
use crate::advice::values::{
    Function, Node, OBJECT, Origin, Question, STRING, Slot, Term, class_of, unboxed,
};

/// Their objects never change, so their methods are functions.
const IMMUTABLE: [&str; 9] = [
    "java/lang/String",
    "java/nio/charset/Charset",
    "java/util/Locale",
    "java/lang/Math",
    "java/lang/Enum",
    "java/math/",
    "java/time/",
    "java/util/UUID",
    "java/util/concurrent/TimeUnit",
];

/// Each gives another value every time, and nothing else hangs on it.
const READINGS: [&str; 7] = [
    "java/lang/System.nanoTime",
    "java/lang/System.currentTimeMillis",
    "java/lang/Math.random",
    "java/util/UUID.randomUUID",
    "java/lang/Thread.sleep",
    "java/util/concurrent/TimeUnit.sleep",
    "org/springframework/util/StopWatch.",
];

/// What these objects say of the program is the same throughout a call.
const MIRRORS: [&str; 3] = ["java/lang/Class", "java/lang/reflect/", "org/aspectj/lang/"];

/// A name that ends with a slash stands for a package and those below it.
fn is_among(class: &str, names: &[&str]) -> bool {
    (names.iter()).any(|it| class == *it || it.ends_with('/') && class.starts_with(it))
}

fn is_immutable(descriptor: &str) -> bool {
    let class = class_of(descriptor);
    descriptor.len() == 1 || unboxed(class).is_some() || is_among(class, &IMMUTABLE)
}

impl Run<'_, '_> {
    /// `None` where there is no model. `receiver` is null for a static method.
    pub(super) fn model(
        &mut self,
        callee: MemberRef,
        receiver: Term,
        operands: &[Term],
    ) -> Flow<Option<Term>> {
        let MemberRef { owner, name, .. } = callee;
        let (of, full_name) = (result_type(callee), format!("{owner}.{name}"));
        let [first, last] =
            [operands.first(), operands.last()].map(|it| it.copied().unwrap_or(Term::NULL));
        let parameters = Vec::from_iter(
            MethodDescriptor::parse(callee.descriptor)
                .into_iter()
                .flat_map(|it| it.parameters()),
        );
        let takes_primitive = matches!(&parameters[..], [only] if only.descriptor().len() == 1);
        let is_boxing = owner.ends_with("/runtime/internal/Conversions")
            || unboxed(owner).is_some()
            || owner == "java/lang/Number";
        let is_fact = matches!(
            self.world.terms.origin(receiver),
            Some(Origin::Fixed { .. })
        ) && !self.is_value(receiver);
        let reflects = matches!(owner, "java/lang/reflect/Field" | "java/lang/reflect/Array")
            && callee.descriptor.starts_with(&format!("({OBJECT}"));
        Ok(Some(match name {
            "<init>" if owner == "java/lang/Object" || owner == "java/lang/Record" => Term::NULL,
            "<init>" if is_throwable(owner) => self.construct_exception(&parameters, operands)?,
            "getMessage" | "getLocalizedMessage" if is_throwable(owner) => {
                match Vec::from_iter(self.shown_writes(receiver).into_iter().map(|it| it.1)) {
                    written if written.is_empty() => {
                        self.load(receiver, detail("message", STRING))?
                    }
                    written => self.murky(name, [&[receiver], &written[..]].concat(), of),
                }
            }
            "getCause" if is_throwable(owner) => self.load(receiver, detail("cause", of))?,
            "voidObject" if is_boxing => Term::NULL,
            _ if is_boxing
                && takes_primitive
                && (name == "valueOf" || name.ends_with("Object")) =>
            {
                self.boxed(last, parameters[0].descriptor())
            }
            _ if is_boxing && name.ends_with("Value") && !name.starts_with("get") => self.unboxed(
                first,
                FieldType::parse(of).ok_or_else(|| self.unreadable())?,
            ),
            "sum" if is_boxing => self.terms().apply(
                Function::Arithmetic(pickglass_classfile::ArithmeticOp::Add),
                operands.to_vec(),
                of,
            ),
            "requireNonNull" if owner == "java/util/Objects" => match self.is_null(first)? {
                true => return Err(self.raise("NullPointerException")),
                false => first,
            },
            "isNull" | "nonNull" if owner == "java/util/Objects" => self
                .is_null(first)
                .map(|it| self.truth(it == (name == "isNull")))?,
            "equals"
                if operands.len() == 2
                    && (self.is_value(first)
                        || self.is_value(last)
                        || matches!(owner, "java/lang/String" | "java/lang/Enum")
                        || is_boxing) =>
            {
                self.holds(Question::Same(first, last))
                    .map(|it| self.truth(it))?
            }
            "ordinal" if owner == "java/lang/Enum" => {
                let class = self.world.terms.descriptor(receiver);
                return self.ordinal(receiver, class_of(&class));
            }
            "clone" if owner.starts_with("[L") => {
                return self.elements(first)?.map(|it| self.array(&it)).transpose();
            }
            "isValid" if owner.starts_with("org/aspectj/runtime/") => {
                self.pure("is in the control flow of", &[receiver], of)
            }
            "inc" | "dec" if owner.starts_with("org/aspectj/runtime/") => {
                return Err(self.lost("calls code that starts a `cflow`"));
            }
            // With one thread, a lock is always free.
            "lock" | "unlock" if owner.starts_with("java/util/concurrent/locks/") => Term::NULL,
            "<init>" if owner == "java/util/Date" && parameters.is_empty() => {
                let now = self.reading("System.currentTimeMillis", "J");
                self.store(receiver, Slot::Contents("J".into()), now)
                    .map(|()| Term::NULL)?
            }
            _ if READINGS.iter().any(|it| full_name.starts_with(it))
                || name == "now" && owner.starts_with("java/time/") =>
            {
                let class = owner.rsplit('/').next().unwrap_or(owner);
                self.reading(&format!("{class}.{name}"), of)
            }
            _ => {
                if let Some(result) = self.text_model(callee, receiver, operands, &parameters)? {
                    result
                } else if reflects {
                    return Ok(None);
                } else if is_fact && of != "V" && !matches!(name, "invoke" | "newInstance" | "get")
                    || is_among(owner, &MIRRORS)
                        && (name.len() > 3 && name.starts_with("get") || name.starts_with("is"))
                    || name == "getClass"
                    || full_name == "java/lang/Thread.currentThread"
                {
                    self.fixed(callee, operands)?
                } else if (is_boxing || is_among(owner, &IMMUTABLE))
                    && self.is_function(callee, operands, &parameters)
                {
                    self.function(callee, operands)
                } else {
                    return self.container_model(callee, receiver, operands);
                }
            }
        }))
    }

    fn reading(&mut self, name: &str, of: &str) -> Term {
        let (name, advice, nth) = (name.into(), self.advice, self.next_count());
        self.terms()
            .unknown(Origin::Reading { name, advice, nth }, of)
    }

    /// Whether it is a string or a boxed primitive, which are told apart by what they hold.
    pub(super) fn is_value(&self, term: Term) -> bool {
        let descriptor = self.world.terms.descriptor(term);
        &*descriptor == STRING || unboxed(class_of(&descriptor)).is_some()
    }

    /// Parsing is there to fail, and an array or a list may be written.
    fn is_function(&self, callee: MemberRef, operands: &[Term], parameters: &[FieldType]) -> bool {
        let mut arguments = operands.iter().rev().zip(parameters.iter().rev());
        let is_steady = arguments.all(|(it, of)| {
            is_immutable(of.descriptor()) || is_immutable(&self.world.terms.descriptor(*it))
        });
        let is_plain = |it: &Term| {
            !matches!(
                self.world.terms[*it],
                Node::Lambda { .. } | Node::New { .. }
            )
        };
        (is_steady || matches!(callee.name, "equals" | "compareTo"))
            && !callee.name.starts_with("parse")
            && !matches!(callee.name, "fromString" | "decode")
            && !callee.name.ends_with("Exact")
            && !callee.descriptor.ends_with('V')
            && (callee.name != "valueOf" || !callee.descriptor.contains(&format!("{STRING})")))
            && operands.iter().all(is_plain)
    }

    fn function(&mut self, callee: MemberRef, operands: &[Term]) -> Term {
        let of = result_type(callee);
        let is_known = matches!(callee.owner, "java/lang/String" | "java/lang/Math");
        let is_plain_locale = matches!(operands.last().and_then(|it| self.world.terms.origin(*it)),
            Some(Origin::Stored(at, _)) if matches!(&at.slot, Slot::Field { class, name, .. }
                if &**class == "java/util/Locale" && matches!(&**name, "ROOT" | "ENGLISH" | "US")));
        let operands = match callee.descriptor.contains("Locale") {
            true if is_plain_locale && callee.name.ends_with("Case") => vec![operands[0]],
            true => return self.pure(callee.name, operands, of),
            false => operands.to_vec(),
        };
        match Function::named(callee.name).filter(|_| is_known) {
            Some(function) => self.terms().apply(function, operands, of),
            None => self.pure(callee.name, &operands, of),
        }
    }

    fn construct_exception(&mut self, parameters: &[FieldType], operands: &[Term]) -> Flow<Term> {
        for (index, (of, &value)) in parameters.iter().zip(&operands[1..]).enumerate() {
            let slot = match of.descriptor() {
                STRING if index == 0 => detail("message", STRING),
                of if is_throwable(class_of(of)) => detail("cause", "Ljava/lang/Throwable;"),
                of => detail(&format!("detail {index}"), of),
            };
            self.store(operands[0], slot, value)?;
        }
        Ok(Term::NULL)
    }
}

/// By the convention of names, since the JDK's classes are not at hand.
pub(super) fn is_throwable(class: &str) -> bool {
    ["Exception", "Error", "/Throwable"]
        .iter()
        .any(|it| class.ends_with(it))
}

fn detail(name: &str, of: &str) -> Slot {
    Slot::Field {
        class: "java/lang/Throwable".into(),
        name: name.into(),
        of: of.into(),
    }
}
