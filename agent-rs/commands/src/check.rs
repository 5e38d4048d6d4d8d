//! The `check` command: thresholds, the limit on what is unmeasured, the list of matches, and
//! violated contracts.

use std::path::Path;

use pickglass_report::message::harmless;
use pickglass_report::wire::{MutantStatus, Mutation, Score};
use pickglass_report::{Report, SourceTexts, console};

use crate::command_line::Exit;
use crate::matches::{Matches, require_advice};
use crate::measurement::measure;
use crate::settings::Limit;
use crate::{Analysis, Message, Project, Settings, contracts, overlap, terminal};

/// Decimal percentages are not exact in binary, and 57 of 100 must meet a threshold of 57.
const TOLERANCE: f64 = 1e-9;

enum Verdict {
    /// With the figures, for the line that says so.
    Met(String),
    Failed(Message),
    /// Another command's to enforce.
    Deferred(Message),
}

pub(crate) fn check(
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
) -> Result<Exit, Message> {
    if project.tool.is_some() {
        (project.modules.iter()).try_for_each(|it| refuse_stray_limits(it, settings))?;
    }
    let has_limits = holds_limits(project, settings) && settings.limits().next().is_some();
    // Each module guards its own matches and contracts.
    let is_module = !project.is_aggregate();
    let listed = is_module
        .then(|| Matches::read(project))
        .transpose()?
        .flatten();
    if !has_limits && listed.is_none() && !(is_module && is_violated(project, settings)) {
        if holds_limits(project, settings) {
            terminal::show(
                "Pickglass: nothing to check, since pickglass.toml sets no threshold under [check]\n",
            );
        } else if is_module {
            terminal::show("Pickglass: `check.aggregate` leaves the thresholds to the aggregate\n");
        }
        return Ok(Exit::Done);
    }
    let Some(measurement) = measure(project, settings, own_jar)? else {
        terminal::show(&format!(
            "Pickglass: nothing to check in {}\n",
            project.module
        ));
        return Ok(Exit::Done);
    };
    let report = &measurement.report;
    measurement
        .warnings
        .iter()
        .chain(&overlap::warning(project))
        .chain(&console::cut_short(report))
        .chain(&console::label_memory(report))
        .for_each(terminal::tell);

    if has_limits {
        announce_changes(report);
    }
    let thresholds = settings
        .thresholds
        .iter()
        .map(|(name, limit)| judge_threshold(report, &measurement.analyses, name, limit));
    let unmeasured = settings
        .max_unmeasured
        .iter()
        .map(|limit| judge_unmeasured(report, limit));
    let matches = listed.map(|listed| {
        let failure = require_advice(&measurement.analyses).err();
        match failure.or_else(|| listed.difference(&Matches::of(report), project)) {
            Some(message) => Verdict::Failed(message),
            None => Verdict::Met("all advice matches what is listed".to_owned()),
        }
    });
    // One that came after its test, or outside every test, has failed nothing yet.
    let violations = console::violations(report, Message::error, &SourceTexts::new()).into_iter();
    let violations = violations
        .filter(|_| is_module && !settings.tolerates_violations)
        .map(Verdict::Failed);
    Ok(announce(
        (thresholds.chain(unmeasured).filter(|_| has_limits))
            .chain(matches)
            .chain(violations),
    ))
}

/// The plugins ask both the modules and the aggregate, and the settings say which answers.
fn holds_limits(project: &Project, settings: &Settings) -> bool {
    match (project.tool, project.is_aggregate()) {
        (Some(_), is_aggregate) => is_aggregate == settings.checks_aggregate,
        (None, _) => true,
    }
}

