//! Making strings, and logging them. A log is known by what is in it, and not by its order.

use pickglass_classfile::{Constant, FieldType, MemberRef, MethodDescriptor};

use super::calls::result_type;
use super::library::is_throwable;
use super::{Flow, Run, Writes};
use crate::advice::values::{Function, MDC, Node, OBJECT, Origin, STRING, Slot, Term, class_of};

const LOGGERS: [&str; 8] = [
    "org/slf4j/Logger",
    "java/util/logging/Logger",
    "java/lang/System$Logger",
    "org/apache/logging/log4j/Logger",
    "org/apache/log4j/Logger",
    "org/apache/commons/logging/Log",
    "org/jboss/logging/Logger",
    "com/jcabi/log/Logger",
];

const FACTORIES: [&str; 3] = ["getLogger", "getLog", "getFormatterLogger"];

const LEVELS: [&str; 14] = [
    "trace", "debug", "info", "warn", "warning", "error", "fatal", "severe", "config", "fine",
    "finer", "finest", "log", "entering",
];

impl Run<'_, '_> {
    /// `None` where there is no model.
    pub(super) fn text_model(
        &mut self,
        callee: MemberRef,
        receiver: Term,
        operands: &[Term],
        parameters: &[FieldType],
    ) -> Flow<Option<Term>> {
        let MemberRef { owner, name, .. } = callee;
        let (of, arguments) = (
            result_type(callee),
            &operands[operands.len() - parameters.len()..],
        );
        let is_builder = matches!(owner, "java/lang/StringBuilder" | "java/lang/StringBuffer");
        let is_console = matches!(self.world.terms.origin(receiver),
            Some(Origin::Stored(at, _)) if matches!(&at.slot, Slot::Field { class, .. } if &**class == "java/lang/System"));
        let is_logger = LOGGERS.contains(&owner);
        let contents = Slot::Contents(STRING.into());
        let only = parameters
            .first()
            .map(|it| it.descriptor())
            .filter(|it| parameters.len() == 1 && *it != "[C");
        Ok(Some(match (name, only) {
            ("<init>", _) if is_builder => {
                let start = match only {
                    Some(of) if of.len() > 1 => self.show(arguments[0], of)?,
                    _ => self.terms().text(""),
                };
                self.store(receiver, contents, start).map(|()| Term::NULL)?
            }
            ("append", Some(of)) if is_builder => {
                let pieces = [
                    self.load(receiver, contents.clone())?,
                    self.show(arguments[0], of)?,
                ];
                let joined = self.terms().join(&pieces);
                self.store(receiver, contents, joined).map(|()| receiver)?
            }
            ("length", _) if is_builder => {
                let text = vec![self.load(receiver, contents)?];
                self.terms().apply(Function::Named("length"), text, of)
            }
            ("toString", None) if parameters.is_empty() => {
                self.show(receiver, &format!("L{owner};"))?
            }
            ("toString" | "deepToString", Some(_)) if owner == "java/util/Arrays" => {
                let shown = self.spread(arguments, parameters)?;
                let separator = self.terms().text(", ");
                let mut pieces =
                    Vec::from_iter(shown.into_iter().flat_map(|it| [separator, it]).skip(1));
                pieces.insert(0, self.terms().text("["));
                pieces.push(self.terms().text("]"));
                self.terms().join(&pieces)
            }
            ("valueOf" | "toString", Some(own)) if of == STRING && owner.starts_with("java/") => {
                self.show(arguments[0], own)?
            }
            ("concat", Some(own)) if owner == "java/lang/String" => {
                let pieces = [self.show(receiver, STRING)?, self.show(arguments[0], own)?];
                self.terms().join(&pieces)
            }
            ("format" | "formatted", _) if owner == "java/lang/String" => {
                let mut shown = Vec::from_iter((name == "formatted").then_some(receiver));
                shown.extend(self.spread(arguments, parameters)?);
                self.fill(&shown, &["%s", "%d"])
                    .unwrap_or_else(|| self.pure("format", &shown, STRING))
            }
            ("flush", _) if is_console => Term::NULL,
            ("print" | "println" | "printf" | "format", _) if is_console => {
                self.spread(arguments, parameters)
                    .map(|it| self.log("", &it))?;
                receiver
            }
            ("printStackTrace", _) if parameters.is_empty() && is_throwable(owner) => {
                self.show(receiver, OBJECT).map(|it| self.log("", &[it]))?
            }
            _ if is_logger && LEVELS.contains(&name) => self
                .spread(arguments, parameters)
                .map(|it| self.log(&format!("{name}: "), &it))?,
            _ if is_logger && of == "Z"
                || FACTORIES.contains(&name) && LOGGERS.iter().any(|it| of.contains(it)) =>
            {
                self.fixed(callee, operands)?
            }
            _ => return Ok(None),
        }))
    }

