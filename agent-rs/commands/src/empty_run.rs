//! Why a run can hold nothing to report, and how to mend that. Such a run is never shown as 0%.

use std::path::PathBuf;

use pickglass_record::{Ending, Run};
use pickglass_report::message::counted;

use crate::project::Tool;
use crate::{Message, Project, Settings};

pub(crate) fn no_records(project: &Project) -> Message {
    let message =
        Message::error("the Pickglass agent recorded nothing, so there is no report").with_note(
            format!("there are no records in {}", listed(&project.records)),
        );
    match project.tool {
        Some(Tool::Maven) => message
            .with_note("either no test ran, or the tests' JVM started without the agent")
            .with_help("Surefire and Failsafe must fork a JVM: `forkCount` cannot be 0")
            .with_help("the plugin adds the agent to those two alone, so tests that another plugin runs are not measured"),
        Some(Tool::Gradle) => message
            .with_note("either no test ran, or the tests' JVM started without the agent")
            .with_help(
                "run a `Test` task, such as `test`, and do not clear its `jvmArgumentProviders`",
            ),
        None => message.with_help(format!(
            "run the tests with `--enable-native-access=ALL-UNNAMED -javaagent:pickglass.jar={}`",
            project.file.display()
        )),
    }
}

pub(crate) fn no_class_in_scope(project: &Project, settings: &Settings) -> Message {
    let message = Message::error("no class is in scope, so there is no report");
    if !settings.include.is_empty() || !settings.exclude.is_empty() {
        message
            .with_note("`include` and `exclude` leave none of the project's classes")
            .with_help("their patterns are class names with dots, such as `com.acme.**`; to leave a whole module out, set `skip`")
    } else {
        message
            .with_note(format!(
                "there are no class files in {}",
                listed(&project.classes)
            ))
            .with_help(format!(
                "compile the project, and list its folders or jars under `classes` in {}",
                project.file.display()
            ))
    }
}

pub(crate) fn no_class_loaded(project: &Project, run: &Run) -> Message {
    let message = Message::error(match run.tests.len() {
        0 => "no test ran and no class in scope was loaded, so there is no report".to_owned(),
        tests => format!(
            "{} ran, but no class in scope was loaded, so there is no report",
            counted(tests, "test", "tests")
        ),
    });
    if run.tests.is_empty() && run.jvms.iter().all(|jvm| jvm.ending != Ending::Finished) {
        return message.with_help("the tests' JVM was cut short before its first test ended: see its output for the cause");
    }
    let filter = match project.tool {
        Some(Tool::Maven) => "`-Dtest` and Surefire's includes",
        Some(Tool::Gradle) => "`--tests` and the task's filter",
        None => "the choice of tests",
    };
    message
        .with_note(format!("the project's classes are those in {}", listed(&project.classes)))
        .with_note("this happens when the tests use none of them, or run them in another process or under other names")
        .with_help(format!("check {filter}, and that `include` and `exclude` cover the classes under test"))
}

fn listed(paths: &[PathBuf]) -> String {
    if paths.is_empty() {
        return "(nothing is listed)".to_owned();
    }
    paths
        .iter()
        .map(|path| path.display().to_string())
        .collect::<Vec<_>>()
        .join(", ")
}
