//! What the weaver's code tests before it calls advice, and what it passes, in the join point's terms.
//!
//! That code reads only locals. They are the method's parameters, copies of them, or the shadow's
//! operands, which a run of stores has taken off the stack, the last argument first.

use std::ops::Range;

use pickglass_classfile::{
    Code, Condition, Constant, Instruction, InstructionIndex, Literal, MemberRef, Relation, StackOp,
};
use rustc_hash::FxHashMap;

use crate::idioms::reading::{indices, previous};
use crate::weaver_calls::JOIN_POINT;
use crate::{AdviceKind, MethodId, Program, Shape};

/// How many instructions may be read for one call, over all the ways through its residue.
const MAX_STEPS: usize = 20_000;
const MAX_TESTS: usize = 100;

/// A call to advice, with what it takes to know of its shadow.
#[derive(Clone, Debug)]
pub struct CallSite {
    pub method: MethodId,
    /// As [`AdviceCall::code`](super::AdviceCall::code).
    pub code: Range<InstructionIndex>,
    pub arguments: usize,
    pub has_target: bool,
    /// Whether the shadow is a whole body, whose `this` is its target.
    pub is_body: bool,
    /// Whether `method` was cut from this very shadow, so that its parameters are the operands.
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    This,
    Target,
    Argument(usize),
    Result,
    Thrown,
    /// What no advice can change, such as an annotation, and what its type alone tells, such as the join point.
    Fixed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// With an internal name.
    Instance(Operand, String),
    /// An `if()` pointcut.
    Passes(MethodId, Vec<Operand>),
    /// Any other, by a description, which depends on nothing but these.
    Holds(String, Vec<Operand>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Linkage {
    /// With the advice's arguments.
    Applies(Vec<Operand>),
    Declines,
    /// What follows if it holds, and if not.
    If(Check, Box<[Linkage; 2]>),
}

/// One slot of the stack, or a local.
#[derive(Clone, Debug)]
enum Value {
    Operand(Operand),
    Truth(Check),
    /// Made from constants, which the text names, and from these operands.
    Derived(String, Vec<Operand>),
    Unknown,
}

#[derive(Clone, Default)]
struct State {
    stack: Vec<Value>,
    locals: FxHashMap<u16, Value>,
    tests: usize,
}

struct Reader<'p> {
    program: &'p Program<'p>,
    site: &'p CallSite,
    code: &'p Code,
    advice: MethodId,
    steps: usize,
}

impl Program<'_> {
    /// `None` if the code is not as the weaver is known to write it.
    pub fn linkage(&self, site: &CallSite, advice: MethodId) -> Option<Linkage> {
        let mut reader = Reader {
            program: self,
            site,
            code: self[site.method].code.as_ref()?,
            advice,
            steps: MAX_STEPS,
        };
        reader.read(site.code.start, State::default())
    }
}

