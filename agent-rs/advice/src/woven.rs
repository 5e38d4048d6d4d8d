//! Reads from woven code which advice applies at which shadow.

use pickglass_classfile::InstructionIndex;
use pickglass_program::idioms::{AdviceCall, Anchor, CallSite, Weave};
use pickglass_program::{AdviceKind, MethodId, Program, Shape, may_be_advised};
use rustc_hash::FxHashSet;

use crate::aspects::Aspects;
use crate::fit::may_select;
use crate::marks::Marks;
use crate::measure::Sighting;
use crate::shadow::{Kind, Shadow, spot_of};
use crate::{Attachment, JoinPoint, Problem, Residue};

/// Each call to advice, in the order in which those of one shadow run.
pub fn sightings(
    aspects: &mut Aspects,
    marks: &Marks,
    problems: &mut Vec<Problem>,
) -> Vec<Sighting> {
    let program = aspects.program;
    let mut walker = Walker {
        program,
        aspects,
        marks,
        problems,
        sightings: Vec::new(),
        used: FxHashSet::default(),
    };
    let classes = program
        .classes()
        .filter(|&it| may_be_advised(program[it].file));
    for method in classes.flat_map(|class| program[class].methods()) {
        let within = match program[method].shape {
            Shape::AroundBody(_) => None,
            Shape::InlinedAdvice(_) => program[method].host,
            _ => Some(method),
        };
        if let Some(within) = within {
            walker.used.clear();
            walker.walk(method, within, None);
        }
    }
    walker.sightings
}

struct Walker<'a, 'p> {
    program: &'p Program<'p>,
    aspects: &'a mut Aspects<'p>,
    marks: &'a Marks<'a>,
    problems: &'a mut Vec<Problem>,
    sightings: Vec<Sighting>,
    /// The shadows that each advice has been found at: by aspect, advice, and whether the
    /// call is in a handler.
    used: FxHashSet<(&'p str, MethodId, bool, Shadow)>,
}

impl<'p> Walker<'_, 'p> {
    /// `outer` is the shadow that an around body was cut from.
    fn walk(&mut self, method: MethodId, within: MethodId, outer: Option<&Shadow>) {
        let program = self.program;
        let weave = program.weave(method);
        for call in &weave.calls {
            let known = call.advice.and_then(|advice| match program[advice].shape {
                Shape::Advice(kind) => Some((advice, kind)),
                _ => None,
            });
            let shadow = match (outer, known) {
                (Some(outer), _) if outer.instruction.is_some() => Some(outer.clone()),
                (_, Some((advice, kind))) => {
                    let bodies = match outer {
                        Some(outer) => vec![outer.clone()],
                        None => bodies(program, method, within, call.code.start, kind),
                    };
                    self.identify(call, advice, (method, within), &weave, bodies)
                }
                (_, None) => None,
            };
            let aspect = call.aspect.replace('/', ".");
            match (known, &shadow) {
                (Some((advice, kind)), Some(shadow)) => {
                    self.sight(method, call, (advice, kind), shadow, outer == Some(shadow))
                }
                (Some(_), None) => self.give_up(
                    within,
                    format!("it calls advice of {aspect} at a join point that could not be told"),
                ),
                (None, _) => self.give_up(
                    within,
                    format!("it calls advice of {aspect}, which is not on the tests' class path"),
                ),
            }
            if let Some(body) = call.body {
                self.walk(body, within, shadow.as_ref());
            }
        }
    }

    fn give_up(&mut self, method: MethodId, reason: String) {
        self.problems.push(Problem { method, reason });
    }

    /// `bodies` are the shadows that enclose the call, in the order in which their advice of this
    /// kind stands in the code.
    fn identify(
        &mut self,
        call: &AdviceCall<'p>,
        advice: MethodId,
        (method, within): (MethodId, MethodId),
        weave: &Weave,
        mut bodies: Vec<Shadow>,
    ) -> Option<Shadow> {
        let program = self.program;
        let pointcut = self.aspects.pointcut(call.aspect, advice).as_ref().ok();
        let is_allowed = |it: &Shadow| pointcut.is_none_or(|own| may_select(program, own, it));
        let at = |holder, at| Shadow::of_instruction(program, within, holder, at);
        let (near, is_sure) = match call.anchor {
            Anchor::None => (None, false),
            Anchor::Certain(holder, instruction) => (at(holder, instruction), true),
            Anchor::Handler { start, caught } => (
                Some(Shadow::handler(program, within, (method, start), caught)),
                true,
            ),
            Anchor::Next {
                method: holder,
                at: instruction,
                has_operands,
            } => {
                let is_first = program[method].info.name() == "<init>"
                    || weave.steps.first().is_none_or(|it| *it > call.code.start);
                let near = at(holder, instruction).filter(|_| {
                    !is_repeated(weave, call) && !is_super_call(program, holder, instruction)
                });
                (near, has_operands || !is_first)
            }
        };
        let near = near.filter(is_allowed);
        bodies.retain(is_allowed);
        // Advice that is not at all of them is likelier to be meant for the class than for its interfaces.
        let is_same = |it: &&AdviceCall| {
            (it.aspect, it.advice, it.is_in_handler)
                == (call.aspect, call.advice, call.is_in_handler)
        };
        if bodies.len() > 1 && weave.calls.iter().filter(is_same).count() < bodies.len() {
            let class = program[program[method].class].file.name();
            let has_own = bodies.iter().any(|it| it.declaring == class);
            bodies.retain(|it| it.declaring == class || !has_own);
        }
        let mut candidates = near.iter().filter(|_| is_sure).chain(&bodies);
        let unused = candidates
            .find(|&it| (self.used).insert((call.aspect, advice, call.is_in_handler, it.clone())));
        unused.cloned().or(near).or(bodies.pop())
    }

