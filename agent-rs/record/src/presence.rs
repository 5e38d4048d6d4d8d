//! Tells a record that a JVM is still writing from one that a killed JVM left.
//!
//! The JVM holds a lock, which the operating system frees however it ends. The lock is on a file of
//! its own, since on Windows one on the record would keep readers out.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

pub const EXTENSION: &str = "running";

/// Says that a record is being written, until it is dropped.
#[derive(Debug)]
pub struct Presence(
    #[expect(dead_code, reason = "it holds the lock")] File,
    PathBuf,
);

impl Presence {
    /// Recording goes on without one.
    pub fn announce(record: &Path) -> Option<Self> {
        let path = record.with_extension(EXTENSION);
        let file = File::create(&path).ok()?;
        let _ = file.lock();
        Some(Self(file, path))
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.1);
    }
}

pub fn is_being_written(record: &Path) -> bool {
    File::open(record.with_extension(EXTENSION))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
