//! Builds the class `Subject` from raw bytes, without the crates under test.

/// Opcodes, from JVMS chapter 7.
pub mod op {
    pub const NOP: u8 = 0x00;
    pub const ICONST_0: u8 = 0x03;
    pub const ICONST_1: u8 = 0x04;
    pub const BIPUSH: u8 = 0x10;
    pub const ILOAD_0: u8 = 0x1A;
    pub const ASTORE_0: u8 = 0x4B;
    pub const ASTORE_1: u8 = 0x4C;
    pub const POP: u8 = 0x57;
    pub const IDIV: u8 = 0x6C;
    pub const IINC: u8 = 0x84;
    pub const IFEQ: u8 = 0x99;
    pub const IFGT: u8 = 0x9D;
    pub const GOTO: u8 = 0xA7;
    pub const JSR: u8 = 0xA8;
    pub const RET: u8 = 0xA9;
    pub const TABLESWITCH: u8 = 0xAA;
    pub const IRETURN: u8 = 0xAC;
    pub const RETURN: u8 = 0xB1;
    pub const NEW: u8 = 0xBB;
}

/// A public static method.
#[derive(Clone)]
pub struct Body {
    pub name: &'static str,
    pub descriptor: &'static str,
    pub max_stack: u16,
    pub max_locals: u16,
    pub code: Vec<u8>,
    /// Start, end and handler offsets. Each catches everything.
    pub handlers: Vec<[u16; 3]>,
    /// Each frame as it is encoded.
    pub frames: Vec<Vec<u8>>,
    /// Offset and line.
    pub lines: Vec<[u16; 2]>,
}

/// The body of `static int run(int)`.
pub fn run(code: &[u8]) -> Body {
    Body {
        name: "run",
        descriptor: "(I)I",
        max_stack: 2,
        max_locals: 2,
        code: code.to_vec(),
        handlers: Vec::new(),
        frames: Vec::new(),
        lines: Vec::new(),
    }
}

/// An encoded frame with the previous one's locals and an empty stack.
pub fn same_frame(delta: u16) -> Vec<u8> {
    [&[251][..], &delta.to_be_bytes()].concat()
}

/// The pool index of the class `Subject`, and of `java/lang/Throwable`.
pub const THIS_CLASS: u8 = 2;
pub const THROWABLE: u8 = 6;

pub fn class(version: u16, methods: &[Body]) -> Vec<u8> {
    class_with_pool_room(version, methods, None)
}

/// As [`class`], with the pool filled until only `room` more entries fit.
pub fn class_with_pool_room(version: u16, methods: &[Body], room: Option<usize>) -> Vec<u8> {
    let mut pool = Vec::new();
    for name in ["Subject", "java/lang/Object", "java/lang/Throwable"] {
        let name = utf8(&mut pool, name);
        pool.push([&[7], &shorts(&[name])[..]].concat());
    }
    let methods: Vec<_> = methods.iter().map(|body| method(body, &mut pool)).collect();
    if let Some(room) = room {
        pool.resize(65_534 - room, vec![3, 0, 0, 0, 0]);
    }
    let minor_version = if version == 45 { 3 } else { 0 };
    [
        shorts(&[
            0xCAFE,
            0xBABE,
            minor_version,
            version,
            pool.len() as u16 + 1,
        ]),
        pool.concat(),
        shorts(&[0x21, THIS_CLASS.into(), 4, 0, 0]),
        table(methods),
        table(Vec::new()),
    ]
    .concat()
}

fn method(body: &Body, pool: &mut Vec<Vec<u8>>) -> Vec<u8> {
    let lines = body.lines.iter().map(|entry| shorts(entry)).collect();
    let nested = [
        ("StackMapTable", body.frames.clone()),
        ("LineNumberTable", lines),
    ]
    .into_iter()
    .filter(|(_, rows)| !rows.is_empty())
    .map(|(name, rows)| attribute(pool, name, table(rows)));
    let handlers = body.handlers.iter();
    let code = [
        shorts(&[body.max_stack, body.max_locals]),
        (body.code.len() as u32).to_be_bytes().to_vec(),
        body.code.clone(),
        table(handlers.map(|&[a, b, c]| shorts(&[a, b, c, 0])).collect()),
        table(nested.collect()),
    ];
    let header = shorts(&[0x09, utf8(pool, body.name), utf8(pool, body.descriptor)]);
    [header, table(vec![attribute(pool, "Code", code.concat())])].concat()
}

fn attribute(pool: &mut Vec<Vec<u8>>, name: &str, data: Vec<u8>) -> Vec<u8> {
    let length = (data.len() as u32).to_be_bytes().to_vec();
    [shorts(&[utf8(pool, name)]), length, data].concat()
}

fn utf8(pool: &mut Vec<Vec<u8>>, text: &str) -> u16 {
    pool.push([&[1, 0, text.len() as u8], text.as_bytes()].concat());
    pool.len() as u16
}

fn table(rows: Vec<Vec<u8>>) -> Vec<u8> {
    [shorts(&[rows.len() as u16]), rows.concat()].concat()
}

fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|each| each.to_be_bytes()).collect()
}
