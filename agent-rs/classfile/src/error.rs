//! What can be wrong with a class file, and where.

use crate::PoolIndex;

pub type Result<T> = std::result::Result<T, Error>;

/// A class file that cannot be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} (at byte {offset} of the class file)")]
pub struct Error {
    /// Counted from the start of the class file that was read.
    pub offset: usize,
    pub kind: ErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ErrorKind {
    #[error("not a class file: it does not start with 0xCAFEBABE")]
    NotAClassFile,
    #[error("the data ends too early")]
    Truncated,
    #[error("there are bytes left over")]
    TrailingBytes,
    #[error("unknown constant pool tag {0}")]
    UnknownPoolTag(u8),
    #[error("unknown opcode {0:#04x}")]
    UnknownOpcode(u8),
    #[error("constant pool entry {} is not {expected}", index.0)]
    WrongConstant {
        index: PoolIndex,
        expected: &'static str,
    },
    #[error("code offset {0} is not the start of an instruction")]
    NotAnInstruction(i64),
    #[error("malformed {0}")]
    Malformed(&'static str),
    #[error("{0} would pass its size limit")]
    TooLarge(&'static str),
}

impl ErrorKind {
    pub(crate) fn at(self, offset: usize) -> Error {
        Error { offset, kind: self }
    }
}
