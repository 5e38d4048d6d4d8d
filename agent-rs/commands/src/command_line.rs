//! `java -jar pickglass.jar`: arguments in, exit code out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use clap::{Arg, Command, value_parser};

use crate::{Message, Project, Settings};

/// The process's exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    WrongInput = 2,
    OurFault = 70,
}

/// Runs one command, printing to the process's standard output and error, and gives the exit code.
///
/// `arguments` come without the program's name. `properties` are the JVM's `pickglass.*` system
/// properties, each key without that prefix. Never panics.
pub fn main(arguments: &[String], properties: &[(String, String)]) -> i32 {
    let exit = catch_unwind(AssertUnwindSafe(|| run(arguments, properties)));
    exit.unwrap_or_else(|_| {
        eprintln!(
            "{}",
            Message::error("Pickglass failed through a fault of its own")
        );
        Exit::OurFault
    }) as i32
}

fn run(arguments: &[String], properties: &[(String, String)]) -> Exit {
    let project = Arg::new("project")
        .default_value("project.toml")
        .value_parser(value_parser!(PathBuf));
    let grammar = Command::new("pickglass")
        .no_binary_name(true)
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .subcommand(Command::new("prepare").arg(project));
    let matches = match grammar.try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() {
                Exit::WrongInput
            } else {
                Exit::Done
            };
        }
    };
    let (_, options) = matches.subcommand().expect("a command is required");
    let file = options
        .get_one::<PathBuf>("project")
        .expect("it has a default");
    match Project::load(file).and_then(|project| Settings::load(&project, properties)) {
        Ok(settings) => {
            if let Some(note) = settings.unavailable() {
                eprintln!("{note}");
            }
            Exit::Done
        }
        Err(error) => {
            eprintln!("{error}");
            Exit::WrongInput
        }
    }
}
