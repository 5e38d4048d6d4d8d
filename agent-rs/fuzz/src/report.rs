//! A whole record, classes too, through the `report` command and every rendering.
//!
//! An input has the form of the [record](crate::record) target's. The frame that describes the JVM
//! stays the stored one, so that no input can name a program to be started.

use std::fs;

use pickglass_testkit::{root, write_file};

use crate::record::{GAP, JVM, frames, sealed, stored_frames};

const OUR_FAULT: i32 = 70;

pub fn seeds() -> Vec<Vec<u8>> {
    let frames = Vec::from_iter(stored_frames().filter(|it| it[0] != JVM));
    vec![frames.join(&GAP[..])]
}

/// It prints what the command does.
pub fn check(input: &[u8]) -> bool {
    let folder = tempfile::tempdir().expect("the temporary folder is writable");
    let jvm = stored_frames().filter(|it| it[0] == JVM).map(|it| it as _);
    let record = sealed(jvm.chain(frames(input).filter(|it| it[0] != JVM)));
    write_file(&folder.path().join("records/input.record"), record);
    let sources = root().join("integration/stored/lift/src/main/java");
    let project = folder.path().join("project.toml");
    let keys = format!("format = 1\nrecords = ['records']\nsources = [{sources:?}]");
    fs::write(&project, keys).expect("the temporary folder is writable");

    let arguments = ["report".to_owned(), project.display().to_string()];
    let exit = pickglass_commands::main(&arguments, &[], "no.jar".as_ref());
    assert_ne!(exit, OUR_FAULT);
    exit == 0
}
