//! Decodes a `Code` attribute. Jumps first hold byte offsets; once every instruction's start is
//! known, they and the tables are turned into instruction indices.

use super::opcodes::*;
use super::{frames, tables};
use crate::attributes::AttributeTable;
use crate::limits::MAX_CODE_BYTES;
use crate::reader::Reader;
use crate::{Attribute, Code, Condition, ErrorKind, Instruction, InstructionIndex, InvokeKind};
use crate::{Literal, Method, PoolIndex, Result, Switch};

/// For each byte offset, and for the end of the code, the instruction that starts there.
pub(super) struct Positions(Vec<u32>);

const INSIDE_AN_INSTRUCTION: u32 = u32::MAX;

impl Positions {
    /// An instruction, or the end of the code.
    #[inline]
    pub fn boundary(&self, offset: u32, reader: &Reader) -> Result<InstructionIndex> {
        match self.0.get(offset as usize) {
            Some(&index) if index != INSIDE_AN_INSTRUCTION => Ok(InstructionIndex(index)),
            _ => Err(no_instruction(offset, reader)),
        }
    }

    #[inline]
    pub fn instruction(&self, offset: u32, reader: &Reader) -> Result<InstructionIndex> {
        if offset as usize == self.0.len() - 1 {
            return Err(no_instruction(offset, reader));
        }
        self.boundary(offset, reader)
    }

    /// The first boundary at or after `offset`. The JVM does not insist that debugging tables
    /// point at instructions, so neither do we.
    #[inline]
    pub fn rounded(&self, offset: u32) -> InstructionIndex {
        let end = self.0.len() - 1;
        let mut rest = self.0[end.min(offset as usize)..].iter().copied();
        let found = rest.find(|&index| index != INSIDE_AN_INSTRUCTION);
        InstructionIndex(found.unwrap_or(self.0[end]))
    }
}

fn no_instruction(offset: u32, reader: &Reader) -> crate::Error {
    reader.error(ErrorKind::NotAnInstruction(offset.cast_signed().into()))
}

impl Code {
    pub(crate) fn decode(method: &Method, attribute: Attribute) -> Result<Code> {
        let mut reader = attribute.reader();
        let mut code = Code {
            max_stack: reader.u16()?,
            max_locals: reader.u16()?,
            ..Code::default()
        };
        let length = reader.u32()? as usize;
        if !(1..=MAX_CODE_BYTES).contains(&length) {
            return Err(reader.error(ErrorKind::Malformed("code length")));
        }
        let start = reader.offset();
        let positions = read_instructions(reader.bytes(length)?, start, &mut code.instructions)?;
        code.handlers = reader.table(|reader| tables::read_handler(reader, &positions))?;
        let nested = AttributeTable::read(&mut reader, method.pool())?;
        reader.finish()?;
        for attribute in nested.iter(method.pool()) {
            code.read_nested(method, attribute, &positions)?;
        }
        let end = code.end();
        code.lines.retain(|entry| entry.start < end);
        code.lines.sort_by_key(|entry| entry.start);
        Ok(code)
    }

