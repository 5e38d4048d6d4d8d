//! Attributes as raw bytes (JVMS 4.7), and the class-level ones that we decode.

use crate::reader::Reader;
use crate::{AccessFlags, ClassFile, Constant, ConstantPool, MethodHandle, PoolIndex, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute<'a> {
    pub name: &'a str,
    pub name_index: PoolIndex,
    /// The contents, after the name and the length.
    pub data: &'a [u8],
    /// Where `data` starts in the class file.
    pub offset: usize,
}

impl<'a> Attribute<'a> {
    #[inline]
    fn read(reader: &mut Reader<'a>, pool: &'a ConstantPool) -> Result<Self> {
        let name_index = reader.index()?;
        let length = reader.u32()?;
        Ok(Attribute {
            name: pool.utf8(name_index)?,
            name_index,
            offset: reader.offset(),
            data: reader.bytes(length as usize)?,
        })
    }

    pub(crate) fn reader(&self) -> Reader<'a> {
        Reader::new(self.data, self.offset)
    }
}

/// A table of attributes whose names and lengths have been checked, without its count.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AttributeTable<'a> {
    pub count: u16,
    pub bytes: &'a [u8],
    pub offset: usize,
}

impl<'a> AttributeTable<'a> {
    pub fn read(reader: &mut Reader<'a>, pool: &ConstantPool) -> Result<Self> {
        let count = reader.u16()?;
        let start = reader.clone();
        for _ in 0..count {
            pool.utf8(reader.index()?)?;
            let length = reader.u32()?;
            reader.bytes(length as usize)?;
        }
        Ok(AttributeTable {
            count,
            bytes: reader.since(&start),
            offset: start.offset(),
        })
    }

    pub fn iter(self, pool: &'a ConstantPool) -> impl Iterator<Item = Attribute<'a>> {
        let mut reader = Reader::new(self.bytes, self.offset);
        (0..self.count).map_while(move |_| Attribute::read(&mut reader, pool).ok())
    }
}

/// One row of the `InnerClasses` attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass<'a> {
    pub inner: &'a str,
    /// `None` for a local or anonymous class.
    pub outer: Option<&'a str>,
    /// `None` for an anonymous class.
    pub simple_name: Option<&'a str>,
    pub access: AccessFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EnclosingMethod<'a> {
    pub class: &'a str,
    /// The name and descriptor; `None` inside an initialiser.
    pub method: Option<(&'a str, &'a str)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BootstrapMethod<'a> {
    pub handle: MethodHandle<'a>,
    pub arguments: Vec<Constant<'a>>,
}

impl ClassFile<'_> {
    pub fn source_file(&self) -> Result<Option<&str>> {
        self.attribute("SourceFile")
            .map(|attribute| self.pool().utf8(attribute.reader().index()?))
            .transpose()
    }

    pub fn inner_classes(&self) -> Result<Vec<InnerClass<'_>>> {
        let Some(attribute) = self.attribute("InnerClasses") else {
            return Ok(Vec::new());
        };
        let pool = self.pool();
        attribute.reader().table(|reader| {
            let inner = reader.index()?;
            let outer = reader.index()?.optional();
            let simple_name = reader.index()?.optional();
            Ok(InnerClass {
                inner: pool.class_name(inner)?,
                outer: outer.map(|index| pool.class_name(index)).transpose()?,
                simple_name: simple_name.map(|index| pool.utf8(index)).transpose()?,
                access: AccessFlags(reader.u16()?),
            })
        })
    }

    pub fn enclosing_method(&self) -> Result<Option<EnclosingMethod<'_>>> {
        let Some(attribute) = self.attribute("EnclosingMethod") else {
            return Ok(None);
        };
        let (pool, mut reader) = (self.pool(), attribute.reader());
        let class = pool.class_name(reader.index()?)?;
        let method = reader.index()?.optional();
        let method = method.map(|index| pool.name_and_type(index)).transpose()?;
        Ok(Some(EnclosingMethod { class, method }))
    }

    pub fn bootstrap_methods(&self) -> Result<Vec<BootstrapMethod<'_>>> {
        let Some(attribute) = self.attribute("BootstrapMethods") else {
            return Ok(Vec::new());
        };
        let pool = self.pool();
        attribute.reader().table(|reader| {
            Ok(BootstrapMethod {
                handle: pool.method_handle(reader.index()?)?,
                arguments: reader.table(|reader| pool.constant(reader.index()?))?,
            })
        })
    }
}
