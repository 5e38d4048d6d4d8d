//! The fields and accessors of the classes that this JVM has loaded, for resolving links.

use pickglass_classfile::{ClassFile, InvokeKind, MemberRef, MethodDescriptor};
use pickglass_program::{Accessor, Route, is_state_field};
use rustc_hash::FxHashMap;

use super::numbering::VariableNumber;
use super::{LoaderId, Role};

/// Bounds the classes and accessors that one link may pass through, should they form a cycle.
const MAX_STEPS: usize = 1000;

/// A field or an accessor, as an instruction names it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Reference {
    owner: String,
    name: String,
    descriptor: String,
    /// Whether the object is the first argument of a static method.
    is_static_call: bool,
}

impl Reference {
    pub fn new(member: MemberRef, route: Option<Route>) -> Self {
        Reference {
            owner: member.owner.to_owned(),
            name: member.name.to_owned(),
            descriptor: member.descriptor.to_owned(),
            is_static_call: route == Some(Route::Accessor(InvokeKind::Static)),
        }
    }

    /// The class of which the verifier knows the object to be an instance.
    pub fn receiver(&self) -> Option<&str> {
        match self.is_static_call {
            true => MethodDescriptor::parse(&self.descriptor)?
                .parameters()
                .next()?
                .class_name(),
            false => Some(&self.owner),
        }
    }
}

enum Member {
    /// A constant, or a field of a class that is not measured. It may hide a variable.
    Untracked,
    Variable(VariableNumber, Option<u32>),
    /// An accessor: what it leads to and, if that is the field, whether it reads and writes it.
    Accessor(Reference, Option<(bool, bool)>),
}

struct LoadedClass {
    loader: Option<LoaderId>,
    /// Interfaces before the superclass, as in JVMS 5.4.3.2.
    parents: Vec<String>,
    members: FxHashMap<String, Vec<(String, Member)>>,
}

pub enum Storage<'a> {
    Class(&'a str),
    Implementor,
    Cell(u32),
}

pub struct Found<'a> {
    pub variable: VariableNumber,
    pub field: &'a str,
    pub storage: Storage<'a>,
    /// For an accessor, whether it reads and whether it writes.
    pub mode: Option<(bool, bool)>,
}

#[derive(Default)]
pub struct Registry {
    classes: FxHashMap<String, Vec<LoadedClass>>,
    variables: FxHashMap<(String, String), VariableNumber>,
    cells: u32,
    /// By the name of an accessor of an inter-type field on an interface: some class that has it.
    implementors: FxHashMap<String, String>,
}

impl Registry {
    pub fn add(&mut self, class: &ClassFile, role: Role, loaders: &[LoaderId]) {
        let loader = loaders.first().copied();
        // A class that is defined again keeps its fields and methods, so also its cells.
        if self
            .class(class.name(), loaders)
            .is_some_and(|(_, known)| known.loader == loader)
        {
            return;
        }
        let mut members: FxHashMap<String, Vec<(String, Member)>> = FxHashMap::default();
        let mut add = |name: &str, descriptor: &str, member| {
            members
                .entry(name.to_owned())
                .or_default()
                .push((descriptor.to_owned(), member));
        };
        let mut shared_names = FxHashMap::default();
        for method in class.methods() {
            let (next, mode) = match Accessor::of(method) {
                Some(Accessor::Field {
                    field,
                    reads,
                    writes,
                }) => (field, Some((reads, writes))),
                Some(Accessor::Forward(next)) => (next, None),
                None => continue,
            };
            if mode.is_some() && !method.access().is_static() {
                self.implementors
                    .insert(method.name().to_owned(), class.name().to_owned());
                shared_names.entry(next.name).or_insert(method.name());
            }
            let member = Member::Accessor(Reference::new(next, None), mode);
            add(method.name(), method.descriptor(), member);
        }
        for field in class.fields() {
            let mut member = Member::Untracked;
            if role != Role::Bystander && is_state_field(field) {
                // The implementors of an interface share the writes of its inter-type field.
                let shared = shared_names
                    .get(field.name())
                    .and_then(|name| name.split_once("et$"));
                let scope = shared.map_or(class.name(), |(_, suffix)| suffix);
                let next = VariableNumber(self.variables.len() as u32);
                let key = (scope.to_owned(), field.name().to_owned());
                let cell = field.access().is_static().then_some(self.cells);
                self.cells += u32::from(cell.is_some());
                member = Member::Variable(*self.variables.entry(key).or_insert(next), cell);
            }
            add(field.name(), field.descriptor(), member);
        }
        let parents = class.interfaces().chain(class.super_name());
        let loaded = LoadedClass {
            loader,
            parents: parents.map(str::to_owned).collect(),
            members,
        };
        self.classes
            .entry(class.name().to_owned())
            .or_default()
            .push(loaded);
    }

    /// Of several classes with one name, that of the nearest loader; failing that, the latest.
    fn class(&self, name: &str, loaders: &[LoaderId]) -> Option<(&str, &LoadedClass)> {
        let (name, all) = self.classes.get_key_value(name)?;
        let of = |&loader| all.iter().rfind(|class| class.loader == Some(loader));
        Some((name, loaders.iter().find_map(of).or(all.last())?))
    }

    fn member<'a>(
        &'a self,
        owner: &str,
        reference: &Reference,
        loaders: &[LoaderId],
    ) -> Option<(&'a str, &'a str, &'a Member)> {
        let mut waiting = vec![owner];
        for _ in 0..MAX_STEPS {
            let Some((class_name, class)) = self.class(waiting.pop()?, loaders) else {
                continue;
            };
            if let Some((name, named)) = class.members.get_key_value(&reference.name)
                && let Some((_, member)) =
                    named.iter().find(|(each, _)| *each == reference.descriptor)
            {
                return Some((class_name, name, member));
            }
            waiting.extend(class.parents.iter().rev().map(String::as_str));
        }
        None
    }

    pub fn resolve<'a>(
        &'a self,
        mut reference: &'a Reference,
        loaders: &[LoaderId],
    ) -> Option<Found<'a>> {
        let (mut mode, mut through_interface) = (None, false);
        for _ in 0..MAX_STEPS {
            let found = self
                .member(&reference.owner, reference, loaders)
                .or_else(|| {
                    through_interface = true;
                    self.member(self.implementors.get(&reference.name)?, reference, loaders)
                });
            match found? {
                (_, _, Member::Untracked) => return None,
                (_, _, Member::Accessor(next, its_mode)) => (reference, mode) = (next, *its_mode),
                (class, field, &Member::Variable(variable, cell)) => {
                    let storage = match cell {
                        Some(cell) => Storage::Cell(cell),
                        None if through_interface => Storage::Implementor,
                        None => Storage::Class(class),
                    };
                    return Some(Found {
                        variable,
                        field,
                        storage,
                        mode,
                    });
                }
            }
        }
        None
    }

    pub fn cell(&self, loader: LoaderId, class: &str, field: &str) -> Option<u32> {
        let (_, class) = self.class(class, &[loader])?;
        class
            .members
            .get(field)?
            .iter()
            .find_map(|(_, member)| match member {
                Member::Variable(_, cell) => *cell,
                _ => None,
            })
    }
}
