//! The frames of a run record: read, merged with the stored run, and analysed.
//!
//! An input is each frame's kind and payload, with [`GAP`] between frames. Lengths and checksums are
//! added here, so an edit reaches the payload. The stored run's classes come first, unedited.

use std::sync::LazyLock;

use pickglass_advice::{Declared, Standing};
use pickglass_classfile::ClassFile;
use pickglass_contracts::{Library, coverage, describe};
use pickglass_program::Program;
use pickglass_record::{Ending, Run, merge, parse};

use crate::fixtures::{RECORD, RUN, Sources};

pub const GAP: [u8; 3] = [0xF7, 0xFD, 0xF9];

const HEADER_BYTES: usize = 20;
pub(crate) const JVM: u8 = 1;
const CLASS: u8 = 2;

static CLASSES: LazyLock<Vec<ClassFile>> = LazyLock::new(|| {
    let parse = |bytes| ClassFile::parse(bytes).expect("the sample's classes are valid");
    RUN.classes.iter().map(|it| parse(&it.bytes)).collect()
});

static PROGRAM: LazyLock<Program> = LazyLock::new(|| Program::new(&CLASSES, &Sources));

/// Of the stored run: each a kind and a payload.
pub(crate) fn stored_frames() -> impl Iterator<Item = &'static [u8]> {
    let mut rest = &RECORD[HEADER_BYTES..];
    std::iter::from_fn(move || {
        let (length, after) = rest.split_first_chunk()?;
        let (frame, after) = after.split_at(u32::from_le_bytes(*length) as usize + 1);
        rest = &after[4..];
        Some(frame)
    })
}

pub(crate) fn frames(mut input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = std::iter::from_fn(move || {
        let end = input.windows(GAP.len()).position(|it| it == GAP);
        let piece = &input[..end.unwrap_or(input.len())];
        let is_over = input.is_empty();
        input = end.map_or(&[], |end| &input[end + GAP.len()..]);
        (!is_over).then_some(piece)
    });
    pieces.filter(|it| !it.is_empty())
}

pub(crate) fn sealed<'a>(frames: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut record = RECORD[..HEADER_BYTES].to_vec();
    for frame in frames {
        let start = record.len();
        record.extend((frame.len() as u32 - 1).to_le_bytes());
        record.extend(frame);
        record.extend(crc32fast::hash(&record[start..]).to_le_bytes());
    }
    record
}

pub fn seeds() -> Vec<Vec<u8>> {
    let frames = Vec::from_iter(stored_frames().filter(|it| it[0] != CLASS));
    let ends = (1..=4).map(|quarters| frames.len() * quarters / 4);
    ends.map(|end| frames[..end].join(&GAP[..])).collect()
}

pub fn check(input: &[u8]) -> bool {
    let read = |bytes: &[u8]| {
        let run = parse(bytes, "input".as_ref()).expect("it has the header of a record");
        match run.jvms[0].ending {
            Ending::Damaged { offset, .. } => {
                assert!(offset < bytes.len());
                (run, false)
            }
            _ => (run, true),
        }
    };
    read(&[&RECORD[..HEADER_BYTES], input].concat());

    let classes = stored_frames()
        .filter(|it| it[0] == CLASS)
        .map(|it| it as _);
    let (run, is_whole) = read(&sealed(
        classes.chain(frames(input).filter(|it| it[0] != CLASS)),
    ));
    let merged = merge(vec![run.clone(), RUN.clone()]);
    let reversed = merge(vec![RUN.clone(), run.clone()]);
    assert!(merged.points == reversed.points && merged.tests == reversed.tests);

    let run = merge(vec![run]);
    measure(&PROGRAM, &run);
    if let Ok(library) = Library::read(&run.contract_files, &mut Vec::new()) {
        for contract in &library.contracts {
            coverage::of(&library, contract, &run.observations);
        }
        for violation in &run.violations {
            describe(violation, &library);
        }
    }
    is_whole
}

pub(crate) fn measure(program: &Program, run: &Run) {
    pickglass_lines::measure(program, run);
    pickglass_dataflow::measure(program, run);
    pickglass_state::measure(program, run);
    let declared = Declared::default();
    pickglass_advice::measure(program, run, &|_| Standing::Measured, Some(&declared));
}
