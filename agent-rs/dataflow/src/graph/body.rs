//! One method's values: what gives each, what takes it, and the name of the object that it is.

use std::cell::OnceCell;

use pickglass_classfile::{Code, ConstantPool, ElementKind, FieldType, Instruction};
use pickglass_classfile::{InstructionIndex, InvokeKind, MemberRef, MethodDescriptor};
use pickglass_program::{
    Flow, MethodId, Program, Source, ValueId, Values, WeaverCall, is_accessor_name,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::objects::{FieldId, Fields, MAX_PATH};
use super::targets::Targets;
use super::{Base, Object};

/// For each instruction that gives a value, those that take it, with the operand's slot.
type Consumers = FxHashMap<InstructionIndex, Vec<(InstructionIndex, usize)>>;

/// Stands among the consumers for a merge with other values, after which the value is lost to us.
pub const MERGED: (InstructionIndex, usize) = (InstructionIndex(u32::MAX), 0);

/// A method's code, with the origins of its values.
pub struct Body<'a> {
    pub program: &'a Program<'a>,
    pub method: MethodId,
    pub code: &'a Code,
    pub pool: &'a ConstantPool<'a>,
    pub values: Values,
    pub links: FxHashMap<InstructionIndex, Link>,
    /// A join point's `this` and its target, which count as its fields.
    pub join_point_fields: [FieldId; 2],
    /// The calls that return their receiver.
    fluent_calls: FxHashSet<InstructionIndex>,
    consumers: OnceCell<Consumers>,
}

/// An instruction that reads or writes a field which can hold an object.
#[derive(Clone, Copy)]
pub struct Link {
    pub field: FieldId,
    pub is_static: bool,
    pub writes: bool,
}

impl<'a> Body<'a> {
    pub fn new(
        program: &'a Program<'a>,
        method: MethodId,
        flow: &Flow,
        targets: &mut Targets<'a, '_>,
        fields: &mut Fields<'a>,
    ) -> Option<Self> {
        let (code, pool) = (program[method].code.as_ref()?, program[method].info.pool());
        let mut body = Body {
            program,
            method,
            code,
            pool,
            values: Values::new(code, pool, flow).ok()?,
            links: FxHashMap::default(),
            join_point_fields: ["this", "target"].map(|name| fields.id(("", name, None))),
            fluent_calls: FxHashSet::default(),
            consumers: OnceCell::new(),
        };
        let is_fluent = |&at: &InstructionIndex| {
            body.call_at(at)
                .is_some_and(|(kind, call)| targets.returns_receiver(kind, call))
        };
        body.fluent_calls = code.iter().map(|(at, _)| at).filter(is_fluent).collect();
        body.find_links(fields);
        Some(body)
    }

    pub fn producer(&self, value: ValueId) -> Option<InstructionIndex> {
        match self.values.source(self.values.identity(value)) {
            Source::Instruction(at) => Some(at),
            _ => None,
        }
    }

    pub fn call_at(&self, at: InstructionIndex) -> Option<(InvokeKind, MemberRef<'a>)> {
        match *self.code.instructions.get(at.as_usize())? {
            Instruction::Invoke { kind, index } => Some((kind, self.pool.member(index).ok()?)),
            _ => None,
        }
    }

    pub fn consumers(&self, producer: InstructionIndex) -> &[(InstructionIndex, usize)] {
        let all = self.consumers.get_or_init(|| {
            let mut all = Consumers::default();
            for (at, instruction) in self.code.iter() {
                if !matches!(
                    instruction,
                    Instruction::Stack(_) | Instruction::CheckCast(_)
                ) {
                    for (slot, &operand) in self.values.operands(at).iter().enumerate() {
                        let consumers = self
                            .producer(operand)
                            .map(|from| all.entry(from).or_default());
                        consumers.into_iter().for_each(|each| each.push((at, slot)));
                    }
                }
            }
            for from in self
                .values
                .merged()
                .iter()
                .filter_map(|&value| self.producer(value))
            {
                all.entry(from).or_default().push(MERGED);
            }
            all
        });
        all.get(&producer).map_or(&[], Vec::as_slice)
    }

