//! Runs advice coverage, and hands its results to the report with places and tests.

use pickglass_advice::{self as advice, ANALYSIS, Spot, Standing};
use pickglass_classfile::ClassFile;
use pickglass_program::idioms::Residue as Woven;
use pickglass_program::{AdviceKind, Program, SourceText};
use pickglass_record::Run;
use pickglass_report::wire::{self, ApplicationStatus, Mechanism, Origin, Place, Residue};
use pickglass_report::{AdviceFindings, Draft, Id};

use super::aspects::Surroundings;
use super::gaps::{Gaps, source_of};
use super::modules::Modules;
use crate::Project;
use crate::sources::Sources;

/// How many lines above its body a method's name is looked for.
const LONGEST_HEAD: u32 = 20;

/// The sections that rest on the map of advice.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) coverage: bool,
    pub(super) interference: Option<(&'a Project, pickglass_interference::Options)>,
}

/// `measured` are the classes that the other analyses have.
pub(super) fn add(
    draft: &mut Draft,
    run: &Run,
    measured: &[ClassFile<'_>],
    surroundings: &Surroundings,
    places: &Places<'_>,
    wanted: Wanted<'_>,
) {
    let bytes = measured.iter().map(ClassFile::bytes);
    let bytes = bytes.chain(surroundings.classes.iter().map(Vec::as_slice));
    let files: Vec<_> = bytes.filter_map(|it| ClassFile::parse(it).ok()).collect();
    let program = Program::new(&files, places);
    let standing = |name: &str| places.modules.standing(name);
    let mut coverage = advice::measure(&program, run, &standing, surroundings.declared.as_ref());

    let gaps = Gaps {
        program: &program,
        sources: places.main,
    };
    for problem in &coverage.problems {
        draft.add_gap(gaps.of_method(ANALYSIS, problem.method, &problem.reason));
    }
    for failure in surroundings.declared.iter().flat_map(|it| &it.failures) {
        let class = program.class_named(&failure.class);
        if standing(&failure.class) == Standing::Measured
            && class.is_none_or(|it| !program[it].is_aspect)
        {
            let reason = format!(
                "Spring cannot match pointcuts against it: {}",
                failure.reason
            );
            draft.add_gap(gaps.of_class(ANALYSIS, &failure.class, &reason));
        }
    }
    if coverage.applications.is_empty()
        && coverage.unmatched.is_empty()
        && coverage.matched.is_empty()
        && coverage.problems.is_empty()
    {
        return;
    }
    coverage
        .applications
        .iter_mut()
        .for_each(|it| places.move_to_declaration(it));
    if let Some((project, options)) = wanted.interference {
        let found = super::interference::section(
            &program,
            &coverage.applications,
            project,
            places,
            options,
        );
        draft.set_interference(found);
    }
    if !wanted.coverage {
        return;
    }
    let applications = coverage.applications.into_iter();
    let unmatched = coverage.unmatched.into_iter().map(|it| wire::Unmatched {
        advice: places.advice(it.advice),
        nearest: it.nearest,
        reason: it.reason,
        ignored: None,
    });
    let section = wire::AdviceSection {
        applications: applications
            .map(|it| application(it, draft, places))
            .collect(),
        unmatched: unmatched.collect(),
    };
    let matched = coverage.matched.iter().map(|key| advice_id(key)).collect();
    draft.set_advice(AdviceFindings { section, matched });
}

fn advice_id(key: &str) -> Id {
    Id::of("advice", &[key])
}

fn application(
    found: advice::Application,
    draft: &Draft,
    places: &Places<'_>,
) -> wire::Application {
    let (tests, containers) = draft.hitters(&found.points);
    let bypasses = found.bypasses.iter().map(|bypass| {
        let (tests, containers) = draft.hitters(&bypass.points);
        let standing = places.modules.standing(&bypass.from.class);
        let spot = Spot {
            file: source_of(&bypass.from),
            line: bypass.from.line.unwrap_or(0),
        };
        wire::Bypass {
            at: places.place(&spot),
            origin: origin(standing),
            tests,
            containers,
        }
    });
    wire::Application {
        id: Id::of("application", &[&found.advice.key, &found.join_point_key]),
        by: match found.is_proxied() {
            true => Mechanism::Proxy,
            false => Mechanism::Weaving,
        },
        order: found.order,
        residues: found.residues.iter().copied().map(residue).collect(),
        status: match () {
            () if !found.points.is_empty() => ApplicationStatus::Ran,
            () if found.declined => ApplicationStatus::Declined,
            () if !found.bypasses.is_empty() => ApplicationStatus::Bypassed,
            () => ApplicationStatus::Unreached,
        },
        tests,
        containers,
        around: (found.advice.kind == AdviceKind::Around).then_some(wire::Around {
            proceeded: found.proceeded,
            skipped: found.skipped,
        }),
        branches: (found.branches.iter())
            .map(|&advice::Branch { line, to, taken }| wire::Branch { line, to, taken })
            .collect(),
        bypasses: bypasses.collect(),
        ignored: None,
        join_point: wire::JoinPoint {
            id: Id::of("join-point", &[&found.join_point_key]),
            at: places.place(&found.join_point.at),
            origin: origin(found.join_point.standing),
            name: found.join_point.name,
            within: found.join_point.member.1,
        },
        advice: places.advice(found.advice),
    }
}

fn residue(residue: advice::Residue) -> Residue {
    match residue {
        advice::Residue::Woven(Woven::Type) => Residue::Type,
        advice::Residue::Woven(Woven::Annotation) => Residue::Annotation,
        advice::Residue::Woven(Woven::If) => Residue::If,
        advice::Residue::Woven(Woven::Flow) => Residue::Cflow,
        advice::Residue::Woven(Woven::PerClause) => Residue::PerClause,
        advice::Residue::Dynamic => Residue::Dynamic,
    }
}

pub(super) fn origin(standing: Standing) -> Origin {
    match standing {
        Standing::Measured | Standing::Excluded => Origin::Main,
        Standing::Test => Origin::Test,
        Standing::Library => Origin::Library,
    }
}

/// Advice applies in main and test code alike.
pub(super) struct Places<'a> {
    pub(super) modules: &'a Modules<'a>,
    pub(super) main: &'a Sources<'a>,
    pub(super) tests: &'a Sources<'a>,
}

