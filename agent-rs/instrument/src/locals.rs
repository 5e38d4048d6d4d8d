//! Gives the plans' extra locals their slots, above the method's own.

use pickglass_classfile::limits::{MAX_FRAME_TYPES, MAX_SLOTS};
use pickglass_classfile::{Frame, Instruction, Literal, PoolWriter, ValueKind, VerificationType};

use crate::outcome::Failure;
use crate::{ExtraLocal, MethodPlan};

struct Local {
    plan: usize,
    kind: ValueKind,
    class: &'static str,
    slot: u16,
}

pub struct ExtraLocals {
    /// In plan order.
    locals: Vec<Local>,
    first_slot: u16,
    pub max_locals: u16,
}

impl ExtraLocals {
    pub fn new(first_slot: u16, plans: &[&MethodPlan]) -> Result<Self, Failure> {
        let mut locals = Vec::new();
        let mut slot = first_slot;
        for (plan, wanted) in plans.iter().enumerate() {
            for &(kind, class) in &wanted.locals {
                if usize::from(slot) + usize::from(kind.slots()) > MAX_SLOTS {
                    return Err(Failure::too_large("the method's locals"));
                }
                locals.push(Local {
                    plan,
                    kind,
                    class,
                    slot,
                });
                slot += kind.slots();
            }
        }
        Ok(ExtraLocals {
            locals,
            first_slot,
            max_locals: slot,
        })
    }

    pub fn find(&self, plan: usize, local: ExtraLocal) -> Result<(ValueKind, u16), Failure> {
        let first = self.locals.partition_point(|each| each.plan < plan);
        match self.locals.get(first + local.0) {
            Some(found) if found.plan == plan => Ok((found.kind, found.slot)),
            _ => Err(Failure::invalid(plan, "a local belongs to another plan")),
        }
    }

    /// Sets each to zero or null, and returns the operand stack slots that this needs.
    pub fn initialise(&self, out: &mut Vec<Instruction>) -> u16 {
        for &Local { kind, slot, .. } in &self.locals {
            out.push(Instruction::Push(match kind {
                ValueKind::Int => Literal::Int(0),
                ValueKind::Long => Literal::Long(0),
                ValueKind::Float => Literal::Float(0),
                ValueKind::Double => Literal::Double(0),
                ValueKind::Reference => Literal::Null,
            }));
            out.push(Instruction::Store { kind, slot });
        }
        let widths = self.locals.iter().map(|local| local.kind.slots());
        widths.max().unwrap_or(0)
    }

    pub fn extend(&self, frames: &mut [Frame], pool: &mut PoolWriter) -> Result<(), Failure> {
        if self.locals.is_empty() || frames.is_empty() {
            return Ok(());
        }
        if frames.len() * usize::from(self.max_locals) > MAX_FRAME_TYPES {
            return Err(Failure::too_large("the method's stack map"));
        }
        let mut types = Vec::with_capacity(self.locals.len());
        for local in &self.locals {
            types.push(match VerificationType::of_primitive(local.kind) {
                Some(primitive) => primitive,
                None => VerificationType::Object(pool.class(local.class)?),
            });
        }
        for Frame { locals, .. } in frames {
            let used: usize = locals.iter().map(|each| usize::from(each.slots())).sum();
            let unused = usize::from(self.first_slot).saturating_sub(used);
            locals.reserve_exact(unused + types.len());
            locals.resize(locals.len() + unused, VerificationType::Top);
            locals.extend_from_slice(&types);
        }
        Ok(())
    }
}
