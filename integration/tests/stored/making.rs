//! Runs the project in `integration/stored/lift`, and keeps what it writes in a format that has no sample.

use std::fs;
use std::path::Path;

use pickglass_testkit::{capture, files_under, maven, run, versions, write_file};

use crate::samples::{Format, HISTORY, MATCHES, RECORD, REPORT, WEAVER_RECORD, built};

fn keep(format: Format, number: u64, bytes: &[u8]) {
    let path = format.path(number);
    if !path.exists() {
        write_file(&path, bytes);
        println!("wrote {}", path.display());
    }
}

#[test]
#[ignore = "it writes into the checkout"]
fn add_the_missing_samples() {
    let scratch = built();
    let records = || files_under(&scratch.project.output, "record");
    let read = |path: &Path| fs::read(scratch.root().join(path)).unwrap();
    // A record holds the JVM's home and, with the weaver, its class path. These links keep the machine's own out.
    for (name, target) in [
        ("jdk", scratch.jdk.home.clone()),
        ("weaver.jar", maven::artifact(versions::ASPECTJ_WEAVER)),
    ] {
        std::os::unix::fs::symlink(target, scratch.path(name)).unwrap();
    }
    let home = format!("-Djava.home={}", scratch.path("jdk").display());

    scratch.pickglass("prepare").succeeded();
    capture(scratch.java().arg(&home).args(scratch.junit_arguments()));
    let of_tests = records().remove(0);

    // An ignored item and the matrix bring out the report's optional fields.
    let first = scratch.mutate("--matrix")[0]["id"].clone();
    let mark = format!("mark {} --reason accepted", first.as_str().unwrap());
    run(&mut scratch.command(&mark));
    scratch.mutate("--matrix --shard 1/1");
    let history = read(&scratch.project.output.join("mutation/history.jsonl"));
    keep(
        HISTORY,
        number_after("pickglassHistory", &history),
        &history,
    );
    let report = read(&scratch.project.output.join("report.json"));
    keep(REPORT, number_after("\"format\"", &report), &report);

    scratch.pickglass("matches").succeeded();
    let matches = read("pickglass-matches.txt".as_ref());
    keep(MATCHES, number_after("\nformat", &matches), &matches);

    let record = read(&of_tests);
    keep(RECORD, record_format(&record), &record);
    // This comes last, since `mutate` would take the project for one that is woven at load time.
    scratch.pickglass("prepare").succeeded();
    run((scratch.jdk.java().current_dir(scratch.root()))
        .args([&home, "-javaagent:weaver.jar", "-cp", "target/classes"])
        .arg("--module-path=modules")
        .args(scratch.agent_options())
        .arg("lift.Porter"));
    let record = read(&records()[0]);
    keep(WEAVER_RECORD, record_format(&record), &record);
}

fn record_format(record: &[u8]) -> u64 {
    let number = record.strip_prefix(b"pickglass record").unwrap();
    u32::from_le_bytes(*number.first_chunk().unwrap()).into()
}

fn number_after(key: &str, file: &[u8]) -> u64 {
    let rest = str::from_utf8(file).unwrap().split_once(key).unwrap().1;
    let mut numbers = rest.split(|it: char| !it.is_ascii_digit());
    numbers.find(|it| !it.is_empty()).unwrap().parse().unwrap()
}
