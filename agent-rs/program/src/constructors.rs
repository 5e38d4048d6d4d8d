//! Which constructors the author wrote, and where they end.
//!
//! A class file does not tell `Order() {}` from the constructor that the compiler adds to a class
//! that has none, nor a record's compact constructor from a full one. The source does.

use pickglass_classfile::{Instruction, InstructionIndex};

use crate::idioms::RECORD;
use crate::outline::Constructor;
use crate::{MethodId, Position, Program, Shape};

const INTER_TYPE_BODY: &str = "ajc$postInterConstructor$";

impl Program<'_> {
    /// Each return of a constructor, with the closing brace that it stands for. It stands for
    /// several if advice on `initialization` has put a copy of one constructor into another.
    pub fn constructor_ends(&self, id: MethodId) -> Vec<(InstructionIndex, Position)> {
        let method = &self[id];
        let is_constructor = method.member.is_some() && method.info.name() == "<init>";
        let Some(code) = method.code.as_ref().filter(|_| is_constructor) else {
            return Vec::new();
        };
        let members = code.iter().filter_map(|(at, _)| self.position(id, at));
        let mut members: Vec<_> = members.map(|at| at.member).chain(method.member).collect();
        members.dedup();
        let held = self[method.class].methods().filter(|&other| {
            self[other].info.name() == "<init>"
                && (self[other].member).is_some_and(|member| members.contains(&member))
        });
        let mut braces: Vec<_> = held.filter_map(|each| self.closing_brace(each)).collect();
        braces.extend(self.inter_type_bodies(id).filter_map(|body| {
            Some(Position {
                member: self[body].member?,
                line: self.last_return_line(body)?,
            })
        }));
        let returns = code
            .iter()
            .filter(|(_, instruction)| matches!(instruction, Instruction::Return(_)));
        returns
            .flat_map(|(at, _)| braces.iter().map(move |&brace| (at, brace)))
            .collect()
    }

    /// Whether this is code of a record's constructor in which the compiler sets the fields.
    pub(crate) fn fills_components(&self, id: MethodId) -> bool {
        let whole = self.uncut(id);
        self.is_record_constructor(whole) && self.declared(whole).is_none_or(|it| it.is_compact)
    }

    fn is_record_constructor(&self, id: MethodId) -> bool {
        self[id].info.name() == "<init>" && self[self[id].class].file.super_name() == Some(RECORD)
    }

    fn closing_brace(&self, id: MethodId) -> Option<Position> {
        Some(Position {
            member: self[id].member?,
            line: self.declared(id)?.last_line,
        })
    }

    /// `None` for an implicit constructor, and for the weaver's stub of an inter-type one.
    fn declared(&self, id: MethodId) -> Option<Constructor> {
        let class = self[id].class;
        let name = self[class].simple_name()?;
        let first = u32::from(self[id].code.as_ref()?.lines.first()?.line);
        let outline = self.outline(class);
        let written = outline.and_then(|outline| outline.constructors(name, first));
        let mut all = written.into_iter().flatten();
        if let Some(&found) = all.find(|it| (it.first_line..=it.last_line).contains(&first)) {
            return Some(found);
        }
        if written.is_some() {
            return None;
        }
        // Without the source. The compiler's own constructor has no closing brace.
        let last_line = self.last_return_line(id).unwrap_or(first).max(first);
        let is_other = |each: MethodId| {
            each != id && self[each].info.name() == "<init>" && self[each].member.is_some()
        };
        let could_be_implicit =
            self.is_record_constructor(id) || !self[class].methods().any(is_other);
        let is_stub = self.line(id, InstructionIndex(0)).is_none() && last_line == 1;
        (last_line > first || !could_be_implicit && !is_stub).then_some(Constructor {
            first_line: first,
            last_line,
            is_compact: false,
        })
    }

    fn inter_type_bodies(&self, id: MethodId) -> impl Iterator<Item = MethodId> {
        let pool = self[id].info.pool();
        let instructions = self[id].code.iter().flat_map(|code| &code.instructions);
        instructions.filter_map(move |instruction| {
            let Instruction::Invoke { index, .. } = *instruction else {
                return None;
            };
            let callee = pool.member(index).ok()?;
            (callee.name.starts_with(INTER_TYPE_BODY)).then(|| self.resolve_method(callee))?
        })
    }

    /// The last line of a constructor that has a return of its own. Only a closing brace or a
    /// `return` statement gives the instruction a line. After advice turns it into a jump.
    pub(crate) fn last_return_line(&self, id: MethodId) -> Option<u32> {
        let class = &self[self[id].class];
        let parts = class.methods().map(|part| &self[part]);
        let parts = parts.filter(|it| it.member == self[id].member && it.shape != Shape::Lambda);
        let ends = parts.filter_map(|it| it.code.as_ref()).flat_map(|code| {
            let returns = move |at| match code.instructions.get(at) {
                Some(Instruction::Goto(_) | Instruction::Nop) => class.is_woven,
                other => matches!(other, Some(Instruction::Return(_))),
            };
            let entries = code.lines.iter();
            entries.filter(move |entry| returns(entry.start.as_usize()))
        });
        ends.map(|entry| u32::from(entry.line)).max()
    }
}
