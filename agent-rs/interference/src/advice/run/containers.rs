//! Models of the JDK's lists, maps, sets, atomics and thread locals.
//!
//! A map's entry is a location, and null means that it is absent. The order in which a map or a set
//! would iterate is not kept. The loggers' diagnostic context is one more map.

use pickglass_classfile::{ArithmeticOp, MemberRef};

use super::{Flow, Run};
use crate::advice::values::{Function, MDC, Node, OBJECT, Slot, Term};

const UNARY: &str = "(Ljava/lang/Object;)Ljava/lang/Object;";
const EQUALS: &str = "(Ljava/lang/Object;)Z";
const BINARY: &str = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";

const CONTEXTS: [&str; 4] = [
    "org/slf4j/MDC",
    "org/apache/logging/log4j/ThreadContext",
    "org/apache/log4j/MDC",
    "org/jboss/logging/MDC",
];

enum Kind {
    List,
    Set,
    Map,
    /// With the type of the one value that it holds.
    Cell(&'static str),
}

fn kind(class: &str) -> Option<Kind> {
    let ends = |endings: &[&str]| endings.iter().any(|it| class.ends_with(it));
    Some(match class {
        "java/lang/ThreadLocal" | "java/util/concurrent/atomic/AtomicReference" => {
            Kind::Cell(OBJECT)
        }
        _ if !class.starts_with("java/util/")
            || class.contains("Identity")
            || class.contains("Priority") =>
        {
            return None;
        }
        _ if ends(&["/AtomicInteger"]) => Kind::Cell("I"),
        _ if ends(&["/AtomicLong", "/LongAdder"]) => Kind::Cell("J"),
        _ if ends(&["/AtomicBoolean"]) => Kind::Cell("Z"),
        _ if ends(&[
            "List",
            "/Queue",
            "/Deque",
            "/ArrayDeque",
            "/ConcurrentLinkedQueue",
            "/Vector",
        ]) =>
        {
            Kind::List
        }
        _ if ends(&["Map"]) => Kind::Map,
        _ if ends(&["Set"]) && !ends(&["/BitSet"]) => Kind::Set,
        _ => return None,
    })
}

impl Run<'_, '_> {
    /// `None` where there is no model.
    pub(super) fn container_model(
        &mut self,
        callee: MemberRef,
        receiver: Term,
        operands: &[Term],
    ) -> Flow<Option<Term>> {
        match (callee.owner, callee.name) {
            (owner, name) if CONTEXTS.contains(&owner) => {
                let context = self.instance(MDC);
                let clears = matches!(name, "clearAll" | "clearMap");
                return self.map(if clears { "clear" } else { name }, context, operands);
            }
            ("java/util/Arrays", "asList") | ("java/util/List", "of") => {
                return self.new_list(callee.descriptor.starts_with("(["), operands);
            }
            _ => {}
        }
        let (Some(kind), Some(arguments)) = (
            kind(callee.owner),
            operands.get(1..).filter(|_| receiver != Term::NULL),
        ) else {
            return Ok(None);
        };
        match kind {
            Kind::Cell(of) => self.cell(callee, receiver, arguments, of),
            _ if callee.name == "<init>" => {
                Ok((!callee.descriptor.contains('L')).then_some(Term::NULL))
            }
            Kind::List => self.list(callee.name, receiver, arguments),
            Kind::Set => self.set(callee.name, receiver, arguments),
            Kind::Map => self.map(callee.name, receiver, arguments),
        }
    }

    fn new_list(&mut self, is_array: bool, operands: &[Term]) -> Flow<Option<Term>> {
        let elements = match is_array {
            true => self.elements(operands[0])?,
            false => Some(operands.to_vec()),
        };
        let Some(elements) = elements else {
            return Ok(None);
        };
        let list = self.create("java/util/List");
        for element in elements {
            self.list("add", list, &[element])?;
        }
        Ok(Some(list))
    }

    /// A new key stands for its contents, unless its class leaves `equals` to `Object`.
    pub(super) fn entry(&mut self, map: Term, key: Term, of: &str) -> Flow<Slot> {
        // That has it settled whether this is a map that was cleared.
        self.load(map, Slot::Emptied)?;
        let program = self.world.types.program;
        let has_identity = |class: &str| match program.class_named(class) {
            Some(own) => {
                (program.dispatch(&program.lineage(own), "equals", EQUALS)).is_none()
                    && super::calls::library_ancestor(program, class) == "java/lang/Object"
            }
            None => class == "java/lang/Object" || class.starts_with('['),
        };
        let key = match self.node(key) {
            Node::New { class, .. } if !has_identity(&class) => match self.frozen(key) {
                same if same == key => {
                    return Err(self.lost("has a key that other code may have changed"));
                }
                contents => contents,
            },
            _ => key,
        };
        Ok(Slot::Entry(key, of.into()))
    }

    /// What an entry holds when null was put there.
    pub(super) fn held_null(&mut self) -> Term {
        self.terms().add(Node::Constant {
            class: "java/lang/Object".into(),
            name: "a null value".into(),
        })
    }

    /// A value as an entry holds it. A run that finds a value to be null is made again, and then knows.
    pub(super) fn held(&mut self, value: Term) -> Term {
        match self.simple(value) {
            Term::NULL => self.held_null(),
            other => other,
        }
    }