/// What a module leaves to the aggregate, and the aggregate does not have, nobody would enforce.
fn refuse_stray_limits(module: &Project, of_aggregate: &Settings) -> Result<(), Message> {
    let own = Settings::load(module, &[])?;
    let is_held = |name, limit: &Limit| {
        let is_same = |it: (&str, &Limit)| it.0 == name && it.1.percent == limit.percent;
        of_aggregate.checks_aggregate && of_aggregate.limits().any(is_same)
    };
    let mut left = own.limits().filter(|_| own.checks_aggregate && !own.skip);
    let Some((name, limit)) = left.find(|(name, limit)| !is_held(*name, limit)) else {
        return Ok(());
    };
    let title = format!(
        "{} leaves this limit on `{name}` to the aggregate, which does not have it",
        module.module
    );
    Err(Message::error(title).at(limit.origin.excerpt("")).with_help(
        "set it and `check.aggregate` at the top of the build, or turn `check.aggregate` off in this module",
    ))
}

fn is_violated(project: &Project, settings: &Settings) -> bool {
    settings.runs(Analysis::Contracts)
        && !settings.tolerates_violations
        && contracts::folder(project).exists()
        && pickglass_record::read(&project.records).is_ok_and(|run| !run.violations.is_empty())
}

/// Enforces the threshold on mutation alone, if there is one.
pub(crate) fn check_mutation(report: &Report, project: &Project, settings: &Settings) -> Exit {
    let threshold = settings.thresholds.get_key_value("mutation.all");
    let threshold = threshold.filter(|_| holds_limits(project, settings));
    if threshold.is_some() {
        announce_changes(report);
    }
    announce(
        threshold
            .into_iter()
            .map(|(name, limit)| judge_threshold(report, &[], name, limit)),
    )
}

fn announce_changes(report: &Report) {
    let Some(since) = &report.since else { return };
    let (reference, commit) = (harmless(&since.reference), since.short_commit());
    terminal::show(&match since.is_idle() {
        true => format!(
            "Pickglass: nothing that is measured has changed since {reference} ({commit}), so the thresholds have nothing to hold\n"
        ),
        false => format!(
            "Pickglass: the thresholds hold for the lines changed since {reference} ({commit}) alone\n"
        ),
    });
}

fn announce(verdicts: impl Iterator<Item = Verdict>) -> Exit {
    let mut exit = Exit::Done;
    for verdict in verdicts {
        match verdict {
            Verdict::Met(figures) => terminal::show(&format!("Pickglass: {figures}\n")),
            Verdict::Deferred(message) => terminal::tell(&message),
            Verdict::Failed(message) => {
                terminal::tell(&message);
                exit = Exit::ThresholdFailed;
            }
        }
    }
    exit
}

