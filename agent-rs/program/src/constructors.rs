//! Which constructors the author wrote, and where they end.
//!
//! A class file does not tell `Order() {}` from the constructor that the compiler adds to a class
//! that has none, nor a record's compact constructor from a full one. The source does.

use std::ops::Range;

use pickglass_classfile::{Code, Instruction, InstructionIndex};

use crate::idioms::{Authorship, RECORD};
use crate::outline::Constructor;
use crate::{ClassIndex, MemberId, MethodId, Position, Program, Shape, VariableId};

const INTER_TYPE_BODY: &str = "ajc$postInterConstructor$";

/// What is known of how a constructor came to be.
enum Origin {
    Written(Constructor),
    /// By the compiler, or by the weaver for an inter-type constructor.
    Added,
    /// It is all on this line, and there is no source to tell.
    Unknown(u32),
}

impl Program<'_> {
    /// Each return of a constructor, with the closing brace that it stands for. It stands for
    /// several if advice on `initialization` has put a copy of one constructor into another.
    pub fn constructor_ends(&self, id: MethodId) -> Vec<(InstructionIndex, Position)> {
        let method = &self[id];
        let Some(code) = method.code.as_ref().filter(|_| self.is_constructor(id)) else {
            return Vec::new();
        };
        if Authorship::of(self, id).is_implied() {
            return Vec::new();
        }
        let members = code.iter().filter_map(|(at, _)| self.position(id, at));
        let mut members: Vec<_> = members.map(|at| at.member).chain(method.member).collect();
        members.dedup();
        let held = self.constructors(method.class).filter_map(|each| {
            let member = self[each].member.filter(|it| members.contains(it))?;
            let line = self.written(each)?.last_line;
            // Around advice leaves a return even where the author's code only throws.
            let body = self[self.executed_body(each)].code.as_ref()?;
            returns(body).next().map(|_| Position { member, line })
        });
        let introduced = self.inter_type_bodies(id).filter_map(|body| {
            Some(Position {
                member: self[body].member?,
                line: self.last_return_line(body)?,
            })
        });
        let braces: Vec<_> = held.chain(introduced).collect();
        returns(code)
            .flat_map(|at| braces.iter().map(move |&brace| (at, brace)))
            .collect()
    }

    /// Whether a write is one of those by which the compiler sets a record's fields.
    pub(crate) fn is_implicitly_set(
        &self,
        variable: VariableId,
        method: MethodId,
        at: InstructionIndex,
    ) -> bool {
        let class = self[variable].class;
        let holds_it = |written: Constructor| {
            let line = self.line(method, at);
            !written.is_compact && line.is_some_and(|line| written.lines().contains(&line))
        };
        self.is_record(class)
            && !self[variable].is_static
            && self[variable].introduced_by.is_none()
            && !(self.constructors(class).filter_map(|it| self.written(it))).any(holds_it)
    }

    /// The lines that are a constructor's own, and not those of the initialisers that it runs.
    pub(crate) fn constructor_span(&self, id: MethodId) -> Option<(MemberId, Range<u32>)> {
        let member = self[id].member.filter(|_| self.is_constructor(id))?;
        let lines = match self.origin(id)? {
            Origin::Written(written) => written.lines(),
            Origin::Added => 0..0,
            Origin::Unknown(line) => line..line + 1,
        };
        Some((member, lines))
    }

    pub(crate) fn is_constructor(&self, id: MethodId) -> bool {
        self[id].info.name() == "<init>" && self[id].shape.is_authored()
    }

    fn constructors(&self, class: ClassIndex) -> impl Iterator<Item = MethodId> {
        self[class].methods().filter(|&it| self.is_constructor(it))
    }

    fn is_record(&self, class: ClassIndex) -> bool {
        self[class].file.super_name() == Some(RECORD)
    }

    fn written(&self, id: MethodId) -> Option<Constructor> {
        match self.origin(id)? {
            Origin::Written(written) => Some(written),
            Origin::Added | Origin::Unknown(_) => None,
        }
    }

    /// `None` if it has no lines.
    fn origin(&self, id: MethodId) -> Option<Origin> {
        let class = self[id].class;
        let first = u32::from(self[id].code.as_ref()?.lines.first()?.line);
        let is_stub = || first == 1 && self.inter_type_bodies(id).next().is_some();
        let Some(name) = self[class].simple_name().filter(|_| !is_stub()) else {
            return Some(Origin::Added);
        };
        let in_source = self
            .outline(class)
            .and_then(|outline| outline.constructors(name, first));
        let mut all = in_source.into_iter().flatten();
        if let Some(&found) = all.find(|it| it.lines().contains(&first)) {
            return Some(Origin::Written(found));
        }
        let could_be_added = self.is_record(class)
            || (self.constructors(class))
                .all(|it| it == id || self.inter_type_bodies(it).next().is_some());
        // The source is missing, or has been edited since.
        let last_line = self.last_return_line(id).unwrap_or(first).max(first);
        Some(match in_source {
            Some(all) if could_be_added && (all.is_empty() || self.is_record(class)) => {
                Origin::Added
            }
            None if could_be_added && last_line == first => Origin::Unknown(first),
            _ => Origin::Written(Constructor {
                first_line: first,
                last_line,
                is_compact: false,
            }),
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
    fn last_return_line(&self, id: MethodId) -> Option<u32> {
        let class = &self[self[id].class];
        let parts = class.methods().map(|part| &self[part]);
        let parts = parts.filter(|it| it.member == self[id].member && it.shape != Shape::Lambda);
        let ends = parts.filter_map(|it| it.code.as_ref()).flat_map(|code| {
            let ends = move |at| match code.instructions.get(at) {
                Some(Instruction::Goto(_) | Instruction::Nop) => class.is_woven,
                other => matches!(other, Some(Instruction::Return(_))),
            };
            let entries = code.lines.iter();
            entries.filter(move |entry| ends(entry.start.as_usize()))
        });
        ends.map(|entry| u32::from(entry.line)).max()
    }
}

fn returns(code: &Code) -> impl Iterator<Item = InstructionIndex> {
    let returns = code
        .iter()
        .filter(|(_, it)| matches!(it, Instruction::Return(_)));
    returns.map(|(at, _)| at)
}
