//! Gives a JVM a class path that may be too long for a command line.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::warm::joined;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.');
/// A manifest's lines hold 72 bytes, of which a continuation's first is a space.
const LINE: usize = 70;

/// The JVM's options. They name a file that is written at `stem`, with an extension added.
pub(crate) fn options(entries: &[PathBuf], stem: &Path) -> io::Result<Vec<OsString>> {
    let class_path = joined(entries);
    // On Windows the launcher reads a file of arguments in the system's code page, not in UTF-8.
    if cfg!(windows) && !class_path.is_ascii() {
        let jar = stem.with_added_extension("jar");
        write_manifest_jar(&jar, &manifest(entries))?;
        return Ok(vec!["-cp".into(), jar.into()]);
    }
    let file = stem.with_added_extension("arguments");
    let quoted = class_path.replace('\\', "\\\\").replace('"', "\\\"");
    fs::write(&file, format!("-cp \"{quoted}\""))?;
    Ok(vec![format!("@{}", file.display()).into()])
}

/// A jar that holds nothing else.
pub(crate) fn write_manifest_jar(path: &Path, manifest: &str) -> io::Result<()> {
    let mut jar = ZipWriter::new(File::create(path)?);
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    jar.start_file("META-INF/MANIFEST.MF", stored)?;
    jar.write_all(manifest.as_bytes())?;
    jar.finish()?;
    Ok(())
}

fn manifest(entries: &[PathBuf]) -> String {
    let mut header = "Class-Path:".to_owned();
    for entry in entries {
        let path = entry.display().to_string().replace('\\', "/");
        let end = if entry.is_dir() { "/" } else { "" };
        // A share's `//server` must not be taken for the URL's host.
        let start = if path.starts_with('/') { "//" } else { "/" };
        header += &format!(" file:{start}{}{end}", utf8_percent_encode(&path, ESCAPED));
    }
    let lines = header.as_bytes().chunks(LINE).map(String::from_utf8_lossy);
    Vec::from_iter(lines).join("\n ") + "\n"
}
