//! Methods that a compiler or the weaver adds so that code can reach a field it could not name.

use pickglass_classfile::{Instruction, MemberRef, Method};

use crate::variables::is_weavers_field;

const PREFIXES: [&str; 7] = [
    "access$",
    "ajc$get$",
    "ajc$set$",
    "ajc$interFieldGet",
    "ajc$interFieldSet",
    "ajc$inlineAccessFieldGet$",
    "ajc$inlineAccessFieldSet$",
];

/// Whether a call could be to a field accessor. `access$N` may also forward a method.
pub fn is_accessor_name(name: &str) -> bool {
    name.starts_with('a') && PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// What an accessor does. The object, where there is one, is its first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accessor<'a> {
    /// javac's accessors for `++` and `+=` both read and write.
    Field {
        field: MemberRef<'a>,
        reads: bool,
        writes: bool,
    },
    /// Calls another accessor.
    Forward(MemberRef<'a>),
}

impl<'a> Accessor<'a> {
    pub fn of(method: &'a Method) -> Option<Self> {
        let name = method.name();
        if !is_accessor_name(name) || name.starts_with("access$") && !method.is_synthetic() {
            return None;
        }
        let pool = method.pool();
        let (mut field, mut forward) = (None, None);
        let (mut reads, mut writes) = (false, false);
        for instruction in method.code().ok()??.instructions {
            match instruction {
                Instruction::Field { op, index } => {
                    let member = pool.member(index).ok()?;
                    if !is_weavers_field(member.name) {
                        if *field.get_or_insert(member) != member {
                            return None;
                        }
                        reads |= !op.is_write();
                        writes |= op.is_write();
                    }
                }
                Instruction::Invoke { index, .. } => {
                    let member = pool.member(index).ok()?;
                    forward = forward.or(is_accessor_name(member.name).then_some(member));
                }
                _ => {}
            }
        }
        let direct = field.map(|field| Accessor::Field {
            field,
            reads,
            writes,
        });
        direct.or(forward.map(Accessor::Forward))
    }
}
