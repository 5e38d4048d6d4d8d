//! What advice can ask of its join point, and the ways to proceed.
//!
//! AspectJ makes `thisJoinPoint` once, so it keeps the arguments that the outermost advice had.
//! Spring gives around advice the current ones, and other advice those of the outermost invocation.

use pickglass_classfile::{MemberRef, MethodDescriptor};
use pickglass_program::AdviceKind;
use pickglass_program::idioms::Operand;

use super::calls::result_type;
use super::chain::Level;
use super::{Flow, Operands, Run};
use crate::advice::plan::Body;
use crate::advice::values::{Location, Origin, Slot, Term};

impl Run<'_, '_> {
    /// A call on the join point that `advice` was given.
    pub(super) fn ask_join_point(
        &mut self,
        advice: usize,
        callee: MemberRef,
        arguments: &[Term],
    ) -> Flow<Term> {
        let plan = self.world.plan;
        let Some(mut level) = self.levels.get(&advice).cloned() else {
            return Err(self.lost("uses a join point after its advice has ended"));
        };
        let is_around = plan.advice[advice].kind == AdviceKind::Around;
        let seen = if plan.is_proxied {
            &level.operands
        } else {
            &self.exposed
        };
        Ok(match callee.name {
            "proceed" | "run" if is_around => {
                return self.proceed(advice, level, callee.name, arguments);
            }
            "getThis" if callee.owner.starts_with("org/aspectj/") => seen.this,
            "getThis" | "getTarget" => seen.target,
            "getArgs" if !plan.is_proxied => self.array(&self.exposed.arguments.clone())?,
            "getArgs" | "getArguments" if is_around => {
                let array = level
                    .array
                    .map_or_else(|| self.array(&level.operands.arguments), Ok)?;
                level.array = Some(array);
                self.levels.insert(advice, level);
                array
            }
            "getArgs" => {
                let array = self
                    .exposed_array
                    .map_or_else(|| self.array(&self.exposed.arguments.clone()), Ok)?;
                self.world.traits.reads_exposed = true;
                *self.exposed_array.insert(array)
            }
            name if name.starts_with("get") || name.starts_with("to") => self.fixed(callee, &[])?,
            name => return Err(self.lost(&format!("calls `{name}` on its join point"))),
        })
    }

    /// A fact about the join point, or about another such fact.
    pub(super) fn fixed(&mut self, callee: MemberRef, operands: &[Term]) -> Flow<Term> {
        let of = MethodDescriptor::parse(callee.descriptor).and_then(|it| it.result());
        let operands = Vec::from_iter(operands.iter().map(|it| self.frozen(*it)));
        let terms = &self.world.terms;
        let is_members = matches!(operands.first().and_then(|it| terms.origin(*it)),
            Some(Origin::Fixed { name, .. }) if matches!(&**name, "getSignature" | "getMethod"));
        if let (true, "getName", Some((_, name))) =
            (is_members, callee.name, &self.world.plan.member)
        {
            return Ok(self.terms().text(name));
        }
        if let (true, "getDeclaringTypeName", Some((class, _))) = (
            is_members && !self.world.plan.is_proxied,
            callee.name,
            &self.world.plan.member,
        ) {
            return Ok(self.terms().text(&class.replace('/', ".")));
        }
        // A thread and a logger have setters.
        let is_mutable = callee.owner == "java/lang/Thread" || callee.owner.contains("Log");
        if let Some(call) = operands
            .first()
            .and_then(|it| self.spoiler(*it))
            .filter(|_| is_mutable)
        {
            return Ok(self.murky(
                callee.name,
                [&operands[..], &[call]].concat(),
                result_type(callee),
            ));
        }
        let origin = Origin::Fixed {
            name: callee.name.into(),
            operands,
        };
        let fact = self
            .terms()
            .unknown(origin, of.map_or("Z", |it| it.descriptor()));
        if is_members
            && matches!(
                callee.name,
                "getParameterNames" | "getParameterTypes" | "getParameters"
            )
        {
            let count = self.given.arguments.len() as i64;
            let count = self.terms().int(count);
            let length = self.world.unwritten(
                &Location {
                    object: fact,
                    slot: Slot::Length,
                },
                0,
            );
            if length != count {
                self.world.facts.equate(length, count);
            }
        }
        Ok(fact)
    }

    fn proceed(
        &mut self,
        advice: usize,
        mut level: Level,
        name: &str,
        arguments: &[Term],
    ) -> Flow<Term> {
        let plan = self.world.plan;
        let is_interceptor = matches!(plan.advice[advice].body, Body::Interceptor(_));
        // An interceptor is given the invocation's own array.
        let array = arguments
            .first()
            .copied()
            .or(level.array.filter(|_| is_interceptor));
        let values = match array {
            Some(array) => Some(
                self.elements(array)?
                    .ok_or_else(|| self.lost("proceeds with an array of unknown length"))?,
            ),
            None => None,
        };
        let mut operands = level.operands.clone();
        let count = operands.arguments.len();
        match values {
            _ if is_interceptor && level.has_proceeded => {
                return Err(self.lost("proceeds twice with one invocation"));
            }
            None if level.has_replaced && !plan.is_proxied => {
                return Err(self.lost("proceeds with new arguments and then with none, which differs by how it is woven"));
            }
            None => {}
            Some(values) if name == "run" => {
                self.replace(&mut operands, level.bound.iter().copied().zip(values))
            }
            Some(values) if plan.is_proxied && values.len() == count => {
                operands.arguments = values;
                level.operands = operands.clone();
                if level.is_outermost {
                    self.exposed = operands.clone();
                }
            }
            Some(values) => {
                // `this` and the target come first, each only if the pointcut binds it.
                let is_bound = |it: &&Operand| matches!(it, Operand::This | Operand::Target);
                let mut roles = Vec::from_iter(level.bound.iter().filter(is_bound).copied());
                roles.sort_by_key(|it| *it != Operand::This);
                roles.extend((0..count).map(Operand::Argument));
                if plan.is_proxied || roles.len() != values.len() {
                    return Err(self.lost("proceeds with the wrong number of arguments"));
                }
                self.replace(&mut operands, roles.into_iter().zip(values));
                level.has_replaced = true;
            }
        }
        level.has_proceeded = true;
        let (place, is_outermost) = (level.place + 1, level.is_outermost && is_interceptor);
        self.levels.insert(advice, level);
        self.enter(place, operands, is_outermost)
    }

    fn replace(&mut self, operands: &mut Operands, values: impl Iterator<Item = (Operand, Term)>) {
        for (role, value) in values {
            match role {
                Operand::This => operands.this = value,
                Operand::Target if self.world.plan.is_body => {
                    (operands.this, operands.target) = (value, value)
                }
                Operand::Target => operands.target = value,
                Operand::Argument(index) => {
                    if let Some(of) = self.signature.parameters().nth(index) {
                        let value = self.unboxed(value, of);
                        operands.arguments[index] = self.boxed(value, of.descriptor());
                    }
                }
                _ => {}
            }
        }
    }
}