    fn list(&mut self, name: &str, list: Term, arguments: &[Term]) -> Flow<Option<Term>> {
        let slot = Slot::Contents("Ljava/util/List;".into());
        let contents = self.load(list, slot.clone())?;
        let (start, mut added) = match self.node(contents) {
            Node::Added(start, added) => (start, added),
            _ => (contents, Vec::new()),
        };
        let size = match start {
            Term::NULL => self.terms().int(0),
            _ => self.terms().apply(Function::Size, vec![start], "I"),
        };
        let size = self.terms().sum(false, added.len() as i64, &[(size, 1)]);
        Ok(Some(match (name, arguments) {
            ("add" | "addLast" | "offer" | "offerLast", &[element]) => {
                added.push(element);
                let longer = self.terms().add(Node::Added(start, added));
                self.store(list, slot, longer).map(|()| self.truth(true))?
            }
            ("clear", []) => self.store(list, slot, Term::NULL).map(|()| Term::NULL)?,
            ("size", []) => size,
            ("isEmpty", []) => {
                let has_any = !added.is_empty() || self.is_true(size)?;
                self.truth(!has_any)
            }
            _ => return Ok(None),
        }))
    }

    fn set(&mut self, name: &str, set: Term, arguments: &[Term]) -> Flow<Option<Term>> {
        let (&[element], "add" | "remove" | "contains") = (arguments, name) else {
            return self.clear(name, set);
        };
        let slot = self.entry(set, element, "Z")?;
        let had = self.load(set, slot.clone())?;
        if name != "contains" {
            let has = self.truth(name == "add");
            self.store(set, slot, has)?;
        }
        Ok(Some(if name == "add" {
            self.terms().sum(false, 1, &[(had, -1)])
        } else {
            had
        }))
    }

    fn clear(&mut self, name: &str, object: Term) -> Flow<Option<Term>> {
        (name == "clear")
            .then(|| self.empty(object).map(|()| Term::NULL))
            .transpose()
    }

    fn map(&mut self, name: &str, map: Term, arguments: &[Term]) -> Flow<Option<Term>> {
        let Some((&key, rest)) = arguments.split_first() else {
            return self.clear(name, map);
        };
        let slot = self.entry(map, key, OBJECT)?;
        let held = self.load(map, slot.clone())?;
        let old = if held == self.held_null() {
            Term::NULL
        } else {
            held
        };
        let (new, result) = match (name, rest) {
            ("get", []) => return Ok(Some(old)),
            ("containsKey", []) => return self.is_null(held).map(|it| Some(self.truth(!it))),
            ("getOrDefault", &[other]) => {
                return Ok(Some(if self.is_null(held)? { other } else { old }));
            }
            ("remove", []) => (Term::NULL, old),
            ("put", &[value]) => (self.held(value), old),
            ("putIfAbsent", &[value]) => (
                if self.is_null(old)? {
                    self.held(value)
                } else {
                    old
                },
                old,
            ),
            ("computeIfAbsent" | "compute", &[_]) | ("merge", &[_, _]) => {
                let new = match (name, rest) {
                    ("compute", _) => self.call_lambda(rest[0], &[key, old], BINARY)?,
                    ("merge", _) if self.is_null(old)? => rest[0],
                    ("merge", _) => self.call_lambda(rest[1], &[old, rest[0]], BINARY)?,
                    _ if self.is_null(old)? => self.call_lambda(rest[0], &[key], UNARY)?,
                    _ => old,
                };
                (new, new)
            }
            _ => return Ok(None),
        };
        self.store(map, slot, new).map(|()| Some(result))
    }

    fn cell(
        &mut self,
        callee: MemberRef,
        cell: Term,
        arguments: &[Term],
        of: &str,
    ) -> Flow<Option<Term>> {
        let slot = Slot::Contents(of.into());
        let old = self.load(cell, slot.clone())?;
        let mut plus = |op, amount: Option<&Term>| {
            let terms = self.terms();
            let amount = amount
                .copied()
                .unwrap_or_else(|| terms.sum(of == "J", 1, &[]));
            terms.apply(Function::Arithmetic(op), vec![old, amount], of)
        };
        let new = match (callee.name, arguments) {
            ("get" | "sum", []) => return Ok(Some(old)),
            ("intValue" | "longValue", []) => {
                return Ok(Some(
                    self.terms().convert(old, super::calls::result_type(callee)),
                ));
            }
            ("<init>", []) => old,
            ("<init>" | "set" | "lazySet" | "getAndSet", &[value]) => value,
            (
                "incrementAndGet" | "getAndIncrement" | "increment" | "addAndGet" | "getAndAdd"
                | "add",
                _,
            ) => plus(ArithmeticOp::Add, arguments.first()),
            ("decrementAndGet" | "getAndDecrement" | "decrement", []) => {
                plus(ArithmeticOp::Subtract, None)
            }
            ("accumulateAndGet" | "getAndAccumulate", &[value, function]) => {
                self.call_lambda(function, &[old, value], &format!("({of}{of}){of}"))?
            }
            ("updateAndGet" | "getAndUpdate", &[function]) => {
                self.call_lambda(function, &[old], &format!("({of}){of}"))?
            }
            ("remove", []) => self.pure("initialValue", &[cell], of),
            _ => return Ok(None),
        };
        self.store(cell, slot, new)?;
        Ok(Some(if callee.name.starts_with("getAnd") {
            old
        } else {
            new
        }))
    }
}
