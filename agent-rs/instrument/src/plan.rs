//! How an analysis asks for probes. Every position is an index into the original instructions.
//!
//! A snippet is straight-line code. It leaves the operand stack as it found it, with one
//! exception: a `before` snippet may leave values under the instruction's operands for the same
//! plan's `after` snippet to consume, provided that the instruction does not jump. Plans therefore
//! nest: `entry`, `before` and `jump` snippets run in plan order, `after` and `exit` in reverse.
//! One plan's snippets for one place run in the order in which they were added.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use pickglass_classfile::{
    AccessFlags, Instruction, InstructionIndex, MethodIndex, StackOp, ValueKind,
};

/// One analysis's changes to one class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassPlan {
    pub analysis: &'static str,
    /// Added even when every method's plan is dropped, since other classes may rely on them.
    pub fields: Vec<NewField>,
    pub methods: BTreeMap<MethodIndex, MethodPlan>,
}

impl ClassPlan {
    pub fn new(analysis: &'static str) -> Self {
        ClassPlan {
            analysis,
            fields: Vec::new(),
            methods: BTreeMap::new(),
        }
    }

    /// The plan for a method, empty at first.
    pub fn method(&mut self, index: MethodIndex) -> &mut MethodPlan {
        self.methods.entry(index).or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.methods.values().all(MethodPlan::is_empty)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewField {
    pub access: AccessFlags,
    pub name: String,
    pub descriptor: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldRef {
    pub owner: String,
    pub name: String,
    pub descriptor: String,
}

impl FieldRef {
    /// Make one for each field and clone it into the operations that use it.
    pub fn new(owner: &str, name: &str, descriptor: &str) -> Arc<Self> {
        Arc::new(FieldRef {
            owner: owner.to_owned(),
            name: name.to_owned(),
            descriptor: descriptor.to_owned(),
        })
    }
}

/// A static method of a class (not of an interface). See [`crate::runtime`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StaticMethod {
    pub owner: &'static str,
    pub name: &'static str,
    pub descriptor: &'static str,
}

impl StaticMethod {
    pub const fn new(owner: &'static str, name: &'static str, descriptor: &'static str) -> Self {
        Self {
            owner,
            name,
            descriptor,
        }
    }
}

/// A local that belongs to one [`MethodPlan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExtraLocal(pub(crate) usize);

/// One step of a snippet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Int(i32),
    Null,
    /// Loads one of the method's own locals, by slot.
    LoadLocal(ValueKind, u16),
    LoadExtra(ExtraLocal),
    StoreExtra(ExtraLocal),
    Stack(StackOp),
    GetField(Arc<FieldRef>),
    PutField(Arc<FieldRef>),
    InvokeStatic(&'static StaticMethod),
    /// `MethodHandle.invoke`, with this descriptor.
    InvokeHandle(Arc<str>),
    /// Any instruction, with the class's own pool indices. Only an [alternative] may hold one.
    ///
    /// [alternative]: MethodPlan::alternative
    Plain(Instruction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Entry,
    Before(InstructionIndex),
    After(InstructionIndex),
    Jump {
        from: InstructionIndex,
        to: InstructionIndex,
    },
    Exit,
    /// Where an exception leaves the method from this instruction or a later one.
    Escape(InstructionIndex),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Snippet {
    pub place: Place,
    pub ops: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Alternative {
    pub at: InstructionIndex,
    pub condition: Vec<Op>,
    pub ops: Vec<Op>,
}

/// One analysis's changes to one method. Snippets may be added in any order of position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MethodPlan {
    /// Each with the class that frames give it if it is a reference.
    pub(crate) locals: Vec<(ValueKind, &'static str)>,
    pub(crate) snippets: Vec<Snippet>,
    /// All the snippets' operations end to end, which spares an allocation for each probe.
    pub(crate) ops: Vec<Op>,
    pub(crate) alternatives: Vec<Alternative>,
}

impl MethodPlan {
    pub fn is_empty(&self) -> bool {
        self.snippets.is_empty() && self.alternatives.is_empty()
    }

    /// Adds a local, which is zero or null at entry. Frames give a reference the type `Object`,
    /// so it keeps a more exact type, or an unconstructed object, only up to the next frame.
    pub fn local(&mut self, kind: ValueKind) -> ExtraLocal {
        self.locals.push((kind, "java/lang/Object"));
        ExtraLocal(self.locals.len() - 1)
    }

    /// Adds a local that keeps the type of this class throughout, and is null at entry.
    pub fn local_of(&mut self, class: &'static str) -> ExtraLocal {
        self.locals.push((ValueKind::Reference, class));
        ExtraLocal(self.locals.len() - 1)
    }

    /// Runs once for each call, before instruction 0 and outside every handler. In a constructor
    /// that is before `super()`.
    pub fn entry(&mut self, ops: impl IntoIterator<Item = Op>) {
        self.add(Place::Entry, ops);
    }

    /// Runs before the instruction however it is reached, inside the handlers that cover it.
    ///
    /// Compilers let the first instructions of a `finally` or `synchronized` handler be guarded by
    /// that same handler. A snippet there that only passes constants to calls runs just after
    /// those instructions instead.
    pub fn before(&mut self, at: InstructionIndex, ops: impl IntoIterator<Item = Op>) {
        self.add(Place::Before(at), ops);
    }

    /// Runs when the instruction falls through to the next: for a conditional, when it is not
    /// taken; for `jsr`, when the subroutine returns. The next instruction's handlers cover it.
    pub fn after(&mut self, at: InstructionIndex, ops: impl IntoIterator<Item = Op>) {
        self.add(Place::After(at), ops);
    }

    /// Runs when the conditional, switch or `goto` at `from` jumps to `to`, by any of its cases.
    pub fn jump(
        &mut self,
        from: InstructionIndex,
        to: InstructionIndex,
        ops: impl IntoIterator<Item = Op>,
    ) {
        self.add(Place::Jump { from, to }, ops);
    }

    /// Runs at every return, and when an exception leaves the method. It may use extra locals
    /// but not the method's own. Constructors cannot have one: no frame suits a handler that
    /// covers the call to `super()`.
    pub fn exit(&mut self, ops: impl IntoIterator<Item = Op>) {
        self.add(Place::Exit, ops);
    }

    /// Runs, with the exception on the stack, when one leaves the method from `from` or a later
    /// instruction. It may use extra locals but not the method's own. In a constructor `from` must
    /// lie past the call to `super()`. Where a method has several, the earliest `from` counts.
    pub fn escape(&mut self, from: InstructionIndex, ops: impl IntoIterator<Item = Op>) {
        self.add(Place::Escape(from), ops);
    }

    /// Runs `ops` in place of the instruction and its `after` snippets, whenever `condition`
    /// pushes an int other than zero. They must leave the types that the instruction leaves, and
    /// may jump where it can. The first alternative whose condition holds is taken.
    pub fn alternative(&mut self, at: InstructionIndex, condition: Vec<Op>, ops: Vec<Op>) {
        self.alternatives.push(Alternative { at, condition, ops });
    }

    fn add(&mut self, place: Place, ops: impl IntoIterator<Item = Op>) {
        let start = self.ops.len();
        self.ops.extend(ops);
        let ops = start..self.ops.len();
        if !ops.is_empty() {
            self.snippets.push(Snippet { place, ops });
        }
    }
}
