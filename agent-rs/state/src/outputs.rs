//! The outputs: field writes, returns from methods that are neither private nor void, and the ends
//! of constructors.
//!
//! An output is a line of a member, and for a write also a field. That merges the copies that
//! compilers and the weaver make, and the statements that a reader of the report could not tell apart.

use std::collections::BTreeMap;

use pickglass_classfile::{ClassFile, Code, Instruction, InstructionIndex, Method};
use pickglass_program::{MemberId, MethodId, Position, Program, Shape, may_return, may_write};

use crate::Kind;

/// The instructions that may be outputs, ascending. It needs only the class in hand; [`measure`]
/// passes over those that turn out to be none.
///
/// | Instruction | The value that is the output |
/// |---|---|
/// | `putfield`, `putstatic` | The one written |
/// | A call to a field accessor | The one that the callee writes. Its own write is no candidate |
/// | A return of a value | The one returned |
/// | A store into a local, which is what after advice makes of a return | The one stored |
/// | A constructor's `return` | `this` |
///
/// [`measure`]: crate::measure
pub fn candidates(class: &ClassFile, method: &Method, code: &Code) -> Vec<InstructionIndex> {
    let shape = Shape::of(class, method);
    if !shape.is_authored() {
        return Vec::new();
    }
    let is_constructor = method.name() == "<init>";
    let own = code.iter().filter(|(_, instruction)| match instruction {
        Instruction::Return(_) => is_constructor,
        _ => may_write(class, instruction),
    });
    let mut found: Vec<_> = own.map(|(at, _)| at).collect();
    found.extend(may_return(class, method, shape, code));
    found.sort_unstable();
    found
}

pub(crate) struct Statement {
    pub key: String,
    pub kind: Kind,
    pub name: String,
    pub at: Position,
    /// Its copies. One instruction ends several constructors where the weaver has inlined some.
    pub sites: Vec<(MethodId, InstructionIndex)>,
}

/// The outputs that are told apart by their rank: those of one kind, member and field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Family {
    member: MemberId,
    kind: Kind,
    field: Option<String>,
    name: String,
}

pub(crate) fn statements(program: &Program) -> Vec<Statement> {
    let mut families: BTreeMap<Family, BTreeMap<u32, Vec<_>>> = BTreeMap::new();
    let class_of = |at: Position| program[program[at.member].class].file.name();
    for method in program.methods() {
        let mut add = |kind, field, name: &str, at: Position, site| {
            let family = Family {
                member: at.member,
                kind,
                field,
                name: name.replace('/', "."),
            };
            let lines = families.entry(family).or_default();
            lines.entry(at.line).or_default().push((method, site));
        };
        for write in program.writes(method) {
            let field = Some(write.key);
            add(Kind::Field, field, &write.name, write.position, write.at);
        }
        for (site, at) in program.visible_returns(method) {
            let name = format!("{}.{}", class_of(at), program[at.member].name);
            add(Kind::Return, None, &name, at, site);
        }
        for (site, at) in program.constructor_ends(method) {
            let class = program[program[method].class].file.name();
            add(Kind::Constructor, None, class, at, site);
        }
    }
    let mut statements = Vec::new();
    for (family, lines) in families {
        let Family { member, kind, .. } = family;
        let what = match kind {
            Kind::Field => family.field.as_deref().unwrap_or_default(),
            Kind::Return => "return",
            Kind::Constructor => "new",
        };
        let ranked = lines.into_iter().enumerate();
        statements.extend(ranked.map(|(rank, (line, sites))| Statement {
            key: format!("{} {what}#{rank}", program[member].key),
            kind,
            name: family.name.clone(),
            at: Position { member, line },
            sites,
        }));
    }
    statements
}
