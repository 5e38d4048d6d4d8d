//! Merges every sighting of advice at a join point, and finds the advice that has none.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_program::{AdviceKind, ClassIndex, MethodId, Program, Shape};
use pickglass_record::{Assertion, Event, PointId, Run};

use crate::aspects::Aspects;
use crate::branches::Branches;
use crate::marks::{Mark, Marks};
use crate::nearest::nearest;
use crate::{
    Advice, Application, Attachment, Bypass, Coverage, Declared, JoinPoint, Problem, Residue,
    Standing, Unmatched, proxied, woven,
};

/// One call to advice in woven code, or one link of a chain. The weaver copies code, and beans
/// share methods, so an application may have many.
pub struct Sighting {
    pub advice: Advice,
    pub join_point: JoinPoint,
    pub attachment: Attachment,
    pub residues: Vec<Residue>,
    pub marks: Vec<Mark>,
    pub bypasses: Vec<(Assertion, PointId)>,
}

/// `program` has the project's classes, and the aspects that they [name](crate::named_aspects).
/// `declared` is `None` for a project without Spring AOP.
pub fn measure(
    program: &Program,
    run: &Run,
    standing: &dyn Fn(&str) -> Standing,
    declared: Option<&Declared>,
) -> Coverage {
    let mut aspects = Aspects::new(program, standing);
    let marks = Marks::new(program, run);
    let mut coverage = Coverage::default();
    let mut sightings = woven::sightings(&mut aspects, &marks, &mut coverage.problems);
    let chains = declared.map_or(&[][..], |it| &it.chains);
    sightings.extend(proxied::sightings(
        &mut aspects,
        &marks,
        &run.chains,
        chains,
    ));

    let applied: BTreeSet<_> = sightings.iter().map(|it| it.advice.key.clone()).collect();
    let is_stray = |method: MethodId| {
        // Only the weaver can call advice in code style. Any test can call the other kind.
        let is_weavers = program[method].info.name().starts_with("ajc$")
            || run.jvms.iter().any(|jvm| jvm.weaver.is_some());
        is_weavers && marks.strays.contains(&method)
    };
    let own = |class: &ClassIndex| {
        program.is_primary(*class) && standing(program[*class].file.name()) == Standing::Measured
    };
    let classes: Vec<_> = program.classes().filter(own).collect();
    for &class in &classes {
        let aspect = program[class].file;
        if !program[class].is_aspect || aspect.access().is_abstract() {
            continue;
        }
        for (method, kind) in aspects.all_of(class) {
            let advice = aspects.advice(aspect.name(), method, kind);
            match applied.contains(&advice.key) || is_stray(method) {
                true => coverage.matched.push(advice.key),
                false => {
                    let idle = Idle {
                        class,
                        method,
                        advice,
                    };
                    idle.explain(&mut aspects, &classes, run, declared, &mut coverage);
                }
            }
        }
    }

    sightings.retain(|it| match it.advice.standing {
        Standing::Measured => it.join_point.standing != Standing::Excluded,
        Standing::Library => it.join_point.standing == Standing::Measured,
        Standing::Test | Standing::Excluded => false,
    });
    coverage.applications = applications(&aspects, &marks, sightings, &mut coverage.problems);
    (coverage.problems).retain(|it| aspects.standing_of(it.method) == Standing::Measured);
    coverage.problems.sort();
    coverage.problems.dedup();
    coverage
}

/// Advice that applies nowhere.
struct Idle {
    class: ClassIndex,
    method: MethodId,
    advice: Advice,
}

