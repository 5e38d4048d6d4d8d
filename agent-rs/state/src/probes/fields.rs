//! The probes of field and array accesses.

use std::sync::Arc;

use pickglass_classfile::StackOp::{Dup, Dup2, Dup2X1, Dup2X2, DupX2, Pop, Pop2, Swap};
use pickglass_classfile::{
    AccessFlags, ClassFile, FieldOp, FieldType, InstructionIndex, MemberRef, PoolIndex, ValueKind,
};
use pickglass_instrument::{FieldRef, NewField, Op};
use rustc_hash::FxHashMap;

use super::method::Walker;
use super::origins::Origin;
use super::{Obstacle, runtime};

/// As in `PickglassFields`, which needs to know from a shadow's name whether its field is a reference.
const PRIMITIVE_PREFIX: &str = "$pickglass$0";
const REFERENCE_PREFIX: &str = "$pickglass$1";

#[derive(Clone)]
struct Shadow {
    field: Arc<FieldRef>,
    is_volatile: bool,
}

/// The `int` beside each instance field of one class. A name that several fields bear has none.
pub struct Shadows {
    by_name: FxHashMap<String, Option<Shadow>>,
}

impl Shadows {
    pub fn new(class: &ClassFile) -> Self {
        let mut by_name = FxHashMap::default();
        for field in class.fields() {
            let is_reference = field.descriptor().starts_with(['L', '[']);
            let prefix = if is_reference {
                REFERENCE_PREFIX
            } else {
                PRIMITIVE_PREFIX
            };
            let shadow = (!field.access().is_static()).then(|| Shadow {
                field: FieldRef::new(class.name(), &[prefix, field.name()].concat(), "I"),
                is_volatile: field.access().is_volatile(),
            });
            (by_name.entry(field.name().to_owned()))
                .and_modify(|known| *known = None)
                .or_insert(shadow);
        }
        Self { by_name }
    }

    pub fn declarations(&self) -> Vec<NewField> {
        let shadows = self.by_name.values().flatten().map(|shadow| NewField {
            access: AccessFlags::PRIVATE | AccessFlags::TRANSIENT | AccessFlags::SYNTHETIC,
            name: shadow.field.name.clone(),
            descriptor: shadow.field.descriptor.clone(),
        });
        let mut shadows: Vec<_> = shadows.collect();
        shadows.sort_by(|one, other| one.name.cmp(&other.name));
        shadows
    }
}

/// How probes reach an instance field's label.
enum Reach {
    Own(Shadow),
    Link(i32),
    Nowhere,
}

impl Walker<'_, '_> {
    pub fn field(
        &mut self,
        at: InstructionIndex,
        op: FieldOp,
        index: PoolIndex,
    ) -> Result<(), Obstacle> {
        let member = self.method.pool().member(index)?;
        let slots = FieldType::parse(member.descriptor)
            .ok_or(Obstacle::Unbalanced)?
            .slots();
        let is_numbered = op.is_static() || self.is_output(at);
        let planning = &mut *self.planning;
        let number = match is_numbered {
            true => planning
                .tracer
                .field(member.owner, member.name, planning.project)?,
            false => None,
        };
        match op {
            FieldOp::GetField => self.get_field(at, member, slots),
            FieldOp::PutField => self.put_field(at, member, slots, number),
            // The access may first run the class's initialiser, so the probes come after it.
            FieldOp::GetStatic => {
                self.out.before(at);
                let taint = number.map(|cell| {
                    self.out
                        .int(cell.cast_signed())
                        .call(&runtime::GET_STATIC)
                        .keep()
                });
                self.out.push(taint.unwrap_or_default(), slots);
                Ok(())
            }
            FieldOp::PutStatic => {
                self.out.before(at);
                let taint = self.out.pop(slots).with(&self.pc());
                self.output(at, &taint, number)?;
                self.out.frame().call(&runtime::STORED);
                match number {
                    Some(cell) => self.out.int(cell.cast_signed()).call(&runtime::PUT_STATIC),
                    None => self.out.shuffle(&[Pop]),
                };
                Ok(())
            }
        }
    }

    pub fn array_load(&mut self, kind: ValueKind) {
        let place = self.out.pop(2);
        let place = self.risk(place);
        let element = self.out.shuffle(&[Dup2]).call(&runtime::LOAD).keep();
        self.out.push(place.with(&element), kind.slots());
    }

