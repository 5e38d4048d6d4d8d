//! Makes frames for the instructions that an edit turns into jump targets.
//!
//! Between two frames the code runs straight, so the types follow from the nearest earlier frame
//! by the rules of JVMS 4.10.1.9. Nothing is merged, so no class hierarchy is needed.

use std::rc::Rc;

use super::PoolWriter;
use super::frames::parameter_class;
use super::output::Written;
use crate::limits::MAX_FRAME_TYPES;
use crate::reader::Reader;
use crate::{Code, Constant, ConstantPool, ErrorKind, FieldType, Frame, Instruction};
use crate::{InstructionIndex, Literal, Method, MethodDescriptor, ValueKind, VerificationType};

const MISMATCH: ErrorKind = ErrorKind::Malformed("code: it does not agree with its frames");

/// The code's frames, and one after each far conditional.
pub fn frames(
    code: &Code,
    method: &Method,
    far_jumps: &[InstructionIndex],
    writer: &mut PoolWriter,
) -> Written<Vec<Frame>> {
    // The code may refer to new entries. Methods of over 32 KB are rare enough to read it all back.
    let mut pool_bytes = Vec::new();
    writer.write(&mut pool_bytes);
    let pool = ConstantPool::read(&mut Reader::new(&pool_bytes, 0))?;
    let conditionals =
        (far_jumps.iter()).filter(|&&at| matches!(code[at], Instruction::Branch { .. }));
    frames_at(
        code,
        method,
        &pool,
        conditionals.map(|at| at.next()),
        writer,
    )
}

/// The code's frames, and one at each of these places, which ascend.
pub fn frames_at(
    code: &Code,
    method: &Method,
    pool: &ConstantPool,
    places: impl Iterator<Item = InstructionIndex>,
    writer: &mut PoolWriter,
) -> Written<Vec<Frame>> {
    let mut machine = Machine {
        code,
        method,
        pool,
        next: InstructionIndex(0),
        locals: spread(&method.entry_locals()?),
        stack: Vec::new(),
    };
    let mut frames = code.frames.clone();
    let mut total_types = 0;
    for place in places {
        if code.frame(place).is_none() {
            machine.run_to(place)?;
            total_types += machine.locals.len() + machine.stack.len();
            if total_types > MAX_FRAME_TYPES {
                return Err(ErrorKind::TooLarge("a method's stack map"));
            }
            frames.push(machine.frame(writer)?);
        }
    }
    frames.sort_by_key(|frame| frame.at);
    Ok(frames)
}

/// One slot. The second slot of a long or a double is `Top`.
#[derive(Clone, PartialEq)]
enum Slot {
    Typed(VerificationType),
    /// A class that gets a pool entry only if it ends up in a frame.
    Named(Rc<str>),
}

const TOP: Slot = Slot::Typed(VerificationType::Top);

impl Slot {
    fn of_primitive(kind: ValueKind) -> Written<Self> {
        let primitive = VerificationType::of_primitive(kind);
        primitive.map(Slot::Typed).ok_or(MISMATCH)
    }

    fn of_type(declared: FieldType) -> Self {
        let name = declared.class_name().unwrap_or(declared.descriptor());
        Slot::of_primitive(declared.kind()).unwrap_or_else(|_| Slot::Named(name.into()))
    }

    fn of_field(descriptor: &str) -> Written<Self> {
        Ok(Slot::of_type(FieldType::parse(descriptor).ok_or(MISMATCH)?))
    }

    fn of_result(descriptor: &str) -> Written<Self> {
        let result = MethodDescriptor::parse(descriptor).and_then(MethodDescriptor::result);
        result.map(Slot::of_type).ok_or(MISMATCH)
    }

    fn takes_two(&self) -> bool {
        matches!(self, Slot::Typed(known) if known.slots() == 2)
    }
}

fn spread(types: &[VerificationType]) -> Vec<Slot> {
    let slots = |&each: &VerificationType| {
        [Slot::Typed(each), TOP]
            .into_iter()
            .take(each.slots().into())
    };
    types.iter().flat_map(slots).collect()
}

fn gather(mut slots: &[Slot], pool: &mut PoolWriter) -> Written<Vec<VerificationType>> {
    let mut types = Vec::with_capacity(slots.len());
    while let Some(first) = slots.first() {
        let each = match first {
            Slot::Typed(known) => *known,
            Slot::Named(name) => VerificationType::Object(pool.class(name)?),
        };
        types.push(each);
        slots = slots.get(each.slots().into()..).ok_or(MISMATCH)?;
    }
    Ok(types)
}

struct Machine<'a> {
    code: &'a Code,
    method: &'a Method<'a>,
    pool: &'a ConstantPool<'a>,
    next: InstructionIndex,
    locals: Vec<Slot>,
    stack: Vec<Slot>,
}

