//! Instructions, grouped by meaning (JVMS chapter 6). Short and wide forms are one instruction.

use crate::{InstructionIndex, PoolIndex};

/// How a local or the operand stack holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl ValueKind {
    pub const fn slots(self) -> u16 {
        match self {
            ValueKind::Long | ValueKind::Double => 2,
            _ => 1,
        }
    }
}

/// How an array holds a value. Loads and stores use `Byte` for boolean arrays too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ElementKind {
    Int,
    Long,
    Float,
    Double,
    Reference,
    Byte,
    Char,
    Short,
}

impl ElementKind {
    pub const fn value_kind(self) -> ValueKind {
        match self {
            ElementKind::Long => ValueKind::Long,
            ElementKind::Float => ValueKind::Float,
            ElementKind::Double => ValueKind::Double,
            ElementKind::Reference => ValueKind::Reference,
            _ => ValueKind::Int,
        }
    }
}

/// The operand of `newarray`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Boolean,
    Char,
    Float,
    Double,
    Byte,
    Short,
    Int,
    Long,
}

impl Primitive {
    /// The name of the class of its arrays.
    pub fn array_class(self) -> &'static str {
        ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"][self as usize]
    }
}

/// A constant held by the instruction itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Null,
    Int(i16),
    /// 0 or 1.
    Long(u8),
    /// 0, 1 or 2.
    Float(u8),
    /// 0 or 1.
    Double(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StackOp {
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArithmeticOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    And,
    Or,
    Xor,
}

/// `lcmp` and its kin. `Less` and `Greater` name the result when an operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Long,
    FloatLess,
    FloatGreater,
    DoubleLess,
    DoubleGreater,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

impl Relation {
    pub const fn negated(self) -> Self {
        match self {
            Relation::Equal => Relation::NotEqual,
            Relation::NotEqual => Relation::Equal,
            Relation::Less => Relation::GreaterOrEqual,
            Relation::GreaterOrEqual => Relation::Less,
            Relation::Greater => Relation::LessOrEqual,
            Relation::LessOrEqual => Relation::Greater,
        }
    }
}

/// When a conditional branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// `ifeq` and its kin: an int against zero.
    Zero(Relation),
    /// `if_icmpeq` and its kin.
    Ints(Relation),
    SameReference,
    DifferentReference,
    Null,
    NotNull,
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    pub const fn negated(self) -> Self {
        match self {
            Condition::Zero(relation) => Condition::Zero(relation.negated()),
            Condition::Ints(relation) => Condition::Ints(relation.negated()),
            Condition::SameReference => Condition::DifferentReference,
            Condition::DifferentReference => Condition::SameReference,
            Condition::Null => Condition::NotNull,
            Condition::NotNull => Condition::Null,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldOp {
    GetStatic,
    PutStatic,
    GetField,
    PutField,
}

impl FieldOp {
    pub const fn is_static(self) -> bool {
        matches!(self, FieldOp::GetStatic | FieldOp::PutStatic)
    }

    pub const fn is_write(self) -> bool {
        matches!(self, FieldOp::PutStatic | FieldOp::PutField)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvokeKind {
    Virtual,
    Special,
    Static,
    Interface,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Switch {
    /// Whether this is a `tableswitch`, whose keys are consecutive.
    pub is_table: bool,
    pub default: InstructionIndex,
    pub cases: Vec<(i32, InstructionIndex)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Instruction {
    Nop,
    Push(Literal),
    /// `ldc` and its kin. `two_slots` marks a long or a double.
    LoadConstant { index: PoolIndex, two_slots: bool },
    Load { kind: ValueKind, slot: u16 },
    Store { kind: ValueKind, slot: u16 },
    Increment { slot: u16, amount: i16 },
    ArrayLoad(ElementKind),
    ArrayStore(ElementKind),
    ArrayLength,
    Stack(StackOp),
    Arithmetic { op: ArithmeticOp, kind: ValueKind },
    Convert { from: ValueKind, to: ElementKind },
    Compare(Comparison),
    Branch { condition: Condition, target: InstructionIndex },
    Goto(InstructionIndex),
    Jsr(InstructionIndex),
    Ret { slot: u16 },
    Switch(Box<Switch>),
    /// `None` for `void`.
    Return(Option<ValueKind>),
    Throw,
    Field { op: FieldOp, index: PoolIndex },
    Invoke { kind: InvokeKind, index: PoolIndex },
    InvokeDynamic(PoolIndex),
    New(PoolIndex),
    NewPrimitiveArray(Primitive),
    /// The index names the component type.
    NewReferenceArray(PoolIndex),
    NewMultiArray { index: PoolIndex, dimensions: u8 },
    CheckCast(PoolIndex),
    InstanceOf(PoolIndex),
    MonitorEnter,
    MonitorExit,
}

impl Instruction {
    /// The method that it calls by name.
    pub fn callee<'p>(&self, pool: &'p crate::ConstantPool) -> Option<crate::MemberRef<'p>> {
        match *self {
            Self::Invoke { index, .. } => pool.member(index).ok(),
            _ => None,
        }
    }

    /// Whether the next instruction can run after this one. True of `jsr`, by way of its `ret`.
    #[inline]
    pub fn falls_through(&self) -> bool {
        use Instruction::{Goto, Ret, Return, Switch, Throw};
        !matches!(self, Goto(_) | Ret { .. } | Switch(_) | Return(_) | Throw)
    }

    /// Where this instruction can jump. A switch gives its default, then each case, with repeats.
    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = InstructionIndex> + '_ {
        let (first, cases) = match self {
            Self::Branch { target, .. } | Self::Goto(target) | Self::Jsr(target) => {
                (Some(*target), &[][..])
            }
            Self::Switch(switch) => (Some(switch.default), &switch.cases[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(cases.iter().map(|case| case.1))
    }

    /// Replaces each jump target.
    #[inline]
    pub fn retarget(&mut self, mut replace: impl FnMut(InstructionIndex) -> InstructionIndex) {
        match self {
            Self::Branch { target, .. } | Self::Goto(target) | Self::Jsr(target) => {
                *target = replace(*target);
            }
            Self::Switch(switch) => {
                switch.default = replace(switch.default);
                for (_, target) in &mut switch.cases {
                    *target = replace(*target);
                }
            }
            _ => {}
        }
    }
}
