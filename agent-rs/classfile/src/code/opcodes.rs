//! The opcode table (JVMS chapter 7). The opcodes of a family are consecutive, so each family is
//! its first opcode and a list of its members, which both the decoder and the encoder use.

use crate::{ArithmeticOp, Comparison, Condition, ElementKind, FieldOp, InvokeKind, Primitive};
use crate::{Relation, StackOp, ValueKind};

pub const NOP: u8 = 0x00;
pub const ACONST_NULL: u8 = 0x01;
pub const ICONST_M1: u8 = 0x02;
pub const ICONST_0: u8 = 0x03;
pub const LCONST_0: u8 = 0x09;
pub const FCONST_0: u8 = 0x0B;
pub const DCONST_0: u8 = 0x0E;
pub const BIPUSH: u8 = 0x10;
pub const SIPUSH: u8 = 0x11;
pub const LDC: u8 = 0x12;
pub const LDC_W: u8 = 0x13;
pub const LDC2_W: u8 = 0x14;
pub const ILOAD: u8 = 0x15;
pub const ILOAD_0: u8 = 0x1A;
pub const IALOAD: u8 = 0x2E;
pub const ISTORE: u8 = 0x36;
pub const ISTORE_0: u8 = 0x3B;
pub const IASTORE: u8 = 0x4F;
pub const POP: u8 = 0x57;
pub const IADD: u8 = 0x60;
pub const ISHL: u8 = 0x78;
pub const IINC: u8 = 0x84;
pub const I2L: u8 = 0x85;
pub const LCMP: u8 = 0x94;
pub const IFEQ: u8 = 0x99;
pub const IF_ICMPEQ: u8 = 0x9F;
pub const IF_ACMPEQ: u8 = 0xA5;
pub const IF_ACMPNE: u8 = 0xA6;
pub const GOTO: u8 = 0xA7;
pub const JSR: u8 = 0xA8;
pub const RET: u8 = 0xA9;
pub const TABLESWITCH: u8 = 0xAA;
pub const LOOKUPSWITCH: u8 = 0xAB;
pub const IRETURN: u8 = 0xAC;
pub const RETURN: u8 = 0xB1;
pub const GETSTATIC: u8 = 0xB2;
pub const INVOKEVIRTUAL: u8 = 0xB6;
pub const INVOKEDYNAMIC: u8 = 0xBA;
pub const NEW: u8 = 0xBB;
pub const NEWARRAY: u8 = 0xBC;
pub const ANEWARRAY: u8 = 0xBD;
pub const ARRAYLENGTH: u8 = 0xBE;
pub const ATHROW: u8 = 0xBF;
pub const CHECKCAST: u8 = 0xC0;
pub const INSTANCEOF: u8 = 0xC1;
pub const MONITORENTER: u8 = 0xC2;
pub const MONITOREXIT: u8 = 0xC3;
pub const WIDE: u8 = 0xC4;
pub const MULTIANEWARRAY: u8 = 0xC5;
pub const IFNULL: u8 = 0xC6;
pub const IFNONNULL: u8 = 0xC7;
pub const GOTO_W: u8 = 0xC8;
pub const JSR_W: u8 = 0xC9;

/// The `newarray` operand for the first of [`PRIMITIVES`].
pub const T_BOOLEAN: u8 = 4;

// A list that holds all of an enum's variants is in their declared order, so the encoder casts.

pub const VALUE_KINDS: [ValueKind; 5] = {
    use ValueKind::*;
    [Int, Long, Float, Double, Reference]
};

pub const ELEMENT_KINDS: [ElementKind; 8] = {
    use ElementKind::*;
    [Int, Long, Float, Double, Reference, Byte, Char, Short]
};

pub const PRIMITIVES: [Primitive; 8] = {
    use Primitive::*;
    [Boolean, Char, Float, Double, Byte, Short, Int, Long]
};

pub const STACK_OPS: [StackOp; 9] = {
    use StackOp::*;
    [Pop, Pop2, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap]
};

/// From `iadd`, each for four kinds.
pub const NUMERIC_OPS: [ArithmeticOp; 6] = {
    use ArithmeticOp::*;
    [Add, Subtract, Multiply, Divide, Remainder, Negate]
};

/// From `ishl`, each for two kinds.
pub const BITWISE_OPS: [ArithmeticOp; 6] = {
    use ArithmeticOp::*;
    [ShiftLeft, ShiftRight, UnsignedShiftRight, And, Or, Xor]
};

#[rustfmt::skip]
pub const CONVERSIONS: [(ValueKind, ElementKind); 15] = {
    use {ElementKind as To, ValueKind::*};
    [
        (Int, To::Long), (Int, To::Float), (Int, To::Double),
        (Long, To::Int), (Long, To::Float), (Long, To::Double),
        (Float, To::Int), (Float, To::Long), (Float, To::Double),
        (Double, To::Int), (Double, To::Long), (Double, To::Float),
        (Int, To::Byte), (Int, To::Char), (Int, To::Short),
    ]
};

pub const COMPARISONS: [Comparison; 5] = {
    use Comparison::*;
    [Long, FloatLess, FloatGreater, DoubleLess, DoubleGreater]
};

#[rustfmt::skip]
pub const CONDITIONS: [Condition; 14] = {
    use {Condition::*, Relation::*};
    [
        Zero(Equal), Zero(NotEqual), Zero(Less), Zero(GreaterOrEqual), Zero(Greater), Zero(LessOrEqual),
        Ints(Equal), Ints(NotEqual), Ints(Less), Ints(GreaterOrEqual), Ints(Greater), Ints(LessOrEqual),
        SameReference, DifferentReference,
    ]
};

pub const FIELD_OPS: [FieldOp; 4] = {
    use FieldOp::*;
    [GetStatic, PutStatic, GetField, PutField]
};

pub const INVOKE_KINDS: [InvokeKind; 4] = {
    use InvokeKind::*;
    [Virtual, Special, Static, Interface]
};