fn judge_threshold(report: &Report, ran: &[Analysis], name: &str, limit: &Limit) -> Verdict {
    let least = limit.percent;
    let analysis = name.split('.').next().unwrap_or(name);
    let failed = |title: String| Message::error(title).at(limit.origin.excerpt(""));
    if analysis == "mutation" && report.mutation.as_ref().is_none_or(|it| it.partial) {
        let cause = match report.mutation {
            Some(_) => "only some of the mutants were judged",
            None => "mutation has not run on these classes",
        };
        return Verdict::Deferred(Message::warning(format!(
            "the threshold of {least}% on `{name}` is not enforced, since {cause}"
        )));
    }
    // A module without aspects has no section for them, and may share its thresholds with others.
    let empty = ran
        .iter()
        .any(|it| it.name() == analysis)
        .then(Score::default);
    let Some(score) = report.judged().score(name).or(empty) else {
        let help = format!(
            "run the tests with `{analysis}` among the `analyses`, or remove the threshold"
        );
        return Verdict::Failed(
            failed(format!("`{name}` has a threshold, but was not measured")).with_help(help),
        );
    };

    let since = report.since.as_ref();
    let is_narrowed = |it: &Mutation| analysis == "mutation" && it.since.is_some();
    let subject = match since.is_some() || report.mutation.as_ref().is_some_and(is_narrowed) {
        true => format!("`{name}` on changed lines"),
        false => format!("`{name}`"),
    };
    let gaps = report
        .open_gaps()
        .filter(|it| it.analysis == analysis)
        .count();
    let unjudged = (report.mutants().iter())
        .filter(|it| it.status == MutantStatus::Error && it.ignored.is_none())
        .filter(|it| since.is_none_or(|since| since.has_mutant(it)));
    let gaps = gaps
        + if analysis == "mutation" {
            unjudged.count()
        } else {
            0
        };
    let shared = || {
        (report.interference.iter().flat_map(|it| &it.join_points))
            .filter(|it| since.is_none_or(|since| since.has_join_point(it)))
    };
    let unknown = shared()
        .filter(|it| name == "interference.all" && it.is_undecided())
        .count();
    let aside = if unknown > 0 {
        format!(" (leaving out {unknown} unknown)")
    } else if gaps == 0 {
        String::new()
    } else {
        format!(" (leaving out {gaps} unmeasured)")
    };
    // Outputs that no test ran keep `state.all` from being empty, whatever became of the rest.
    let has_nothing = analysis == "state"
        || report
            .judged()
            .score(&format!("{analysis}.all"))
            .is_some_and(|all| all.denominator == 0);
    match score.percent() {
        None if has_nothing && gaps > 0 => Verdict::Failed(
            failed(format!(
                "{subject} has a threshold, but all that it could count is unmeasured"
            ))
            .with_help("the report gives the reasons"),
        ),
        None => Verdict::Met(format!(
            "{subject} has nothing to cover{aside}, so it meets the threshold of {least}%"
        )),
        Some(percent) if percent + TOLERANCE >= least => Verdict::Met(format!(
            "{subject} is {}{aside}, which meets the threshold of {least}%",
            figures(score)
        )),
        Some(_) => {
            let needed = ((least - TOLERANCE) * f64::from(score.denominator) / 100.0).ceil()
                - f64::from(score.numerator);
            let help = match name {
                "advice.matched" | "advice.unbypassed" => {
                    format!("mend {needed} more; report.html lists them under Advice")
                }
                "interference.all" => {
                    let first = shared().find(|it| it.is_at_risk());
                    let example = first.and_then(|it| {
                        Some(format!(
                            ", such as {} for {}",
                            it.suggestion.as_ref()?,
                            it.name
                        ))
                    });
                    format!(
                        "declare the order at {needed} more{}; report.html lists them under Interference",
                        example.unwrap_or_default()
                    )
                }
                "interference.decided" => {
                    format!(
                        "declare the order at {needed} more; report.html says under Interference why each is unknown"
                    )
                }
                "contracts.deployed" => {
                    format!("deploy {needed} more; report.html lists them under Contracts")
                }
                "mutation.all" => {
                    format!("kill {needed} more; report.html lists them under Mutants")
                }
                _ if analysis == "state" => {
                    format!("check {needed} more; report.html shows the tests to add assertions to")
                }
                _ => format!("cover {needed} more; report.html shows what is missed"),
            };
            Verdict::Failed(
                failed(format!(
                    "{subject} is {}{aside}, below the threshold of {least}%",
                    figures(score)
                ))
                .with_help(help),
            )
        }
    }
}

fn judge_unmeasured(report: &Report, limit: &Limit) -> Verdict {
    let (share, most) = (report.judged().unmeasured, limit.percent);
    let methods = if report.since.is_some() {
        "changed methods"
    } else {
        "methods"
    };
    let fact = format!("the unmeasured share of {methods} is {}", figures(share));
    if share
        .percent()
        .is_none_or(|percent| percent <= most + TOLERANCE)
    {
        return Verdict::Met(format!("{fact}, within the `max-unmeasured` of {most}%"));
    }
    let mut message = Message::error(format!("{fact}, above the `max-unmeasured` of {most}%"))
        .at(limit.origin.excerpt(""));
    for item in report.open_gaps().take(3) {
        let member = item
            .member
            .as_ref()
            .map_or(String::new(), |member| format!(".{member}"));
        message = message.with_note(format!(
            "{}{member} ({}): {}",
            item.class, item.analysis, item.reason
        ));
    }
    Verdict::Failed(message.with_help(
        "the report lists them all; `exclude` a class, or accept an item with [[ignore]]",
    ))
}

fn figures(score: Score) -> String {
    let percent = score
        .percent_text()
        .map_or(String::new(), |percent| format!(" = {percent}"));
    format!("{}/{}{percent}", score.numerator, score.denominator)
}
