//! Encodes instructions in their shortest forms, and lays them out.
//!
//! Every jump starts with a two-byte distance. Those that do not reach are marked as far and the
//! code is laid out again, until no new one turns up: widening one jump can put another out of
//! reach. A far conditional becomes its negation, which hops over a `goto_w`.

use super::output::{Output, Written};
use crate::code::opcodes::*;
use crate::limits::MAX_CODE_BYTES;
use crate::{ArithmeticOp, Condition, ConstantPool, ErrorKind, Instruction, InstructionIndex};
use crate::{InvokeKind, Literal, Switch, ValueKind};

/// A conditional and a `goto_w`.
const FAR_BRANCH_BYTES: u16 = 8;
const NO_SUCH_INSTRUCTION: ErrorKind = ErrorKind::Malformed("edit: no such instruction");

pub struct Layout {
    /// Of each instruction, then of the end.
    offsets: Vec<u16>,
    /// Sorted.
    pub far_jumps: Vec<InstructionIndex>,
}

impl Layout {
    #[inline]
    pub fn offset(&self, at: InstructionIndex) -> Written<u16> {
        let offset = self.offsets.get(at.as_usize()).copied();
        offset.ok_or(ErrorKind::Malformed("edit: a position is past the code"))
    }
}

/// A distance that is written once its target has an offset.
struct Distance {
    jump: InstructionIndex,
    target: InstructionIndex,
    /// Where in the output the opcode and the distance lie.
    opcode: usize,
    operand: usize,
    is_wide: bool,
}

pub fn write(code: &[Instruction], pool: &ConstantPool, out: &mut Vec<u8>) -> Written<Layout> {
    let mut layout = Layout {
        offsets: Vec::with_capacity(code.len() + 1),
        far_jumps: Vec::new(),
    };
    let mut encoder = Encoder {
        start: out.len(),
        out,
        pool,
        current: InstructionIndex(0),
        distances: Vec::new(),
    };
    loop {
        encoder.lay_out(code, &mut layout)?;
        let out_of_reach = encoder.fill_in_distances(&layout)?;
        if out_of_reach.is_empty() {
            return Ok(layout);
        }
        layout.far_jumps.extend(out_of_reach);
        layout.far_jumps.sort_unstable();
    }
}

struct Encoder<'a> {
    out: &'a mut Vec<u8>,
    start: usize,
    pool: &'a ConstantPool<'a>,
    current: InstructionIndex,
    distances: Vec<Distance>,
}

