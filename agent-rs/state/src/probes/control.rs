//! The probes of branches and handlers, which keep the label of what decided that a block runs.

use pickglass_classfile::{InstructionIndex, ValueKind};
use pickglass_instrument::Op;

use super::emitter::Taint;
use super::method::Walker;
use super::origins::Origins;
use super::regions::Catch;
use super::skips::slots;
use super::{Obstacle, runtime};

impl Walker<'_, '_> {
    /// What decided, in this method, that the block in hand runs.
    pub fn pc(&mut self) -> Taint {
        self.pc_at(self.regions.depths[self.block.as_usize()])
    }

    fn pc_at(&mut self, depth: usize) -> Taint {
        let local = depth
            .checked_sub(1)
            .map(|index| self.pcs.get(index, &mut self.out.plan));
        local.map(Taint::of).unwrap_or_default()
    }

    fn set_pcs(&mut self, depths: std::ops::RangeInclusive<usize>, taint: &Taint) {
        for depth in depths.filter(|depth| *depth > 0) {
            let local = self.pcs.get(depth - 1, &mut self.out.plan);
            self.out.assign(local, taint);
        }
    }

    /// Whether an instruction is in a handler that guards itself, where a call that overflowed the
    /// stack would loop for ever.
    pub fn is_self_guarded(&self, at: InstructionIndex) -> bool {
        (self.code.handlers.iter())
            .any(|it| it.covers(it.handler) && (it.handler..it.end).contains(&at))
    }

    pub fn catch(&mut self, catch: Catch) -> Result<(), Obstacle> {
        let start = self.flow[self.block].start;
        let outer = self.pc_at(catch.outer);
        let mut pc = outer.clone();
        self.out.stack.fill(Taint::default());
        if !self.is_self_guarded(start) {
            self.exception(&runtime::CAUGHT);
            let caught = self.out.keep();
            let mut own = self.code.handlers.iter().filter(|it| it.handler == start);
            let averted = own.find_map(|handler| self.failures.averted_by(handler, self.flow));
            if let Some(failure) = averted.filter(|it| self.sinks.contains(it)) {
                let assertion = self.assertion(failure)?;
                self.out
                    .label(&caught)
                    .label(&outer)
                    .frame()
                    .int(assertion)
                    .call(&runtime::CHECK);
            }
            pc = self.out.collapse(pc.with(&caught));
            self.out.stack.fill(caught);
        }
        self.set_pcs(catch.outer + 1..=catch.own - 1, &outer);
        self.set_pcs(catch.own..=self.regions.depths[self.block.as_usize()], &pc);
        Ok(())
    }

    /// Sets the labels that the next blocks read: those of their regions, and of the stack.
    pub fn leave_block(&mut self, condition: Taint, origins: &Origins) -> Result<(), Obstacle> {
        let failure = self
            .failures
            .guarded_by(self.block)
            .filter(|it| self.sinks.contains(it));
        let may_throw = self.throws.guarded_by(self.block).is_some();
        let is_sink = (failure.is_some() || may_throw) && !condition.is_empty();
        let condition = if is_sink {
            self.out.collapse(condition)
        } else {
            condition
        };
        match failure {
            Some(failure) if is_sink => self.check(&condition, failure)?,
            _ if is_sink => _ = self.out.label(&condition).frame().call(&runtime::GUARD),
            _ => {}
        }

        let (pc, mut depth) = (self.pc(), self.regions.depths[self.block.as_usize()]);
        if let Some(opened) = self.regions.opened[self.block.as_usize()] {
            self.set_pcs(depth + 1..=opened - 1, &pc);
            self.set_pcs(opened..=opened, &pc.clone().with(&condition));
            depth = opened;
            if !condition.is_empty() {
                let condition = self.pc_at(opened);
                self.label_skipped(&condition);
            }
        }
        let onward = &self.flow[self.block].successors;
        let deepest = onward
            .iter()
            .map(|next| self.regions.depths[next.as_usize()])
            .max();
        let inner = self.pc_at(depth);
        self.set_pcs(depth + 1..=deepest.unwrap_or(0), &inner);

        // All are computed before any is stored, as one may be made of another.
        let mut changed = Vec::new();
        for index in 0..self.out.stack.len() {
            let mut entries = onward
                .iter()
                .filter_map(|next| origins.entries[next.as_usize()].as_ref());
            if entries.any(|stack| stack[index].has_label()) {
                let local = self.slots.get(index, &mut self.out.plan);
                let taint = self.out.stack[index].clone();
                if taint != Taint::of(local) {
                    self.out.label(&taint.with(&pc));
                    changed.push(local);
                }
            }
        }
        changed
            .into_iter()
            .rev()
            .for_each(|local| _ = self.out.store(local));
        Ok(())
    }

    /// Gives a branch's condition to what it may leave as it is. Its way may overwrite that.
    fn label_skipped(&mut self, condition: &Taint) {
        let skipped = self.skips[self.block.as_usize()];
        for slot in slots(skipped.stored) {
            let local = self.locals.get(slot.into(), &mut self.out.plan);
            self.out.vacate(local);
            self.out.assign(local, &Taint::of(local).with(condition));
        }
        for slot in slots(skipped.changed) {
            let local = self.locals.get(slot.into(), &mut self.out.plan);
            self.out.vacate(local);
            self.out.label(&Taint::of(local)).label(condition);
            self.out.call(&runtime::SPARED_LOCAL).store(local);
        }
        for slot in slots(skipped.borrowed) {
            self.out.op(Op::LoadLocal(ValueKind::Reference, slot));
            self.out.label(condition).call(&runtime::SPARED);
        }
    }
}
