//! The format after the newest sample's is refused, and its file is left as it was.
//!
//! So a release that raises a format's number fails here until it has a sample of that format.

use std::fs;

use pickglass_integration::command_line;
use pickglass_testkit::capture;

use crate::samples::{HISTORY, HISTORY_FILE, MATCHES, PROJECT, RECORD, RECORDS, REPORT, recorded};

#[track_caller]
fn assert_refused(file: &str, content: &[u8], arguments: &[&str], words: &str) {
    let mut scratch = recorded(&RECORD.newest().1);
    scratch.project.write();
    scratch.file(file, content);
    let mut command = command_line(&scratch.jdk);
    let ended = capture(command.current_dir(scratch.root()).args(arguments));
    let name = file.rsplit('/').next().unwrap();
    assert!(
        ended.status.code() == Some(2)
            && ended.stderr.contains(name)
            && ended.stderr.contains(words),
        "if this format is now in use, add its sample as docs/development.md says\n{ended}"
    );
    assert_eq!(fs::read(scratch.path(file)).unwrap(), content);
}

/// The sample with the number after `key` raised by one.
fn raised((number, sample): (u64, Vec<u8>), key: &str) -> String {
    let (sample, old) = (String::from_utf8(sample).unwrap(), format!("{key}{number}"));
    assert!(sample.contains(&old));
    sample.replacen(&old, &format!("{key}{}", number + 1), 1)
}

#[test]
fn a_record() {
    let (number, mut record) = RECORD.newest();
    record["pickglass record".len()] += 1;
    let words = format!("has record format {}", number + 1);
    assert_refused(
        &format!("{RECORDS}/new.record"),
        &record,
        &["report"],
        &words,
    );
}

#[test]
fn a_history() {
    let history = raised(HISTORY.newest(), "\"pickglassHistory\":");
    let words = "is the history of a later Pickglass";
    assert_refused(HISTORY_FILE, history.as_bytes(), &["mutate"], words);
}

#[test]
fn a_report_whatever_its_fields() {
    let words = format!("has format {}", REPORT.newest().0 + 1);
    let report = raised(REPORT.newest(), "\"format\":").replace("\"tests\"", "\"cases\"");
    let arguments = ["merge", "--output", "shard", "shard/report.json"];
    assert_refused("shard/report.json", report.as_bytes(), &arguments, &words);
}

#[test]
fn a_project() {
    let project = raised(PROJECT.newest(), "format = ");
    let words = "use the same version of the build plugin";
    assert_refused("project.toml", project.as_bytes(), &["report"], words);
}

#[test]
fn a_list_of_matches() {
    let list = raised(MATCHES.newest(), "\nformat ");
    let words = "this version of Pickglass needs a list that begins with";
    assert_refused("pickglass-matches.txt", list.as_bytes(), &["check"], words);
}
