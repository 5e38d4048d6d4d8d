//! The sizes past which a user's file is not read. `docs/limits.md` states them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub(crate) const MAX_TOML_BYTES: u64 = 16 << 20;
pub(crate) const MAX_MATCHES_BYTES: u64 = 256 << 20;
pub(crate) const MAX_HISTORY_BYTES: u64 = 1 << 30;
pub(crate) const MAX_REPORT_BYTES: u64 = 2 << 30;
pub(crate) const MAX_CLASS_BYTES: u64 = 64 << 20;

/// As `fs::read`, for a file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check(size, limit)?;
    read_into(Vec::with_capacity(size as usize), file, limit)
}

/// For what may be larger than it says, such as an entry of a jar.
pub(crate) fn read_stream(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    read_into(Vec::new(), source, limit)
}

fn read_into(mut bytes: Vec<u8>, source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    source.take(limit + 1).read_to_end(&mut bytes)?;
    check(bytes.len() as u64, limit).map(|()| bytes)
}

fn check(size: u64, limit: u64) -> io::Result<()> {
    if size > limit {
        let reason = format!("it is past the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};

    use super::read_stream;

    #[test]
    fn a_stream_is_read_up_to_its_limit_and_no_further() {
        assert_eq!(read_stream(io::repeat(7).take(3), 3).unwrap(), [7; 3]);
        let endless = read_stream(io::repeat(7), 3).unwrap_err();
        assert_eq!(endless.kind(), io::ErrorKind::FileTooLarge);
    }
}