impl Places<'_> {
    fn move_to_declaration(&self, found: &mut advice::Application) {
        if found.is_proxied() {
            let declared = self.declaration(
                &found.join_point.at,
                &found.join_point.member.1,
                &found.join_point.name,
            );
            if found.advice.at == found.join_point.at {
                found.advice.at.clone_from(&declared);
            }
            found.join_point.at = declared;
        }
    }

    pub(super) fn place(&self, spot: &Spot) -> Place {
        match self.main.get(&spot.file) {
            Some(_) => self.main.place(&spot.file, spot.line),
            None => self.tests.place(&spot.file, spot.line),
        }
    }

    /// Where a method is declared. javac gives only the first line of its body, if it has one.
    /// If not, the parameters in `signature` choose among overloads.
    fn declaration(&self, body: &Spot, method: &str, signature: &str) -> Spot {
        let head = format!(" {}(", method.rsplit('.').next().unwrap_or(method));
        let text = self.text(&body.file).unwrap_or_default();
        let lines = (1..).zip(text.lines());
        let heads = lines.filter_map(|(number, line)| Some((number, line.split_once(&head)?.1)));
        let line = match body.line {
            0 => heads.min_by_key(|(_, rest)| mismatches(signature, rest)),
            last => heads
                .filter(|(line, _)| (*line..line + LONGEST_HEAD).contains(&last))
                .last(),
        };
        Spot {
            file: body.file.clone(),
            line: line.map_or(body.line, |(number, _)| number),
        }
    }

    pub(super) fn advice(&self, found: advice::Advice) -> wire::Advice {
        wire::Advice {
            id: advice_id(&found.key),
            kind: match found.kind {
                AdviceKind::Before => wire::AdviceKind::Before,
                AdviceKind::After => wire::AdviceKind::After,
                AdviceKind::AfterReturning => wire::AdviceKind::AfterReturning,
                AdviceKind::AfterThrowing => wire::AdviceKind::AfterThrowing,
                AdviceKind::Around => wire::AdviceKind::Around,
            },
            at: self.place(&self.declaration(&found.at, &found.name, "")),
            origin: origin(found.standing),
            name: found.name,
        }
    }
}

/// How far the text after a declaration's bracket is from the parameters of a join point's name.
fn mismatches(signature: &str, written: &str) -> usize {
    let parameters = signature
        .rsplit('(')
        .next()
        .unwrap_or_default()
        .trim_end_matches(')');
    let types = Vec::from_iter(parameters.split(',').filter(|it| !it.is_empty()));
    let simple = |it: &&str| {
        it.rsplit(['.', '$', ' '])
            .next()
            .unwrap_or_default()
            .replace("[]", "")
    };
    let missing = types
        .iter()
        .map(simple)
        .filter(|it| !written.contains(it))
        .count();
    let commas = usize::from(!written.starts_with(')')) + written.matches(',').count();
    missing * 100 + commas.abs_diff(types.len())
}

impl SourceText for Places<'_> {
    fn text(&self, file: &str) -> Option<String> {
        self.main.text(file).or_else(|| self.tests.text(file))
    }
}

#[cfg(test)]
mod tests {
    use super::mismatches;

    #[test]
    fn an_overload_is_chosen_by_its_parameters() {
        let written = [
            ");",
            "Pageable page) throws Failure;",
            "Pageable page, int[] ids);",
        ];
        let names = ["()", "(org.data.Pageable)", "(org.data.Pageable, int[])"];
        for (own, parameters) in written.iter().zip(names) {
            let name = format!("method-execution(Page shop.Vets.findAll{parameters})");
            assert_eq!(
                written.iter().min_by_key(|it| mismatches(&name, it)),
                Some(own)
            );
        }
    }
}