impl Encoder<'_> {
    fn length(&self) -> usize {
        self.out.len() - self.start
    }

    fn lay_out(&mut self, code: &[Instruction], layout: &mut Layout) -> Written {
        self.out.truncate(self.start);
        self.distances.clear();
        layout.offsets.clear();
        layout.offsets.push(0);
        for (index, instruction) in (0..).zip(code) {
            self.current = InstructionIndex(index);
            self.instruction(instruction, &layout.far_jumps)?;
            if self.length() > MAX_CODE_BYTES {
                return Err(ErrorKind::TooLarge("the method's code"));
            }
            layout.offsets.push(self.length() as u16);
        }
        Ok(())
    }

    fn fill_in_distances(&mut self, layout: &Layout) -> Written<Vec<InstructionIndex>> {
        let mut out_of_reach = Vec::new();
        for pending in &self.distances {
            let from = (pending.opcode - self.start) as i32;
            let distance = i32::from(layout.offset(pending.target)?) - from;
            match i16::try_from(distance) {
                _ if pending.is_wide => self.out.patch(pending.operand, &distance.to_be_bytes()),
                Ok(near) => self.out.patch(pending.operand, &near.to_be_bytes()),
                Err(_) => out_of_reach.push(pending.jump),
            }
        }
        Ok(out_of_reach)
    }

    #[inline(always)]
    fn instruction(&mut self, instruction: &Instruction, far: &[InstructionIndex]) -> Written {
        use Instruction::*;
        let current = self.current;
        let is_far = || far.binary_search(&current).is_ok();
        match *instruction {
            Nop => self.out.push(NOP),
            Push(literal) => self.literal(literal)?,
            LoadConstant { index, two_slots } => match u8::try_from(index.0) {
                _ if two_slots => self.with_operand(LDC2_W, index.0),
                Ok(low) => self.out.extend_from_slice(&[LDC, low]),
                Err(_) => self.with_operand(LDC_W, index.0),
            },
            Load { kind, slot } => self.transfer(ILOAD, ILOAD_0, kind, slot),
            Store { kind, slot } => self.transfer(ISTORE, ISTORE_0, kind, slot),
            Increment { slot, amount } => self.increment(slot, amount),
            ArrayLoad(element) => self.out.push(IALOAD + element as u8),
            ArrayStore(element) => self.out.push(IASTORE + element as u8),
            ArrayLength => self.out.push(ARRAYLENGTH),
            Stack(op) => self.out.push(POP + op as u8),
            Arithmetic { op, kind } => self.out.push(arithmetic_opcode(op, kind)?),
            Convert { from, to } => self.out.push(I2L + position(&CONVERSIONS, (from, to))?),
            Compare(comparison) => self.out.push(LCMP + comparison as u8),
            Branch { condition, target } if is_far() => {
                self.with_operand(branch_opcode(condition.negated()), FAR_BRANCH_BYTES);
                self.jump(GOTO_W, target, true);
            }
            Branch { condition, target } => self.jump(branch_opcode(condition), target, false),
            Goto(target) if is_far() => self.jump(GOTO_W, target, true),
            Goto(target) => self.jump(GOTO, target, false),
            Jsr(target) if is_far() => self.jump(JSR_W, target, true),
            Jsr(target) => self.jump(JSR, target, false),
            Ret { slot } => self.with_slot(RET, slot),
            Switch(ref switch) => self.switch(switch)?,
            Return(kind) => self
                .out
                .push(kind.map_or(RETURN, |kind| IRETURN + kind as u8)),
            Throw => self.out.push(ATHROW),
            Field { op, index } => self.with_operand(GETSTATIC + op as u8, index.0),
            Invoke { kind, index } => {
                self.with_operand(INVOKEVIRTUAL + kind as u8, index.0);
                if kind == InvokeKind::Interface {
                    let count = u8::try_from(instruction.stack_effect(self.pool)?.popped);
                    let count = count.or(Err(ErrorKind::Malformed("invokeinterface")))?;
                    self.out.extend_from_slice(&[count, 0]);
                }
            }
            InvokeDynamic(index) => {
                self.with_operand(INVOKEDYNAMIC, index.0);
                self.out.u16(0);
            }
            New(index) => self.with_operand(NEW, index.0),
            NewPrimitiveArray(element) => self.out.extend([NEWARRAY, T_BOOLEAN + element as u8]),
            NewReferenceArray(index) => self.with_operand(ANEWARRAY, index.0),
            NewMultiArray { index, dimensions } => {
                self.with_operand(MULTIANEWARRAY, index.0);
                self.out.push(dimensions);
            }
            CheckCast(index) => self.with_operand(CHECKCAST, index.0),
            InstanceOf(index) => self.with_operand(INSTANCEOF, index.0),
            MonitorEnter => self.out.push(MONITORENTER),
            MonitorExit => self.out.push(MONITOREXIT),
        }
        Ok(())
    }

    #[inline]
    fn with_operand(&mut self, opcode: u8, operand: u16) {
        let [high, low] = operand.to_be_bytes();
        self.out.extend_from_slice(&[opcode, high, low]);
    }

    fn with_slot(&mut self, opcode: u8, slot: u16) {
        match u8::try_from(slot) {
            Ok(low) => self.out.extend_from_slice(&[opcode, low]),
            Err(_) => {
                self.out.push(WIDE);
                self.with_operand(opcode, slot);
            }
        }
    }

    #[inline]
    fn transfer(&mut self, general: u8, implicit: u8, kind: ValueKind, slot: u16) {
        match slot {
            0..4 => self.out.push(implicit + 4 * kind as u8 + slot as u8),
            _ => self.with_slot(general + kind as u8, slot),
        }
    }

    fn increment(&mut self, slot: u16, amount: i16) {
        if let (Ok(slot), Ok(amount)) = (u8::try_from(slot), i8::try_from(amount)) {
            self.out.extend([IINC, slot, amount.cast_unsigned()]);
        } else {
            self.out.push(WIDE);
            self.with_operand(IINC, slot);
            self.out.u16(amount.cast_unsigned());
        }
    }

    #[inline]
    fn literal(&mut self, literal: Literal) -> Written {
        match literal {
            Literal::Null => self.out.push(ACONST_NULL),
            Literal::Int(value @ -1..=5) => self.out.push((i16::from(ICONST_0) + value) as u8),
            Literal::Int(value @ -128..=127) => self.out.extend_from_slice(&[BIPUSH, value as u8]),
            Literal::Int(value) => self.with_operand(SIPUSH, value.cast_unsigned()),
            Literal::Long(value @ 0..=1) => self.out.push(LCONST_0 + value),
            Literal::Float(value @ 0..=2) => self.out.push(FCONST_0 + value),
            Literal::Double(value @ 0..=1) => self.out.push(DCONST_0 + value),
            _ => return Err(NO_SUCH_INSTRUCTION),
        }
        Ok(())
    }

    fn jump(&mut self, opcode: u8, target: InstructionIndex, is_wide: bool) {
        self.out.push(opcode);
        self.distance(self.out.len() - 1, target, is_wide);
    }

    fn distance(&mut self, opcode: usize, target: InstructionIndex, is_wide: bool) {
        self.distances.push(Distance {
            jump: self.current,
            target,
            opcode,
            operand: self.out.len(),
            is_wide,
        });
        match is_wide {
            true => self.out.u32(0),
            false => self.out.u16(0),
        }
    }

    fn switch(&mut self, switch: &Switch) -> Written {
        let opcode = self.out.len();
        self.out.push(match switch.is_table {
            true => TABLESWITCH,
            false => LOOKUPSWITCH,
        });
        let padded = self.start + self.length().next_multiple_of(4);
        self.out.resize(padded, 0);
        self.distance(opcode, switch.default, true);
        if switch.is_table {
            let low = switch.cases.first().ok_or(NO_SUCH_INSTRUCTION)?.0;
            let high = switch.cases[switch.cases.len() - 1].0;
            if !switch.cases.iter().map(|case| case.0).eq(low..=high) {
                return Err(NO_SUCH_INSTRUCTION);
            }
            self.out.u32(low.cast_unsigned());
            self.out.u32(high.cast_unsigned());
        } else {
            self.out.u32(switch.cases.len() as u32);
        }
        for &(key, target) in &switch.cases {
            if !switch.is_table {
                self.out.u32(key.cast_unsigned());
            }
            self.distance(opcode, target, true);
        }
        Ok(())
    }
}

fn position<T: PartialEq>(family: &[T], member: T) -> Written<u8> {
    let found = family.iter().position(|each| *each == member);
    found.map(|at| at as u8).ok_or(NO_SUCH_INSTRUCTION)
}

fn arithmetic_opcode(op: ArithmeticOp, kind: ValueKind) -> Written<u8> {
    Ok(match position(&NUMERIC_OPS, op) {
        Ok(nth) => IADD + 4 * nth + position(&VALUE_KINDS[..4], kind)?,
        Err(_) => ISHL + 2 * position(&BITWISE_OPS, op)? + position(&VALUE_KINDS[..2], kind)?,
    })
}

fn branch_opcode(condition: Condition) -> u8 {
    match condition {
        Condition::Zero(relation) => IFEQ + relation as u8,
        Condition::Ints(relation) => IF_ICMPEQ + relation as u8,
        Condition::SameReference => IF_ACMPEQ,
        Condition::DifferentReference => IF_ACMPNE,
        Condition::Null => IFNULL,
        Condition::NotNull => IFNONNULL,
    }
}
