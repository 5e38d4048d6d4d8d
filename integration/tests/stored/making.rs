//! Runs the project in `integration/stored/lift`, and keeps what it writes in a format that has no sample.

use std::fs;
use std::path::Path;

use pickglass_integration::Scratch;
use pickglass_testkit::{capture, files_under, maven, run, versions, write_file};

use crate::samples::{
    Format, HISTORY, MATCHES, RECORD, REPORT, WEAVER_RECORD, lift, number_after, record_format,
};

/// The project, compiled and woven.
pub fn built() -> Scratch {
    let mut scratch = lift();
    let tools = maven::artifact(versions::ASPECTJ_TOOLS);
    scratch.project.aspectj_tools.push(tools);
    (scratch.with_junit().libraries(&[versions::SPRING_CONTEXT])).ajc(&[]);
    scratch
}

fn keep(format: Format, number: u64, bytes: &[u8]) {
    let path = format.path(number);
    if !path.exists() {
        write_file(&path, bytes);
        println!("wrote {}", path.display());
    }
}

#[cfg(unix)]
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
    run((scratch.jdk.java().current_dir(scratch.root()))
        .args([&home, "-javaagent:weaver.jar", "-cp", "target/classes"])
        .args(scratch.agent_options())
        .arg("lift.Porter"));
    for path in records() {
        let bytes = read(&path);
        let format = if path == of_tests {
            RECORD
        } else {
            WEAVER_RECORD
        };
        keep(format, record_format(&bytes), &bytes);
    }

    scratch.pickglass("matches").succeeded();
    let matches = read("pickglass-matches.txt".as_ref());
    keep(MATCHES, number_after("\nformat", &matches), &matches);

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
}
