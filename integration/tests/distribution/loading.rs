//! Loading the native library where the machine or the JVM forbids the usual way.

use pickglass_integration::mutation::{CODE_STYLE, SPRING, Subject};
use pickglass_integration::{Report, Scratch, builds::Build};
use pickglass_testkit::{jdks, run};

const DENY: &str = "--illegal-native-access=deny";

fn hello(mut scratch: Scratch) -> Scratch {
    let source = r#"public class Hello {
        public static void main(String[] a) { System.out.print("hello"); } }"#;
    scratch.main_source("Hello.java", source).javac(&[]);
    scratch
}

#[cfg(target_os = "linux")]
mod noexec {
    use std::fs;
    use std::path::PathBuf;
    use std::process::Command;

    use pickglass_integration::command_line;
    use pickglass_testkit::{Finished, capture};

    use super::*;

    /// Runs `java` with these folders of the project mounted `noexec`, for that process alone.
    fn with_noexec(scratch: &Scratch, folders: &[&str], java: &Command) -> Finished {
        let mount = |it| format!("mount --bind {it} {it} && mount -o remount,bind,noexec {it} && ");
        let mounts: String = folders.iter().map(mount).collect();
        let [home, temporary] = ["home", "tmp"].map(|it| scratch.path(it));
        capture(
            Command::new("unshare")
                .args(["--map-root-user", "--mount", "sh", "-c"])
                .arg(format!(r#"{mounts} cd "$ROOT" && exec "$@""#))
                .arg("sh")
                .arg(java.get_program())
                .arg(format!("-Duser.home={}", home.display()))
                .arg(format!("-Djava.io.tmpdir={}", temporary.display()))
                .args(java.get_args())
                .current_dir(scratch.root())
                .env("ROOT", scratch.root())
                .env_remove("PICKGLASS_CACHE")
                .env_remove("XDG_CACHE_HOME")
                .envs(java.get_envs().filter_map(|(name, it)| Some((name, it?)))),
        )
    }

    #[test]
    fn another_place_is_used_or_the_error_names_the_setting() {
        let mut scratch = hello(Scratch::new());
        scratch.file("home/file", "").file("tmp/file", "");
        let trial = with_noexec(&scratch, &["tmp"], scratch.plain_java().arg("Hello"));
        if !trial.status.success() {
            eprintln!("skipped, since this user may not make a mount namespace: {trial}");
            return;
        }
        let agent = || {
            let mut java = scratch.java();
            java.arg("Hello");
            java
        };
        let records =
            || fs::read_dir(scratch.path("target/pickglass/records")).map(Iterator::count);

        // The working folder is the last resort, so nothing is left here.
        let all = [r#""$ROOT""#];
        let mut report = command_line(&scratch.jdk);
        report.args(["report", "project.toml"]);
        let [unmeasured, refused] = [&agent(), &report].map(|it| with_noexec(&scratch, &all, it));
        for finished in [&unmeasured, &refused] {
            let remedy = "PICKGLASS_CACHE to a writable folder that is not mounted noexec";
            assert!(finished.stderr.contains(remedy), "{finished}");
        }
        assert_eq!(unmeasured.succeeded().stdout, "hello");
        assert_eq!(refused.status.code(), Some(2));
        assert!(records().is_err());

        // The machine's own temporary folder may be `noexec` too, and Cargo's cannot be.
        let elsewhere = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("library-cache");
        let mut told = agent();
        told.env("PICKGLASS_CACHE", elsewhere);
        let cases = [
            (&["home"][..], agent()),
            (&["home", "tmp"], agent()),
            (&all, told),
        ];
        for (before, (folders, java)) in cases.iter().enumerate() {
            let finished = with_noexec(&scratch, folders, java).succeeded();
            assert_eq!(finished.output(), "hello", "{folders:?}");
            assert_eq!(records().unwrap(), before + 1, "{folders:?}");
        }
        with_noexec(&scratch, &["home", "tmp"], &report).succeeded();
        let report = Report::read(&scratch.project.output);
        assert_eq!(report.json["summary"]["lines"]["all"]["numerator"], 1);
    }
}

#[test]
fn native_access_is_neither_warned_of_nor_denied() {
    let load_time = Subject {
        build: Build::LoadTime,
        ..pickglass_integration::mutation::ANNOTATION_STYLE
    };
    for jdk in jdks().iter().filter(|jdk| jdk.release >= 24) {
        // Between them, these start the workers that weave, match, build and test.
        for subject in [CODE_STYLE, load_time, SPRING] {
            let mut scratch = subject.sources(jdk);
            scratch.main_source("exchange/Unused.java", "package exchange; class Unused {}");
            subject.record(&mut scratch).succeeded();
            scratch.project.properties.clear();
            scratch.project.jvm_options.push(DENY.to_owned());
            scratch.property("mutation.operators", "ABHA,MATH");
            let mut tests = subject.build.java(&scratch);
            tests.args(scratch.junit_arguments());
            let mut job = [
                scratch.command("prepare"),
                tests,
                scratch.command("report"),
                scratch.command("mutate"),
            ];
            for command in &mut job {
                let said = run(command.env("JDK_JAVA_OPTIONS", DENY)).output();
                assert!(!said.replace(DENY, "").contains("native"), "{said}");
            }
            let report = Report::read(&scratch.project.output);
            assert!(report.unmeasured().is_empty(), "{:?}", report.unmeasured());
            assert!(report.mutants().iter().any(|it| it["status"] == "killed"));
        }

        let scratch = hello(Scratch::on(jdk));
        assert_eq!(scratch.run_main("Hello").output(), "hello");
        assert_eq!(scratch.pickglass("prepare").succeeded().stderr, "");
        let [_, agent] = scratch.agent_options();
        let said = run(scratch.plain_java().args([DENY, &agent, "Hello"])).stderr;
        assert!(said.contains("add --enable-native-access"), "{said}");
    }
}
