//! Names for objects within one method: a starting point and a short path of fields.
//!
//! Two accesses with one name are to one object. Of two with different names nothing is assumed,
//! which is why aliasing can give a pair that was not predicted.

use pickglass_classfile::{FieldType, Instruction, InstructionIndex, MethodDescriptor};
use pickglass_program::{BlockId, ClassIndex, MethodId, ValueId};
use rustc_hash::FxHashMap;

use super::Graph;

pub const MAX_PATH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Base {
    /// Holds the static fields and the singleton aspects, in every method alike.
    Global,
    /// By local slot.
    Parameter(u16),
    Result(InstructionIndex),
    /// A value that differs by the way into this block.
    Merge(BlockId, ValueId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Object {
    pub base: Base,
    path: [Option<FieldId>; MAX_PATH],
}

impl Object {
    pub const GLOBAL: Self = Self::at(Base::Global);
    pub const THIS: Self = Self::at(Base::Parameter(0));

    pub const fn at(base: Base) -> Self {
        Object {
            base,
            path: [None; MAX_PATH],
        }
    }

    fn fields(&self) -> impl Iterator<Item = FieldId> + Clone + use<> {
        self.path.into_iter().flatten()
    }

    /// `None` if the path would grow too long.
    pub fn field(mut self, field: FieldId) -> Option<Self> {
        *self.path.iter_mut().find(|step| step.is_none())? = Some(field);
        Some(self)
    }

    /// Whether this is `other`, or is reached by way of it.
    pub fn starts_with(&self, other: &Object) -> bool {
        self.base == other.base
            && other
                .path
                .iter()
                .zip(self.path)
                .all(|(a, b)| a.is_none() || *a == b)
    }

    /// This object's name where `from` is known as `to`.
    pub fn renamed(&self, from: &Object, to: Object) -> Option<Self> {
        let mut rest = self.fields().skip(from.fields().count());
        self.starts_with(from)
            .then(|| rest.try_fold(to, Object::field))?
    }
}

/// A field's declaring class, its name, and the class of its values. The aspect of an object, or
/// of the whole program, counts as a field with no name.
pub type FieldName<'a> = (&'a str, &'a str, Option<&'a str>);

#[derive(Default)]
pub struct Fields<'a> {
    ids: FxHashMap<FieldName<'a>, FieldId>,
    types: Vec<Option<&'a str>>,
}

impl<'a> Fields<'a> {
    pub fn id(&mut self, name: FieldName<'a>) -> FieldId {
        *self.ids.entry(name).or_insert_with(|| {
            self.types.push(name.2);
            FieldId(self.types.len() as u32 - 1)
        })
    }
}

impl Graph<'_> {
    /// Whether, by its declared type, the object could be an instance of exactly this class.
    pub fn may_be(&self, method: MethodId, object: Object, class: ClassIndex) -> bool {
        if let Base::Result(at) = object.base
            && let Some(allocation) = self[method]
                .allocation(at)
                .filter(|_| object.path[0].is_none())
        {
            return allocation.class == class;
        }
        let declared = self.declared_type(method, object);
        let declared = declared.and_then(|name| self.program.class_named(name));
        declared.is_none_or(|declared| self.lineage(class).contains(&declared))
    }

    fn declared_type(&self, method: MethodId, object: Object) -> Option<&str> {
        if let Some(field) = object.fields().last() {
            return self.fields.types[field.0 as usize];
        }
        let method = &self.program[method];
        match object.base {
            Base::Parameter(slot) => {
                let Some(slot) = slot.checked_sub(u16::from(!method.info.access().is_static()))
                else {
                    return Some(self.program[method.class].file.name());
                };
                let parameters = method.info.parsed_descriptor().ok()?.parameters();
                let mut by_slot =
                    parameters.flat_map(|each| std::iter::repeat_n(each, each.slots().into()));
                by_slot.nth(slot.into())?.class_name()
            }
            Base::Result(at) => match method.code.as_ref()?[at] {
                Instruction::Invoke { index, .. } => {
                    let descriptor = method.info.pool().member(index).ok()?.descriptor;
                    MethodDescriptor::parse(descriptor)?.result()?.class_name()
                }
                Instruction::Field { index, .. } => {
                    FieldType::parse(method.info.pool().member(index).ok()?.descriptor)?
                        .class_name()
                }
                _ => None,
            },
            Base::Global | Base::Merge(..) => None,
        }
    }
}
