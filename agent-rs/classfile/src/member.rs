//! Fields and methods (JVMS 4.5, 4.6).

use std::fmt;
use std::sync::Arc;

use crate::attributes::AttributeTable;
use crate::reader::Reader;
use crate::{AccessFlags, Attribute, Code, ConstantPool, MethodDescriptor, PoolIndex};
use crate::{Result, annotations};

/// A method's position in its class file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodIndex(pub u16);

/// The structure that fields and methods share.
#[derive(Clone)]
pub(crate) struct Member<'a> {
    pub pool: Arc<ConstantPool<'a>>,
    pub access: AccessFlags,
    pub name: PoolIndex,
    pub descriptor: PoolIndex,
    pub attributes: AttributeTable<'a>,
}

impl<'a> Member<'a> {
    pub fn read(reader: &mut Reader<'a>, pool: &Arc<ConstantPool<'a>>) -> Result<Self> {
        let member = Member {
            pool: Arc::clone(pool),
            access: AccessFlags(reader.u16()?),
            name: reader.index()?,
            descriptor: reader.index()?,
            attributes: AttributeTable::read(reader, pool)?,
        };
        pool.utf8(member.name)?;
        pool.utf8(member.descriptor)?;
        Ok(member)
    }

    fn checked_text(&self, index: PoolIndex) -> &str {
        self.pool.utf8(index).expect("checked when it was read")
    }
}

impl fmt::Debug for Member<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [name, descriptor] = [self.name, self.descriptor].map(|at| self.checked_text(at));
        write!(formatter, "{name} {descriptor}")
    }
}

#[derive(Clone, Debug)]
pub struct Field<'a> {
    pub(crate) member: Member<'a>,
}

#[derive(Clone, Debug)]
pub struct Method<'a> {
    pub(crate) member: Member<'a>,
    pub(crate) index: MethodIndex,
    pub(crate) class: PoolIndex,
    pub(crate) major_version: u16,
}

macro_rules! member_accessors {
    () => {
        pub fn access(&self) -> AccessFlags {
            self.member.access
        }

        /// Where the access flags stand in the class file. The member's name, its descriptor and
        /// the number of its attributes follow them.
        pub fn access_offset(&self) -> usize {
            self.member.attributes.offset - 4 * size_of::<u16>()
        }

        pub fn name(&self) -> &str {
            self.member.checked_text(self.member.name)
        }

        pub fn descriptor(&self) -> &str {
            self.member.checked_text(self.member.descriptor)
        }

        pub fn attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
            self.member.attributes.iter(&self.member.pool)
        }

        pub fn attribute(&self, name: &str) -> Option<Attribute<'_>> {
            self.attributes().find(|attribute| attribute.name == name)
        }

        /// The internal names of the annotations, visible at run time or not.
        pub fn annotations(&self) -> Result<Vec<&str>> {
            annotations::type_names(self.attributes(), &self.member.pool)
        }

        /// As [`ClassFile::annotation_contents`](crate::ClassFile::annotation_contents).
        pub fn annotation_contents(&self) -> Result<Vec<String>> {
            annotations::contents(self.attributes(), &self.member.pool)
        }

        /// The names of the elements to which those annotations give a value.
        pub fn annotation_elements(&self) -> Result<Vec<&str>> {
            annotations::element_names(self.attributes(), &self.member.pool)
        }

        /// The string that the annotation of this type gives an element.
        pub fn annotation_text(&self, annotation: &str, element: &str) -> Result<Option<&str>> {
            annotations::text(self.attributes(), &self.member.pool, annotation, element)
        }

        /// Marked by the flag, or by the attribute that ajc and older compilers use.
        pub fn is_synthetic(&self) -> bool {
            self.access().is_synthetic() || self.attribute("Synthetic").is_some()
        }
    };
}

impl Field<'_> {
    member_accessors!();
}

impl<'a> Method<'a> {
    member_accessors!();

    pub fn index(&self) -> MethodIndex {
        self.index
    }

    /// The constant pool of the method's class.
    pub fn pool(&self) -> &ConstantPool<'a> {
        &self.member.pool
    }

    pub fn parsed_descriptor(&self) -> Result<MethodDescriptor<'_>> {
        let index = self.member.descriptor;
        MethodDescriptor::parse(self.descriptor())
            .ok_or_else(|| self.pool().wrong(index, "a method descriptor"))
    }

    /// What `javac -parameters` keeps (JVMS 4.7.24). Empty without it.
    pub fn parameter_names(&self) -> Result<Vec<Option<&str>>> {
        let Some(attribute) = self.attribute("MethodParameters") else {
            return Ok(Vec::new());
        };
        let mut reader = attribute.reader();
        let names = (0..reader.u8()?).map(|_| {
            let (name, _flags) = (reader.index()?, reader.u16()?);
            (name.0 != 0).then(|| self.pool().utf8(name)).transpose()
        });
        names.collect()
    }

    /// Decodes the method's body afresh. `None` for an abstract or native method.
    pub fn code(&self) -> Result<Option<Code>> {
        self.attribute("Code")
            .map(|attribute| Code::decode(self, attribute))
            .transpose()
    }
}
