//! The interpreter. A `long` or a `double` fills two slots, both with the same term.

use pickglass_classfile::{
    ArithmeticOp, Code, Comparison, Condition, Constant, ConstantPool, ElementKind, FieldOp,
    Instruction, InstructionIndex, Literal, MethodDescriptor, PoolIndex, Relation, ValueKind,
};
use pickglass_program::MethodId;
use rustc_hash::FxHashMap;

use super::{Exit, Flow, Run};
use crate::advice::values::{Function, Node, OBJECT, Question, Scalar, Slot, Term, descriptor_of};

const MAX_DEPTH: usize = 100;
/// For one run.
const MAX_INSTRUCTIONS: usize = 20_000;
/// How often a loop whose end is not known is unrolled.
const MAX_ROUNDS: u32 = 6;

enum Next {
    Step,
    Jump(InstructionIndex),
    Return(Option<Term>),
}

struct Frame<'p> {
    method: MethodId,
    pool: &'p ConstantPool<'p>,
    locals: Vec<Term>,
    stack: Vec<Term>,
    visits: FxHashMap<InstructionIndex, u32>,
}

/// One term for each operand, from their slots.
pub(super) fn operands(slots: &[Term], descriptor: MethodDescriptor) -> Vec<Term> {
    let mut slot = slots.len() - usize::from(descriptor.parameter_slots());
    let mut values = slots[..slot].to_vec();
    for parameter in descriptor.parameters() {
        values.push(slots[slot]);
        slot += usize::from(parameter.slots());
    }
    values
}

