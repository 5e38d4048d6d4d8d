//! Brackets a method that gets no taint probes, so that what passes through it is known to be lost.

use pickglass_classfile::{ClassFile, Instruction, Method, MethodIndex, ValueKind};
use pickglass_instrument::{ClassPlan, MethodPlan, Op};
use pickglass_program::Flow;

use super::emitter::Emitter;
use super::origins::Origins;
use super::{Obstacle, Project, Tracer, is_empty, runtime};

/// The name of the plan, where others have their analysis's.
pub const BRACKETS: &str = "brackets";

impl Tracer {
    /// A few bytes for each of these methods, in place of its taint probes.
    pub fn bracket(
        &mut self,
        class: &ClassFile,
        methods: &[MethodIndex],
        project: &dyn Project,
    ) -> ClassPlan {
        let mut plan = ClassPlan::new(BRACKETS);
        for method in methods.iter().filter_map(|index| class.method(*index)) {
            // A method that cannot be read has no probes of any kind, and is listed for that.
            if let Ok(brackets) = self.brackets(class, method, project) {
                *plan.method(method.index()) = brackets;
            }
        }
        plan
    }

    /// Notes that a bracketed method is running, and returns the fields that it reads.
    pub fn expose(&mut self, method: u32) -> Vec<u32> {
        let read = self.opaque.get(method).map(|(.., read)| read.clone());
        let read = read.unwrap_or_default();
        self.exposed.extend(&read);
        read
    }

    /// How many fields have been read by bracketed methods.
    pub fn exposed_fields(&self) -> usize {
        self.exposed.len()
    }

    /// Whether an output writes one of those fields.
    pub fn is_exposed(&self, output: u32) -> bool {
        let field = self.outputs.get(output).and_then(|(_, field)| *field);
        field.is_some_and(|field| self.exposed.contains(&field))
    }

    fn brackets(
        &mut self,
        class: &ClassFile,
        method: &Method,
        project: &dyn Project,
    ) -> Result<MethodPlan, Obstacle> {
        let Some(code) = method.code()?.filter(|code| !is_empty(code)) else {
            return Ok(MethodPlan::default());
        };
        let mut out = Emitter::new();
        let mut read = Vec::new();
        for (at, instruction) in code.iter() {
            match *instruction {
                Instruction::Field { op, index } if !op.is_write() => {
                    let member = class.pool().member(index)?;
                    read.extend(self.field(member.owner, member.name, project)?);
                }
                Instruction::Return(_) => out.frame().call(&runtime::LEAVE_OPAQUE).before(at),
                _ => {}
            }
        }
        read.sort_unstable();
        read.dedup();

        let (is_static, is_constructor) = (method.access().is_static(), method.name() == "<init>");
        let tag = self.tag(method.name(), method.descriptor(), is_static)?;
        let number = self
            .opaque
            .number((class.name().to_owned(), method.index(), read))?;
        out.int(tag)
            .int(number.cast_signed())
            .call(&runtime::ENTER_OPAQUE)
            .store_frame();
        let receiver = (!is_static).then_some(ValueKind::Reference);
        let mut slot = 0;
        for kind in receiver
            .into_iter()
            .chain(method.parsed_descriptor()?.parameters().map(|it| it.kind()))
        {
            if kind == ValueKind::Reference && !(is_constructor && slot == 0) {
                out.op(Op::LoadLocal(kind, slot))
                    .frame()
                    .call(&runtime::SEES);
            }
            slot += kind.slots();
        }
        out.entry();
        let from = match is_constructor {
            true => Origins::new(method, &code, &Flow::new(&code))
                .ok()
                .and_then(|it| it.coverable()),
            false => Some(Default::default()),
        };
        if let Some(from) = from {
            out.frame().call(&runtime::LEAVE_OPAQUE).escape(from);
        }
        Ok(out.plan)
    }
}
