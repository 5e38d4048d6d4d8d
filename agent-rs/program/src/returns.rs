//! The `return` statements whose values code outside the class can see.
//!
//! After advice turns each into a store and a jump to one return of the weaver's. Around advice
//! moves them all into an around body, and leaves a return of the weaver's behind.

use pickglass_classfile::{ClassFile, Code, Instruction, InstructionIndex, Method};

use crate::idioms::{Authorship, is_diverted_return, returned_local, stores_into};
use crate::model::is_woven;
use crate::{AdviceKind, MethodId, Position, Program, Shape};

/// The instructions that can be among a method's [visible returns](Program::visible_returns).
pub fn may_return(
    class: &ClassFile,
    method: &Method,
    shape: Shape,
    code: &Code,
) -> Vec<InstructionIndex> {
    let is_hidden = match shape {
        Shape::Ordinary => method.access().is_private(),
        Shape::Lambda | Shape::PointcutTest => true,
        _ => false,
    };
    if is_hidden {
        return Vec::new();
    }
    let is_woven = is_woven(class);
    let (mut found, diverted) = trace(code, |_| is_woven);
    found.extend(diverted);
    found
}

/// From each return of a value, back through the locals whose loads `is_weavers` accepts. Gives
/// the instructions at which that ends, and those that it passed.
fn trace(
    code: &Code,
    is_weavers: impl Fn(InstructionIndex) -> bool,
) -> (Vec<InstructionIndex>, Vec<InstructionIndex>) {
    let returns = code
        .iter()
        .filter(|(_, instruction)| matches!(instruction, Instruction::Return(Some(_))));
    let mut waiting: Vec<_> = returns.map(|(at, _)| at).collect();
    let (mut ends, mut passed, mut slots) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(at) = waiting.pop() {
        match returned_local(code, at).filter(|&(load, _)| is_weavers(load)) {
            Some((_, slot)) => {
                passed.push(at);
                if !slots.contains(&slot) {
                    slots.push(slot);
                    waiting.extend(stores_into(code, slot));
                }
            }
            None => ends.push(at),
        }
    }
    (ends, passed)
}

impl Program<'_> {
    /// The instructions that take the value of a `return` statement, if this is the code of around
    /// advice or of a method that is not private. A lambda's and a pointcut's are left out.
    pub fn visible_returns(&self, id: MethodId) -> Vec<(InstructionIndex, Position)> {
        match self.has_visible_result(self.uncut(id)) {
            true => self.returns(id),
            false => Vec::new(),
        }
    }

    /// The instructions that take the value of a `return` statement, or of a lambda's expression.
    pub fn returns(&self, id: MethodId) -> Vec<(InstructionIndex, Position)> {
        let Some(code) = self[id].code.as_ref().filter(|_| self[id].member.is_some()) else {
            return Vec::new();
        };
        if self.executed_body(self.uncut(id)) != id {
            return Vec::new();
        }
        let authorship = Authorship::of(self, id);
        if authorship.is_implied() {
            return Vec::new();
        }
        let is_woven = self[self[id].class].is_woven;
        let (mut ends, _) = trace(code, |load| is_woven && is_diverted_return(self, id, load));
        if self[self[id].class].is_kotlin {
            ends.retain(|&at| authorship.is_authored(at));
        }
        let placed = ends.into_iter().filter_map(|at| {
            let Position { member, line } = self.position(id, at)?;
            let mentions = self.mentions(self[member].class);
            let keyword = mentions.and_then(|mentions| mentions.return_keyword(line));
            let line = keyword.unwrap_or(line);
            Some((at, Position { member, line }))
        });
        placed.collect()
    }

    fn has_visible_result(&self, id: MethodId) -> bool {
        let info = self[id].info;
        !info.descriptor().ends_with(")V")
            && match self[id].shape {
                Shape::Ordinary => {
                    !info.access().is_private()
                        && !self.is_pointcut_test(id)
                        && !crate::kotlin::is_lambda(self[self[id].class].file)
                }
                Shape::Advice(AdviceKind::Around) | Shape::InlinedAdvice(_) => true,
                Shape::InterTypeBody => self.is_visible_inter_type_method(id),
                _ => false,
            }
    }

    /// The body is public whatever the source says. But the aspect's dispatcher calls a stub in the
    /// target, which is named after the package if that may call it, and after the aspect if not.
    fn is_visible_inter_type_method(&self, id: MethodId) -> bool {
        let (info, aspect) = (self[id].info, self[id].class);
        let Some(suffix) = info.name().strip_prefix("ajc$interMethod$") else {
            return false;
        };
        let name = format!("ajc$interMethodDispatch1${suffix}");
        let dispatcher = self.method_named(aspect, &name, info.descriptor());
        let code = dispatcher.and_then(|dispatcher| self[dispatcher].code.as_ref());
        let mut instructions = code.iter().flat_map(|code| &code.instructions);
        let scope = instructions.find_map(|instruction| match *instruction {
            Instruction::Invoke { index, .. } => {
                let stub = info.pool().member(index).ok()?.name;
                stub.strip_prefix("ajc$interMethodDispatch2$")
            }
            _ => None,
        });
        let package = self[aspect].file.name().rsplit_once('/');
        let package = package.map_or("", |(package, _)| package).replace('/', "_");
        scope.is_none_or(|scope| scope.starts_with(&format!("{package}$")))
    }

    /// Where a method's statements are: in itself, unless there is around advice on its execution.
    pub(crate) fn executed_body(&self, whole: MethodId) -> MethodId {
        let name = match self[whole].info.name() {
            "<init>" => "init$",
            name => name,
        };
        let cut_from = |&host: &MethodId| {
            let mut bodies = self[self[host].class].methods().filter(|&body| {
                let stem = self[body].info.name().rsplit_once("_aroundBody");
                matches!(self[body].shape, Shape::AroundBody(_))
                    && self[body].host == Some(host)
                    && stem.is_some_and(|(stem, _)| name.ends_with(stem))
            });
            bodies.find(|&body| !self.is_cut_for_namesake(host, body))
        };
        let parts = std::iter::successors(Some(whole), cut_from);
        parts.last().unwrap_or(whole)
    }

    /// Whether a body holds a call or a field access that only has its host's name. A host has lost
    /// its statements, however few, if it has no line left, or runs the body from its declaration's.
    fn is_cut_for_namesake(&self, host: MethodId, body: MethodId) -> bool {
        let (Some(code), Some(cut)) = (&self[host].code, &self[body].code) else {
            return false;
        };
        let authorship = Authorship::of(self, host);
        let first = cut.iter().filter_map(|(at, _)| self.line(body, at)).min();
        let is_statement = |at| {
            (authorship.interception(at)).is_some_and(|each| each.body == body)
                && self.line(host, at).is_none_or(|line| Some(line) >= first)
        };
        code.iter().any(|(at, _)| is_statement(at))
            && code.iter().any(|(at, _)| self.line(host, at).is_some())
    }
}
