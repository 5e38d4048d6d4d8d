//! Appends to a constant pool. Existing entries never move, since attributes that we do not
//! understand, AspectJ's among them, hold indices into the pool.

use rustc_hash::FxHashMap;

use super::output::Output;
use crate::limits::{MAX_STRING_BYTES, MAX_TABLE_ENTRIES};
use crate::pool::{Entry, POOL_OFFSET, tag};
use crate::{ClassFile, ErrorKind, PoolIndex, Result, modified_utf8};

/// Each new entry is added once. It may repeat an original one: the format allows that, and it is
/// cheaper than indexing the whole pool.
pub struct PoolWriter<'a> {
    class: &'a ClassFile<'a>,
    count: usize,
    added: Vec<u8>,
    strings: FxHashMap<Box<str>, PoolIndex>,
    /// By tag and contents.
    others: FxHashMap<(u8, u32), PoolIndex>,
    attribute_names: Vec<(&'static str, PoolIndex)>,
}

/// A state to which a [`PoolWriter`] can be rolled back.
#[derive(Clone, Copy, Debug)]
pub struct PoolMark {
    count: usize,
    bytes: usize,
}

impl<'a> PoolWriter<'a> {
    pub(super) fn new(class: &'a ClassFile<'a>) -> Self {
        PoolWriter {
            class,
            count: class.pool().count(),
            added: Vec::new(),
            strings: FxHashMap::default(),
            others: FxHashMap::default(),
            attribute_names: Vec::new(),
        }
    }

    pub fn mark(&self) -> PoolMark {
        PoolMark {
            count: self.count,
            bytes: self.added.len(),
        }
    }

    /// Forgets the entries added since `mark`. Nothing that is written may refer to them.
    pub fn roll_back(&mut self, mark: PoolMark) {
        if mark.count >= self.count {
            return;
        }
        let is_kept = |index: PoolIndex| usize::from(index.0) < mark.count;
        self.strings.retain(|_, index| is_kept(*index));
        self.others.retain(|_, index| is_kept(*index));
        self.attribute_names.retain(|(_, index)| is_kept(*index));
        self.added.truncate(mark.bytes);
        self.count = mark.count;
    }

    fn reserve(count: &mut usize) -> Result<PoolIndex> {
        if *count == MAX_TABLE_ENTRIES {
            return Err(ErrorKind::TooLarge("the constant pool").at(POOL_OFFSET));
        }
        *count += 1;
        Ok(PoolIndex((*count - 1) as u16))
    }

    pub fn utf8(&mut self, text: &str) -> Result<PoolIndex> {
        if let Some(&index) = self.strings.get(text) {
            return Ok(index);
        }
        let bytes = modified_utf8::encode(text);
        if bytes.len() > MAX_STRING_BYTES {
            return Err(ErrorKind::TooLarge("a name").at(POOL_OFFSET));
        }
        let index = Self::reserve(&mut self.count)?;
        self.added.push(tag::UTF8);
        self.added.u16(bytes.len() as u16);
        self.added.extend_from_slice(&bytes);
        self.strings.insert(text.into(), index);
        Ok(index)
    }

    fn other(&mut self, tag: u8, contents: u32) -> Result<PoolIndex> {
        use std::collections::hash_map::Entry::{Occupied, Vacant};
        let vacant = match self.others.entry((tag, contents)) {
            Occupied(known) => return Ok(*known.get()),
            Vacant(vacant) => vacant,
        };
        let index = Self::reserve(&mut self.count)?;
        self.added.push(tag);
        match tag {
            tag::CLASS => self.added.u16(contents as u16),
            _ => self.added.u32(contents),
        }
        Ok(*vacant.insert(index))
    }

    fn pair(&mut self, tag: u8, first: PoolIndex, second: PoolIndex) -> Result<PoolIndex> {
        self.other(tag, u32::from(first.0) << 16 | u32::from(second.0))
    }

    pub fn integer(&mut self, value: i32) -> Result<PoolIndex> {
        self.other(tag::INTEGER, value.cast_unsigned())
    }

    pub fn class(&mut self, name: &str) -> Result<PoolIndex> {
        if name == self.class.name() {
            return Ok(self.class.this_class);
        }
        let name = self.utf8(name)?;
        self.other(tag::CLASS, name.0.into())
    }

    pub fn field(&mut self, owner: &str, name: &str, descriptor: &str) -> Result<PoolIndex> {
        self.member(tag::FIELD, owner, name, descriptor)
    }

    /// A method of a class, not of an interface.
    pub fn method(&mut self, owner: &str, name: &str, descriptor: &str) -> Result<PoolIndex> {
        self.member(tag::METHOD, owner, name, descriptor)
    }

    fn member(&mut self, tag: u8, owner: &str, name: &str, descriptor: &str) -> Result<PoolIndex> {
        let owner = self.class(owner)?;
        let (name, descriptor) = (self.utf8(name)?, self.utf8(descriptor)?);
        let name_and_type = self.pair(tag::NAME_AND_TYPE, name, descriptor)?;
        self.pair(tag, owner, name_and_type)
    }

    /// Prefers the original entry, so that re-encoding a method needs no room in the pool.
    pub(super) fn attribute_name(&mut self, name: &'static str) -> Result<PoolIndex> {
        if let Some(&(_, index)) = self.attribute_names.iter().find(|known| known.0 == name) {
            return Ok(index);
        }
        let is_name = |entry: &Entry| matches!(entry, Entry::Utf8(text) if text == name);
        let index = match self.class.pool().entries.iter().position(is_name) {
            Some(position) => PoolIndex(position as u16),
            None => self.utf8(name)?,
        };
        self.attribute_names.push((name, index));
        Ok(index)
    }

    pub(super) fn added_bytes(&self) -> usize {
        self.added.len()
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.u16(self.count as u16);
        out.extend_from_slice(self.class.pool().bytes);
        out.extend_from_slice(&self.added);
    }
}
