//! The layout of a record file. Integers outside payloads are little-endian.
//!
//! ```text
//! file  = MAGIC, format: u32, frame*
//! frame = length: u32, kind: u8, payload: [u8; length], checksum: u32
//! ```
//!
//! The checksum is the CRC-32 of the frame's other three parts. Payloads use postcard's wire
//! format. A reader passes over frames of a kind that it does not know, and over bytes after the
//! end of a payload that it does know, so both can be added without a new format number.

pub const MAGIC: &[u8; 16] = b"pickglass record";
pub const FORMAT: u32 = 3;
pub const EXTENSION: &str = "record";

/// The kinds of frame. Classes, assertions, crossings and points are numbered in the order in which they appear.
pub mod kind {
    pub const JVM: u8 = 1;
    /// The name, the length of the class file, then the class file.
    pub const CLASS: u8 = 2;
    pub const POINTS: u8 = 3;
    /// The test, then its strain.
    pub const TEST: u8 = 4;
    pub const CONTAINER: u8 = 5;
    pub const UNMEASURED: u8 = 6;
    pub const FINISHED: u8 = 7;
    pub const ASSERTION: u8 = 8;
    /// As a class.
    pub const BYSTANDER: u8 = 9;
    pub const CHAIN: u8 = 10;
    pub const CROSSING: u8 = 11;
    pub const CONTRACT_FILE: u8 = 12;
    pub const OBSERVATION: u8 = 13;
    pub const VIOLATION: u8 = 14;
    pub const MODULE_FLAGS: u8 = 15;
}

const LENGTH_AND_KIND: usize = 5;

/// Appends one frame, whose payload `fill` appends.
pub fn append_frame(buffer: &mut Vec<u8>, kind: u8, fill: impl FnOnce(&mut Vec<u8>)) {
    let start = buffer.len();
    buffer.extend([0, 0, 0, 0, kind]);
    fill(buffer);
    let length = u32::try_from(buffer.len() - start - LENGTH_AND_KIND)
        .expect("a class file or a test's hits take less than 4 GiB");
    buffer[start..start + 4].copy_from_slice(&length.to_le_bytes());
    let checksum = crc32fast::hash(&buffer[start..]);
    buffer.extend(checksum.to_le_bytes());
}

/// What stands at the front of some bytes.
pub enum Next<'a> {
    Frame {
        kind: u8,
        payload: &'a [u8],
        rest: &'a [u8],
    },
    Incomplete,
    Corrupt,
}

pub fn next_frame(bytes: &[u8]) -> Next<'_> {
    let parts = bytes.first_chunk().and_then(|length| {
        let length = (u32::from_le_bytes(*length) as usize).checked_add(LENGTH_AND_KIND)?;
        let (frame, rest) = bytes.split_at_checked(length)?;
        Some((frame, rest.split_first_chunk()?))
    });
    match parts {
        None => Next::Incomplete,
        Some((frame, (checksum, _))) if crc32fast::hash(frame) != u32::from_le_bytes(*checksum) => {
            Next::Corrupt
        }
        Some((frame, (_, rest))) => Next::Frame {
            kind: frame[4],
            payload: &frame[LENGTH_AND_KIND..],
            rest,
        },
    }
}

/// Stores hits as the gaps between them, most of which fit one byte.
pub mod gaps {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::PointId;

    pub fn serialize<S: Serializer>(hits: &[PointId], serializer: S) -> Result<S::Ok, S::Error> {
        let mut previous = 0;
        serializer.collect_seq(
            hits.iter()
                .map(|hit| hit.0.wrapping_sub(std::mem::replace(&mut previous, hit.0))),
        )
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<PointId>, D::Error> {
        let mut hits = Vec::<PointId>::deserialize(source)?;
        let mut previous = 0;
        for hit in &mut hits {
            hit.0 = hit.0.wrapping_add(previous);
            previous = hit.0;
        }
        Ok(hits)
    }
}
