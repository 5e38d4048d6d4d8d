//! Embeds data in the page, where `assets/blocks.js` finds it.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

/// A block of fewer bytes gains too little from being deflated.
const LEAST_DEFLATED: usize = 8192;
/// Higher levels take twice as long, and save a tenth.
const LEVEL: u8 = 3;

fn json(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("every key is a string")
}

/// A block that the page can read at once, whatever its size.
pub(super) fn push_plain(page: &mut String, name: &str, data: &impl Serialize) {
    push_json(page, name, &json(data));
}

pub(super) fn push(page: &mut String, name: &str, data: &impl Serialize) {
    let json = json(data);
    if json.len() < LEAST_DEFLATED {
        return push_json(page, name, &json);
    }
    let deflated = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), LEVEL);
    push_element(page, "application/zlib", name, &STANDARD.encode(deflated));
}

/// Only `<` can end a script element or open a comment in it, and in JSON it occurs only in strings.
fn push_json(page: &mut String, name: &str, json: &str) {
    push_element(
        page,
        "application/json",
        name,
        &json.replace('<', "\\u003c"),
    );
}

fn push_element(page: &mut String, kind: &str, name: &str, text: &str) {
    let _ = writeln!(
        page,
        "<script type=\"{kind}\" id=\"data-{name}\">{text}</script>"
    );
}
