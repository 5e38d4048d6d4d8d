//! Models of the JDK's lists, maps, sets, atomics and thread locals.
//!
//! A map's entry is a location, and null means that it is absent. The order in which a map or a set
//! would iterate is not kept.

use pickglass_classfile::{ArithmeticOp, MemberRef};

use super::{Flow, Run};
use crate::advice::values::{Function, Node, OBJECT, Slot, Term};

const UNARY: &str = "(Ljava/lang/Object;)Ljava/lang/Object;";
const BINARY: &str = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";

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
            return Ok(None);
        };
        let slot = Slot::Entry(element, "Z".into());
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

    fn map(&mut self, name: &str, map: Term, arguments: &[Term]) -> Flow<Option<Term>> {
        let Some((&key, rest)) = arguments.split_first() else {
            return Ok(None);
        };
        let slot = Slot::Entry(key, OBJECT.into());
        let old = self.load(map, slot.clone())?;
        let (new, result) = match (name, rest) {
            ("get", []) => return Ok(Some(old)),
            ("containsKey", []) => return self.is_null(old).map(|it| Some(self.truth(!it))),
            ("getOrDefault", &[other]) => {
                return Ok(Some(if self.is_null(old)? { other } else { old }));
            }
            ("remove", []) => (Term::NULL, old),
            ("put", &[value]) => (value, old),
            ("putIfAbsent", &[value]) => (if self.is_null(old)? { value } else { old }, old),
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
