//! Malformed files are refused with the cause and its offset.

use pickglass_classfile::{ClassFile, Error, ErrorKind, PoolIndex};

use crate::fixture;

fn first_error(bytes: &[u8]) -> (ErrorKind, usize) {
    let read_all = || {
        let class = ClassFile::parse(bytes)?;
        let mut methods = class.methods().iter();
        methods.try_for_each(|method| method.code().map(drop))
    };
    let Error { kind, offset } = read_all().unwrap_err();
    (kind, offset)
}

fn changed(at: usize, replacement: &[u8]) -> Vec<u8> {
    let mut bytes = fixture("Sample");
    bytes[at..at + replacement.len()].copy_from_slice(replacement);
    bytes
}

/// The offset of `guarded`'s first instruction.
fn code_start() -> usize {
    let bytes = fixture("Sample");
    let class = ClassFile::parse(&bytes).unwrap();
    let method = class.find_method("guarded", "([I)I").unwrap();
    method.attribute("Code").unwrap().offset + 8
}

#[test]
fn a_wrong_start_or_end_is_refused() {
    assert_eq!(first_error(b""), (ErrorKind::NotAClassFile, 0));
    assert_eq!(
        first_error(&changed(0, b"PK")),
        (ErrorKind::NotAClassFile, 0)
    );
    let mut bytes = fixture("Sample");
    for length in 4..bytes.len() {
        let (kind, offset) = first_error(&bytes[..length]);
        assert!(kind == ErrorKind::Truncated && offset <= length);
    }
    bytes.push(0);
    assert_eq!(
        first_error(&bytes),
        (ErrorKind::TrailingBytes, bytes.len() - 1)
    );
}

#[test]
fn unknown_tags_and_opcodes_are_refused_but_not_unknown_versions() {
    assert_eq!(
        first_error(&changed(10, &[2])),
        (ErrorKind::UnknownPoolTag(2), 10)
    );
    let at = code_start() + 1;
    assert_eq!(
        first_error(&changed(at, &[0xCB])),
        (ErrorKind::UnknownOpcode(0xCB), at)
    );
    let future = changed(6, &[1, 0]);
    assert_eq!(ClassFile::parse(&future).unwrap().major_version(), 256);
}

#[test]
fn a_jump_must_land_on_an_instruction() {
    let at = code_start();
    for distance in [1, -1, 7, 500i16] {
        let goto = [&[0xA7][..], &distance.to_be_bytes()].concat();
        let expected = ErrorKind::NotAnInstruction(distance.into());
        assert_eq!(first_error(&changed(at, &goto)), (expected, at));
    }
}

#[test]
fn a_wrong_kind_of_constant_is_reported_at_its_entry() {
    let bytes = fixture("Sample");
    let class = ClassFile::parse(&bytes).unwrap();
    let name = class.attribute("SourceFile").unwrap().name_index;
    let error = class.pool().class_name(name).unwrap_err();
    assert!(bytes[error.offset..].starts_with(b"\x01\x00\x0ASourceFile"));
    assert!(class.pool().utf8(PoolIndex(0)).is_err());
    assert!(class.pool().utf8(PoolIndex(u16::MAX)).is_err());
}
