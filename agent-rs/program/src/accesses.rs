//! Reads and writes of state variables, followed through accessors to the variable.

use pickglass_classfile::{InstructionIndex, MemberRef};

use crate::mentions::Mentions;
use crate::{
    Accessor, Error, MethodId, Position, Program, Route, Shape, Touch, VariableId, field_touches,
};

/// ajc chains at most three accessors; a longer chain is a cycle.
const MAX_CHAIN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The field instruction, the call to an accessor, or the store into an array element.
    pub at: InstructionIndex,
    /// The instruction whose first operand is the object. It differs from `at` for an element.
    pub fetch: InstructionIndex,
    pub variable: VariableId,
    pub reads: bool,
    /// After the read, where it does both.
    pub writes: bool,
}

/// Whether an accessor reads, and whether it writes.
type Mode = (bool, bool);

impl<'a> Program<'a> {
    /// In the order of the code. An accessor has none: they are its callers'.
    pub fn accesses(&self, id: MethodId) -> Result<Vec<Access>, Error> {
        let method = &self[id];
        let Some(code) = method
            .code
            .as_ref()
            .filter(|_| method.shape != Shape::FieldAccessor)
        else {
            return Ok(Vec::new());
        };
        let mut accesses = Vec::new();
        for touch in field_touches(code, method.info.pool())? {
            let Some((field, (reads, writes))) = self.field_touched(id, &touch) else {
                continue;
            };
            let Some(variable) = self.variable_named(field) else {
                continue;
            };
            let access = |at, reads, writes| Access {
                at,
                fetch: touch.at,
                variable,
                reads,
                writes,
            };
            if !touch.is_store_only {
                accesses.push(access(touch.at, reads, writes));
            }
            accesses.extend(
                touch
                    .element_writes
                    .iter()
                    .map(|&store| access(store, false, true)),
            );
        }
        accesses.sort_by_key(|access| access.at);
        Ok(accesses)
    }

    /// Where the author named the variable, if the access reads it.
    pub fn read_position(&self, method: MethodId, access: &Access) -> Option<Position> {
        (access.reads).then(|| self.mention(method, access, Mentions::read))?
    }

    /// Where the author named the variable, if the access writes it.
    pub fn write_position(&self, method: MethodId, access: &Access) -> Option<Position> {
        (access.writes).then(|| self.mention(method, access, Mentions::write))?
    }

    fn mention(
        &self,
        method: MethodId,
        access: &Access,
        find: fn(&Mentions, &str, u32) -> Option<u32>,
    ) -> Option<Position> {
        let Position { member, line } = self
            .position(method, access.at)
            .or_else(|| self.position(method, access.fetch))?;
        let mentions = self.mentions(self[member].class);
        let named = mentions.and_then(|mentions| find(mentions, self[access.variable].name, line));
        Some(Position {
            member,
            line: named.unwrap_or(line),
        })
    }

    fn field_touched(&self, method: MethodId, touch: &Touch<'a>) -> Option<(MemberRef<'a>, Mode)> {
        match touch.route {
            Route::Field(op) => Some((touch.member, (!op.is_write(), op.is_write()))),
            Route::Accessor(_) => self.field_behind_call(method, touch.member),
        }
    }

    /// The field that a call from `caller` reads or writes, if it is a call to an accessor.
    pub fn field_behind_call(
        &self,
        caller: MethodId,
        call: MemberRef,
    ) -> Option<(MemberRef<'a>, Mode)> {
        // The weaver adds accessors as it needs them, so two weaves of a class may differ in them.
        let class = self[caller].class;
        let own = (call.owner == self[class].file.name())
            .then(|| self.method_named(class, call.name, call.descriptor));
        let accessor = own.flatten().or_else(|| self.resolve_method(call))?;
        self.fields_behind(accessor).first().copied()
    }

    /// More than one where the chain passes through an interface.
    pub(crate) fn fields_behind(&self, accessor: MethodId) -> Vec<(MemberRef<'a>, Mode)> {
        let mut fields = Vec::new();
        let mut step = vec![accessor];
        for _ in 0..MAX_CHAIN {
            for id in std::mem::take(&mut step) {
                let info = self[id].info;
                match Accessor::of(info) {
                    Some(Accessor::Field {
                        field,
                        reads,
                        writes,
                    }) => fields.push((field, (reads, writes))),
                    Some(Accessor::Forward(next)) => step.extend(self.resolve_method(next)),
                    None if info.access().is_abstract() => {
                        let implementors = self.descendants(self[id].class).into_iter().skip(1);
                        let named =
                            |class| self.method_named(class, info.name(), info.descriptor());
                        step.extend(implementors.filter_map(named));
                    }
                    None => {}
                }
            }
        }
        fields
    }
}
