//! Writes a class file as edits to one that was read. Whatever was not edited is copied as bytes.

mod code;
mod frames;
mod instructions;
mod output;
mod pool;
mod simulate;

pub use pool::{PoolMark, PoolWriter};

use crate::attributes::AttributeTable;
use crate::class::MAGIC;
use crate::limits::MAX_TABLE_ENTRIES;
use crate::member::Member;
use crate::{AccessFlags, ClassFile, Code, ErrorKind, InstructionIndex, Method, PoolIndex, Result};
use output::Output;

pub struct ClassWriter<'a> {
    class: &'a ClassFile<'a>,
    pool: PoolWriter<'a>,
    new_fields: Vec<(AccessFlags, PoolIndex, PoolIndex)>,
    /// For each method, where in `bodies` its new `Code` attribute lies.
    replaced: Vec<Option<std::ops::Range<usize>>>,
    bodies: Vec<u8>,
}

impl<'a> ClassWriter<'a> {
    pub fn new(class: &'a ClassFile<'a>) -> Self {
        ClassWriter {
            class,
            pool: PoolWriter::new(class),
            new_fields: Vec::new(),
            replaced: vec![None; class.methods().len()],
            bodies: Vec::with_capacity(class.bytes().len()),
        }
    }

    pub fn pool(&mut self) -> &mut PoolWriter<'a> {
        &mut self.pool
    }

    pub fn add_field(&mut self, access: AccessFlags, name: &str, descriptor: &str) -> Result<()> {
        if self.class.fields().len() + self.new_fields.len() == MAX_TABLE_ENTRIES {
            return Err(ErrorKind::TooLarge("the number of fields").at(0));
        }
        let field = (access, self.pool.utf8(name)?, self.pool.utf8(descriptor)?);
        self.new_fields.push(field);
        Ok(())
    }

    /// Replaces the body of one of the class's methods. Jumps are widened as needed, with the
    /// frames that this calls for. After an error the method stays as it was.
    pub fn set_code(&mut self, method: &Method, code: &Code) -> Result<()> {
        let replaced = self.replaced.get_mut(usize::from(method.index().0));
        let (Some(replaced), Some(original)) = (replaced, method.attribute("Code")) else {
            return Err(ErrorKind::Malformed("edit: the method has no code to replace").at(0));
        };
        let start = self.bodies.len();
        if let Err(kind) = code::write(code, method, &mut self.pool, &mut self.bodies) {
            self.bodies.truncate(start);
            return Err(kind.at(original.offset));
        }
        *replaced = Some(start..self.bodies.len());
        Ok(())
    }

    pub fn finish(self) -> Vec<u8> {
        let class = self.class;
        let growth = self.pool.added_bytes() + self.bodies.len() + 8 * self.new_fields.len();
        let mut out = Vec::with_capacity(class.bytes().len() + growth);
        out.u32(MAGIC);
        out.u16(class.minor_version());
        out.u16(class.major_version());
        self.pool.write(&mut out);
        out.u16(class.access().0);
        out.index(class.this_class);
        out.index(class.super_class.unwrap_or(PoolIndex(0)));
        out.u16(class.interfaces.len() as u16);
        for &interface in &class.interfaces {
            out.index(interface);
        }
        out.u16((class.fields().len() + self.new_fields.len()) as u16);
        for field in class.fields() {
            write_member(&field.member, None, &mut out);
        }
        for &(access, name, descriptor) in &self.new_fields {
            out.u16(access.0);
            out.index(name);
            out.index(descriptor);
            out.u16(0);
        }
        out.u16(class.methods().len() as u16);
        for (method, body) in class.methods().iter().zip(self.replaced) {
            let body = body.map(|range| &self.bodies[range]);
            write_member(&method.member, body, &mut out);
        }
        copy_attributes(class.attributes, &mut out);
        out
    }
}

impl PoolWriter<'_> {
    /// Gives a method's unedited `code` a frame at each of these places, which ascend.
    pub fn add_frames(
        &mut self,
        method: &Method,
        code: &mut Code,
        places: impl Iterator<Item = InstructionIndex>,
    ) -> Result<()> {
        let frames = simulate::frames_at(code, method, method.pool(), places, self);
        code.frames = frames.map_err(|kind| kind.at(0))?;
        Ok(())
    }
}

fn write_member(member: &Member, mut body: Option<&[u8]>, out: &mut Vec<u8>) {
    out.u16(member.access.0);
    out.index(member.name);
    out.index(member.descriptor);
    if body.is_none() {
        return copy_attributes(member.attributes, out);
    }
    out.u16(member.attributes.count);
    for attribute in member.attributes.iter(&member.pool) {
        let data = body.take_if(|_| attribute.name == "Code");
        let data = data.unwrap_or(attribute.data);
        out.index(attribute.name_index);
        out.u32(data.len() as u32);
        out.extend_from_slice(data);
    }
}

fn copy_attributes(attributes: AttributeTable, out: &mut Vec<u8>) {
    out.u16(attributes.count);
    out.extend_from_slice(attributes.bytes);
}
