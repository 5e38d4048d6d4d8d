//! Applies plans to a class, and decides which to drop when a method cannot hold them all.

use pickglass_classfile::{ClassFile, ClassWriter, Error, Method, MethodIndex};
use rustc_hash::FxHashSet;

use crate::lower::References;
use crate::outcome::Failure;
use crate::{ClassPlan, DropReason, Dropped, MethodPlan, Rewritten, splice};

/// Emits all the plans together. They are in order of priority: when a method would pass one of
/// the JVM's limits, its last plan is dropped, then the one before, until it fits. A method left
/// with no plan is copied as it was.
///
/// The only error is that the class has no room for the new fields.
pub fn rewrite(class: &ClassFile, plans: &[ClassPlan]) -> Result<Rewritten, Error> {
    let mut pass = Pass {
        writer: ClassWriter::new(class),
        references: References::default(),
        dropped: Vec::new(),
    };
    // First, so that probes cannot take the room in the pool that the fields need.
    add_fields(class, plans, &mut pass.writer)?;

    let mut indices: Vec<_> = plans.iter().flat_map(|plan| plan.methods.keys()).collect();
    indices.sort();
    indices.dedup();
    let mut candidates = Candidates::default();
    for &index in indices {
        candidates.gather(plans, index);
        pass.rewrite_method(class.method(index), index, &mut candidates);
    }
    Ok(Rewritten {
        bytes: pass.writer.finish(),
        dropped: pass.dropped,
    })
}

/// A field that is there already is not added again, which would make the class unloadable.
fn add_fields(class: &ClassFile, plans: &[ClassPlan], out: &mut ClassWriter) -> Result<(), Error> {
    let mut new_fields = plans.iter().flat_map(|plan| &plan.fields).peekable();
    if new_fields.peek().is_none() {
        return Ok(());
    }
    let fields = class.fields().iter();
    let mut present: FxHashSet<_> = fields.map(|old| (old.name(), old.descriptor())).collect();
    for field in new_fields {
        if present.insert((&field.name, &field.descriptor)) {
            out.add_field(field.access, &field.name, &field.descriptor)?;
        }
    }
    Ok(())
}

/// The plans still in the running for one method, and whose they are.
#[derive(Default)]
struct Candidates<'plan> {
    analyses: Vec<&'static str>,
    plans: Vec<&'plan MethodPlan>,
}

impl<'plan> Candidates<'plan> {
    fn gather(&mut self, plans: &'plan [ClassPlan], index: MethodIndex) {
        self.analyses.clear();
        self.plans.clear();
        for class_plan in plans {
            if let Some(plan) = class_plan
                .methods
                .get(&index)
                .filter(|plan| !plan.is_empty())
            {
                self.analyses.push(class_plan.analysis);
                self.plans.push(plan);
            }
        }
    }
}

struct Pass<'class, 'plan> {
    writer: ClassWriter<'class>,
    references: References<'plan>,
    dropped: Vec<Dropped>,
}

impl<'plan> Pass<'_, 'plan> {
    fn rewrite_method(
        &mut self,
        method: Option<&Method>,
        index: MethodIndex,
        candidates: &mut Candidates<'plan>,
    ) {
        while let Some(last) = candidates.plans.len().checked_sub(1) {
            let mark = self.writer.pool().mark();
            let Err(failure) = self.attempt(method, &candidates.plans) else {
                return;
            };
            self.writer.pool().roll_back(mark);
            self.references = References::default();
            let position = failure.culprit.unwrap_or(last);
            candidates.plans.remove(position);
            self.dropped.push(Dropped {
                analysis: candidates.analyses.remove(position),
                method: index,
                reason: failure.reason,
            });
        }
    }

    fn attempt(
        &mut self,
        method: Option<&Method>,
        plans: &[&'plan MethodPlan],
    ) -> Result<(), Failure> {
        let failure = |reason| Failure {
            reason,
            culprit: None,
        };
        let invalid = |why| failure(DropReason::InvalidPlan(why));
        let method = method.ok_or(invalid("there is no such method"))?;
        let code = method
            .code()
            .map_err(|error| failure(DropReason::Undecodable(error)))?
            .ok_or(invalid("the method has no code"))?;
        let code = splice::splice(
            method,
            code,
            plans,
            self.writer.pool(),
            &mut self.references,
        )?;
        Ok(self.writer.set_code(method, &code)?)
    }
}
