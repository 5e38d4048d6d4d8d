//! The `interference` command, which checks Composition Filters files.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use pickglass_interference::filters::{self, Direction, JoinPoint, Problem, Rules};
use pickglass_record::Run;
use pickglass_report::message::{Excerpt, Mark};
use pickglass_report::wire::{self, Origin, Place};
use pickglass_report::{Draft, Id, SourceTexts, console};

use super::{Section, Shared};
use crate::command_line::Exit;
use crate::sources::unify_line_ends;
use crate::{Message, Project, Settings, paths, reporting, terminal};

const MAX_MEGABYTES: u64 = 1;
/// Of one run's faults, how many are shown.
const PROBLEMS_SHOWN: usize = 20;

pub(crate) struct Request<'a> {
    pub(crate) files: Vec<&'a PathBuf>,
    pub(crate) rules: Vec<&'a PathBuf>,
    pub(crate) all_pairs: bool,
    pub(crate) json: bool,
    /// The folder for the reports, if they are wanted.
    pub(crate) output: Option<&'a PathBuf>,
}

struct Source {
    path: String,
    text: String,
}

impl Source {
    /// Only comments and literals have a use for anything but ASCII.
    fn read(path: &Path) -> Result<Self, Message> {
        let mut bytes = Vec::new();
        let limit = MAX_MEGABYTES << 20;
        (std::fs::File::open(path).and_then(|it| it.take(limit + 1).read_to_end(&mut bytes)))
            .map_err(|cause| paths::failure("read", path, cause))?;
        if bytes.len() as u64 > limit {
            return Err(Message::error(format!(
                "{} is larger than {MAX_MEGABYTES} MB, the limit for one file",
                path.display()
            )));
        }
        Ok(Self {
            path: path
                .display()
                .to_string()
                .replace(std::path::MAIN_SEPARATOR, "/"),
            text: unify_line_ends(&encoding_rs::UTF_8.decode(&bytes).0),
        })
    }

    fn message(&self, problem: Problem) -> Message {
        let mark = Mark {
            span: problem.span,
            label: String::new(),
            primary: true,
        };
        let message = Message::error(problem.message).at(Excerpt::Text {
            path: Some(self.path.clone()),
            text: self.text.clone(),
            marks: vec![mark],
        });
        problem.help.into_iter().fold(message, Message::with_help)
    }

    fn place(&self, offset: usize) -> Place {
        Place {
            file: self.path.clone(),
            line: self.text[..offset].matches('\n').count() as u32 + 1,
        }
    }
}

pub(crate) fn check_files(
    request: &Request,
    properties: &[(String, String)],
) -> Result<Exit, Message> {
    let project = Project::here(Path::new("."))?;
    let settings = Settings::load(&project, properties)?;
    let mut rules = Rules::default();
    for path in &request.rules {
        let source = Source::read(path)?;
        rules.add(&source.text).map_err(|it| source.message(it))?;
    }
    // A file that is named twice has its modules once.
    let mut seen = BTreeSet::new();
    let paths = request
        .files
        .iter()
        .filter(|it| seen.insert(it.canonicalize().unwrap_or((**it).clone())));
    let sources: Vec<_> = paths.map(|it| Source::read(it)).collect::<Result<_, _>>()?;

    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for (number, source) in sources.iter().enumerate() {
        match filters::File::parse(&source.text) {
            Ok(file) => files.push(file),
            Err(problem) => problems.push((number, problem)),
        }
    }
    let analysed = match problems.is_empty() {
        true => filters::analyse(&files, &rules, request.all_pairs, settings.interference),
        false => Err(problems),
    };
    let join_points = match analysed {
        Ok(join_points) => join_points,
        Err(problems) => {
            let more = problems.len().saturating_sub(PROBLEMS_SHOWN);
            for (number, problem) in problems.into_iter().take(PROBLEMS_SHOWN) {
                terminal::tell(&sources[number].message(problem));
            }
            if more > 0 {
                terminal::tell(&Message::note(format!("{more} more errors are not shown")));
            }
            return Ok(Exit::WrongInput);
        }
    };

    let mut draft = Draft::new(&project.module, &Run::default());
    let mut section = Section::default();
    for join_point in &join_points {
        section.add(shared(join_point, &sources), &join_point.finding, |order| {
            constraints(join_point, order)
        });
    }
    draft.set_interference(section.finish());
    let ignored = BTreeMap::from_iter(settings.ignores.iter().map(|it| (it.id, it.reason.clone())));
    let (report, _) = draft.finish(0, &ignored);
    let texts = SourceTexts::from_iter(
        sources
            .iter()
            .map(|it| (it.path.as_str(), it.text.as_str())),
    );
    if let Some(folder) = request.output {
        let output = crate::shelf::claim(folder)?;
        reporting::write_reports(
            &Project { output, ..project },
            &report,
            "Composition Filters",
            &texts,
        )?;
    }
    terminal::show(&match &report.interference {
        Some(section) if !request.json => console::interference::listing(section, &texts),
        _ => String::from_utf8_lossy(&report.to_json()).into_owned(),
    });
    Ok(Exit::Done)
}

fn shared(join_point: &JoinPoint, sources: &[Source]) -> Shared {
    let class = join_point.class.as_deref().unwrap_or("*");
    let name = match join_point.direction {
        Direction::Input => format!("{class}.{}", join_point.selector),
        Direction::Output => format!("{} from {class}", join_point.selector),
    };
    let advice = Vec::from_iter(join_point.modules.iter().map(|it| wire::SharedAdvice {
        id: Id::of("filter-module", &[&it.full_name, &it.name]),
        name: it.name.clone(),
        kind: None,
        class: wire::AdviceClass::Invasive,
        at: sources[it.at.0].place(it.at.1),
        origin: Origin::Main,
    }));
    // Pairs have no class to tell them apart.
    let pair = join_point
        .modules
        .iter()
        .filter(|_| join_point.class.is_none());
    let key = Vec::from_iter(
        [name.as_str()]
            .into_iter()
            .chain(pair.map(|it| it.name.as_str())),
    );
    Shared {
        id: Id::of("filtered-join-point", &key),
        at: advice[0].at.clone(),
        origin: Origin::Main,
        name,
        advice,
    }
}

fn constraints(join_point: &JoinPoint, order: &[usize]) -> String {
    let name = |it: usize| &join_point.modules[it].full_name;
    let pairs = order.windows(2).filter(|it| name(it[0]) != name(it[1]));
    let all = String::from_iter(pairs.map(|it| format!(" pre({}, {});", name(it[0]), name(it[1]))));
    format!("`constraints{all}` to a superimposition")
}