    fn read_nested(&mut self, method: &Method, nested: Attribute, at: &Positions) -> Result<()> {
        use tables::{read_line, read_local_variable, read_type_annotation};
        let reader = &mut nested.reader();
        match nested.name {
            "StackMapTable" if method.major_version >= frames::FIRST_VERSION_WITH_FRAMES => {
                self.frames = frames::read(reader, method, at)?;
            }
            "LineNumberTable" => append(&mut self.lines, reader, at, read_line)?,
            "LocalVariableTable" => {
                append(&mut self.local_variables, reader, at, read_local_variable)?;
            }
            "LocalVariableTypeTable" => {
                let table = &mut self.local_variable_types;
                append(table, reader, at, read_local_variable)?;
            }
            "RuntimeVisibleTypeAnnotations" => {
                let table = &mut self.visible_type_annotations;
                append(table, reader, at, read_type_annotation)?;
            }
            "RuntimeInvisibleTypeAnnotations" => {
                let table = &mut self.invisible_type_annotations;
                append(table, reader, at, read_type_annotation)?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// A table may be split over several attributes of one name.
fn append<T>(
    table: &mut Vec<T>,
    reader: &mut Reader,
    positions: &Positions,
    read: impl Fn(&mut Reader, &Positions) -> Result<T>,
) -> Result<()> {
    let items = reader.table(|reader| read(reader, positions))?;
    if table.is_empty() {
        *table = items;
    } else {
        table.extend(items);
    }
    Ok(())
}

fn read_instructions(bytes: &[u8], start: usize, into: &mut Vec<Instruction>) -> Result<Positions> {
    let mut reader = Reader::new(bytes, start);
    let mut indices = vec![INSIDE_AN_INSTRUCTION; bytes.len() + 1];
    into.reserve(bytes.len() * 3 / 4 + 1);
    while !reader.rest().is_empty() {
        let offset = reader.offset() - start;
        indices[offset] = into.len() as u32;
        into.push(read_instruction(&mut reader, offset as u32)?);
    }
    indices[bytes.len()] = into.len() as u32;
    let positions = Positions(indices);
    let mut stray = None;
    for (index, instruction) in (0..).zip(into) {
        instruction.retarget(|InstructionIndex(offset)| {
            positions
                .instruction(offset, &reader)
                .unwrap_or_else(|error| {
                    stray.get_or_insert((index, error.kind));
                    InstructionIndex(0)
                })
        });
    }
    match stray {
        None => Ok(positions),
        Some((jump, kind)) => {
            let offset = positions.0.iter().position(|&index| index == jump);
            Err(kind.at(start + offset.unwrap_or(0)))
        }
    }
}

#[inline(always)]
fn read_instruction(reader: &mut Reader, offset: u32) -> Result<Instruction> {
    use Instruction::*;
    let place = reader.offset();
    let opcode = reader.u8()?;
    let nth = |first: u8| usize::from(opcode - first);
    let jump = |distance: i32| InstructionIndex(offset.wrapping_add_signed(distance));
    let constant = |index, two_slots| LoadConstant { index, two_slots };
    let branch = |condition, distance: i16| Branch {
        condition,
        target: jump(distance.into()),
    };
    Ok(match opcode {
        NOP => Nop,
        ACONST_NULL => Push(Literal::Null),
        ICONST_M1..LCONST_0 => Push(Literal::Int(i16::from(opcode) - i16::from(ICONST_0))),
        LCONST_0..FCONST_0 => Push(Literal::Long(opcode - LCONST_0)),
        FCONST_0..DCONST_0 => Push(Literal::Float(opcode - FCONST_0)),
        DCONST_0..BIPUSH => Push(Literal::Double(opcode - DCONST_0)),
        BIPUSH => Push(Literal::Int(reader.u8()?.cast_signed().into())),
        SIPUSH => Push(Literal::Int(reader.i16()?)),
        LDC => constant(PoolIndex(reader.u8()?.into()), false),
        LDC_W | LDC2_W => constant(reader.index()?, opcode == LDC2_W),
        ILOAD..ILOAD_0 => Load {
            kind: VALUE_KINDS[nth(ILOAD)],
            slot: reader.u8()?.into(),
        },
        ILOAD_0..IALOAD => Load {
            kind: VALUE_KINDS[nth(ILOAD_0) / 4],
            slot: u16::from(opcode - ILOAD_0) % 4,
        },
        IALOAD..ISTORE => ArrayLoad(ELEMENT_KINDS[nth(IALOAD)]),
        ISTORE..ISTORE_0 => Store {
            kind: VALUE_KINDS[nth(ISTORE)],
            slot: reader.u8()?.into(),
        },
        ISTORE_0..IASTORE => Store {
            kind: VALUE_KINDS[nth(ISTORE_0) / 4],
            slot: u16::from(opcode - ISTORE_0) % 4,
        },
        IASTORE..POP => ArrayStore(ELEMENT_KINDS[nth(IASTORE)]),
        POP..IADD => Stack(STACK_OPS[nth(POP)]),
        IADD..ISHL => Arithmetic {
            op: NUMERIC_OPS[nth(IADD) / 4],
            kind: VALUE_KINDS[nth(IADD) % 4],
        },
        ISHL..IINC => Arithmetic {
            op: BITWISE_OPS[nth(ISHL) / 2],
            kind: VALUE_KINDS[nth(ISHL) % 2],
        },
        IINC => Increment {
            slot: reader.u8()?.into(),
            amount: reader.u8()?.cast_signed().into(),
        },
        I2L..LCMP => {
            let (from, to) = CONVERSIONS[nth(I2L)];
            Convert { from, to }
        }
        LCMP..IFEQ => Compare(COMPARISONS[nth(LCMP)]),
        IFEQ..GOTO => branch(CONDITIONS[nth(IFEQ)], reader.i16()?),
        IFNULL => branch(Condition::Null, reader.i16()?),
        IFNONNULL => branch(Condition::NotNull, reader.i16()?),
        GOTO => Goto(jump(reader.i16()?.into())),
        GOTO_W => Goto(jump(reader.i32()?)),
        JSR => Jsr(jump(reader.i16()?.into())),
        JSR_W => Jsr(jump(reader.i32()?)),
        RET => Ret {
            slot: reader.u8()?.into(),
        },
        TABLESWITCH | LOOKUPSWITCH => Switch(read_switch(reader, offset, opcode == TABLESWITCH)?),
        IRETURN..RETURN => Return(Some(VALUE_KINDS[nth(IRETURN)])),
        RETURN => Return(None),
        GETSTATIC..INVOKEVIRTUAL => Field {
            op: FIELD_OPS[nth(GETSTATIC)],
            index: reader.index()?,
        },
        INVOKEVIRTUAL..INVOKEDYNAMIC => {
            let (kind, index) = (INVOKE_KINDS[nth(INVOKEVIRTUAL)], reader.index()?);
            if kind == InvokeKind::Interface {
                let _count_and_zero = reader.u16()?;
            }
            Invoke { kind, index }
        }
        INVOKEDYNAMIC => {
            let (index, _zero) = (reader.index()?, reader.u16()?);
            InvokeDynamic(index)
        }
        NEW => New(reader.index()?),
        NEWARRAY => match PRIMITIVES.get(usize::from(reader.u8()?.wrapping_sub(T_BOOLEAN))) {
            Some(&primitive) => NewPrimitiveArray(primitive),
            None => return Err(ErrorKind::Malformed("newarray instruction").at(place)),
        },
        ANEWARRAY => NewReferenceArray(reader.index()?),
        MULTIANEWARRAY => NewMultiArray {
            index: reader.index()?,
            dimensions: reader.u8()?,
        },
        ARRAYLENGTH => ArrayLength,
        ATHROW => Throw,
        CHECKCAST => CheckCast(reader.index()?),
        INSTANCEOF => InstanceOf(reader.index()?),
        MONITORENTER => MonitorEnter,
        MONITOREXIT => MonitorExit,
        WIDE => read_wide(reader)?,
        unknown => return Err(ErrorKind::UnknownOpcode(unknown).at(place)),
    })
}

fn read_wide(reader: &mut Reader) -> Result<Instruction> {
    let place = reader.offset();
    let (opcode, slot) = (reader.u8()?, reader.u16()?);
    Ok(match opcode {
        ILOAD..ILOAD_0 => {
            let kind = VALUE_KINDS[usize::from(opcode - ILOAD)];
            Instruction::Load { kind, slot }
        }
        ISTORE..ISTORE_0 => {
            let kind = VALUE_KINDS[usize::from(opcode - ISTORE)];
            Instruction::Store { kind, slot }
        }
        IINC => {
            let amount = reader.i16()?;
            Instruction::Increment { slot, amount }
        }
        RET => Instruction::Ret { slot },
        _ => return Err(ErrorKind::Malformed("wide instruction").at(place)),
    })
}

fn read_switch(reader: &mut Reader, offset: u32, is_table: bool) -> Result<Box<Switch>> {
    let malformed = ErrorKind::Malformed("switch").at(reader.offset() - 1);
    let jump = |distance: i32| InstructionIndex(offset.wrapping_add_signed(distance));
    let _padding = reader.bytes(3 - offset as usize % 4)?;
    let default = jump(reader.i32()?);
    let mut cases = Vec::new();
    if is_table {
        let (low, high) = (reader.i32()?, reader.i32()?);
        if low > high {
            return Err(malformed);
        }
        for key in low..=high {
            cases.push((key, jump(reader.i32()?)));
        }
    } else {
        for _ in 0..u32::try_from(reader.i32()?).or(Err(malformed))? {
            cases.push((reader.i32()?, jump(reader.i32()?)));
        }
    }
    Ok(Box::new(Switch {
        is_table,
        default,
        cases,
    }))
}