impl Reader<'_> {
    fn read(&mut self, mut at: InstructionIndex, mut state: State) -> Option<Linkage> {
        let pool = self.program[self.site.method].info.pool();
        while self.site.code.contains(&at) {
            self.steps = self.steps.checked_sub(1)?;
            let instruction = &self.code[at];
            let effect = instruction.stack_effect(pool).ok()?;
            // Only a result is on the stack when the weaver's code begins.
            let missing = usize::from(effect.popped).saturating_sub(state.stack.len());
            (state.stack).splice(..0, vec![Value::Operand(Operand::Result); missing]);
            let popped = (state.stack).split_off(state.stack.len() - usize::from(effect.popped));
            at = at.next();
            let value = match *instruction {
                Instruction::Invoke { .. } if at == self.site.code.end => {
                    return self.operands(self.advice, &popped).map(Linkage::Applies);
                }
                Instruction::Invoke { index, .. } => {
                    self.call(pool.member(index).ok()?, &popped)?
                }
                Instruction::Load { slot, .. } => match state.locals.get(&slot) {
                    Some(value) => value.clone(),
                    None => (self.role(slot, self.site.code.start))
                        .map_or(Value::Unknown, Value::Operand),
                },
                Instruction::Store { slot, .. } => {
                    state.locals.insert(slot, popped[0].clone());
                    continue;
                }
                Instruction::Stack(op) => {
                    (state.stack).extend(op.shuffle().1.iter().map(|&it| popped[it].clone()));
                    continue;
                }
                Instruction::Goto(target) => {
                    at = target;
                    continue;
                }
                Instruction::Branch { condition, target } => match (condition, &popped[0]) {
                    // An annotation or a join point that is made only once. Making it gives the same.
                    (Condition::NotNull, _) => {
                        at = target;
                        continue;
                    }
                    (Condition::Zero(relation), Value::Truth(check)) if state.tests < MAX_TESTS => {
                        state.tests += 1;
                        let mut ways = [self.read(at, state.clone())?, self.read(target, state)?];
                        if relation == Relation::NotEqual {
                            ways.reverse();
                        }
                        return Some(Linkage::If(check.clone(), Box::new(ways)));
                    }
                    _ => return None,
                },
                Instruction::InstanceOf(index) => {
                    let class = pool.class_name(index).ok()?.to_owned();
                    Value::Truth(match &popped[0] {
                        Value::Operand(operand) => Check::Instance(*operand, class),
                        _ => return None,
                    })
                }
                Instruction::CheckCast(_) | Instruction::Convert { .. } => popped[0].clone(),
                Instruction::Field { index, .. } => {
                    let field = pool.member(index).ok()?;
                    let name = field.name.replace("ajc$", "").replace('$', " #");
                    Value::Derived(format!("{} {name}", simple(field.owner)), Vec::new())
                }
                Instruction::LoadConstant { index, .. } => match pool.constant(index).ok()? {
                    Constant::Class(class) => Value::Derived(simple(class).to_owned(), Vec::new()),
                    _ => Value::Derived(String::new(), Vec::new()),
                },
                _ => Value::Derived(String::new(), Vec::new()),
            };
            state.stack.extend(vec![value; effect.pushed.into()]);
        }
        Some(Linkage::Declines)
    }

    fn call(&self, callee: MemberRef, operands: &[Value]) -> Option<Value> {
        let program = self.program;
        let is_test = |it: &MethodId| {
            program[*it].shape == Shape::PointcutTest || program.is_pointcut_test(*it)
        };
        if let Some(test) = program.resolve_method(callee).filter(is_test) {
            return Some(Value::Truth(Check::Passes(
                test,
                self.operands(test, operands)?,
            )));
        }
        let converts = callee.owner.ends_with("/Conversions")
            || callee.name == "valueOf"
            || callee.name.ends_with("Value");
        if let (true, [value, ..]) = (converts, operands) {
            return Some(value.clone());
        }
        let (mut words, mut from) = (Vec::new(), Vec::new());
        for value in operands {
            match value {
                Value::Operand(operand) => from.push(*operand),
                Value::Derived(text, operands) => {
                    words.extend(Some(text.as_str()).filter(|it| !it.is_empty()));
                    from.extend(operands);
                }
                Value::Truth(_) | Value::Unknown => {}
            }
        }
        let words = words.join(" ");
        let question = match callee.name {
            "isValid" => format!("in {}", words.replace("Counter", "").replace("Stack", "")),
            "hasAspect" => format!("{} has an instance", simple(callee.owner)),
            "isAnnotationPresent" => format!("has @{words}"),
            "isInstance" => format!("is a {words}"),
            _ if callee.descriptor.ends_with(")Z") => return None,
            _ => return Some(Value::Derived(words, from)),
        };
        Some(Value::Truth(Check::Holds(question, from)))
    }

    /// A method's arguments, from the last of these slots.
    fn operands(&self, method: MethodId, slots: &[Value]) -> Option<Vec<Operand>> {
        let descriptor = self.program[method].info.parsed_descriptor().ok()?;
        let mut slot = (slots.len()).checked_sub(descriptor.parameter_slots().into())?;
        let operands = descriptor.parameters().map(|parameter| {
            let value = &slots[slot];
            slot += usize::from(parameter.slots());
            match value {
                _ if parameter.descriptor().starts_with("Lorg/aspectj/") => Some(Operand::Fixed),
                Value::Operand(operand) => Some(*operand),
                Value::Derived(..) => Some(Operand::Fixed),
                Value::Truth(_) | Value::Unknown => None,
            }
        });
        operands.collect()
    }

    /// What a local holds at an instruction.
    fn role(&self, slot: u16, at: InstructionIndex) -> Option<Operand> {
        let (site, code) = (self.site, self.code);
        let has_operands_as_parameters = site.is_body || site.is_cut;
        let info = self.program[site.method].info;
        let receiver = u16::from(!info.access().is_static());
        if slot < receiver + info.parsed_descriptor().ok()?.parameter_slots() {
            return match has_operands_as_parameters {
                true => self.parameter(slot),
                false => (slot == 0).then_some(Operand::This),
            };
        }
        let stored = |it: InstructionIndex| match code[it] {
            Instruction::Store { slot, .. } => Some(slot),
            _ => None,
        };
        let earlier = |end| indices(InstructionIndex(0)..end);
        let store = earlier(at).rfind(|&it| stored(it) == Some(slot))?;
        let kind = self.program[self.advice].shape;
        if code.handlers.iter().any(|it| it.handler == store) {
            return Some(match kind {
                Shape::Advice(AdviceKind::Before) => Operand::Argument(0),
                _ => Operand::Thrown,
            });
        }
        let is_copy = |it| matches!(code[it], Instruction::Stack(StackOp::Dup | StackOp::Dup2));
        let source = previous(store)?;
        match code[source] {
            _ if kind == Shape::Advice(AdviceKind::AfterReturning)
                && store.next() == site.code.start
                && (is_copy(source) || code[source] == Instruction::Push(Literal::Null)) =>
            {
                Some(Operand::Result)
            }
            Instruction::Load { slot, .. } if has_operands_as_parameters => self.role(slot, source),
            _ if has_operands_as_parameters => None,
            _ => {
                let before = earlier(store).rfind(|&it| stored(it).is_none())?;
                let run = indices(before.next()..code.end()).map_while(stored).count();
                // The last argument may be an assignment, whose store is the author's.
                let is_named = code.local_variables.iter().any(|it| {
                    Some(it.slot) == stored(before.next())
                        && (it.start..it.end).contains(&store.next())
                });
                let is_authors = is_copy(before)
                    && (is_named || run > site.arguments + usize::from(site.has_target));
                let place = (store.0 - before.0 - 1).checked_sub(is_authors.into())? as usize;
                match site.arguments.checked_sub(place)? {
                    0 => Some(Operand::Target),
                    number => Some(Operand::Argument(number - 1)),
                }
            }
        }
    }

    /// They are `this`, the target, the arguments and the join point, each only if there is one.
    fn parameter(&self, slot: u16) -> Option<Operand> {
        let method = &self.program[self.site.method];
        let mut parameters = Vec::from_iter(method.info.parsed_descriptor().ok()?.parameters());
        if matches!(method.shape, Shape::AroundBody(_)) && parameters.len() > self.site.arguments {
            parameters.pop_if(|it| it.class_name() == Some(JOIN_POINT));
        }
        let receiver = (!method.info.access().is_static()).then_some(1);
        let widths = receiver
            .into_iter()
            .chain(parameters.iter().map(|it| it.slots()));
        let slots = widths.scan(0, |next, width| {
            Some(std::mem::replace(next, *next + width))
        });
        let slots = Vec::from_iter(slots);
        let index = slots.iter().position(|it| *it == slot)?;
        let leading = slots.len().checked_sub(self.site.arguments)?;
        Some(match index.checked_sub(leading) {
            Some(number) => Operand::Argument(number),
            None if self.site.is_body || self.site.has_target && index + 1 == leading => {
                Operand::Target
            }
            None => Operand::This,
        })
    }
}

fn simple(class: &str) -> &str {
    class.rsplit('/').next().unwrap_or(class)
}