impl Idle {
    /// Lists it as unmatched, or as unmeasured if its pointcut cannot be resolved.
    fn explain(
        self,
        aspects: &mut Aspects,
        classes: &[ClassIndex],
        run: &Run,
        declared: Option<&Declared>,
        coverage: &mut Coverage,
    ) {
        let Self {
            class,
            method,
            advice,
        } = self;
        let program = aspects.program;
        let aspect = program[class].file.name();
        let pointcut = aspects.pointcut(aspect, method);
        let spring = declared.filter(|_| !program[class].is_woven);
        let refusal = spring.iter().flat_map(|it| &it.failures).find(|failure| {
            failure.class == aspect
                && (failure.method.as_deref()).is_none_or(|it| it == program[method].info.name())
        });
        let fault = refusal.map(|it| &it.reason).or(pointcut.as_ref().err());
        if let Some(fault) = fault {
            // The weaver's messages begin with their severity.
            let cause = (fault.trim_start_matches("error ")).trim_start_matches("warning ");
            let reason = format!("its pointcut cannot be resolved: {cause}");
            coverage.problems.push(Problem { method, reason });
            // A type that is gone is what a rename leaves, and the nearest names help with that.
            if !fault.contains("invalidAbsoluteTypeName") {
                return;
            }
        }
        let mut links = run.chains.iter().flat_map(|chain| &chain.links);
        let reason = match spring {
            _ if program[class].is_woven || fault.is_some() => None,
            None => Some("neither ajc, the load-time weaver nor Spring AOP applies its aspect"),
            Some(it)
                if it.aspects.iter().any(|it| it == aspect)
                    || links.any(|it| it.aspect == aspect) =>
            {
                None
            }
            Some(_) => Some("its aspect is not declared as a bean, and no test's proxy had it"),
        };
        let others = classes.iter().copied().filter(|it| !program[*it].is_aspect);
        let others: Vec<_> = others.collect();
        coverage.unmatched.push(Unmatched {
            advice,
            nearest: (pointcut.iter().filter(|_| reason.is_none()))
                .flat_map(|pointcut| nearest(program, &others, pointcut))
                .collect(),
            reason: reason.map(str::to_owned),
        });
    }
}

fn applications(
    aspects: &Aspects,
    marks: &Marks,
    sightings: Vec<Sighting>,
    problems: &mut Vec<Problem>,
) -> Vec<Application> {
    let program = aspects.program;
    // By member, name and line; and there, each advice in the order in which it was first seen.
    let mut shadows: BTreeMap<_, BTreeMap<u32, Vec<Sighting>>> = BTreeMap::new();
    for sighting in sightings {
        let JoinPoint {
            member, name, at, ..
        } = &sighting.join_point;
        let lines = shadows.entry((member.0.clone(), name.clone())).or_default();
        let known = lines.entry(at.line).or_default();
        match known
            .iter_mut()
            .find(|it| it.advice.key == sighting.advice.key)
        {
            Some(first) => {
                first.residues.extend(sighting.residues);
                first.marks.extend(sighting.marks);
                first.bypasses.extend(sighting.bypasses);
            }
            None => known.push(sighting),
        }
    }

    let mut branches = Branches::default();
    let mut applications = Vec::new();
    for ((member, name), lines) in shadows {
        for (rank, sightings) in lines.into_values().enumerate() {
            for (order, sighting) in (1..).zip(sightings) {
                let key = format!("{member} {name} {rank}");
                let own = (sighting.advice.method).filter(|&it| {
                    matches!(program[it].shape, Shape::Advice(_))
                        && aspects.standing_of(it) == Standing::Measured
                });
                let found = own.map(|method| branches.of(program, marks, method, &sighting.marks));
                if let Some(method) = own.filter(|&it| branches.are_moved(program, it)) {
                    let reason = "it is under around advice itself, so its branches are not told apart by join point".to_owned();
                    problems.push(Problem { method, reason });
                }
                applications.push(Application {
                    branches: found.unwrap_or_default(),
                    ..application(sighting, key, order)
                });
            }
        }
    }
    applications
}

fn application(sighting: Sighting, join_point_key: String, order: u32) -> Application {
    let Sighting {
        advice,
        join_point,
        attachment,
        mut residues,
        marks,
        bypasses,
    } = sighting;
    let saw = |wanted| marks.iter().any(|(event, _)| *event == wanted);
    let ran = marks.iter().filter(|(event, _)| *event == Event::Ran);
    let points: BTreeSet<_> = ran.map(|(_, point)| *point).collect();
    let (is_around, proceeded) = (advice.kind == AdviceKind::Around, saw(Event::Proceeded));
    let mut by_site: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (from, point) in bypasses {
        by_site.entry(from).or_default().insert(point);
    }
    residues.sort_unstable();
    residues.dedup();
    Application {
        declined: saw(Event::Declined),
        proceeded: is_around && proceeded,
        // Advice that hands the call to another thread ends without proceeding every time.
        skipped: is_around
            && !points.is_empty()
            && (!proceeded || saw(Event::Skipped) && !saw(Event::ProceededElsewhere)),
        points: points.into_iter().collect(),
        bypasses: (by_site.into_iter())
            .map(|(from, points)| Bypass {
                from,
                points: points.into_iter().collect(),
            })
            .collect(),
        branches: Vec::new(),
        advice,
        join_point,
        join_point_key,
        attachment,
        order,
        residues,
    }
}
