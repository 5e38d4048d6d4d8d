//! Turns one method's instructions into steps.

use std::cell::LazyCell;

use pickglass_classfile::{ArithmeticOp, BootstrapMethod, FieldOp, HandleKind, Instruction};
use pickglass_classfile::{InstructionIndex, InvokeKind, MemberRef, MethodDescriptor, ValueKind};
use pickglass_program::idioms::Authorship;
use pickglass_program::{Flow, MethodId, Program, Shape, ValueId, WeaverCall};
use pickglass_program::{can_proceed, lambda_target};

use super::body::Body;
use super::callbacks::may_run_arguments;
use super::exceptions::{ARITHMETIC, ARRAY_INDEX, CLASS_CAST};
use super::objects::Fields;
use super::targets::Targets;
use super::{Access, Allocation, Base, Call, Exception, Handler, MethodGraph, Node, Object, Step};
use crate::sites::Sites;

struct Builder<'a, 'b, 'l> {
    program: &'a Program<'a>,
    method: MethodId,
    body: Body<'a>,
    bootstraps: &'b [BootstrapMethod<'a>],
    sites: &'b Sites,
    targets: &'b mut Targets<'a, 'l>,
    graph: MethodGraph<'a>,
    steps: Vec<Step<'a>>,
}

/// `None` for a method that has no code of its own to follow.
pub fn build<'a>(
    program: &'a Program<'a>,
    id: MethodId,
    bootstraps: &[BootstrapMethod<'a>],
    sites: &Sites,
    targets: &mut Targets<'a, '_>,
    fields: &mut Fields<'a>,
) -> Option<MethodGraph<'a>> {
    let method = &program[id];
    let is_followed = program.is_primary(method.class) && method.shape != Shape::FieldAccessor;
    let (code, pool) = (
        method.code.as_ref().filter(|_| is_followed)?,
        method.info.pool(),
    );
    let flow = Flow::new(code);
    let mut builder = Builder {
        program,
        method: id,
        body: Body::new(program, id, &flow, targets, fields)?,
        bootstraps,
        sites,
        targets,
        graph: MethodGraph::default(),
        steps: Vec::new(),
    };
    let authorship = LazyCell::new(|| Authorship::of(program, id));
    let kinds: Vec<_> = code
        .handlers
        .iter()
        .map(|each| authorship.handler_kind(each))
        .collect();
    for block in &flow.blocks {
        if builder.body.values.is_reachable(block.start) {
            block.instructions().for_each(|at| builder.add(at));
        }
        let handlers = code
            .handlers
            .iter()
            .zip(&kinds)
            .filter(|(each, _)| each.covers(block.start));
        let handlers = handlers.map(|(each, &kind)| Handler {
            catch_type: each
                .catch_type
                .and_then(|index| pool.class_name(index).ok()),
            kind,
            block: flow.block_of(each.handler),
        });
        builder.graph.nodes.push(Node {
            steps: std::mem::take(&mut builder.steps),
            successors: block.successors.clone(),
            handlers: handlers.collect(),
        });
    }
    Some(builder.graph)
}

impl<'a> Builder<'a, '_, '_> {
    fn add(&mut self, at: InstructionIndex) {
        use ArithmeticOp::{Divide, Remainder};
        let Body { code, pool, .. } = self.body;
        let mut may_fail = |class| {
            self.steps
                .push(Step::Raise(Exception::implicit(Some(class))))
        };
        match code[at] {
            Instruction::ArrayLoad(_) | Instruction::ArrayStore(_) => may_fail(ARRAY_INDEX),
            Instruction::CheckCast(_) => may_fail(CLASS_CAST),
            Instruction::Arithmetic {
                op: Divide | Remainder,
                kind: ValueKind::Int | ValueKind::Long,
            } => may_fail(ARITHMETIC),
            Instruction::Return(_) => self.steps.push(Step::Return),
            Instruction::Throw => {
                let class = self.body.allocated_class(self.body.values.operands(at)[0]);
                self.steps.push(Step::Raise(Exception {
                    class,
                    is_explicit: true,
                }));
            }
            Instruction::New(index) => {
                if let Some(class) = pool
                    .class_name(index)
                    .ok()
                    .and_then(|name| self.program.class_named(name))
                {
                    let escapes = !self.body.stays_local(at);
                    self.graph
                        .allocations
                        .push(Allocation { at, class, escapes });
                }
            }
            Instruction::Invoke { kind, index } => pool
                .member(index)
                .into_iter()
                .for_each(|call| self.add_call(at, kind, call)),
            Instruction::InvokeDynamic(_) => self.add_lambda(at),
            _ => {}
        }
        self.add_access(at);
        if let Some(link) = self.body.links.get(&at).filter(|link| link.writes) {
            let replaced = self
                .body
                .holder(at, link.is_static, 0)
                .and_then(|holder| holder.field(link.field));
            self.steps.extend(replaced.map(Step::Replace));
        }
        if self.body.result(at, 0) == Some(Object::at(Base::Result(at))) {
            self.steps.push(Step::Produce(at));
        }
    }

    fn add_access(&mut self, at: InstructionIndex) {
        let Some(site) = self.sites.at(self.method, at) else {
            return;
        };
        let variable = site.access.variable;
        let class = match self.body.code[site.access.fetch] {
            Instruction::Field {
                op: FieldOp::GetField | FieldOp::PutField,
                index,
            } => self.body.pool.member(index).ok(),
            _ => None,
        };
        let object = self
            .body
            .holder(site.access.fetch, self.program[variable].is_static, 0);
        self.steps.extend(object.map(|object| {
            Step::Access(Access {
                variable,
                object,
                class: class.and_then(|field| self.program.class_named(field.owner)),
                used: site.used,
                writes: site.access.writes,
                definition: site.definition,
            })
        }));
    }

