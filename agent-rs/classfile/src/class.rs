//! The outline of a class file (JVMS 4.1).

use std::fmt;
use std::sync::Arc;

use crate::attributes::AttributeTable;
use crate::member::Member;
use crate::reader::Reader;
use crate::{AccessFlags, Attribute, ConstantPool, ErrorKind, Field, Method, MethodIndex};
use crate::{PoolIndex, Result, annotations};

pub(crate) const MAGIC: u32 = 0xCAFE_BABE;

/// A class whose outline has been checked. Attributes, code among them, are decoded on request.
#[derive(Clone)]
pub struct ClassFile<'a> {
    bytes: &'a [u8],
    minor_version: u16,
    major_version: u16,
    pool: Arc<ConstantPool<'a>>,
    access: AccessFlags,
    pub(crate) this_class: PoolIndex,
    pub(crate) super_class: Option<PoolIndex>,
    pub(crate) interfaces: Vec<PoolIndex>,
    fields: Vec<Field<'a>>,
    methods: Vec<Method<'a>>,
    pub(crate) attributes: AttributeTable<'a>,
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes, 0);
        if reader.u32() != Ok(MAGIC) {
            return Err(ErrorKind::NotAClassFile.at(0));
        }
        let minor_version = reader.u16()?;
        let major_version = reader.u16()?;
        let pool = Arc::new(ConstantPool::read(&mut reader)?);
        let checked = |class: PoolIndex| pool.class_name(class).map(|_| class);
        let access = AccessFlags(reader.u16()?);
        let this_class = checked(reader.index()?)?;
        let super_class = reader.index()?.optional().map(checked).transpose()?;
        let interfaces = reader.table(|reader| checked(reader.index()?))?;
        let fields = reader.table(|reader| {
            let member = Member::read(reader, &pool)?;
            Ok(Field { member })
        })?;
        let mut count = 0;
        let methods = reader.table(|reader| {
            count += 1;
            Ok(Method {
                member: Member::read(reader, &pool)?,
                index: MethodIndex(count - 1),
                class: this_class,
                major_version,
            })
        })?;
        let attributes = AttributeTable::read(&mut reader, &pool)?;
        reader.finish()?;
        Ok(ClassFile {
            bytes,
            minor_version,
            major_version,
            pool,
            access,
            this_class,
            super_class,
            interfaces,
            fields,
            methods,
            attributes,
        })
    }

    /// The bytes that were parsed.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub fn major_version(&self) -> u16 {
        self.major_version
    }

    pub fn minor_version(&self) -> u16 {
        self.minor_version
    }

    pub fn pool(&self) -> &ConstantPool<'a> {
        &self.pool
    }

    pub fn access(&self) -> AccessFlags {
        self.access
    }

    fn checked_name(&self, class: PoolIndex) -> &str {
        let name = self.pool.class_name(class);
        name.expect("checked when it was read")
    }

    /// The internal name, such as `java/util/Map$Entry`.
    pub fn name(&self) -> &str {
        self.checked_name(self.this_class)
    }

    /// `None` for `java/lang/Object` and for a module descriptor.
    pub fn super_name(&self) -> Option<&str> {
        self.super_class.map(|class| self.checked_name(class))
    }

    pub fn interfaces(&self) -> impl ExactSizeIterator<Item = &str> {
        self.interfaces.iter().map(|&at| self.checked_name(at))
    }

    pub fn fields(&self) -> &[Field<'a>] {
        &self.fields
    }

    pub fn methods(&self) -> &[Method<'a>] {
        &self.methods
    }

    pub fn method(&self, index: MethodIndex) -> Option<&Method<'a>> {
        self.methods.get(usize::from(index.0))
    }

    pub fn find_method(&self, name: &str, descriptor: &str) -> Option<&Method<'a>> {
        let mut methods = self.methods.iter();
        methods.find(|method| method.name() == name && method.descriptor() == descriptor)
    }

    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        self.attributes.iter(&self.pool)
    }

    pub fn attribute(&self, name: &str) -> Option<Attribute<'_>> {
        self.attributes().find(|attribute| attribute.name == name)
    }

    /// The internal names of the annotations, visible at run time or not.
    pub fn annotations(&self) -> Result<Vec<&str>> {
        annotations::type_names(self.attributes(), &self.pool)
    }

    /// Each annotation's descriptor and values, as text that can be compared between class files.
    pub fn annotation_contents(&self) -> Result<Vec<String>> {
        annotations::contents(self.attributes(), &self.pool)
    }

    /// The string that the annotation of this type gives an element.
    pub fn annotation_text(&self, annotation: &str, element: &str) -> Result<Option<&str>> {
        annotations::text(self.attributes(), &self.pool, annotation, element)
    }
}

impl fmt::Debug for ClassFile<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "ClassFile({})", self.name())
    }
}
