//! The probe plan for one class.
//!
//! Each probe follows the access that it records, and the object waits under the access's
//! operands meanwhile. So a failed access records nothing, and throws with its usual message.

use std::sync::Arc;

use pickglass_classfile::StackOp::{Dup, Dup2X1, DupX1, DupX2, Pop, Pop2, Swap};
use pickglass_classfile::{AccessFlags, ClassFile, InstructionIndex, InvokeKind, MemberKind};
use pickglass_classfile::{MemberRef, Method, MethodDescriptor, StackEffect, StackOp, ValueKind};
use pickglass_instrument::{ClassPlan, FieldRef, MethodPlan, NewField, Op, runtime};
use pickglass_program::{Route, Shape, Touch, field_touches, is_accessor_name};
use pickglass_record::Site;
use rustc_hash::FxHashMap;

use super::numbering::{DEFAULT, SiteLine, VariableNumber};
use super::registry::{Reference, Storage};
use super::{LoaderId, Role, SHADOW_PREFIX, TooManySites, Tracker, Unlinked};

const SHADOW_ACCESS: AccessFlags =
    AccessFlags(AccessFlags::PUBLIC.0 | AccessFlags::TRANSIENT.0 | AccessFlags::SYNTHETIC.0);

#[derive(Clone)]
enum OwnField {
    Untracked,
    Static,
    Instance(VariableNumber, Arc<FieldRef>),
}

pub struct Planner<'a> {
    tracker: &'a mut Tracker,
    class: &'a ClassFile<'a>,
    role: Role,
    loaders: Arc<[LoaderId]>,
    in_project: &'a dyn Fn(&str) -> bool,
    fields: FxHashMap<(&'a str, &'a str), OwnField>,
    references: FxHashMap<MemberRef<'a>, Arc<Reference>>,
}

impl<'a> Planner<'a> {
    pub fn new(
        tracker: &'a mut Tracker,
        class: &'a ClassFile<'a>,
        role: Role,
        loaders: &[LoaderId],
        in_project: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        Planner {
            tracker,
            class,
            role,
            loaders: loaders.into(),
            in_project,
            fields: FxHashMap::default(),
            references: FxHashMap::default(),
        }
    }

    pub fn plan(mut self) -> Result<ClassPlan, TooManySites> {
        let mut plan = ClassPlan::new(crate::ANALYSIS);
        let shadows = self.find_own_fields();
        plan.fields.extend(shadows.iter().map(|shadow| NewField {
            access: SHADOW_ACCESS,
            name: shadow.name.clone(),
            descriptor: shadow.descriptor.clone(),
        }));
        let mut members = self.class.pool().members();
        if shadows.is_empty() && !members.any(|(_, member)| self.may_be_tracked(member)) {
            return Ok(plan);
        }
        for method in self.class.methods() {
            let mut probes = MethodPlan::default();
            if method.name() == "<init>" {
                // Before `super()`, whose overridden methods may already read the fields.
                probes.entry(shadows.iter().flat_map(|shadow| {
                    let this = Op::LoadLocal(ValueKind::Reference, 0);
                    [this, Op::Int(DEFAULT.into()), Op::PutField(shadow.clone())]
                }));
            }
            self.plan_method(method, &mut probes)?;
            if !probes.is_empty() {
                plan.methods.insert(method.index(), probes);
            }
        }
        Ok(plan)
    }

    fn find_own_fields(&mut self) -> Vec<Arc<FieldRef>> {
        let mut shadows = Vec::new();
        let owner = self.class.name();
        for field in self.class.fields() {
            let (name, descriptor) = (field.name(), field.descriptor());
            let member = MemberRef {
                kind: MemberKind::Field,
                owner,
                name,
                descriptor,
            };
            let reference = Reference::new(member, None);
            let own = match self.tracker.registry.resolve(&reference, &self.loaders) {
                None => OwnField::Untracked,
                Some(found) if matches!(found.storage, Storage::Cell(_)) => OwnField::Static,
                Some(found) => {
                    let shadow = FieldRef::new(owner, &format!("{SHADOW_PREFIX}{name}"), "B");
                    // Obfuscators give one name to fields of different types.
                    if !shadows.contains(&shadow) {
                        shadows.push(shadow.clone());
                    }
                    OwnField::Instance(found.variable, shadow)
                }
            };
            self.fields.insert((name, descriptor), own);
        }
        shadows
    }

    fn own_field(&self, member: MemberRef<'a>) -> Option<&OwnField> {
        let own = self.fields.get(&(member.name, member.descriptor));
        own.filter(|_| member.owner == self.class.name())
    }

    fn may_be_tracked(&self, member: MemberRef<'a>) -> bool {
        (member.kind == MemberKind::Field || is_accessor_name(member.name))
            && !matches!(self.own_field(member), Some(OwnField::Untracked))
            && (self.in_project)(member.owner)
    }

