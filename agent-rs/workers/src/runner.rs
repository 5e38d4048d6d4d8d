//! The worker that runs tests.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::warm::{Launch, Trouble, Warm, joined};

pub struct Runner(Warm);

pub struct Request<'a> {
    /// The slot of the mutant to switch on.
    pub mutant: Option<u32>,
    /// `platform`, `junit` or `testng`.
    pub framework: &'a str,
    pub tests: &'a [&'a str],
    /// `None` for the baseline, which takes as long as it takes, and gives harvests and messages.
    pub limits: Option<Limits>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Past both of these, the project's code throws at its next call or turn of a loop.
    pub steps: u64,
    pub time: Duration,
    /// Past this, the worker counts as hung.
    pub patience: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Done,
    /// It passed its limits.
    Stuck,
    OutOfMemory,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    /// Whether the mutant's switch was asked.
    pub is_reached: bool,
    pub failures: Vec<Failure>,
    pub harvests: Vec<Harvest>,
    /// Each slot that this worker first hit here during a class's initialisation, and that class's internal name.
    pub initial: Vec<(u32, String)>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    /// The requested test that was running. Empty if none was.
    pub test: String,
    /// The framework's own name for what failed.
    pub id: String,
    pub message: String,
}

#[derive(Clone, Debug)]
pub struct Harvest {
    /// As in [`Failure`].
    pub test: String,
    pub time: Duration,
    /// Each slot, ascending, and how often it was hit.
    pub hits: Vec<(u32, u64)>,
}

impl Runner {
    pub fn start(launch: &Launch, folder: &Path) -> Result<Self, Trouble> {
        Warm::start(launch, "Runner", folder).map(Self)
    }

    pub fn is_worn(&self) -> bool {
        self.0.is_worn
    }

    /// Makes a new class loader for `project`, whose classes those of `overlays` replace. With no
    /// project, they are on the JVM's own class path. `class_path` is what the tests are told.
    pub fn load(
        &mut self,
        slots: u32,
        overlays: &[PathBuf],
        project: &[PathBuf],
        class_path: &[PathBuf],
    ) -> Result<(), Trouble> {
        let request = [
            "load".to_owned(),
            slots.to_string(),
            joined(overlays),
            joined(project),
            joined(class_path),
        ];
        // Closing a Spring context runs the project's code.
        self.0
            .ask(
                request.iter().map(String::as_str),
                Some(Duration::from_secs(30)),
            )
            .map(drop)
    }

    pub fn run(&mut self, request: &Request) -> Result<Outcome, Trouble> {
        let (verb, steps, time) = match request.limits {
            Some(limits) => ("run", limits.steps, limits.time),
            None => ("baseline", u64::MAX, Duration::ZERO),
        };
        let numbers = [
            request.mutant.map_or(-1, i64::from).to_string(),
            steps.min(i64::MAX as u64).to_string(),
            time.as_millis().to_string(),
        ];
        let head = [
            verb,
            &numbers[0],
            &numbers[1],
            &numbers[2],
            request.framework,
        ];
        let patience = request.limits.map(|it| it.patience);
        let reply = self.0.ask(
            head.into_iter().chain(request.tests.iter().copied()),
            patience,
        )?;
        parse(&reply).ok_or_else(|| Trouble::Fault("the worker's answer makes no sense".to_owned()))
    }
}

fn parse(reply: &[String]) -> Option<Outcome> {
    let ([ending, reached], records) = reply.split_first_chunk()?;
    let mut outcome = Outcome {
        ending: match ending.as_str() {
            "done" => Ending::Done,
            "stuck" => Ending::Stuck,
            _ => Ending::OutOfMemory,
        },
        is_reached: reached == "true",
        failures: Vec::new(),
        harvests: Vec::new(),
        initial: Vec::new(),
    };
    for [kind, test, one, other] in records.as_chunks().0 {
        let test = test.clone();
        if kind == "failure" {
            outcome.failures.push(Failure {
                test,
                id: one.clone(),
                message: other.clone(),
            });
            continue;
        }
        let numbers = other
            .split_whitespace()
            .map(|it| it.parse().ok())
            .collect::<Option<Vec<u64>>>()?;
        if kind == "initial" {
            outcome.initial.extend(
                numbers
                    .iter()
                    .map(|&slot| (slot as u32, one.replace('.', "/"))),
            );
            continue;
        }
        outcome.harvests.push(Harvest {
            test,
            time: Duration::from_nanos(one.parse().ok()?),
            hits: numbers
                .as_chunks()
                .0
                .iter()
                .map(|&[slot, count]| (slot as u32, count))
                .collect(),
        });
    }
    Some(outcome)
}