    fn sight(
        &mut self,
        method: MethodId,
        call: &AdviceCall,
        (advice, kind): (MethodId, AdviceKind),
        shadow: &Shadow,
        is_cut: bool,
    ) {
        let program = self.program;
        let mut marks: Vec<_> = self.marks.in_code(method, call.code.clone()).collect();
        if let Some(Shape::AroundBody(number)) = call.body.map(|it| program[it].shape) {
            let class = program[program[method].class].file.name();
            marks.extend(self.marks.of_body(class, number + 1));
        }
        self.sightings.push(Sighting {
            advice: self.aspects.advice(call.aspect, advice, kind),
            join_point: join_point(self.aspects, shadow),
            attachment: Attachment::Woven(CallSite {
                method,
                code: call.code.clone(),
                arguments: shadow.parameters() + usize::from(shadow.kind == Kind::Set),
                has_target: shadow.has_target(program),
                is_body: shadow.instruction.is_none(),
                is_cut,
            }),
            residues: call.residues.iter().copied().map(Residue::Woven).collect(),
            marks,
            bypasses: Vec::new(),
        });
    }
}

fn is_super_call(program: &Program, method: MethodId, at: InstructionIndex) -> bool {
    program[method].info.name() == "<init>" && program.super_call(method) == Some(at)
}

/// Whether the same advice is called again before the next instruction. It applies there only once.
fn is_repeated(weave: &Weave, call: &AdviceCall) -> bool {
    let next = |call: &AdviceCall| match call.anchor {
        Anchor::Next { method, at, .. } => Some((method, at)),
        _ => None,
    };
    let later = (weave.calls).partition_point(|it| it.code.start <= call.code.start);
    let mut run = (weave.calls[later..].iter()).take_while(|it| next(it) == next(call));
    run.any(|it| (it.aspect, it.advice) == (call.aspect, call.advice))
}

/// The shadows that are a whole body, and may have advice of this kind at an instruction.
///
/// A constructor has several. Under advice on `initialization` it holds a copy of the constructor
/// that it calls, and the initialisation of its interfaces.
fn bodies(
    program: &Program,
    method: MethodId,
    within: MethodId,
    at: InstructionIndex,
    kind: AdviceKind,
) -> Vec<Shadow> {
    let own = Shadow::execution(program, within);
    if program[method].info.name() != "<init>" {
        return vec![own];
    }
    let part = |kind| Shadow {
        kind,
        ..own.clone()
    };
    if program.super_call(method).is_some_and(|call| at < call) {
        return vec![part(Kind::PreInitialization)];
    }
    let copies = program.copied_constructors(method);
    let interfaces = program.new_interfaces(program[method].class);
    let interfaces = interfaces.into_iter().map(|interface| Shadow {
        declaring: interface.to_owned(),
        descriptor: "()V".to_owned(),
        within: copies.first().copied().unwrap_or(within),
        ..part(Kind::Initialization)
    });
    let copies = copies.iter().map(|&copy| Shadow::execution(program, copy));
    let mut all: Vec<_> = interfaces.chain(copies).chain([own.clone()]).collect();
    let place = match kind {
        AdviceKind::Before => 0,
        _ => all.len(),
    };
    all.insert(place, part(Kind::Initialization));
    all
}

fn join_point(aspects: &Aspects, shadow: &Shadow) -> JoinPoint {
    let program = aspects.program;
    let position = (shadow.instruction).and_then(|(method, at)| program.position(method, at));
    let mut at = spot_of(program, shadow.within);
    if let Some(position) = position {
        at.file.clone_from(&program[position.member].file);
    }
    let line = (shadow.instruction).and_then(|(method, at)| program.line(method, at));
    at.line = line.unwrap_or(at.line);
    let class = program[program[shadow.within].class].file.name();
    let is_advice = matches!(program[shadow.within].shape, Shape::Advice(_));
    let advice = is_advice.then(|| aspects.own_name(class, shadow.within));
    let member = position
        .map(|it| it.member)
        .or(program[shadow.within].member);
    let (key, name) = match member {
        Some(member) => (program[member].key.clone(), program[member].name.as_str()),
        None => {
            let info = program[shadow.within].info;
            (
                format!("{class}.{}{}", info.name(), info.descriptor()),
                info.name(),
            )
        }
    };
    let own_name = advice
        .as_ref()
        .filter(|_| shadow.kind == Kind::AdviceExecution);
    JoinPoint {
        name: (shadow.kind).name(
            &shadow.declaring,
            own_name.unwrap_or(&shadow.name),
            &shadow.descriptor,
        ),
        member: (
            key,
            format!(
                "{}.{}",
                class.replace('/', "."),
                advice.as_deref().unwrap_or(name)
            ),
        ),
        at,
        standing: aspects.standing_of(shadow.within),
        signature: shadow.signature(),
    }
}
