//! Appends big-endian data.

use crate::{ErrorKind, PoolIndex};

/// New bytes have no offset yet, so a failure to write them gets its place from the caller.
pub type Written<T = ()> = Result<T, ErrorKind>;

pub trait Output {
    fn u16(&mut self, value: u16);
    fn u32(&mut self, value: u32);
    /// Overwrites bytes that were written as a placeholder.
    fn patch(&mut self, at: usize, bytes: &[u8]);

    #[inline]
    fn index(&mut self, index: PoolIndex) {
        self.u16(index.0);
    }

    /// Writes the two-byte length of a table.
    #[inline]
    fn count(&mut self, count: usize, table: &'static str) -> Written {
        self.u16(u16::try_from(count).or(Err(ErrorKind::TooLarge(table)))?);
        Ok(())
    }
}

impl Output for Vec<u8> {
    #[inline]
    fn u16(&mut self, value: u16) {
        self.extend_from_slice(&value.to_be_bytes());
    }

    #[inline]
    fn u32(&mut self, value: u32) {
        self.extend_from_slice(&value.to_be_bytes());
    }

    #[inline]
    fn patch(&mut self, at: usize, bytes: &[u8]) {
        self[at..at + bytes.len()].copy_from_slice(bytes);
    }
}

impl From<crate::Error> for ErrorKind {
    fn from(error: crate::Error) -> Self {
        error.kind
    }
}
