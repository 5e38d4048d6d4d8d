//! Calls: into the project's code where the callee is certain, and otherwise as events that cannot be seen through.

use pickglass_classfile::{
    HandleKind, Instruction, InvokeKind, Literal, MemberRef, MethodDescriptor, PoolIndex,
};
use pickglass_program::{MethodId, Program, WeaverCall, lambda_target};

use super::instructions::operands;
use super::{Exit, Flow, Hidden, Mode, Run};
use crate::advice::values::{Name, Node, Origin, Question, Term, class_of};

impl<'p> Run<'_, 'p> {
    /// Gives null for a call that has no result.
    pub(super) fn invoke(
        &mut self,
        kind: InvokeKind,
        callee: MemberRef,
        operands: &[Term],
    ) -> Flow<Term> {
        let program = self.world.types.program;
        let is_virtual = matches!(kind, InvokeKind::Virtual | InvokeKind::Interface);
        if WeaverCall::of(callee) == Some(WeaverCall::AspectOf) {
            return Ok(match operands {
                [] => self.instance(class_of(result_type(callee))),
                object => self.pure(callee.name, object, result_type(callee)),
            });
        } else if callee.name.starts_with("$SWITCH_TABLE$") {
            return self.known_static(callee).ok_or_else(|| self.unreadable());
        }
        let receiver = match kind {
            InvokeKind::Static => Term::NULL,
            _ => self.dereference(operands[0])?,
        };
        let target = match self.world.terms[receiver].clone() {
            Node::JoinPoint(advice) => return self.ask_join_point(advice, callee, &operands[1..]),
            Node::Lambda { .. }
                if callee.owner != "java/lang/Object"
                    && program
                        .resolve_method(callee)
                        .is_none_or(|it| program[it].code.is_none()) =>
            {
                return self.call_lambda(receiver, &operands[1..], callee.descriptor);
            }
            _ if is_virtual => self.dispatch(receiver, callee),
            _ => program.resolve_method(callee),
        };
        if let Some(target) = target.filter(|it| program[*it].code.is_some()) {
            return Ok(self.call(target, operands)?.unwrap_or(Term::NULL));
        }
        let inherited = MemberRef {
            owner: match program.resolve_method(callee) {
                Some(_) => callee.owner,
                None => library_ancestor(program, callee.owner),
            },
            ..callee
        };
        match self.model(inherited, receiver, operands)? {
            Some(result) => self.bounded(result),
            None => self.unseen(callee, operands),
        }
    }

    /// The one method that can be meant.
    fn dispatch(&self, receiver: Term, callee: MemberRef) -> Option<MethodId> {
        let (types, terms) = (self.world.types, &self.world.terms);
        let program = types.program;
        if let Some(named) = program
            .resolve_method(callee)
            .filter(|it| program[*it].info.access().is_private())
        {
            return Some(named);
        }
        let own = program.class_named(class_of(&terms.descriptor(receiver)));
        let classes = match &terms[receiver] {
            Node::New { .. } => vec![own?],
            Node::Constant { name, .. } if name.is_empty() => vec![own?],
            _ if types.has_lambdas(callee.owner) => return None,
            _ => program.instantiable_descendants(program.class_named(callee.owner).or(own)?),
        };
        let mut targets = classes
            .iter()
            .map(|&it| program.dispatch(&program.lineage(it), callee.name, callee.descriptor));
        let first = targets.next()?;
        targets.all(|it| it == first).then_some(first)?
    }

    /// `descriptor` is that of the interface's method.
    pub(super) fn call_lambda(
        &mut self,
        lambda: Term,
        arguments: &[Term],
        descriptor: &str,
    ) -> Flow<Term> {
        let (
            Node::Lambda {
                callee: [owner, name, own],
                kind,
                captured,
            },
            Some(outer),
        ) = (self.node(lambda), MethodDescriptor::parse(descriptor))
        else {
            return Err(self.lost("calls a function that comes from elsewhere"));
        };
        let inner = MethodDescriptor::parse(&own).ok_or_else(|| self.unreadable())?;
        let given = arguments.iter().zip(outer.parameters());
        let mut values = captured;
        let first = values.len();
        values.extend(given.map(|(it, of)| self.boxed(*it, of.descriptor())));
        let parameters = Vec::from_iter(inner.parameters());
        for (value, of) in values[first..]
            .iter_mut()
            .rev()
            .zip(parameters.into_iter().rev())
        {
            *value = self.unboxed(*value, of);
        }
        let callee = MemberRef {
            kind: pickglass_classfile::MemberKind::Method,
            owner: &owner,
            name: &name,
            descriptor: &own,
        };
        let result = match kind {
            HandleKind::InvokeStatic => self.invoke(InvokeKind::Static, callee, &values)?,
            HandleKind::InvokeSpecial => self.invoke(InvokeKind::Special, callee, &values)?,
            HandleKind::NewInvokeSpecial => {
                values.insert(0, self.create(&owner));
                return self
                    .invoke(InvokeKind::Special, callee, &values)
                    .map(|_| values[0]);
            }
            _ => self.invoke(InvokeKind::Virtual, callee, &values)?,
        };
        let result = inner
            .result()
            .map_or(result, |of| self.boxed(result, of.descriptor()));
        Ok(outer.result().map_or(result, |of| self.unboxed(result, of)))
    }

    pub(super) fn link_dynamic(
        &mut self,
        method: MethodId,
        index: PoolIndex,
        slots: &[Term],
    ) -> Flow<Term> {
        let program = self.world.types.program;
        let (pool, class) = (
            program[method].info.pool(),
            program[program[method].class].file,
        );
        let site = pool.invoke_dynamic(index).map_err(|_| self.unreadable())?;
        let descriptor =
            MethodDescriptor::parse(site.descriptor).ok_or_else(|| self.unreadable())?;
        let (values, bootstraps) = (
            operands(slots, descriptor),
            class.bootstrap_methods().unwrap_or_default(),
        );
        if let Some(handle) = lambda_target(pool, &bootstraps, index) {
            let MemberRef {
                owner,
                name,
                descriptor,
                ..
            } = handle.member;
            let callee = [owner, name, descriptor].map(Name::from);
            return Ok(self.terms().add(Node::Lambda {
                callee,
                kind: handle.kind,
                captured: values,
            }));
        }
        match bootstraps.get(usize::from(site.bootstrap)) {
            Some(it) if it.handle.member.name == "makeConcatWithConstants" => {
                self.concatenate(&it.arguments, &values, descriptor)
            }
            _ => Err(self.lost(&format!(
                "uses `{}`, which is linked at run time",
                site.name
            ))),
        }
    }

    /// The result of a call that has no effect.
    pub(super) fn pure(&mut self, name: &str, operands: &[Term], of: &str) -> Term {
        let operands = operands.iter().map(|it| self.frozen(*it)).collect();
        self.terms().unknown(
            Origin::Pure {
                name: name.into(),
                operands,
            },
            of,
        )
    }

    /// A value that follows from these in a way that is not simulated.
    pub(super) fn murky(&mut self, name: &str, operands: Vec<Term>, of: &str) -> Term {
        let name = name.into();
        self.terms().unknown(Origin::Murky { name, operands }, of)
    }

    fn unseen(&mut self, callee: MemberRef, operands: &[Term]) -> Flow<Term> {
        let class = callee.owner.rsplit('/').next().unwrap_or(callee.owner);
        let name: Name = match callee.name {
            "<init>" => format!("new {class}").into(),
            method => format!("{class}.{method}").into(),
        };
        let given = Vec::from_iter(operands.iter().map(|it| self.simple(*it)));
        let (program, terms) = (self.world.types.program, &self.world.terms);
        let can_call_back = |it: &Term| match &terms[*it] {
            Node::Lambda { .. } => true,
            Node::JoinPoint(advice) => {
                self.levels.get(advice).is_some_and(|it| !it.has_proceeded)
                    && self.world.plan.advice[*advice].kind == pickglass_program::AdviceKind::Around
            }
            Node::New { class, .. } => program.class_named(class).is_some_and(|it| {
                program[it]
                    .file
                    .enclosing_method()
                    .is_ok_and(|it| it.is_some())
            }),
            _ => false,
        };
        if self.reachable(&given).iter().any(can_call_back) {
            return Err(self.lost(&format!(
                "hands code or its join point to `{name}`, which cannot be seen through"
            )));
        }
        if let Some(place) = self.place() {
            self.world.places.entry(name.clone()).or_insert(place);
        }
        let operands = Vec::from_iter(given.iter().map(|it| self.frozen(*it)));
        let is_alike = |it: &&Hidden| {
            matches!(self.world.terms.origin(it.call), Some(Origin::Unseen { name: own, operands: others, .. })
                if (own, others) == (&name, &operands))
        };
        let nth = self.hidden.iter().filter(is_alike).count();
        let of = result_type(callee);
        let call = self.terms().unknown(
            Origin::Unseen {
                name,
                operands,
                nth,
            },
            of,
        );
        let event = Hidden {
            call,
            writes: self.writes(),
            runs: self.calls.len(),
            is_in_transaction: self.transaction.is_some(),
        };
        self.hidden.push(event);
        for object in self.reachable(&given) {
            self.spoil(object, call);
        }
        if self.world.mode != Mode::Hopeful {
            self.yield_heap(&given);
        }
        let fails = self.terms().unknown(Origin::Fails(call), "Z");
        if self.is_true(fails)? {
            return Err(Exit::Throw(
                self.terms()
                    .unknown(Origin::Failure(call), "Ljava/lang/Throwable;"),
            ));
        }
        // What the JDK's own objects answer hangs on state that is simulated.
        Ok(match callee.owner.starts_with("java/util/") {
            true => self.murky("", vec![call], of),
            false => call,
        })
    }

    /// An enum's constant, or a compiler's table for a switch on one.
    pub(super) fn known_static(&mut self, member: MemberRef) -> Option<Term> {
        let program = self.world.types.program;
        let node = match program.declared_field(member) {
            _ if member.name.starts_with("$SwitchMap$")
                || member.name.starts_with("$SWITCH_TABLE$") =>
            {
                Node::SwitchTable(switch_table(program, member)?)
            }
            Some((class, field)) if field.access().is_enum() => Node::Constant {
                class: program[class].file.name().into(),
                name: member.name.into(),
            },
            None if member.owner == "java/lang/Boolean" && member.name != "TYPE" => {
                Node::Boxed('Z', self.truth(member.name == "TRUE"))
            }
            _ => return None,
        };
        Some(self.terms().add(node))
    }

    /// Has it settled which of the project's constants an enum's value is.
    pub(super) fn ordinal(&mut self, value: Term, class: &str) -> Flow<Option<Term>> {
        let program = self.world.types.program;
        let fields = program
            .class_named(class)
            .into_iter()
            .flat_map(|it| program[it].file.fields());
        let names = Vec::from_iter(
            fields
                .filter(|it| it.access().is_enum())
                .map(|it| Name::from(it.name())),
        );
        for (ordinal, name) in names.iter().enumerate() {
            let constant = self.terms().add(Node::Constant {
                class: class.into(),
                name: name.clone(),
            });
            // A value that is none of the others can only be the last.
            if ordinal + 1 == names.len() || self.holds(Question::Same(value, constant))? {
                return Ok(Some(
                    self.terms()
                        .add(Node::Ordinal(name.clone(), ordinal as i64)),
                ));
            }
        }
        Ok(None)
    }
}

