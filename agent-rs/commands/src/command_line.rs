//! `java -jar pickglass.jar`: arguments in, exit code out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use pickglass_report::Id;

use crate::{
    Analysis, Message, Project, Settings, aggregate, check, contracts, interference, matches,
    mutation, overlap, reporting, shelf, stamp, terminal,
};

/// The process's exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    ThresholdFailed = 1,
    WrongInput = 2,
    TestsFail = 3,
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
            run(command, options, properties, own_jar).unwrap_or_else(|error| {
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

/// Each sets the key of its name under `[mutation]`. Those that take a value have its name.
const MUTATE_FLAGS: [(&str, Option<&str>, &str); 11] = [
    (
        "operators",
        Some("LIST"),
        "Use only these operators and groups",
    ),
    ("targets", Some("LIST"), "Mutate only these classes"),
    ("tests", Some("LIST"), "Run only these test classes"),
    (
        "since",
        Some("REF"),
        "Mutate only the lines changed since this Git commit or branch",
    ),
    (
        "shard",
        Some("K/N"),
        "Judge one part of the mutants, for `merge`",
    ),
    ("only", Some("IDS"), "Run just these mutants"),
    (
        "survivors",
        None,
        "Run just the mutants that no test killed last time",
    ),
    ("list", None, "List the mutants, and run nothing"),
    (
        "matrix",
        None,
        "Run every test that reaches a mutant, and find a minimal set of tests",
    ),
    (
        "verify",
        None,
        "Judge each mutant again with all the tests, and each aspect mutant with a full build",
    ),
    ("threads", Some("N"), "Judge this many mutants at a time"),
];

fn grammar() -> Command {
    let files = |name: &'static str, help: &'static str| {
        Arg::new(name)
            .help(help)
            .value_parser(value_parser!(PathBuf))
    };
    let path = |name: &'static str, default: &'static str, help: &'static str| {
        files(name, help).default_value(default)
    };
    let switch = |name: &'static str, help: &'static str| {
        Arg::new(name)
            .long(name)
            .help(help)
            .action(ArgAction::SetTrue)
    };
    let project = path(
        "project.toml",
        "project.toml",
        "The description of the project",
    );
    let command = |name: &'static str, about: &'static str| {
        Command::new(name).about(about).arg(project.clone())
    };
    let since = Arg::new("since")
        .long("since")
        .value_name("REF")
        .help("Limit findings and thresholds to the lines changed since this Git commit or branch");
    let of_mutant = |name: &'static str, about: &'static str| {
        let parse = |text: &str| Id::parse(text).ok_or("an id is 16 hex digits");
        let id = Arg::new("ID")
            .help("The mutant's id")
            .required(true)
            .value_parser(parse);
        Command::new(name).about(about).arg(id).arg(project.clone())
    };
    let flags = MUTATE_FLAGS.map(|(name, value, help)| {
        let flag = Arg::new(name).long(name).help(help);
        match value {
            Some(value) => flag.value_name(value),
            None => flag
                .num_args(0)
                .default_missing_value("true")
                .action(ArgAction::Set),
        }
    });
    Command::new("pickglass")
        .bin_name("java -jar pickglass.jar")
        .no_binary_name(true)
        .version(env!("CARGO_PKG_VERSION"))
        .about("Finds what a JVM test suite would fail to notice")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(command(
            "prepare",
            "Check the settings and the contracts, and remove the last run's records and reports",
        ).arg(switch("uncompiled", "Do not check contracts against the classes, which are still to be compiled"))
        .arg(switch("keep-records", "Remove no records, since another build is still to report on them")))
        .subcommand(command(
            "report",
            "Print the summary, and write report.html and report.json",
        ).arg(&since))
        .subcommand(command(
            "check",
            "Enforce the thresholds of pickglass.toml, and the list of matches",
        ).arg(&since))
        .subcommand(command(
            "matches",
            "List what each advice matches, in pickglass-matches.txt",
        ))
        .subcommand(command("mutate", "Run the tests on mutants of the code and of the aspects").args(flags))
        .subcommand(of_mutant("show", "Print a mutant as a diff"))
        .subcommand(
            of_mutant("mark", "Mark a mutant as equivalent, in pickglass.toml")
                .arg(Arg::new("reason").long("reason").required(true).help("Why no test can kill it")),
        )
        .subcommand(of_mutant("unmark", "Take that mark away"))
        .subcommand(
            Command::new("merge")
                .about("Report on several modules as one, or join the reports of mutation shards")
                .arg(&since)
                .arg(files("FILE", "Each module's project.toml, or each shard's report.json").required(true).num_args(1..))
                .arg(path("output", "pickglass", "The folder for the joined reports").long("output"))
                .arg(files("root", "The build's top folder [default: that of the modules, or else .]").long("root")),
        )
        .subcommand(
            Command::new("stamp")
                .about("Print a digest of all that a command's result depends on")
                .arg(Arg::new("COMMAND").required(true).value_parser(stamp::COMMANDS))
                .arg(project.clone()),
        )
        .subcommand(
            Command::new("interference")
                .about("Find where the order of Composition Filters modules matters")
                .arg(files("FILE", "A .cps file").required(true).num_args(1..))
                .arg(files("rules", "Add the filter types of this file").long("rules").value_name("FILE").action(ArgAction::Append))
                .arg(switch("pairs", "Also check every pair of modules, whatever they are superimposed on"))
                .arg(switch("json", "Print report.json"))
                .arg(files("output", "Write report.html, report.json and interference.dot here").long("output").value_name("FOLDER")),
        )
        .after_help(
            "Between prepare and report, run the tests with\n  \
             --enable-native-access=ALL-UNNAMED -javaagent:pickglass.jar=project.toml\n\n\
             To override a setting, put -Dpickglass.KEY=VALUE before -jar.\n\n\
             Exit codes: 0 done, 1 a threshold or a contract failed, 2 wrong usage or input, 3 tests fail before any mutation, 70 our own fault.",
        )
}

fn run(
    command: &str,
    options: &ArgMatches,
    properties: &[(String, String)],
    own_jar: &Path,
) -> Result<Exit, Message> {
    let path = |name| options.get_one::<PathBuf>(name).expect("it has a default");
    let paths = |name| Vec::from_iter(options.get_many::<PathBuf>(name).into_iter().flatten());
    let since = matches!(command, "report" | "check" | "merge").then(|| {
        Some((
            "since".to_owned(),
            options.get_one::<String>("since")?.clone(),
        ))
    });
    let properties = &Vec::from_iter(properties.iter().cloned().chain(since.flatten()));
    if command == "interference" {
        let request = interference::Request {
            files: paths("FILE"),
            rules: paths("rules"),
            all_pairs: options.get_flag("pairs"),
            json: options.get_flag("json"),
            output: options.get_one("output"),
        };
        return interference::check_files(&request, properties);
    }
    if command == "merge" {
        let (files, root) = (paths("FILE"), options.get_one::<PathBuf>("root"));
        if (files.iter()).any(|it| {
            it.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
        }) {
            return aggregate::merge(&files, root, path("output"), properties, own_jar);
        }
        let project = Project {
            output: shelf::claim(path("output"))?,
            ..Project::here(root.map_or(Path::new("."), PathBuf::as_path))?
        };
        return mutation::merge(&files, &project, &Settings::load(&project, properties)?);
    }
    let flags = MUTATE_FLAGS
        .iter()
        .filter(|_| command == "mutate")
        .filter_map(|(name, ..)| {
            Some((
                format!("mutation.{name}"),
                options.get_one::<String>(name)?.clone(),
            ))
        });
    let properties = &properties.iter().cloned().chain(flags).collect::<Vec<_>>();
    let id = || *options.get_one::<Id>("ID").expect("it is required");
    let file = path("project.toml");
    if !file.is_file() {
        return Err(Message::error(format!("there is no file {}", file.display()))
            .with_help("give the path of project.toml; the plugins write it to target/pickglass or build/pickglass"));
    }
    let mut project = Project::load(file)?;
    project.override_in_modules(properties);
    if command == "stamp" {
        let of = options
            .get_one::<String>("COMMAND")
            .expect("it is required");
        terminal::show(&format!(
            "{}\n",
            stamp::stamp(of, &project, properties, own_jar)
        ));
        return Ok(Exit::Done);
    }
    if project.is_aggregate() && !stamp::COMMANDS.contains(&command) {
        return Err(Message::error(format!(
            "`{command}` works on one module, and {} is an aggregate",
            file.display()
        ))
        .with_help("give one of the files that it lists under `modules`"));
    }
    let settings = Settings::load(&project, properties);
    if settings.as_ref().is_ok_and(|settings| settings.skip) {
        if command != "prepare" {
            terminal::tell(&Message::note(format!(
                "`skip` is set, so Pickglass does not run `{command}`"
            )));
        }
        return Ok(Exit::Done);
    }
    // An earlier run's report must not pass for this one's.
    let settings = settings.map_err(|error| match command {
        "prepare" | "report" => shelf::retire_for(error, &project.output),
        _ => error,
    })?;
    match command {
        "prepare" => prepare(&project, &settings, own_jar, options),
        "report" => reporting::report(&project, &settings, own_jar),
        "check" => check::check(&project, &settings, own_jar),
        "matches" => matches::refresh(&project, &settings, own_jar),
        "mutate" => mutation::mutate(&project, &settings, own_jar),
        "show" => mutation::show(id(), &project, &settings, own_jar),
        "mark" => {
            let reason = options.get_one::<String>("reason").expect("it is required");
            mutation::mark(id(), reason, &project, &settings, own_jar)
        }
        "unmark" => mutation::unmark(id(), &project, &settings),
        _ => unreachable!("the grammar has no other command"),
    }
}

fn prepare(
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
    options: &ArgMatches,
) -> Result<Exit, Message> {
    let is_uncompiled = options.get_flag("uncompiled");
    shelf::retire(&project.output)?;
    match options.get_flag("keep-records") {
        true => overlap::keep_records(project),
        false => overlap::discard_records(project)?,
    }
    let checked = match settings.runs(Analysis::Contracts) {
        true => contracts::prepare(project, settings, own_jar, is_uncompiled),
        false => Ok(()),
    };
    Ok(checked.map_or_else(
        |errors| {
            errors.iter().for_each(terminal::tell);
            Exit::WrongInput
        },
        |()| Exit::Done,
    ))
}

#[cfg(test)]
mod tests {
    use super::guarded;

    #[test]
    fn a_panic_is_our_own_fault() {
        assert_eq!(guarded(|| panic!("a broken invariant")) as i32, 70);
    }
}
