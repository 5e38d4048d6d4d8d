//! What a method does, leaving out the weaver's code and all glue.
//!
//! Where around advice took the place of a call or a field access, the step is that call or access.

use std::mem::{Discriminant, discriminant};

use pickglass_classfile::{Condition, Instruction, InstructionIndex, MemberRef};

use super::reading::Reading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action<'p> {
    Call(MemberRef<'p>),
    Field(MemberRef<'p>),
    Branch(Condition),
    Switch,
    Throw,
    MonitorExit,
    Other(Discriminant<Instruction>),
}

impl Action<'_> {
    pub fn calls(self, name: &str) -> bool {
        matches!(self, Action::Call(method) if method.name == name)
    }

    pub fn constructs(self, class: &str) -> bool {
        matches!(self, Action::Call(method) if method.name == "<init>" && method.owner == class)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Step<'p> {
    pub at: InstructionIndex,
    pub action: Action<'p>,
}

/// In the order of the code.
pub struct Steps<'p>(pub Vec<Step<'p>>);

impl<'p> Steps<'p> {
    pub fn of(reading: &Reading<'p>) -> Self {
        let mut steps = Vec::new();
        for (at, instruction) in reading.code.iter() {
            if let Some(actions) = reading.replaced.get(&at) {
                steps.extend(actions.iter().map(|&action| Step { at, action }));
                continue;
            }
            let action = match *instruction {
                _ if reading.is_generated(at) || reading.is_glue(at) => continue,
                // The way past advice whose residue is false repeats the advice's step.
                _ if reading.found.interception(at).is_some() => continue,
                // The weaver moves it to just before the constructor's call.
                Instruction::New(_) => continue,
                Instruction::Invoke { .. } => reading.callee(at).map(Action::Call),
                Instruction::Field { .. } => reading.field(at).map(Action::Field),
                Instruction::Branch { condition, .. } => Some(Action::Branch(condition)),
                Instruction::Switch(_) => Some(Action::Switch),
                Instruction::Throw => Some(Action::Throw),
                Instruction::MonitorExit => Some(Action::MonitorExit),
                _ => None,
            };
            let action = action.unwrap_or(Action::Other(discriminant(instruction)));
            steps.push(Step { at, action });
        }
        Steps(steps)
    }

    /// The steps at or after an instruction.
    pub fn from(&self, at: InstructionIndex) -> &[Step<'p>] {
        &self.0[self.0.partition_point(|step| step.at < at)..]
    }

    /// The steps before an instruction.
    pub fn before(&self, at: InstructionIndex) -> &[Step<'p>] {
        &self.0[..self.0.partition_point(|step| step.at < at)]
    }
}
