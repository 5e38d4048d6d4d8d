//! Every size limit of this crate: the format's (JVMS 4.11), then our own.

/// The most bytes of code in one method.
pub const MAX_CODE_BYTES: usize = 65_535;
/// The most local variable slots, and the most operand stack slots, in one method.
pub const MAX_SLOTS: usize = 65_535;
/// The most entries in any counted table: the constant pool, fields, handlers, frames and so on.
pub const MAX_TABLE_ENTRIES: usize = 65_535;
/// The most bytes in one constant pool string.
pub const MAX_STRING_BYTES: usize = 65_535;
/// The most dimensions of an array type.
pub const MAX_ARRAY_DIMENSIONS: usize = 255;

/// The most types in all the frames of one method, once expanded. A one-byte frame can stand for
/// 65,535 locals, so a small file could otherwise ask for gigabytes.
pub const MAX_FRAME_TYPES: usize = 1 << 22;
/// The deepest nesting of annotation values, which are read by recursion.
pub const MAX_ANNOTATION_DEPTH: usize = 64;