impl Machine<'_> {
    fn run_to(&mut self, end: InstructionIndex) -> Written {
        let frames = &self.code.frames;
        let earlier = &frames[..frames.partition_point(|frame| frame.at < end)];
        if let Some(frame) = earlier.last().filter(|frame| frame.at >= self.next) {
            self.next = frame.at;
            self.locals = spread(&frame.locals);
            self.stack = spread(&frame.stack);
        }
        while self.next < end {
            self.step(&self.code[self.next])?;
            self.next = self.next.next();
        }
        Ok(())
    }

    fn frame(&self, pool: &mut PoolWriter) -> Written<Frame> {
        Ok(Frame {
            at: self.next,
            locals: gather(&self.locals, pool)?,
            stack: gather(&self.stack, pool)?,
        })
    }

    fn step(&mut self, instruction: &Instruction) -> Written {
        let effect = instruction.stack_effect(self.pool)?;
        let kept = self.stack.len().checked_sub(effect.popped.into());
        let operands = self.stack.split_off(kept.ok_or(MISMATCH)?);
        match *instruction {
            _ if !instruction.falls_through() => return Err(MISMATCH),
            Instruction::Stack(op) => {
                let pushed = op.shuffle().1.iter().map(|&nth| operands[nth].clone());
                self.stack.extend(pushed);
            }
            Instruction::Store { slot, .. } => self.store(slot.into(), &operands),
            Instruction::Invoke { index, .. } if self.pool.member(index)?.name == "<init>" => {
                self.construct(operands.first().ok_or(MISMATCH)?)?;
            }
            _ if effect.pushed == 0 => {}
            _ => {
                let result = self.result(instruction, &operands)?;
                let slots = [result, TOP].into_iter().take(effect.pushed.into());
                self.stack.extend(slots);
            }
        }
        Ok(())
    }

    fn store(&mut self, slot: usize, value: &[Slot]) {
        let end = slot + value.len();
        self.locals.resize(end.max(self.locals.len()), TOP);
        self.locals[slot..end].clone_from_slice(value);
        if slot > 0 && self.locals[slot - 1].takes_two() {
            self.locals[slot - 1] = TOP;
        }
    }

    fn construct(&mut self, receiver: &Slot) -> Written {
        let class = match *receiver {
            Slot::Typed(VerificationType::UninitializedThis) => self.method.class,
            Slot::Typed(VerificationType::Uninitialized(at)) => {
                match self.code.instructions.get(at.as_usize()) {
                    Some(&Instruction::New(class)) => class,
                    _ => return Err(MISMATCH),
                }
            }
            _ => return Err(MISMATCH),
        };
        for slot in self.locals.iter_mut().chain(&mut self.stack) {
            if slot == receiver {
                *slot = Slot::Typed(VerificationType::Object(class));
            }
        }
        Ok(())
    }

    /// The type of the one value that the instruction pushes.
    fn result(&self, instruction: &Instruction, operands: &[Slot]) -> Written<Slot> {
        use Instruction::*;
        use VerificationType::{Double, Float, Integer, Long, Null, Object, Uninitialized};
        Ok(match *instruction {
            Push(Literal::Null) => Slot::Typed(Null),
            Push(Literal::Long(_)) => Slot::Typed(Long),
            Push(Literal::Float(_)) => Slot::Typed(Float),
            Push(Literal::Double(_)) => Slot::Typed(Double),
            Push(Literal::Int(_)) | ArrayLength | Compare(_) | InstanceOf(_) => {
                Slot::Typed(Integer)
            }
            LoadConstant { index, .. } => match self.pool.constant(index)? {
                Constant::Integer(_) => Slot::Typed(Integer),
                Constant::Float(_) => Slot::Typed(Float),
                Constant::Long(_) => Slot::Typed(Long),
                Constant::Double(_) => Slot::Typed(Double),
                Constant::String(_) => Slot::Named("java/lang/String".into()),
                Constant::Class(_) => Slot::Named("java/lang/Class".into()),
                Constant::MethodType(_) => Slot::Named("java/lang/invoke/MethodType".into()),
                Constant::MethodHandle(_) => Slot::Named("java/lang/invoke/MethodHandle".into()),
                Constant::Dynamic(dynamic) => Slot::of_field(dynamic.descriptor)?,
            },
            Load { slot, .. } => self.locals.get(usize::from(slot)).ok_or(MISMATCH)?.clone(),
            ArrayLoad(element) => Slot::of_primitive(element.value_kind())
                .or_else(|_| self.component(&operands[0]))?,
            Arithmetic { kind, .. } => Slot::of_primitive(kind)?,
            Convert { to, .. } => Slot::of_primitive(to.value_kind())?,
            Field { index, .. } => Slot::of_field(self.pool.member(index)?.descriptor)?,
            Invoke { index, .. } => Slot::of_result(self.pool.member(index)?.descriptor)?,
            InvokeDynamic(index) => Slot::of_result(self.pool.invoke_dynamic(index)?.descriptor)?,
            New(_) => Slot::Typed(Uninitialized(self.next)),
            NewPrimitiveArray(element) => Slot::Named(element.array_class().into()),
            NewReferenceArray(index) => match self.pool.class_name(index)? {
                array if array.starts_with('[') => Slot::Named(format!("[{array}").into()),
                class => Slot::Named(format!("[L{class};").into()),
            },
            NewMultiArray { index, .. } | CheckCast(index) => Slot::Typed(Object(index)),
            _ => return Err(MISMATCH),
        })
    }

    fn component(&self, array: &Slot) -> Written<Slot> {
        let name = match *array {
            Slot::Typed(VerificationType::Null) => return Ok(array.clone()),
            Slot::Typed(VerificationType::Object(class)) => self.pool.class_name(class)?,
            Slot::Typed(VerificationType::Parameter(nth)) => parameter_class(self.method, nth)?,
            Slot::Named(ref name) => name,
            Slot::Typed(_) => return Err(MISMATCH),
        };
        Slot::of_field(name.strip_prefix('[').ok_or(MISMATCH)?)
    }
}
