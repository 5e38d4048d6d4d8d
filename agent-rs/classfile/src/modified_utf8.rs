//! Modified UTF-8 (JVMS 4.4.7) to and from `str`, without loss.
//!
//! A Java string may hold a lone surrogate, which `str` cannot. Each is shown as one of the last
//! 2,048 private-use characters. Should a string really contain one of those, its two surrogates
//! are shown that way too, so distinct strings stay distinct and `encode` undoes `decode`.

use std::borrow::Cow;

const FIRST_SURROGATE: u32 = 0xD800;
const FIRST_STAND_IN: u32 = 0x10_F800;

/// The text of `bytes`, or `None` if they are malformed.
#[inline]
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if bytes.is_ascii() {
        return std::str::from_utf8(bytes).ok().map(Cow::Borrowed);
    }
    Some(Cow::Owned(from_utf16(&code_units(bytes)?)))
}

/// The text of a Java string, spelled as [`decode`] would spell it.
pub fn from_utf16(units: &[u16]) -> String {
    let stand_in = |unit: u16| char::from_u32(u32::from(unit) - FIRST_SURROGATE + FIRST_STAND_IN);
    let mut text = String::with_capacity(units.len());
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok(character) if u32::from(character) < FIRST_STAND_IN => text.push(character),
            Ok(character) => {
                let mut pair = [0; 2];
                character.encode_utf16(&mut pair);
                text.extend(pair.into_iter().filter_map(stand_in));
            }
            Err(lone) => text.extend(stand_in(lone.unpaired_surrogate())),
        }
    }
    text
}

fn code_units(mut bytes: &[u8]) -> Option<Vec<u16>> {
    let bits = |byte: u8, mask: u8| u16::from(byte & mask);
    let mut units = Vec::with_capacity(bytes.len());
    loop {
        let (unit, length) = match *bytes {
            [] => return Some(units),
            [a @ 0..=0x7F, ..] => (u16::from(a), 1),
            [a @ 0xC0..=0xDF, b @ 0x80..=0xBF, ..] => (bits(a, 0x1F) << 6 | bits(b, 0x3F), 2),
            [a @ 0xE0..=0xEF, b @ 0x80..=0xBF, c @ 0x80..=0xBF, ..] => {
                (bits(a, 0x0F) << 12 | bits(b, 0x3F) << 6 | bits(c, 0x3F), 3)
            }
            _ => return None,
        };
        units.push(unit);
        bytes = &bytes[length..];
    }
}

/// The bytes that a class file or JNI uses for `text`.
pub fn encode(text: &str) -> Cow<'_, [u8]> {
    if text.is_ascii() && !text.as_bytes().contains(&0) {
        return Cow::Borrowed(text.as_bytes());
    }
    let mut bytes = Vec::with_capacity(text.len() + 4);
    for character in text.chars() {
        if let Some(number) = u32::from(character).checked_sub(FIRST_STAND_IN) {
            push_unit(&mut bytes, (FIRST_SURROGATE + number) as u16);
        } else {
            for &unit in character.encode_utf16(&mut [0; 2]).iter() {
                push_unit(&mut bytes, unit);
            }
        }
    }
    Cow::Owned(bytes)
}

fn push_unit(bytes: &mut Vec<u8>, unit: u16) {
    let tail = |shift: u16| 0x80 | (unit >> shift & 0x3F) as u8;
    match unit {
        1..=0x7F => bytes.push(unit as u8),
        0 | 0x80..=0x7FF => bytes.extend([0xC0 | (unit >> 6) as u8, tail(0)]),
        _ => bytes.extend([0xE0 | (unit >> 12) as u8, tail(6), tail(0)]),
    }
}