    fn add_call(&mut self, at: InstructionIndex, kind: InvokeKind, member: MemberRef<'a>) {
        match WeaverCall::of(member) {
            Some(WeaverCall::Proceed) => return self.steps.push(Step::Proceed { certain: true }),
            Some(_) => return,
            None if cannot_fail(member) || self.body.accessed_field(at).is_some() => return,
            None => {}
        }
        let operands = self.body.values.operands(at).to_vec();
        let receiver = operands.first().filter(|_| kind != InvokeKind::Static);
        let receiver = receiver.and_then(|&receiver| self.body.producer(receiver));
        let lambda = receiver.filter(|&from| {
            self.lambda(from)
                .is_some_and(|(name, ..)| name == member.name)
        });
        if let Some(call) = lambda.and_then(|lambda| self.lambda_call(lambda, &operands[1..])) {
            return self.steps.push(Step::Call(call));
        }
        if may_run_arguments(member) {
            let lambdas = self.body.lambdas_passed(at).into_iter();
            let calls: Vec<_> = lambdas
                .filter_map(|lambda| self.lambda_call(lambda, &[]))
                .collect();
            self.steps
                .extend((!calls.is_empty()).then_some(Step::Callbacks(calls)));
        }
        if member.name == "<init>" && receiver.is_some_and(|new| !self.body.is_only_called(new)) {
            self.hand_over_join_point(member.descriptor);
        }
        // An object made here is known to be the program's, by whatever type it is called.
        let is_virtual = matches!(kind, InvokeKind::Virtual | InvokeKind::Interface);
        let made = is_virtual.then(|| self.body.allocated_class(operands[0]));
        let owner = made.flatten().unwrap_or(member.owner);
        let member = MemberRef { owner, ..member };
        let mut call = self.targets.call(
            kind,
            member,
            self.body.bindings(operands.iter().copied().map(Some)),
        );
        if call.targets.is_empty() {
            return self.steps.push(Step::Raise(Exception::implicit(None)));
        }
        let closure = operands
            .iter()
            .find_map(|&operand| self.body.closure_call(operand));
        call.proceeds_to = closure.map(|closure| self.push_call(closure));
        let call = self.push_call(call);
        self.steps.push(Step::Call(call));
    }

    fn push_call(&mut self, call: Call<'a>) -> usize {
        self.graph.calls.push(call);
        self.graph.calls.len() - 1
    }

    /// An object or a lambda that keeps the join point may proceed with it where we cannot see.
    fn hand_over_join_point(&mut self, descriptor: &str) {
        if MethodDescriptor::parse(descriptor)
            .is_some_and(|parsed| parsed.parameters().any(can_proceed))
        {
            self.steps.push(Step::Proceed { certain: false });
        }
    }

    /// The name of a lambda's one method, and the call that it makes.
    fn lambda(&self, at: InstructionIndex) -> Option<(&'a str, HandleKind, MemberRef<'a>)> {
        let Instruction::InvokeDynamic(index) = self.body.code[at] else {
            return None;
        };
        let target = lambda_target(self.body.pool, self.bootstraps, index)?;
        Some((
            self.body.pool.invoke_dynamic(index).ok()?.name,
            target.kind,
            target.member,
        ))
    }

    fn add_lambda(&mut self, at: InstructionIndex) {
        if let Some((name, kind, member)) = self.lambda(at)
            && (kind == HandleKind::NewInvokeSpecial || !self.body.is_run_here_only(at, name, 0))
        {
            let call = self.targets.call(invoke_kind(kind), member, Vec::new());
            self.graph.kept_lambdas.extend(call.targets);
            self.hand_over_join_point(member.descriptor);
        }
    }

    fn lambda_call(&mut self, at: InstructionIndex, arguments: &[ValueId]) -> Option<usize> {
        let (_, kind, member) = self
            .lambda(at)
            .filter(|(_, kind, _)| *kind != HandleKind::NewInvokeSpecial)?;
        let arguments = self.body.values.operands(at).iter().chain(arguments);
        let bindings = self.body.bindings(arguments.copied().map(Some));
        let call = self.targets.call(invoke_kind(kind), member, bindings);
        (!call.targets.is_empty()).then(|| self.push_call(call))
    }
}

fn invoke_kind(handle: HandleKind) -> InvokeKind {
    match handle {
        HandleKind::InvokeVirtual | HandleKind::InvokeInterface => InvokeKind::Virtual,
        _ => InvokeKind::Special,
    }
}

/// The calls that compilers add for construction, boxing and concatenation, and the making of
/// the JDK's exceptions.
fn cannot_fail(call: MemberRef) -> bool {
    let Some(class) = call.owner.strip_prefix("java/") else {
        return false;
    };
    match (class, call.name) {
        ("lang/Object", "<init>") => true,
        ("lang/StringBuilder" | "lang/StringBuffer", "<init>" | "append" | "toString") => true,
        (_, "<init>") => class.ends_with("Exception") || class.ends_with("Error"),
        // One primitive parameter.
        (_, "valueOf") => class.starts_with("lang/") && call.descriptor.find(')') == Some(2),
        _ => false,
    }
}
