//! Reads the constant pool (JVMS 4.4).

use std::borrow::Cow;

use crate::reader::Reader;
use crate::{Error, ErrorKind, Result, modified_utf8};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PoolIndex(pub u16);

impl PoolIndex {
    /// The format uses index zero for "none".
    pub(crate) fn optional(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemberKind {
    Field,
    Method,
    InterfaceMethod,
}

/// A symbolic reference. `owner` is the class that it names, which may only inherit the member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef<'a> {
    pub kind: MemberKind,
    pub owner: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HandleKind {
    GetField,
    GetStatic,
    PutField,
    PutStatic,
    InvokeVirtual,
    InvokeStatic,
    InvokeSpecial,
    NewInvokeSpecial,
    InvokeInterface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodHandle<'a> {
    pub kind: HandleKind,
    pub member: MemberRef<'a>,
}

/// A dynamically computed call site or constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dynamic<'a> {
    /// An index into [`crate::ClassFile::bootstrap_methods`].
    pub bootstrap: u16,
    pub name: &'a str,
    pub descriptor: &'a str,
}

/// A loadable constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant<'a> {
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    String(&'a str),
    Class(&'a str),
    MethodType(&'a str),
    MethodHandle(MethodHandle<'a>),
    Dynamic(Dynamic<'a>),
}

#[derive(Clone, Debug)]
pub(crate) enum Entry<'a> {
    /// Index zero, the second half of a long or a double, a module or a package.
    Unusable,
    Utf8(Cow<'a, str>),
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class(PoolIndex),
    String(PoolIndex),
    Member(MemberKind, PoolIndex, PoolIndex),
    NameAndType(PoolIndex, PoolIndex),
    MethodHandle(HandleKind, PoolIndex),
    MethodType(PoolIndex),
    Dynamic(u16, PoolIndex),
    InvokeDynamic(u16, PoolIndex),
}

pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

impl<'a> Entry<'a> {
    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let offset = reader.offset();
        let member = |kind, reader: &mut Reader| -> Result<Self> {
            Ok(Entry::Member(kind, reader.index()?, reader.index()?))
        };
        Ok(match reader.u8()? {
            tag::UTF8 => {
                let length = reader.u16()?;
                let text = modified_utf8::decode(reader.bytes(length.into())?);
                Entry::Utf8(text.ok_or_else(|| ErrorKind::Malformed("string").at(offset))?)
            }
            tag::INTEGER => Entry::Integer(reader.i32()?),
            tag::FLOAT => Entry::Float(f32::from_be_bytes(reader.array()?)),
            tag::LONG => Entry::Long(i64::from_be_bytes(reader.array()?)),
            tag::DOUBLE => Entry::Double(f64::from_be_bytes(reader.array()?)),
            tag::CLASS => Entry::Class(reader.index()?),
            tag::STRING => Entry::String(reader.index()?),
            tag::FIELD => member(MemberKind::Field, reader)?,
            tag::METHOD => member(MemberKind::Method, reader)?,
            tag::INTERFACE_METHOD => member(MemberKind::InterfaceMethod, reader)?,
            tag::NAME_AND_TYPE => Entry::NameAndType(reader.index()?, reader.index()?),
            tag::METHOD_HANDLE => {
                let kind = match reader.u8()? {
                    1 => HandleKind::GetField,
                    2 => HandleKind::GetStatic,
                    3 => HandleKind::PutField,
                    4 => HandleKind::PutStatic,
                    5 => HandleKind::InvokeVirtual,
                    6 => HandleKind::InvokeStatic,
                    7 => HandleKind::InvokeSpecial,
                    8 => HandleKind::NewInvokeSpecial,
                    9 => HandleKind::InvokeInterface,
                    _ => return Err(ErrorKind::Malformed("method handle").at(offset)),
                };
                Entry::MethodHandle(kind, reader.index()?)
            }
            tag::METHOD_TYPE => Entry::MethodType(reader.index()?),
            tag::DYNAMIC => Entry::Dynamic(reader.u16()?, reader.index()?),
            tag::INVOKE_DYNAMIC => Entry::InvokeDynamic(reader.u16()?, reader.index()?),
            tag::MODULE | tag::PACKAGE => reader.index().map(|_| Entry::Unusable)?,
            unknown => return Err(ErrorKind::UnknownPoolTag(unknown).at(offset)),
        })
    }
}

/// The pool's count follows the magic number and the version.
pub(crate) const POOL_OFFSET: usize = 8;

/// A class's constant pool. References between entries are checked when they are followed.
#[derive(Debug)]
pub struct ConstantPool<'a> {
    pub(crate) entries: Vec<Entry<'a>>,
    /// The entries as they were read, without their count.
    pub(crate) bytes: &'a [u8],
}

impl<'a> ConstantPool<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let count = usize::from(reader.u16()?);
        let start = reader.clone();
        let mut entries = Vec::with_capacity(count.min(reader.rest().len()));
        entries.push(Entry::Unusable);
        while entries.len() < count {
            let entry = Entry::read(reader)?;
            let takes_two = matches!(entry, Entry::Long(_) | Entry::Double(_));
            entries.push(entry);
            if takes_two {
                entries.push(Entry::Unusable);
            }
        }
        if entries.len() != count {
            return Err(ErrorKind::Malformed("constant pool count").at(POOL_OFFSET));
        }
        let bytes = reader.since(&start);
        Ok(ConstantPool { entries, bytes })
    }

    /// One more than the highest index.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn entry(&self, index: PoolIndex) -> &Entry<'a> {
        let entry = self.entries.get(usize::from(index.0));
        entry.unwrap_or(&Entry::Unusable)
    }