impl<'p> Run<'_, 'p> {
    /// `operands` has the receiver, if there is one, and then a term for each argument.
    pub(super) fn call(&mut self, id: MethodId, operands: &[Term]) -> Flow<Option<Term>> {
        let method = &self.world.types.program[id];
        let (Some(code), Ok(descriptor)) = (&method.code, method.info.parsed_descriptor()) else {
            return Err(self.lost(&format!(
                "calls `{}`, which has no code",
                method.info.name()
            )));
        };
        if self.depth == MAX_DEPTH {
            return Err(self.lost(&format!("nests calls more than {MAX_DEPTH} deep")));
        }
        let receiver = (!method.info.access().is_static()).then_some(1);
        let widths = receiver
            .into_iter()
            .chain(descriptor.parameters().map(|it| it.slots().into()));
        let mut locals = Vec::from_iter(
            operands
                .iter()
                .zip(widths)
                .flat_map(|(it, width)| vec![*it; width]),
        );
        locals.resize(usize::from(code.max_locals).max(locals.len()), Term::NULL);
        let frame = Frame {
            method: id,
            pool: method.info.pool(),
            locals,
            stack: Vec::new(),
            visits: FxHashMap::default(),
        };
        let caller = self.at;
        self.depth += 1;
        let result = self.interpret(code, frame);
        self.depth -= 1;
        self.at = caller;
        result
    }

    fn interpret(&mut self, code: &Code, mut frame: Frame<'p>) -> Flow<Option<Term>> {
        let mut at = InstructionIndex(0);
        loop {
            self.at = Some((frame.method, at));
            self.instructions += 1;
            self.world.fuel = self.world.fuel.saturating_sub(1);
            let instruction = code.instructions.get(at.as_usize());
            let instruction = instruction.ok_or_else(|| self.unreadable())?;
            if self.instructions > MAX_INSTRUCTIONS || self.world.fuel == 0 {
                return Err(self.lost("runs a loop for too long to follow"));
            }
            let decides = instruction.targets().next().is_some()
                || matches!(instruction, Instruction::Invoke { .. });
            let visits = decides.then(|| {
                *frame
                    .visits
                    .entry(at)
                    .and_modify(|it| *it += 1)
                    .or_insert(1)
            });
            at = match self.execute(instruction, &mut frame) {
                Ok(Next::Step) => at.next(),
                Ok(Next::Jump(target)) => target,
                Ok(Next::Return(value)) => return Ok(value),
                Err(Exit::Ask(_)) if visits > Some(MAX_ROUNDS) => {
                    let deed = format!(
                        "has a loop that still tests unknown values after {MAX_ROUNDS} rounds"
                    );
                    return Err(self.lost(&deed));
                }
                Err(Exit::Throw(thrown)) => {
                    frame.stack = vec![thrown];
                    self.catch(code, frame.pool, at, thrown)?
                }
                Err(other) => return Err(other),
            };
        }
    }

    fn catch(
        &mut self,
        code: &Code,
        pool: &ConstantPool,
        at: InstructionIndex,
        thrown: Term,
    ) -> Flow<InstructionIndex> {
        for handler in code.handlers.iter().filter(|it| it.covers(at)) {
            let class = handler.catch_type.and_then(|it| pool.class_name(it).ok());
            match class.filter(|it| *it != "java/lang/Throwable") {
                Some(class) if !self.is_instance(thrown, class)? => {}
                _ => return Ok(handler.handler),
            }
        }
        Err(Exit::Throw(thrown))
    }

    pub(super) fn unreadable(&self) -> Exit {
        self.lost("has code that cannot be simulated")
    }

    fn execute(&mut self, instruction: &Instruction, frame: &mut Frame<'p>) -> Flow<Next> {
        let pool = frame.pool;
        let effect = instruction
            .stack_effect(pool)
            .map_err(|_| self.unreadable())?;
        let base = frame.stack.len().checked_sub(effect.popped.into());
        let popped = frame
            .stack
            .split_off(base.ok_or_else(|| self.unreadable())?);
        let [first, last] =
            [popped.first(), popped.last()].map(|it| it.copied().unwrap_or(Term::NULL));
        let class = |run: &Self, index| pool.class_name(index).map_err(|_| run.unreadable());
        let value = match *instruction {
            Instruction::Nop | Instruction::MonitorEnter | Instruction::MonitorExit => Term::NULL,
            Instruction::Push(literal) => self.literal(literal),
            Instruction::LoadConstant { index, .. } => {
                self.load_constant(pool.constant(index).map_err(|_| self.unreadable())?)?
            }
            Instruction::Load { slot, .. }
            | Instruction::Store { slot, .. }
            | Instruction::Increment { slot, .. } => {
                let local = frame
                    .locals
                    .get_mut(usize::from(slot))
                    .ok_or_else(|| self.unreadable())?;
                match *instruction {
                    Instruction::Store { .. } => *local = first,
                    Instruction::Increment { amount, .. } => {
                        *local = self.terms().sum(false, amount.into(), &[(*local, 1)])
                    }
                    _ => {}
                }
                *local
            }
            Instruction::Stack(op) => {
                frame
                    .stack
                    .extend(op.shuffle().1.iter().map(|&it| popped[it]));
                return Ok(Next::Step);
            }
            Instruction::Arithmetic { op, kind } => self.calculate(op, kind, first, last)?,
            Instruction::Convert { to, .. } => {
                let converted = self.terms().convert(first, element_type(to));
                self.bounded(converted)?
            }
            Instruction::Compare(how) => {
                let nan = if matches!(how, Comparison::FloatLess | Comparison::DoubleLess) {
                    -1
                } else {
                    1
                };
                self.terms()
                    .apply(Function::Compare(nan), vec![first, last], "I")
            }
            Instruction::Branch { condition, target } => {
                return Ok(if self.test(condition, first, last)? {
                    Next::Jump(target)
                } else {
                    Next::Step
                });
            }
            Instruction::Goto(target) => return Ok(Next::Jump(target)),
            Instruction::Switch(ref switch) => {
                for &(key, target) in switch.cases.iter().filter(|it| it.1 != switch.default) {
                    let key = self.terms().int(key.into());
                    if self.holds(Question::Equal(first, key))? {
                        return Ok(Next::Jump(target));
                    }
                }
                return Ok(Next::Jump(switch.default));
            }
            Instruction::Return(kind) => return Ok(Next::Return(kind.map(|_| first))),
            Instruction::Throw => return Err(Exit::Throw(self.dereference(first)?)),
            Instruction::Field { op, index } => self.access(op, pool, index, first, last)?,
            Instruction::Invoke { kind, index } => {
                let callee = pool.member(index).map_err(|_| self.unreadable())?;
                let descriptor =
                    MethodDescriptor::parse(callee.descriptor).ok_or_else(|| self.unreadable())?;
                self.invoke(kind, callee, &operands(&popped, descriptor))?
            }
            Instruction::InvokeDynamic(index) => self.link_dynamic(frame.method, index, &popped)?,
            Instruction::New(index) => self.create(class(self, index)?),
            Instruction::NewPrimitiveArray(element) => {
                self.new_array(element.array_class(), first)?
            }
            Instruction::NewReferenceArray(index) => {
                self.new_array(&format!("[{}", descriptor_of(class(self, index)?)), first)?
            }
            Instruction::ArrayLength => self
                .dereference(first)
                .and_then(|it| self.load(it, Slot::Length))?,
            Instruction::ArrayLoad(kind) => match (self.node(first), self.node(last)) {
                (Node::SwitchTable(cases), Node::Ordinal(name, _)) => self
                    .terms()
                    .int(cases.iter().find(|it| it.0 == name).map_or(0, |it| it.1)),
                (Node::SwitchTable(_), _) => return Err(self.lost("switches on a library's enum")),
                _ => self
                    .element(first, last, kind)
                    .and_then(|it| self.load(first, it))?,
            },
            Instruction::ArrayStore(kind) => {
                self.element(first, popped[1], kind)
                    .and_then(|it| self.store(first, it, last))?;
                Term::NULL
            }
            Instruction::CheckCast(index) => self.cast(first, class(self, index)?)?,
            Instruction::InstanceOf(index) => self
                .is_instance(first, class(self, index)?)
                .map(|it| self.truth(it))?,
            Instruction::Jsr(_) | Instruction::Ret { .. } | Instruction::NewMultiArray { .. } => {
                return Err(self.unreadable());
            }
        };
        frame
            .stack
            .extend(std::iter::repeat_n(value, effect.pushed.into()));
        Ok(Next::Step)
    }

    fn literal(&mut self, literal: Literal) -> Term {
        let (value, of) = match literal {
            Literal::Null => return Term::NULL,
            Literal::Int(value) => (Scalar::Int(value.into()), "I"),
            Literal::Long(value) => (Scalar::Int(value.into()), "J"),
            Literal::Float(value) => (Scalar::Real(value.into()), "F"),
            Literal::Double(value) => (Scalar::Real(value.into()), "D"),
        };
        self.terms().of_scalar(value, of)
    }

    pub(super) fn load_constant(&mut self, constant: Constant) -> Flow<Term> {
        let (value, of) = match constant {
            Constant::Integer(value) => (Scalar::Int(value.into()), "I"),
            Constant::Long(value) => (Scalar::Int(value), "J"),
            Constant::Float(value) => (Scalar::Real(value.into()), "F"),
            Constant::Double(value) => (Scalar::Real(value), "D"),
            Constant::String(text) => return Ok(self.terms().text(text)),
            Constant::Class(name) => {
                return Ok(self.terms().add(Node::Constant {
                    class: "java/lang/Class".into(),
                    name: name.into(),
                }));
            }
            _ => return Err(self.unreadable()),
        };
        Ok(self.terms().of_scalar(value, of))
    }

    fn calculate(
        &mut self,
        op: ArithmeticOp,
        kind: ValueKind,
        first: Term,
        last: Term,
    ) -> Flow<Term> {
        let of = ["I", "J", "F", "D"][kind as usize % 4];
        if matches!(
            (op, of),
            (ArithmeticOp::Divide | ArithmeticOp::Remainder, "I" | "J")
        ) {
            let zero = self.terms().zero(of);
            if self.holds(Question::Equal(last, zero))? {
                return Err(self.raise("ArithmeticException"));
            }
        }
        let operands = if op == ArithmeticOp::Negate {
            vec![first]
        } else {
            vec![first, last]
        };
        let result = self.terms().apply(Function::Arithmetic(op), operands, of);
        self.bounded(result)
    }

    fn test(&mut self, condition: Condition, first: Term, last: Term) -> Flow<bool> {
        let (relation, a, b) = match (condition, self.world.terms[first].clone()) {
            (Condition::Null | Condition::NotNull, _) => {
                return Ok(self.is_null(first)? == (condition == Condition::Null));
            }
            (Condition::SameReference | Condition::DifferentReference, _) => {
                return Ok(
                    self.are_identical(first, last)? == (condition == Condition::SameReference)
                );
            }
            (Condition::Ints(relation), _) => (relation, first, last),
            (
                Condition::Zero(relation),
                Node::Apply {
                    function: Function::Compare(_),
                    operands,
                    ..
                },
            ) if self.world.terms.is_long(operands[0]) => (relation, operands[0], operands[1]),
            (Condition::Zero(relation), _) => (relation, first, self.terms().int(0)),
        };
        match relation {
            Relation::Equal => self.holds(Question::Equal(a, b)),
            Relation::Less => self.holds(Question::Less(a, b)),
            Relation::Greater => self.holds(Question::Less(b, a)),
            Relation::NotEqual => Ok(!self.holds(Question::Equal(a, b))?),
            Relation::GreaterOrEqual => Ok(!self.holds(Question::Less(a, b))?),
            Relation::LessOrEqual => Ok(!self.holds(Question::Less(b, a))?),
        }
    }

    fn are_identical(&mut self, one: Term, other: Term) -> Flow<bool> {
        let pair = [one, other].map(|it| self.simple(it));
        match pair.iter().all(|it| self.is_value(*it)) && one != other {
            true => Err(self.lost("compares strings or boxed numbers with `==`")),
            false => self.holds(Question::Same(one, other)),
        }
    }

    fn access(
        &mut self,
        op: FieldOp,
        pool: &ConstantPool,
        index: PoolIndex,
        first: Term,
        last: Term,
    ) -> Flow<Term> {
        let field = pool.member(index).map_err(|_| self.unreadable())?;
        let object = if op.is_static() {
            Term::NULL
        } else {
            self.dereference(first)?
        };
        let slot = self.world.types.field(field);
        match op {
            FieldOp::PutField | FieldOp::PutStatic => {
                self.store(object, slot, last).map(|()| Term::NULL)
            }
            FieldOp::GetStatic => self
                .known_static(field)
                .map_or_else(|| self.load(object, slot), Ok),
            FieldOp::GetField => self.load(object, slot),
        }
    }

    fn new_array(&mut self, class: &str, length: Term) -> Flow<Term> {
        let array = self.create(class);
        self.store(array, Slot::Length, length).map(|()| array)
    }

    /// An index that is not known to be out of bounds is taken not to be.
    fn element(&mut self, array: Term, index: Term, kind: ElementKind) -> Flow<Slot> {
        let length = self
            .dereference(array)
            .and_then(|it| self.load(it, Slot::Length))?;
        match self.constant(index).zip(self.constant(length)) {
            Some((index, length)) if !(0..length).contains(&index) => {
                Err(self.raise("ArrayIndexOutOfBoundsException"))
            }
            known => {
                self.world.traits.assumes |= known.is_none();
                Ok(Slot::Element(index, element_type(kind).into()))
            }
        }
    }

    /// A cast that is not known to fail is taken not to.
    fn cast(&mut self, value: Term, class: &str) -> Flow<Term> {
        match (
            self.holds(Question::Instance(value, class.into())),
            self.is_null(value),
        ) {
            (Ok(false), Ok(false)) => return Err(self.raise("ClassCastException")),
            (known, _) => self.world.traits.assumes |= known.is_err(),
        }
        Ok(value)
    }
}

fn element_type(kind: ElementKind) -> &'static str {
    ["I", "J", "F", "D", OBJECT, "B", "C", "S"][kind as usize]
}
