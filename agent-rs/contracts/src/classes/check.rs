//! Checks a diagram's types and messages against the classes.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_classfile::MethodDescriptor;

use super::names::dotted;
use super::signature::is_primitive_name;
use super::watches::{Kind, Watches};
use super::{Classes, Member};
use crate::contract::{Action, Call, Contract, Piece, Value};
use crate::fault::{Fault, Result};
use crate::java;
use crate::library::arguments;

/// What the classes add to a diagram.
#[derive(Debug, Default)]
pub struct Checked {
    /// For each lifeline, its class, if it needs one and has one.
    pub types: Vec<Option<String>>,
    /// For each lifeline, whether the diagram's Java reads it.
    pub are_read: Vec<bool>,
    /// By a call's step.
    pub targets: BTreeMap<usize, Target>,
    /// By a return's step, the class of its exception.
    pub exceptions: BTreeMap<usize, String>,
    /// By a piece that stores a value, that value's primitive type.
    pub primitives: BTreeMap<usize, &'static str>,
}

/// The methods that a message can mean.
#[derive(Debug)]
pub struct Target {
    pub kind: Kind,
    pub signatures: BTreeSet<u32>,
    descriptors: Vec<String>,
}

pub fn check(contract: &Contract, classes: &Classes, watches: &mut Watches) -> Result<Checked> {
    let mut checked = Checked::default();
    let read = BTreeSet::from_iter(contract.java().flat_map(|it| java::names(&it.text)));
    for (at, lifeline) in contract.lifelines.iter().enumerate() {
        let is_read = read.contains(lifeline.name.as_str());
        let is_called = contract.calls().any(|(_, call)| call.receiver == at);
        let written = &lifeline.type_name;
        let is_class = !is_primitive_name(written) && !written.ends_with(']');
        let resolved = || classes.resolve(written, &contract.imports, lifeline.line);
        checked
            .types
            .push(match is_called || is_class && at < contract.parameters {
                true => Some(resolved()?),
                // One that only sends may be a person, whose name is that of a variable by chance.
                false => resolved().ok().filter(|_| is_class),
            });
        let has_type = checked.types[at].is_some() || at < contract.parameters;
        if is_class
            && !has_type
            && (lifeline.is_given || written.contains('.') && !written.contains(' '))
        {
            resolved()?;
        }
        checked.are_read.push(is_read && has_type);
    }
    for (at, step) in contract.steps.iter().enumerate() {
        match &step.action {
            Action::Call(call) => {
                let class = checked.types[call.receiver]
                    .clone()
                    .expect("a receiver has a class");
                let target = target(call, &class, step.line, classes, watches)?;
                for (position, value) in call.arguments.iter().enumerate() {
                    let types = target
                        .parsed()
                        .map(|it| it.parameters().nth(position).map(|it| it.descriptor()));
                    checked.note_type(*value, types);
                }
                checked.targets.insert(at, target);
            }
            Action::Return(answer) => match &answer.throws {
                Some(written) => {
                    let class = classes.resolve(written, &contract.imports, step.line)?;
                    if classes
                        .lineage(&class)
                        .iter()
                        .all(|it| it.name != "java/lang/Throwable")
                    {
                        return Err(
                            Fault::new(step.line, format!("`{written}` is no exception"))
                                .on(written),
                        );
                    }
                    checked.exceptions.insert(at, class);
                }
                None => checked.check_result(answer.call, answer.value, step.line)?,
            },
            _ => {}
        }
    }
    Ok(checked)
}

impl Checked {
    fn check_result(&mut self, call: usize, value: Value, line: u32) -> Result<()> {
        let target = &self.targets[&call];
        let results = Vec::from_iter(
            target
                .parsed()
                .map(|it| it.result().map(|it| it.descriptor().to_owned())),
        );
        if value != Value::Any
            && target.kind != Kind::Creation
            && results.iter().all(Option::is_none)
        {
            return Err(
                Fault::new(line, "this method returns no value").with_help("leave the label out")
            );
        }
        self.note_type(value, results.iter().map(Option::as_deref));
        Ok(())
    }

    /// With the value's type known, the compiler can check the variable that it goes to.
    fn note_type<'a>(&mut self, value: Value, types: impl Iterator<Item = Option<&'a str>>) {
        let types =
            BTreeSet::from_iter(types.map(|it| it.and_then(pickglass_program::primitive_name)));
        if let (Value::Store(piece), [Some(only)]) = (value, &Vec::from_iter(types)[..]) {
            self.primitives.insert(piece, only);
        }
    }
}

impl Target {
    fn parsed(&self) -> impl Iterator<Item = MethodDescriptor<'_>> {
        self.descriptors
            .iter()
            .filter_map(|it| MethodDescriptor::parse(it))
    }
}

fn target(
    call: &Call,
    class: &str,
    line: u32,
    classes: &Classes,
    watches: &mut Watches,
) -> Result<Target> {
    let (name, shown) = (call.method.as_str(), dotted(class));
    let owners = match call.is_creation() {
        true => watches
            .subtypes(class, classes)
            .iter()
            .filter_map(|it| classes.get(it))
            .collect(),
        false => classes.lineage(class),
    };
    let all = || {
        owners
            .iter()
            .flat_map(|owner| owner.methods.iter().map(move |it| (owner, it)))
    };
    let named = Vec::from_iter(all().filter(|(_, method)| method.name == name));
    let count = |it: &Member| {
        MethodDescriptor::parse(&it.descriptor).map_or(0, |it| it.parameters().count())
    };
    let mut fitting = Vec::from_iter(named.iter().filter(|it| call.takes(count(it.1))));
    if named.is_empty() && call.is_creation() {
        return Err(Fault::new(
            line,
            format!("the project creates no `{shown}` with `new`"),
        ));
    } else if named.is_empty() {
        let known = all()
            .map(|it| it.1.name.as_str())
            .filter(|it| !it.contains(['<', '$']));
        return Err(Fault::unknown(
            line,
            format!("`{shown}` has no method `{name}`"),
            name,
            known,
        ));
    } else if fitting.is_empty() {
        let counts = BTreeSet::from_iter(named.iter().map(|it| count(it.1)));
        let takes = Vec::from_iter(counts.into_iter().map(arguments)).join(" or ");
        let method = if call.is_creation() {
            format!("new {shown}")
        } else {
            format!("{shown}.{name}")
        };
        let title = format!("`{method}` takes {takes}, not {}", call.arguments.len());
        return Err(Fault::new(line, title).with_help("`..` stands for any arguments"));
    }
    let is_static = fitting.iter().all(|it| it.1.access.is_static());
    fitting.retain(|it| it.1.access.is_static() == is_static);
    let kind = match is_static {
        true => Kind::Static,
        false if call.is_creation() => Kind::Creation,
        false => Kind::Instance,
    };
    let mut signatures = BTreeSet::new();
    for (owner, method) in &fitting {
        let owner = if kind == Kind::Instance {
            class
        } else {
            &owner.name
        };
        signatures.insert(watches.add(kind, owner, name, count(method), classes));
    }
    let descriptors = fitting.iter().map(|it| it.1.descriptor.clone()).collect();
    Ok(Target {
        kind,
        signatures,
        descriptors,
    })
}

impl Contract {
    /// All of its Java but the imports.
    pub(crate) fn java(&self) -> impl Iterator<Item = &java::Java> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::EndOfScope => None,
            Piece::Variables(it) | Piece::Block(it) | Piece::Guard(it) => Some(it),
            Piece::Value(it) | Piece::Arguments(it) | Piece::Store(it) => Some(it),
        })
    }
}
