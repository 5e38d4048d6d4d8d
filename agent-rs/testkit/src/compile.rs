//! Command lines for the two compilers. Add options and sources, then [`crate::run`] them.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::jdk::SHORT_RUN;
use crate::versions::{ASPECTJ_RUNTIME, ASPECTJ_TOOLS};
use crate::{Jdk, jdk, join_paths, maven};

pub(crate) const AJC_MAIN: &str = "org.aspectj.tools.ajc.Main";

/// The default JDK's [`Jdk::javac`].
pub fn javac(output: &Path, classpath: &[PathBuf]) -> Command {
    jdk().javac(output, classpath)
}

/// The default JDK's [`Jdk::ajc`].
pub fn ajc(output: &Path, classpath: &[PathBuf]) -> Command {
    jdk().ajc(output, classpath)
}

impl Jdk {
    /// `javac` with full debug information, as Maven and Gradle run it.
    pub fn javac(&self, output: &Path, classpath: &[PathBuf]) -> Command {
        let mut command = self.tool("javac");
        command.args(SHORT_RUN.map(|option| format!("-J{option}")));
        command.args(["-g", "-encoding", "UTF-8", "-d"]).arg(output);
        if !classpath.is_empty() {
            command.arg("-cp").arg(join_paths(classpath));
        }
        command
    }

    /// `ajc` for Java 17 with full debug information. The AspectJ runtime joins the class path.
    pub fn ajc(&self, output: &Path, classpath: &[PathBuf]) -> Command {
        let classpath = [classpath, &[maven::artifact(ASPECTJ_RUNTIME)]].concat();
        let mut command = self.java();
        command
            .args(SHORT_RUN)
            .arg("-cp")
            .arg(maven::artifact(ASPECTJ_TOOLS))
            .args([AJC_MAIN, "-17", "-g", "-encoding", "UTF-8", "-d"])
            .arg(output)
            .arg("-cp")
            .arg(join_paths(&classpath));
        command
    }
}
