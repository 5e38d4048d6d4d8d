//! The folder, outside the checkout, that keeps what was fetched or unpacked.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// `PICKGLASS_TEST_CACHE`, or else `pickglass-tests` in the user's cache folder.
pub fn folder() -> PathBuf {
    let folder = match std::env::var_os("PICKGLASS_TEST_CACHE") {
        Some(folder) => std::path::absolute(folder).expect("PICKGLASS_TEST_CACHE names a folder"),
        None => dirs::cache_dir()
            .expect("the user has no cache folder: set PICKGLASS_TEST_CACHE")
            .join("pickglass-tests"),
    };
    fs::create_dir_all(&folder)
        .unwrap_or_else(|error| panic!("cannot create {}: {error}", folder.display()));
    folder
}

/// Waits until no other thread or process holds `name`, and holds it until the file is dropped.
pub fn lock(name: &str) -> File {
    lock_in(&folder(), name)
}

/// The cache's folder `name`, which `fill` has filled exactly once, however many callers race.
pub fn entry(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    entry_in(&folder(), name, fill)
}

/// A short name for some content, for use in an entry's name.
pub fn fingerprint(content: impl AsRef<[u8]>) -> String {
    sha256(content)[..16].to_owned()
}

pub(crate) fn sha256(content: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(content))
}

fn lock_in(cache: &Path, name: &str) -> File {
    let path = cache.join(format!("{name}.lock"));
    File::create(&path)
        .and_then(|file| file.lock().map(|()| file))
        .unwrap_or_else(|error| panic!("cannot lock {}: {error}", path.display()))
}

// Installed programs remember their own path, so an entry is filled in place, and a marker tells a
// whole one from one whose filler was interrupted.
fn entry_in(cache: &Path, name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    let entry = cache.join(name);
    let marker = cache.join(format!("{name}.complete"));
    let _lock = lock_in(cache, name);
    if !(marker.exists() && entry.exists()) {
        if marker.exists() {
            fs::remove_file(&marker).expect("the cache is writable");
        }
        if entry.exists() {
            fs::remove_dir_all(&entry).expect("the cache is writable");
        }
        fs::create_dir(&entry).expect("the cache is writable");
        fill(&entry);
        crate::write_file(&marker, "");
    }
    entry
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn racing_callers_fill_an_entry_once_and_all_see_it_whole() {
        let cache = tempfile::tempdir().unwrap();
        let fills = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let entry = entry_in(cache.path(), "tool", |folder| {
                        fills.fetch_add(1, Ordering::Relaxed);
                        std::thread::yield_now();
                        crate::write_file(&folder.join("file"), "whole");
                    });
                    assert_eq!(fs::read_to_string(entry.join("file")).unwrap(), "whole");
                });
            }
        });
        assert_eq!(fills.into_inner(), 1);
    }

    #[test]
    fn an_interrupted_entry_is_filled_afresh() {
        let cache = tempfile::tempdir().unwrap();
        let interrupted = std::panic::catch_unwind(|| {
            entry_in(cache.path(), "tool", |folder| {
                crate::write_file(&folder.join("half"), "");
                panic!("interrupted");
            })
        });
        assert!(interrupted.is_err());
        let entry = entry_in(cache.path(), "tool", |folder| {
            crate::write_file(&folder.join("whole"), "");
        });
        assert!(entry.join("whole").exists() && !entry.join("half").exists());
    }
}