    fn log(&mut self, level: &str, shown: &[Term]) -> Term {
        let message = self.fill(shown, &["{}", "%s", "%d"]).unwrap_or_else(|| {
            let separator = self.terms().text(" | ");
            let pieces = Vec::from_iter(shown.iter().flat_map(|it| [separator, *it]).skip(1));
            self.terms().join(&pieces)
        });
        let mut pieces = vec![self.terms().text(level), message];
        if !level.is_empty() {
            pieces.extend(self.context());
        }
        let line = self.terms().join(&pieces);
        let line = self.simple(line);
        self.logs.push(line);
        Term::NULL
    }

    /// What advice has done to the diagnostic context, which a logger's layout may put in each line.
    fn context(&mut self) -> Vec<Term> {
        let (context, mut pieces) = (self.instance(MDC), Vec::new());
        for (at, value) in self
            .writes()
            .into_iter()
            .filter(|it| it.0.object == context)
        {
            let terms = self.terms();
            let entry = at.slot.key().map(|key| {
                [key, value].map(|it| terms.apply(Function::Spell('L'), vec![it], STRING))
            });
            match entry {
                Some([key, value]) => {
                    pieces.extend([
                        terms.text(" [MDC "),
                        key,
                        terms.text("="),
                        value,
                        terms.text("]"),
                    ]);
                }
                None => pieces.push(terms.text(" [MDC cleared]")),
            }
        }
        pieces.extend(self.spoiler(context));
        pieces
    }

    /// A constant format with its values put in, if it has just as many of these marks and no others.
    fn fill(&mut self, shown: &[Term], marks: &[&str]) -> Option<Term> {
        let (format, values) = shown.split_first()?;
        let Node::Text(format) = self.node(*format) else {
            return None;
        };
        let marked = marks.iter().fold(format.replace("%n", "\n"), |text, mark| {
            text.replace(mark, "\0")
        });
        let texts = Vec::from_iter(marked.split('\0'));
        (texts.len() == values.len() + 1 && !marked.contains('%')).then(|| {
            let texts = Vec::from_iter(texts.iter().map(|it| self.terms().text(it)));
            let rest = values
                .iter()
                .zip(&texts[1..])
                .flat_map(|(value, text)| [*value, *text]);
            self.terms()
                .join(&Vec::from_iter([texts[0]].into_iter().chain(rest)))
        })
    }

    /// Each argument as a string. An array of objects gives its elements, and a supplier its result.
    fn spread(&mut self, arguments: &[Term], parameters: &[FieldType]) -> Flow<Vec<Term>> {
        let mut shown = Vec::new();
        for (&argument, of) in arguments.iter().zip(parameters) {
            let elements = of
                .descriptor()
                .starts_with("[L")
                .then(|| self.elements(argument));
            match (elements.transpose()?.flatten(), self.node(argument)) {
                (Some(elements), _) => {
                    for element in elements {
                        shown.push(self.show(element, OBJECT)?);
                    }
                }
                (_, Node::Lambda { .. }) => {
                    let supplied = self.call_lambda(argument, &[], &format!("(){OBJECT}"))?;
                    shown.push(self.show(supplied, OBJECT)?);
                }
                _ => shown.push(self.show(argument, of.descriptor())?),
            }
        }
        Ok(shown)
    }