pub(super) fn result_type<'a>(callee: MemberRef<'a>) -> &'a str {
    callee.descriptor.rsplit(')').next().unwrap_or("V")
}

/// The nearest class, from this one up, that is not the project's.
pub(super) fn library_ancestor<'a>(program: &'a Program, class: &'a str) -> &'a str {
    let lineage = program
        .class_named(class)
        .map(|it| program.lineage(it))
        .unwrap_or_default();
    let mut parents = lineage
        .iter()
        .filter_map(|&it| program[it].file.super_name());
    parents
        .find(|it| program.class_named(it).is_none())
        .unwrap_or(class)
}

/// Both compilers fill it with statements like `table[Constant.ordinal()] = case`.
fn switch_table(program: &Program, table: MemberRef) -> Option<Vec<(Name, i64)>> {
    let is_method = table.descriptor.starts_with('(');
    let (name, descriptor) = if is_method {
        (table.name, table.descriptor)
    } else {
        ("<clinit>", "()V")
    };
    let filler =
        &program[program.method_named(program.class_named(table.owner)?, name, descriptor)?];
    let member = |it: &Instruction| match *it {
        Instruction::Field { index, .. } => filler.info.pool().member(index).ok(),
        _ => None,
    };
    let cases = filler
        .code
        .as_ref()?
        .instructions
        .windows(5)
        .filter_map(|it| match it {
            [
                array,
                constant,
                Instruction::Invoke { .. },
                Instruction::Push(Literal::Int(case)),
                Instruction::ArrayStore(_),
            ] if is_method || member(array)?.name == table.name => {
                Some((member(constant)?.name.into(), (*case).into()))
            }
            _ => None,
        });
    Some(cases.collect())
}