    pub fn allocated_class(&self, value: ValueId) -> Option<&'a str> {
        match self.code[self.producer(value)?] {
            Instruction::New(index) => self.pool.class_name(index).ok(),
            _ => None,
        }
    }

    /// The field that an instruction reads or writes, itself or by an accessor, and whether it writes.
    pub fn accessed_field(&self, at: InstructionIndex) -> Option<(MemberRef<'a>, bool)> {
        if let Instruction::Field { op, index } = self.code[at] {
            return Some((self.pool.member(index).ok()?, op.is_write()));
        }
        let (_, call) = self
            .call_at(at)
            .filter(|(_, call)| is_accessor_name(call.name))?;
        let (field, (_, writes)) = self.program.field_behind_call(self.method, call)?;
        Some((field, writes))
    }

    fn find_links(&mut self, fields: &mut Fields<'a>) {
        for (at, _) in self.code.iter() {
            let link = match (self.accessed_field(at), self.call_at(at)) {
                (Some((field, writes)), _) => FieldType::parse(field.descriptor)
                    .and_then(FieldType::class_name)
                    .and_then(|held| {
                        let (class, declared) = self.program.declared_field(field)?;
                        let field =
                            fields.id((self.program[class].file.name(), field.name, Some(held)));
                        Some(Link {
                            field,
                            is_static: declared.access().is_static(),
                            writes,
                        })
                    }),
                (_, Some((_, call))) => WeaverCall::of(call).and_then(|weavers| {
                    let field = match weavers {
                        WeaverCall::AspectOf => {
                            let aspect = MethodDescriptor::parse(call.descriptor)?.result()?;
                            fields.id((call.owner, "", aspect.class_name()))
                        }
                        WeaverCall::GetThis => self.join_point_fields[0],
                        WeaverCall::GetTarget => self.join_point_fields[1],
                        _ => return None,
                    };
                    let is_static = self.values.operands(at).is_empty();
                    Some(Link {
                        field,
                        is_static,
                        writes: false,
                    })
                }),
                _ => None,
            };
            self.links.extend(link.map(|link| (at, link)));
        }
        // A local that holds a field's old value is no longer a name for that field.
        let written: FxHashSet<_> = self
            .links
            .values()
            .filter(|link| link.writes)
            .map(|link| link.field)
            .collect();
        let is_held = |at| {
            self.consumers(at).iter().any(|(by, _)| {
                matches!(
                    self.code.instructions.get(by.as_usize()),
                    Some(Instruction::Store { .. })
                )
            })
        };
        let stale = self
            .links
            .iter()
            .filter(|(at, link)| !link.writes && written.contains(&link.field) && is_held(**at));
        for at in stale.map(|(at, _)| *at).collect::<Vec<_>>() {
            self.links.remove(&at);
        }
    }

    /// The object whose field an instruction names.
    pub fn holder(&self, at: InstructionIndex, is_static: bool, depth: usize) -> Option<Object> {
        match is_static {
            true => Some(Object::GLOBAL),
            false => self.object(*self.values.operands(at).first()?, depth),
        }
    }

    pub fn object(&self, mut value: ValueId, depth: usize) -> Option<Object> {
        while let Some(call) = self
            .producer(value)
            .filter(|at| self.fluent_calls.contains(at))
        {
            value = *self.values.operands(call).first()?;
        }
        let value = self.values.identity(value);
        match self.values.source(value) {
            Source::Parameter(slot) => Some(Object::at(Base::Parameter(slot))),
            Source::Merge(block) | Source::Caught(block) => {
                Some(Object::at(Base::Merge(block, value)))
            }
            Source::Instruction(at) => self.result(at, depth),
            Source::Copy(_) => None,
        }
    }

    /// The object that an instruction gives, if it can be one of the program's.
    pub fn result(&self, at: InstructionIndex, depth: usize) -> Option<Object> {
        let own = Object::at(Base::Result(at));
        if let Some(link) = self.links.get(&at).filter(|link| !link.writes) {
            let holder = (depth <= MAX_PATH).then(|| self.holder(at, link.is_static, depth + 1));
            return holder
                .flatten()
                .and_then(|holder| holder.field(link.field))
                .or(Some(own));
        }
        let gives_object = match self.code[at] {
            Instruction::New(index) => self
                .pool
                .class_name(index)
                .is_ok_and(|name| self.program.class_named(name).is_some()),
            Instruction::ArrayLoad(element) => element == ElementKind::Reference,
            Instruction::Field { op, index } => {
                !op.is_write() && self.pool.member(index).ok()?.descriptor.starts_with('L')
            }
            _ => self.call_at(at)?.1.descriptor.contains(")L"),
        };
        gives_object.then_some(own)
    }
}