    pub(super) fn concatenate(
        &mut self,
        recipe: &[Constant],
        values: &[Term],
        of: MethodDescriptor,
    ) -> Flow<Term> {
        let [Constant::String(text), constants @ ..] = recipe else {
            return Err(self.unreadable());
        };
        let (mut values, mut constants) = (values.iter().zip(of.parameters()), constants.iter());
        let mut pieces = Vec::new();
        for part in text.split_inclusive(['\u{1}', '\u{2}']) {
            pieces.push(self.terms().text(part.trim_end_matches(['\u{1}', '\u{2}'])));
            if let Some((value, of)) = part.ends_with('\u{1}').then(|| values.next()).flatten() {
                pieces.push(self.show(*value, of.descriptor())?);
            } else if let Some(constant) =
                part.ends_with('\u{2}').then(|| constants.next()).flatten()
            {
                pieces.push(self.load_constant(*constant)?);
            }
        }
        let joined = self.terms().join(&pieces);
        self.bounded(joined)
    }

    /// As `String.valueOf` would. A `toString` is taken to write nothing.
    fn show(&mut self, value: Term, of: &str) -> Flow<Term> {
        let value = self.simple(value);
        let own = self.world.terms.descriptor(value);
        let spell = |run: &mut Self, kind, value| {
            run.terms()
                .apply(Function::Spell(kind), vec![value], STRING)
        };
        Ok(match self.world.terms[value].clone() {
            _ if of.len() == 1 => spell(self, char::from(of.as_bytes()[0]), value),
            Node::Boxed(kind, inner) => spell(self, kind, inner),
            Node::Apply { .. } if &*own == STRING => value,
            _ if value == Term::NULL || self.is_value(value) => spell(self, 'L', value),
            _ if [of, &own].iter().any(|it| {
                matches!(
                    *it,
                    "Ljava/lang/StringBuilder;" | "Ljava/lang/StringBuffer;"
                )
            }) =>
            {
                self.load(value, Slot::Contents(STRING.into()))?
            }
            Node::JoinPoint(_) => self.terms().unknown(
                Origin::Fixed {
                    name: "toString".into(),
                    operands: Vec::new(),
                },
                STRING,
            ),
            Node::Unknown {
                origin: Origin::Fixed { .. } | Origin::Reading { .. },
                ..
            } => self.terms().add(Node::Shown {
                object: value,
                writes: Vec::new(),
                epoch: 0,
            }),
            node => {
                let is_settled = matches!(
                    node,
                    Node::Unknown {
                        origin: Origin::Thrown(_),
                        ..
                    }
                );
                let shown = Node::Shown {
                    object: self.frozen(value),
                    writes: self.shown_writes(value),
                    epoch: if is_settled { 0 } else { self.epoch() },
                };
                self.terms().add(shown)
            }
        })
    }

    /// The writes that an object's `toString`, or an exception's `getMessage`, may read.
    pub(super) fn shown_writes(&mut self, object: Term) -> Writes {
        let mut writes = self.writes();
        let (types, terms) = (self.world.types, &self.world.terms);
        let is_exception = |class: &str| {
            is_throwable(class) || types.is_subtype(class, "java/lang/Throwable") == Some(true)
        };
        let shows_exception = is_exception(class_of(&terms.descriptor(object)));
        writes.retain(|(at, _)| match &at.slot {
            Slot::Field { class, .. } if shows_exception => {
                is_exception(class) && types.may_be_shown(at, terms)
            }
            _ if shows_exception => false,
            _ => self.root(at.object) == self.root(object) || types.may_be_shown(at, terms),
        });
        writes
    }

    /// The aspect that an object was reached from, or null for a class. `None` for any other.
    fn root(&self, mut object: Term) -> Option<Term> {
        while let Some(Origin::Stored(holder, _)) = self.world.terms.origin(object) {
            object = holder.object;
        }
        matches!(self.world.terms[object], Node::Null | Node::Constant { .. }).then_some(object)
    }
}