    /// The error points at the entry, or at the pool's count when there is no such entry.
    #[cold]
    pub(crate) fn wrong(&self, index: PoolIndex, expected: &'static str) -> Error {
        let mut offset = POOL_OFFSET;
        if (1..self.count()).contains(&usize::from(index.0)) {
            let mut reader = Reader::new(self.bytes, POOL_OFFSET + 2);
            let mut next = 1;
            while next < usize::from(index.0) {
                next += match Entry::read(&mut reader) {
                    Ok(Entry::Long(_) | Entry::Double(_)) => 2,
                    _ => 1,
                };
            }
            offset = reader.offset();
        }
        ErrorKind::WrongConstant { index, expected }.at(offset)
    }

    #[inline]
    pub fn utf8(&self, index: PoolIndex) -> Result<&str> {
        match self.entry(index) {
            Entry::Utf8(text) => Ok(text),
            _ => Err(self.wrong(index, "a string")),
        }
    }

    /// An internal name such as `java/lang/String`, or an array's descriptor.
    #[inline]
    pub fn class_name(&self, index: PoolIndex) -> Result<&str> {
        match *self.entry(index) {
            Entry::Class(name) => self.utf8(name),
            _ => Err(self.wrong(index, "a class")),
        }
    }

    #[inline]
    pub fn name_and_type(&self, index: PoolIndex) -> Result<(&str, &str)> {
        match *self.entry(index) {
            Entry::NameAndType(name, descriptor) => Ok((self.utf8(name)?, self.utf8(descriptor)?)),
            _ => Err(self.wrong(index, "a name and type")),
        }
    }

    /// A field, method or interface method reference.
    pub fn member(&self, index: PoolIndex) -> Result<MemberRef<'_>> {
        let Entry::Member(kind, owner, name_and_type) = *self.entry(index) else {
            return Err(self.wrong(index, "a field or method reference"));
        };
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(MemberRef {
            kind,
            owner: self.class_name(owner)?,
            name,
            descriptor,
        })
    }

    /// Every well-formed member reference: a quick way to learn what a class cannot touch.
    pub fn members(&self) -> impl Iterator<Item = (PoolIndex, MemberRef<'_>)> {
        (0..=u16::MAX)
            .zip(&self.entries)
            .filter(|(_, entry)| matches!(entry, Entry::Member(..)))
            .filter_map(|(index, _)| Some((PoolIndex(index), self.member(PoolIndex(index)).ok()?)))
    }

    /// Every name, descriptor and string.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Utf8(text) => Some(&**text),
            _ => None,
        })
    }

    pub fn method_handle(&self, index: PoolIndex) -> Result<MethodHandle<'_>> {
        let Entry::MethodHandle(kind, member) = *self.entry(index) else {
            return Err(self.wrong(index, "a method handle"));
        };
        let member = self.member(member)?;
        Ok(MethodHandle { kind, member })
    }

    /// The call site of an `invokedynamic` instruction.
    pub fn invoke_dynamic(&self, index: PoolIndex) -> Result<Dynamic<'_>> {
        match *self.entry(index) {
            Entry::InvokeDynamic(bootstrap, signature) => self.dynamic(bootstrap, signature),
            _ => Err(self.wrong(index, "a dynamic call site")),
        }
    }

    fn dynamic(&self, bootstrap: u16, name_and_type: PoolIndex) -> Result<Dynamic<'_>> {
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(Dynamic {
            bootstrap,
            name,
            descriptor,
        })
    }

    pub fn constant(&self, index: PoolIndex) -> Result<Constant<'_>> {
        Ok(match *self.entry(index) {
            Entry::Integer(value) => Constant::Integer(value),
            Entry::Float(value) => Constant::Float(value),
            Entry::Long(value) => Constant::Long(value),
            Entry::Double(value) => Constant::Double(value),
            Entry::String(text) => Constant::String(self.utf8(text)?),
            Entry::Class(name) => Constant::Class(self.utf8(name)?),
            Entry::MethodType(descriptor) => Constant::MethodType(self.utf8(descriptor)?),
            Entry::MethodHandle(..) => Constant::MethodHandle(self.method_handle(index)?),
            Entry::Dynamic(bootstrap, signature) => {
                Constant::Dynamic(self.dynamic(bootstrap, signature)?)
            }
            _ => return Err(self.wrong(index, "a loadable constant")),
        })
    }
}
