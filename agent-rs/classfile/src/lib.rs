//! Reads, edits and writes JVM class files (JVMS chapter 4).
//!
//! This crate must not know about probes, compiler idioms, files or any class but the one in
//! hand. It borrows from its input, decodes attributes only on request, and answers malformed
//! input with an [`Error`], never a panic.

mod access;
mod annotations;
mod attributes;
mod class;
mod code;
pub mod descriptor;
mod error;
pub mod limits;
mod member;
pub mod modified_utf8;
mod pool;
mod reader;
mod write;

pub use access::AccessFlags;
pub use attributes::{Attribute, BootstrapMethod, EnclosingMethod, InnerClass};
pub use class::ClassFile;
pub use code::*;
pub use descriptor::{FieldType, MethodDescriptor};
pub use error::{Error, ErrorKind, Result};
pub use member::{Field, Method, MethodIndex};
pub use pool::{Constant, ConstantPool, Dynamic, HandleKind, MemberKind, MemberRef};
pub use pool::{MethodHandle, PoolIndex};
pub use write::{ClassWriter, PoolMark, PoolWriter};
