//! How advice nests: each is around all that has lower precedence, and the method is innermost.

use pickglass_classfile::FieldType;
use pickglass_program::idioms::{Check, Linkage, Operand};
use pickglass_program::{AdviceKind, MethodId, simple_name};

use super::{Call, Exit, Flow, Mode, Operands, Run};
use crate::advice::plan::Body;
use crate::advice::values::{Node, OBJECT, Origin, Term, box_of, class_of, descriptor_of};

/// How often the method may run in one order.
const MAX_RUNS: usize = 12;

/// Where running advice stands.
#[derive(Clone, Debug)]
pub(super) struct Level {
    pub place: usize,
    pub operands: Operands,
    /// Whether Spring has not yet copied the invocation.
    pub is_outermost: bool,
    /// What its parameters are bound to.
    pub bound: Vec<Operand>,
    /// The arguments that it has been handed as an array.
    pub array: Option<Term>,
    pub has_proceeded: bool,
    pub has_replaced: bool,
}

impl<'p> Run<'_, 'p> {
    /// Runs the advice at this place of the order, and all inside it.
    pub(super) fn enter(
        &mut self,
        place: usize,
        operands: Operands,
        is_outermost: bool,
    ) -> Flow<Term> {
        let Some(&advice) = self.order.get(place) else {
            return match self.is_complete {
                true => self.run_method(&operands),
                false => Err(Exit::Waiting(Box::new(
                    self.suspended.take().unwrap_or_else(|| self.key()),
                ))),
            };
        };
        let part = &self.world.plan.advice[advice];
        if !self.is_complete && self.suspended.is_none() && part.kind != AdviceKind::Before {
            let mut key = self.key();
            key.since = self.order[place..].to_vec();
            self.suspended = Some(key);
        }
        let outer = (std::mem::replace(&mut self.advice, advice), self.at.take());
        let level = Level {
            place,
            operands,
            is_outermost,
            bound: Vec::new(),
            array: None,
            has_proceeded: false,
            has_replaced: false,
        };
        self.levels.insert(advice, level.clone());
        let result = match &part.body {
            Body::Summary(summary) => self.summarize(summary, &level),
            Body::Interceptor(invoke) => {
                let operands = [
                    self.instance(&part.aspect),
                    self.terms().add(Node::JoinPoint(advice)),
                ];
                self.call(*invoke, &operands)
                    .map(|it| it.unwrap_or(Term::NULL))
            }
            Body::Advice { .. } => self.advise(&level),
        };
        self.levels.remove(&advice);
        (self.advice, self.at) = outer;
        result
    }

    /// Goes on to the next advice, with nothing changed.
    pub(super) fn pass(&mut self, level: &Level) -> Flow<Term> {
        self.enter(level.place + 1, level.operands.clone(), level.is_outermost)
    }

    fn advise(&mut self, level: &Level) -> Flow<Term> {
        let part = &self.world.plan.advice[self.advice];
        if let Body::Advice {
            admission: Some(admission),
            pointcut,
            ..
        } = &part.body
        {
            if self.link(admission, &level.operands, Term::NULL)?.is_none() {
                return self.pass(level);
            }
            let matched = pointcut
                .iter()
                .map(|it| (it.clone(), level.operands.arguments.clone()));
            self.matched.extend(matched);
        }
        match part.kind {
            AdviceKind::Before => self.apply(level, Term::NULL).and_then(|_| self.pass(level)),
            AdviceKind::Around => match self.apply(level, Term::NULL)? {
                Some(result) => Ok(self.as_result(result)),
                None => self.pass(level),
            },
            kind => {
                let ending = self.pass(level);
                match ending {
                    Ok(value) if kind != AdviceKind::AfterThrowing => self.apply(level, value)?,
                    Err(Exit::Throw(value)) if kind != AdviceKind::AfterReturning => {
                        self.apply(level, value)?
                    }
                    _ => None,
                };
                ending
            }
        }
    }

    /// Spring hands a result on as it is, and the weaver gives it the join point's type.
    fn as_result(&mut self, value: Term) -> Term {
        match self.signature.result() {
            _ if self.world.plan.is_proxied => value,
            None => Term::NULL,
            Some(of) => {
                let value = self.unboxed(value, of);
                self.boxed(value, of.descriptor())
            }
        }
    }

    /// Calls the advice if its residue holds. `ending` is what was returned or thrown.
    fn apply(&mut self, level: &Level, ending: Term) -> Flow<Option<Term>> {
        let part = &self.world.plan.advice[self.advice];
        let Body::Advice {
            method,
            linkage,
            pointcut,
            ..
        } = &part.body
        else {
            return Ok(None);
        };
        let mut operands = level.operands.clone();
        if let Some(matched) = pointcut.as_ref().and_then(|it| self.matched.get(it)) {
            operands.arguments.clone_from(matched);
        }
        let Some(bound) = self.link(linkage, &operands, ending)? else {
            return Ok(None);
        };
        self.levels.insert(
            self.advice,
            Level {
                bound: bound.to_vec(),
                ..level.clone()
            },
        );
        let mut values = self.bind(*method, bound, &operands, ending);
        let info = self.world.types.program[*method].info;
        if !info.access().is_static() {
            values.insert(0, self.instance(&part.aspect));
        }
        let result = self.call(*method, &values)?;
        let of = info.parsed_descriptor().ok().and_then(|it| it.result());
        Ok(Some(result.zip(of).map_or(Term::NULL, |(it, of)| {
            self.boxed(it, of.descriptor())
        })))
    }

    pub(super) fn instance(&mut self, aspect: &str) -> Term {
        self.terms().add(Node::Constant {
            class: aspect.into(),
            name: "".into(),
        })
    }

    /// `None` if it declines.
    fn link(
        &mut self,
        mut linkage: &'p Linkage,
        at: &Operands,
        ending: Term,
    ) -> Flow<Option<&'p [Operand]>> {
        loop {
            let (check, ways) = match linkage {
                Linkage::Applies(bound) => return Ok(Some(bound)),
                Linkage::Declines => return Ok(None),
                Linkage::If(check, ways) => (check, ways),
            };
            let holds = match check {
                Check::Instance(operand, class) => {
                    self.is_instance(value(*operand, at, ending), class)?
                }
                Check::Passes(test, bound) => {
                    let values = self.bind(*test, bound, at, ending);
                    let answer = self.call(*test, &values)?;
                    self.is_true(answer.unwrap_or(Term::NULL))?
                }
                Check::Holds(question, about) => {
                    let about = Vec::from_iter(about.iter().map(|it| value(*it, at, ending)));
                    let answer = self.pure(question, &about, "Z");
                    self.is_true(answer)?
                }
            };
            linkage = &ways[usize::from(!holds)];
        }
    }

    fn bind(
        &mut self,
        method: MethodId,
        bound: &[Operand],
        at: &Operands,
        ending: Term,
    ) -> Vec<Term> {
        let descriptor = self.world.types.program[method].info.parsed_descriptor();
        let parameters = descriptor.into_iter().flat_map(|it| it.parameters());
        let values =
            parameters
                .zip(bound)
                .enumerate()
                .map(|(index, (of, operand))| match operand {
                    Operand::Fixed => self.fixed_parameter(of, index),
                    _ => self.unboxed(value(*operand, at, ending), of),
                });
        values.collect()
    }

    fn fixed_parameter(&mut self, of: FieldType, index: usize) -> Term {
        let (class, advice) = (class_of(of.descriptor()), self.advice);
        let (program, part) = (self.world.types.program, &self.world.plan.advice[advice]);
        let simple = simple_name(class);
        let is_annotation = (program.class_named(class))
            .map_or(!class.starts_with("java/") && class.len() > 1, |it| {
                program[it].file.access().is_annotation()
            });
        let origin = match simple {
            "JoinPoint" | "ProceedingJoinPoint" | "AroundClosure" => {
                return self.terms().add(Node::JoinPoint(advice));
            }
            "StaticPart" | "EnclosingStaticPart" => Origin::Fixed {
                name: simple.into(),
                operands: Vec::new(),
            },
            _ if is_annotation => Origin::Fixed {
                name: format!("@{simple}").into(),
                operands: Vec::new(),
            },
            _ => Origin::Input(format!("parameter {} of {}", index + 1, part.name).into()),
        };
        self.terms().unknown(origin, of.descriptor())
    }

    fn run_method(&mut self, operands: &Operands) -> Flow<Term> {
        let nth = self.calls.len();
        if nth == MAX_RUNS {
            return Err(self.lost(&format!("may run the method more than {MAX_RUNS} times")));
        }
        let mut writes = self.writes();
        let world = &*self.world;
        writes.retain(|it| {
            world.mode != Mode::Hopeful
                || world
                    .types
                    .outside_access(&it.0, &world.terms)
                    .contains(&true)
        });
        let call = Call {
            operands: self.frozen_operands(operands),
            writes,
            transaction: self.transaction.map(|first| (first, true)),
        };
        self.calls.push(call);
        self.yield_heap(&[&operands.arguments[..], &[operands.this, operands.target]].concat());
        let throws = self.terms().unknown(Origin::Throws(nth), "Z");
        match self.is_true(throws)? {
            true => Err(Exit::Throw(self.thrown(nth))),
            false => Ok(self.result(nth)),
        }
    }

    pub(super) fn thrown(&mut self, nth: usize) -> Term {
        self.terms()
            .unknown(Origin::Thrown(nth), "Ljava/lang/Throwable;")
    }

    pub(super) fn result(&mut self, nth: usize) -> Term {
        // Spring lets other advice return any object, or null.
        let is_loose = self.world.plan.is_proxied && self.world.mode == Mode::Surrounded;
        let of = match self.signature.result().map(FieldType::descriptor) {
            None if is_loose => OBJECT.to_owned(),
            None => return Term::NULL,
            Some(of) if is_loose && of.len() == 1 => {
                descriptor_of(box_of(char::from(of.as_bytes()[0])))
            }
            Some(of) => of.to_owned(),
        };
        let result = self.terms().unknown(Origin::Result(nth), &of);
        self.boxed(result, &of)
    }
}

fn value(operand: Operand, at: &Operands, ending: Term) -> Term {
    match operand {
        Operand::This => at.this,
        Operand::Target => at.target,
        Operand::Argument(index) => at.arguments.get(index).copied().unwrap_or(Term::NULL),
        Operand::Result | Operand::Thrown => ending,
        Operand::Fixed => Term::NULL,
    }
}
