//! The assignments to fields that the author wrote. Unlike [accesses](crate::Access), they include
//! those to `static final` fields and to fields outside the program, and leave out array elements.

use pickglass_classfile::{ClassFile, Field, Instruction, InstructionIndex, MemberRef};

use crate::idioms::Authorship;
use crate::variables::is_weavers_field;
use crate::{MethodId, Position, Program, is_accessor_name};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    /// The field instruction, or the call to an accessor.
    pub at: InstructionIndex,
    /// Names the field, as [`Variable::key`](crate::Variable::key) does.
    pub key: String,
    /// Its class's internal name, a dot, and the name that the source gives it.
    pub name: String,
    pub position: Position,
}

/// Whether an instruction can be among a method's [writes](Program::writes).
pub fn may_write(class: &ClassFile, instruction: &Instruction) -> bool {
    match *instruction {
        Instruction::Field { op, index } if op.is_write() => {
            class.pool().member(index).is_ok_and(|field| {
                let own = (field.owner == class.name()).then_some(class.fields());
                let mut own = own.into_iter().flatten();
                let declared = own.find(|each| {
                    each.name() == field.name && each.descriptor() == field.descriptor
                });
                !is_weavers_field(field.name) && declared.is_none_or(is_assignable)
            })
        }
        Instruction::Invoke { index, .. } => (class.pool().member(index))
            .is_ok_and(|call| is_accessor_name(call.name) && !is_getter_name(call.name)),
        _ => false,
    }
}

fn is_getter_name(name: &str) -> bool {
    let getters = ["ajc$get$", "ajc$interFieldGet", "ajc$inlineAccessFieldGet$"];
    getters.iter().any(|prefix| name.starts_with(prefix))
}

/// A compile-time constant (JLS 4.12.4) is copied to where it is used, so nothing reads the field.
fn is_assignable(field: &Field) -> bool {
    let is_constant = field.access().is_final() && field.attribute("ConstantValue").is_some();
    !is_constant && !field.is_synthetic() && !field.access().is_enum()
}

impl<'a> Program<'a> {
    /// In the order of the code. An accessor has none: they are its callers'.
    pub fn writes(&self, id: MethodId) -> Vec<Write> {
        let method = &self[id];
        let Some(code) = method.code.as_ref().filter(|_| method.member.is_some()) else {
            return Vec::new();
        };
        let file = self[method.class].file;
        let written = code
            .iter()
            .filter(|(_, instruction)| may_write(file, instruction))
            .filter_map(|(at, instruction)| Some((at, self.field_written(id, instruction)?)));
        let written: Vec<_> = written.collect();
        if written.is_empty() {
            return Vec::new();
        }
        let is_implied = Authorship::of(self, id).is_implied();
        let write = |(at, field): (InstructionIndex, MemberRef<'a>)| {
            let (key, class, name) = self.identify_field(field);
            let component = self.variable_named(field);
            let position = match component.filter(|&it| self.is_implicitly_set(it, id, at)) {
                Some(component) => self.declaration(component)?,
                None if is_implied => return None,
                None => self.assignment(self.position(id, at)?, name),
            };
            Some(Write {
                at,
                key,
                name: format!("{class}.{name}"),
                position,
            })
        };
        written.into_iter().filter_map(write).collect()
    }

    fn field_written(&self, method: MethodId, instruction: &Instruction) -> Option<MemberRef<'a>> {
        let pool = self[method].info.pool();
        let field = match *instruction {
            Instruction::Field { index, .. } => pool.member(index).ok()?,
            Instruction::Invoke { index, .. } => {
                let (field, (_, writes)) =
                    self.field_behind_call(method, pool.member(index).ok()?)?;
                writes.then_some(field)?
            }
            _ => return None,
        };
        let declared = self.declared_field(field);
        let is_authors = |(class, declared): (_, &Field)| {
            is_assignable(declared) && !self.is_kotlins_field(class, declared.name())
        };
        declared.is_none_or(is_authors).then_some(field)
    }

    /// Its key, its class and its name.
    fn identify_field(&self, field: MemberRef<'a>) -> (String, &'a str, &'a str) {
        if let Some(id) = self.variable_named(field) {
            let variable = &self[id];
            let class = self[variable.class].file.name();
            return (variable.key.clone(), class, variable.name);
        }
        let (key, class) = match self.declared_field(field) {
            Some((class, _)) => (self.class_key(class), self[class].file.name()),
            // The reference's class may be an anonymous one that inherits the field.
            None => match self.class_named(field.owner) {
                Some(heir) => (self.class_key(heir), field.owner),
                None => (field.owner, field.owner),
            },
        };
        (format!("{key}.{}", field.name), class, field.name)
    }

    /// The line that names the field, in a statement that runs over several.
    fn assignment(&self, at: Position, field: &str) -> Position {
        let mentions = self.mentions(self[at.member].class);
        let named = mentions.and_then(|mentions| mentions.write(field, at.line));
        Position {
            line: named.unwrap_or(at.line),
            ..at
        }
    }
}