    /// A method that cannot be read gets no probes. The report meets the same error, and says so.
    fn plan_method(
        &mut self,
        method: &'a Method<'a>,
        probes: &mut MethodPlan,
    ) -> Result<(), TooManySites> {
        let shape = Shape::of(self.class, method);
        let Some(code) = method
            .code()
            .ok()
            .flatten()
            .filter(|_| shape != Shape::FieldAccessor)
        else {
            return Ok(());
        };
        let role = self.role;
        let site = |at: InstructionIndex| match role {
            Role::Measured(class) if shape.is_authored() => Some(SiteLine {
                site: Site {
                    class,
                    method: method.index().0,
                    instruction: at.0,
                },
                line: code.line(at),
            }),
            _ => None,
        };
        for touch in field_touches(&code, method.pool()).unwrap_or_default() {
            let Some(operands) = Operands::of(&touch).filter(|_| self.may_be_tracked(touch.member))
            else {
                continue;
            };
            if !touch.element_writes.is_empty() {
                let holder = operands
                    .has_object
                    .then(|| probes.local(ValueKind::Reference));
                if let Some(holder) = holder {
                    probes.before(
                        touch.at,
                        operands
                            .keep_object()
                            .chain(raise_over(operands.value_slots))
                            .chain([Op::StoreExtra(holder)]),
                    );
                }
                for &store in &touch.element_writes {
                    let link = self.link(&touch, Some((false, true)), site(store))?;
                    let object = holder.map_or(Op::Null, Op::LoadExtra);
                    probes.after(store, [object, link, Op::InvokeStatic(runtime::ACCESS)]);
                }
            }
            if !touch.is_store_only {
                self.probe(&touch, &operands, site(touch.at), probes)?;
            }
        }
        Ok(())
    }

    fn probe(
        &mut self,
        touch: &Touch<'a>,
        operands: &Operands,
        site: Option<SiteLine>,
        probes: &mut MethodPlan,
    ) -> Result<(), TooManySites> {
        let mode = match touch.route {
            Route::Field(op) if !op.is_write() && site.is_none() => return Ok(()),
            Route::Field(op) => Some((!op.is_write(), op.is_write())),
            Route::Accessor(_) => None,
        };
        let record = match (self.own_field(touch.member).cloned(), mode, site) {
            (Some(OwnField::Instance(variable, shadow)), Some((true, _)), Some(site)) => {
                if !self.tracker.numbering.has_row(variable, site) {
                    self.tracker.claim()?;
                }
                let row = Op::Int(self.tracker.numbering.row(variable, site) as i32);
                vec![Op::GetField(shadow), row, Op::InvokeStatic(runtime::USE)]
            }
            (Some(OwnField::Instance(variable, shadow)), ..) => {
                let number = self.tracker.numbering.definition(variable, site);
                vec![Op::Int((number as i8).into()), Op::PutField(shadow)]
            }
            _ => vec![
                self.link(touch, mode, site)?,
                Op::InvokeStatic(runtime::ACCESS),
            ],
        };
        if operands.has_object {
            probes.before(touch.at, operands.keep_object());
            probes.after(touch.at, raise_over(operands.result_slots).chain(record));
        } else {
            probes.after(touch.at, [Op::Null].into_iter().chain(record));
        }
        Ok(())
    }

    fn link(
        &mut self,
        touch: &Touch<'a>,
        mode: Option<(bool, bool)>,
        site: Option<SiteLine>,
    ) -> Result<Op, TooManySites> {
        let reference = self.references.entry(touch.member);
        let reference =
            reference.or_insert_with(|| Reference::new(touch.member, Some(touch.route)).into());
        let number = self.tracker.link_number(Unlinked {
            loaders: self.loaders.clone(),
            reference: reference.clone(),
            mode,
            site,
        })?;
        Ok(Op::Int(number as i32))
    }
}

/// What an access finds on the stack, and leaves there.
struct Operands {
    /// A static setter's only argument passes for the object too; its link then ignores it.
    has_object: bool,
    value_slots: u16,
    result_slots: u16,
}

impl Operands {
    /// `None` for a call that takes more than an object and a value, and so forwards a method.
    fn of(touch: &Touch) -> Option<Self> {
        let descriptor = touch.member.descriptor;
        let (effect, has_object) = match touch.route {
            Route::Field(op) => (StackEffect::of_field(op, descriptor)?, !op.is_static()),
            Route::Accessor(kind) => {
                let first = MethodDescriptor::parse(descriptor)?.parameters().next();
                let takes_object = first.is_some_and(|first| first.kind() == ValueKind::Reference);
                (
                    StackEffect::of_call(kind, descriptor)?,
                    kind != InvokeKind::Static || takes_object,
                )
            }
        };
        let value_slots = effect.popped - u16::from(has_object);
        (value_slots <= 2).then_some(Operands {
            has_object,
            value_slots,
            result_slots: effect.pushed,
        })
    }

    /// From `object value` to `object object value`.
    fn keep_object(&self) -> impl Iterator<Item = Op> + use<> {
        shuffle(match self.value_slots {
            0 => &[Dup],
            1 => &[Swap, DupX1, Swap],
            _ => &[Dup2X1, Pop2, DupX2, DupX2, Pop],
        })
    }
}

/// From `object value` to `value object`.
fn raise_over(slots: u16) -> impl Iterator<Item = Op> {
    shuffle(match slots {
        0 => &[],
        1 => &[Swap],
        _ => &[Dup2X1, Pop2],
    })
}

fn shuffle(ops: &'static [StackOp]) -> impl Iterator<Item = Op> {
    ops.iter().copied().map(Op::Stack)
}
