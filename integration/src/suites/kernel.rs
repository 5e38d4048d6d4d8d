//! A suite of our own that does nothing but compute, for the benchmark.

use pickglass_testkit::{Jdk, maven, versions};

use super::{Checkout, compile_runner};
use crate::Scratch;

pub const NAME: &str = "kernel";

const MAIN_SOURCES: [(&str, &str); 3] = [
    ("kernel/Series.java", include_str!("kernel/Series.java")),
    (
        "kernel/Tokenizer.java",
        include_str!("kernel/Tokenizer.java"),
    ),
    ("kernel/Tree.java", include_str!("kernel/Tree.java")),
];

/// The test methods.
pub const PARTS: [&str; 3] = ["tokenizer", "tree", "arrays"];

/// The JVM option that makes each part do `times` as much.
pub fn longer(times: u32) -> String {
    format!("-Dkernel.length={times}")
}

pub fn check_out(jdk: &Jdk) -> Checkout {
    let mut scratch = Scratch::named(jdk, "pickglass-kernel-");
    for (name, text) in MAIN_SOURCES {
        scratch.main_source(name, text);
    }
    let junit = [maven::artifact(versions::JUNIT_6_CONSOLE)];
    scratch.project.classpath.push(compile_runner(&junit));
    scratch
        .test_source(
            "kernel/KernelTest.java",
            include_str!("kernel/KernelTest.java"),
        )
        .with_junit()
        .javac(&[]);
    Checkout {
        name: NAME,
        jvm_options: &[],
        scratch,
    }
}
