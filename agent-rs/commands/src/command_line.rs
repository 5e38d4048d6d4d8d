//! `java -jar pickglass.jar`: arguments in, exit code out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use clap::{Arg, Command, value_parser};

use crate::{Message, Project, Settings, check, matches, reporting, terminal};

/// The process's exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    ThresholdFailed = 1,
    WrongInput = 2,
    OurFault = 70,
}

/// Runs one command, printing to the process's standard output and error, and gives the exit code.
///
/// `arguments` come without the program's name. `properties` are the JVM's `pickglass.*` system
/// properties, each key without that prefix. `own_jar` is pickglass.jar. Never panics.
pub fn main(arguments: &[String], properties: &[(String, String)], own_jar: &Path) -> i32 {
    guarded(|| match grammar().try_get_matches_from(arguments) {
        Ok(matches) => {
            let (command, options) = matches.subcommand().expect("a command is required");
            let file = options
                .get_one::<PathBuf>("project.toml")
                .expect("it has a default");
            run(command, file, properties, own_jar).unwrap_or_else(|error| {
                terminal::tell(&error);
                Exit::WrongInput
            })
        }
        Err(error) => {
            let _ = error.print();
            if error.use_stderr() {
                Exit::WrongInput
            } else {
                Exit::Done
            }
        }
    }) as i32
}

fn guarded(command: impl FnOnce() -> Exit) -> Exit {
    catch_unwind(AssertUnwindSafe(command)).unwrap_or_else(|_| {
        terminal::tell(
            &Message::error("Pickglass failed through a fault of its own")
                .with_help("please report it, with the lines above; `-Dpickglass.skip` turns Pickglass off meanwhile"),
        );
        Exit::OurFault
    })
}

fn grammar() -> Command {
    let command = |name: &'static str, about: &'static str| {
        let project = Arg::new("project.toml")
            .help("The description of the project")
            .default_value("project.toml")
            .value_parser(value_parser!(PathBuf));
        Command::new(name).about(about).arg(project)
    };
    Command::new("pickglass")
        .bin_name("java -jar pickglass.jar")
        .no_binary_name(true)
        .version(env!("CARGO_PKG_VERSION"))
        .about("Finds what a JVM test suite would fail to notice")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(command(
            "prepare",
            "Check the settings, and remove the last run's records and reports",
        ))
        .subcommand(command(
            "report",
            "Print the summary, and write report.html and report.json",
        ))
        .subcommand(command(
            "check",
            "Enforce the thresholds of pickglass.toml, and the list of matches",
        ))
        .subcommand(command(
            "matches",
            "List what each advice matches, in pickglass-matches.txt",
        ))
        .after_help(
            "Between prepare and report, run the tests with\n  \
             --enable-native-access=ALL-UNNAMED -javaagent:pickglass.jar=project.toml\n\n\
             To override a setting, put -Dpickglass.KEY=VALUE before -jar.\n\n\
             Exit codes: 0 done, 1 a threshold failed, 2 wrong usage or input, 70 our own fault.",
        )
}

fn run(
    command: &str,
    file: &Path,
    properties: &[(String, String)],
    own_jar: &Path,
) -> Result<Exit, Message> {
    if !file.is_file() {
        return Err(Message::error(format!("there is no file {}", file.display()))
            .with_help("give the path of project.toml; the plugins write it to target/pickglass or build/pickglass"));
    }
    let project = Project::load(file)?;
    let settings = Settings::load(&project, properties);
    if settings.as_ref().is_ok_and(|settings| settings.skip) {
        if command != "prepare" {
            terminal::tell(&Message::note(format!(
                "`skip` is set, so Pickglass does not run `{command}`"
            )));
        }
        return Ok(Exit::Done);
    }
    // Whatever goes wrong from here on, an earlier run's report must not pass for this one's.
    if matches!(command, "prepare" | "report") {
        reporting::remove_reports(&project)?;
    }
    let settings = settings?;
    match command {
        "prepare" => prepare(&project),
        "report" => reporting::report(&project, &settings, own_jar),
        "check" => check::check(&project, &settings, own_jar),
        "matches" => matches::refresh(&project, &settings, own_jar),
        _ => unreachable!("the grammar has no other command"),
    }
}

fn prepare(project: &Project) -> Result<Exit, Message> {
    for folder in &project.records {
        pickglass_record::discard(folder).map_err(|error| Message::error(error.to_string()))?;
    }
    Ok(Exit::Done)
}

#[cfg(test)]
mod tests {
    use super::guarded;

    #[test]
    fn a_panic_is_our_own_fault() {
        assert_eq!(guarded(|| panic!("a broken invariant")) as i32, 70);
    }
}