    pub fn array_store(&mut self, kind: ValueKind) {
        let is_fresh =
            self.origins[self.origins.len() - usize::from(kind.slots()) - 2] == Origin::FreshArray;
        let value = self.out.pop(kind.slots());
        let place = self.out.pop(2);
        // An initialiser fills its array before anything can see it, so the reference carries the rest.
        if is_fresh && value.is_empty() {
            return;
        }
        let taint = if is_fresh {
            value
        } else {
            value.with(&self.risk(place)).with(&self.pc())
        };
        let copy_place = if kind.slots() == 2 {
            [Dup2X2, Pop2, Dup2X2]
        } else {
            [DupX2, Pop, Dup2X1]
        };
        self.out.shuffle(&copy_place).label(&taint);
        if !is_fresh {
            self.out.frame().call(&runtime::STORED);
        }
        self.out.call(&runtime::STORE);
    }

    fn reach(&mut self, member: MemberRef) -> Result<Reach, Obstacle> {
        let planning = &mut *self.planning;
        let own = planning.shadows.by_name.get(member.name);
        Ok(
            match own.filter(|_| member.owner == planning.class.name()) {
                Some(shadow) => shadow.clone().map_or(Reach::Nowhere, Reach::Own),
                None => Reach::Link(self.link(member)?),
            },
        )
    }

    fn link(&mut self, member: MemberRef) -> Result<i32, Obstacle> {
        let key = (
            (member.owner.to_owned(), member.name.to_owned()),
            self.planning.loader,
        );
        Ok(self.planning.tracer.links.number(key)?.cast_signed())
    }

    /// The label is read after the value, so that it is no older when another thread wrote both.
    fn get_field(
        &mut self,
        at: InstructionIndex,
        member: MemberRef,
        slots: u16,
    ) -> Result<(), Obstacle> {
        let is_this = self.origins.last() == Some(&Origin::This);
        let mut receiver = self.out.pop(1);
        if !is_this {
            receiver = self.risk(receiver);
            self.out.shuffle(&[Dup]);
        }
        self.out.before(at);
        match (is_this, slots) {
            (true, _) => self.out.op(Op::LoadLocal(ValueKind::Reference, 0)),
            (false, 1) => self.out.shuffle(&[Swap]),
            (false, _) => self.out.shuffle(&[Dup2X1, Pop2]),
        };
        match self.reach(member)? {
            Reach::Own(shadow) => self.out.op(Op::GetField(shadow.field)),
            Reach::Link(link) => self.out.int(link).call(&runtime::GET),
            Reach::Nowhere => self.out.shuffle(&[Pop]).int(0),
        };
        let value = self.out.keep();
        self.out.push(receiver.with(&value), slots);
        Ok(())
    }

    /// The label is written before the value, unless a null receiver would then be blamed on it.
    fn put_field(
        &mut self,
        at: InstructionIndex,
        member: MemberRef,
        slots: u16,
        number: Option<u32>,
    ) -> Result<(), Obstacle> {
        let is_this = self.origins[self.origins.len() - usize::from(slots) - 1] == Origin::This;
        let mut taint = self.out.pop(slots).with(&self.pc());
        let receiver = self.out.pop(1);
        if !is_this {
            taint = taint.with(&self.risk(receiver));
        }
        let reach = match self.reach(member)? {
            // In a constructor the receiver may be one that no method can take yet.
            Reach::Own(shadow)
                if shadow.is_volatile && !is_this && self.method.name() != "<init>" =>
            {
                Reach::Link(self.link(member)?)
            }
            reach => reach,
        };
        let is_late = !is_this && !matches!(reach, Reach::Link(_));
        match (is_this, is_late, slots) {
            (true, ..) => self.out.op(Op::LoadLocal(ValueKind::Reference, 0)),
            (_, false, 1) => self.out.shuffle(&[Dup2, Pop]),
            (_, false, _) => self.out.shuffle(&[Dup2X1, Pop2, DupX2]),
            (_, true, 1) => self.out.shuffle(&[Dup2]),
            (_, true, _) => self.out.shuffle(&[Dup2X1, Pop2, DupX2, DupX2, Pop]),
        };
        if is_late {
            self.out.before(at);
            self.out.shuffle(if slots == 1 { &[Pop] } else { &[] });
        }
        self.output(at, &taint, number)?;
        self.out.frame().call(&runtime::STORED);
        match reach {
            Reach::Own(shadow) => self.out.op(Op::PutField(shadow.field)),
            Reach::Link(link) => self.out.int(link).call(&runtime::PUT),
            Reach::Nowhere => self.out.shuffle(&[Pop2]),
        };
        if !is_late {
            self.out.before(at);
        }
        Ok(())
    }
}
