//! Traces code that was moved or copied back to the method that it came from.

use std::collections::BTreeSet;
use std::mem::discriminant;

use pickglass_classfile::{BootstrapMethod, Code, Constant, ConstantPool, Instruction};
use pickglass_classfile::{InstructionIndex, MethodHandle, PoolIndex};

use crate::shape::around_part;
use crate::{AdviceKind, ClassIndex, MethodId, Program, Shape};

/// The method behind a lambda or a method reference, given its `invokedynamic`.
pub fn lambda_target<'a>(
    pool: &ConstantPool,
    bootstraps: &[BootstrapMethod<'a>],
    call_site: PoolIndex,
) -> Option<MethodHandle<'a>> {
    let bootstrap = bootstraps.get(usize::from(pool.invoke_dynamic(call_site).ok()?.bootstrap))?;
    let is_lambda = bootstrap.handle.member.owner == "java/lang/invoke/LambdaMetafactory";
    match bootstrap.arguments.get(1)? {
        Constant::MethodHandle(handle) if is_lambda => Some(*handle),
        _ => None,
    }
}

impl Program<'_> {
    /// The around body that the inlined advice or closure with this number proceeds to.
    pub fn around_body(&self, class: ClassIndex, advice_number: u32) -> Option<MethodId> {
        let shape = Shape::AroundBody(advice_number.checked_sub(1)?);
        let mut methods = self[class].methods();
        methods.find(|&method| self[method].shape == shape)
    }

    pub(crate) fn find_hosts(&mut self) {
        let mut misplaced = Vec::new();
        for class in self.classes() {
            let bootstraps = self[class].file.bootstrap_methods().unwrap_or_default();
            for method in self[class].methods() {
                if let Shape::InlinedAdvice(number) = self[method].shape {
                    self.methods[method.as_usize()].host = self.original_advice(method, number);
                }
                for (at, part) in self.parts_cut_from(method, &bootstraps) {
                    self.methods[part.as_usize()].host.get_or_insert(method);
                    if self[self[part].class].source != self[class].source {
                        misplaced.extend(self.line(method, at).map(|line| (part, line)));
                    }
                }
            }
            for (body, host) in crate::idioms::hosts_of_unlinked_bodies(self, class) {
                self.methods[body.as_usize()].host = Some(host);
            }
        }
        self.place_inter_type_lambdas(misplaced);
    }

    /// ajc compiles a lambda in an inter-type method into the target class, and works out its
    /// lines from the target's file, so they mean nothing. The line that creates it stands in.
    fn place_inter_type_lambdas(&mut self, mut waiting: Vec<(MethodId, u32)>) {
        while let Some((part, line)) = waiting.pop() {
            if self.methods[part.as_usize()]
                .source_line
                .replace(line)
                .is_none()
            {
                let inner = self[self[part].class]
                    .methods()
                    .filter(|&m| self[m].host == Some(part));
                waiting.extend(inner.map(|method| (method, line)));
            }
        }
    }

    /// An around body is found by the advice that replaced it, not by its callers: advice that
    /// never proceeds leaves it with none.
    fn parts_cut_from(
        &self,
        host: MethodId,
        bootstraps: &[BootstrapMethod],
    ) -> Vec<(InstructionIndex, MethodId)> {
        let method = &self[host];
        let Some(code) = method.code.as_ref().filter(|_| method.shape.is_authored()) else {
            return Vec::new();
        };
        let pool = method.info.pool();
        let part = |instruction: &Instruction| match *instruction {
            Instruction::Invoke { index, .. } => {
                match around_part(pool.member(index).ok()?.name)? {
                    Shape::InlinedAdvice(number) => self.around_body(method.class, number),
                    _ => None,
                }
            }
            Instruction::New(index) => self.around_body(
                method.class,
                crate::closure_number(pool.class_name(index).ok()?)?,
            ),
            Instruction::InvokeDynamic(index) => {
                let target = lambda_target(pool, bootstraps, index)?.member;
                let lambda = match target.owner == self[method.class].file.name() {
                    true => self.method_named(method.class, target.name, target.descriptor),
                    false => self.resolve_method(target),
                };
                lambda.filter(|&lambda| self[lambda].shape == Shape::Lambda)
            }
            _ => None,
        };
        (code.iter())
            .filter_map(|(at, instruction)| Some((at, part(instruction)?)))
            .collect()
    }

    /// Nothing names the original. The copy's parameters are those of the around body, then the
    /// declaring aspect, then the advice's own; lines, then instructions, decide among equals.
    fn original_advice(&self, copy: MethodId, number: u32) -> Option<MethodId> {
        let body = self.around_body(self[copy].class, number)?;
        let shadow_parameters = self[body]
            .info
            .parsed_descriptor()
            .ok()?
            .parameters()
            .count();
        let descriptor = self[copy].info.parsed_descriptor().ok()?;
        let mut parameters = descriptor.parameters().skip(shadow_parameters);
        let aspect = self.class_named(parameters.next()?.class_name()?)?;
        let copied = self[copy].code.as_ref()?;
        let around = self[aspect].methods();
        let around =
            around.filter(|&advice| self[advice].shape == Shape::Advice(AdviceKind::Around));
        let likeness = |&advice: &MethodId| {
            let (info, code) = (self[advice].info, self[advice].code.as_ref()?);
            let same_parameters = info
                .parsed_descriptor()
                .ok()?
                .parameters()
                .eq(parameters.clone());
            let shared_lines = lines(code).intersection(&lines(copied)).count();
            let pairs = code.instructions.iter().zip(&copied.instructions);
            let same_start = pairs.take_while(|(a, b)| discriminant(*a) == discriminant(*b));
            Some((shared_lines, same_parameters, same_start.count()))
        };
        around.max_by_key(likeness)
    }
}

fn lines(code: &Code) -> BTreeSet<u16> {
    code.lines.iter().map(|entry| entry.line).collect()
}
