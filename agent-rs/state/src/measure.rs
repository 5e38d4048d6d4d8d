//! Adds up what happened to each copy of each output.

use pickglass_classfile::InstructionIndex;
use pickglass_program::{ClassIndex, MethodId, Program};
use pickglass_record::{Loss, Point, Run, Unmeasured, Unprobed};
use rustc_hash::FxHashMap;

use crate::outputs::{Statement, statements};
use crate::{ANALYSIS, Check, Execution, Output, Owner, StateCoverage, Status};

#[derive(Default)]
struct Evidence {
    checks: Vec<Check>,
    executions: Vec<Execution>,
    losses: Vec<(Owner, Loss)>,
}

/// The program's first classes must be the run's, in the run's order.
pub fn measure(program: &Program, run: &Run) -> StateCoverage {
    let statements = statements(program);
    let evidence = evidence(program, run, &statements);
    let unprobed = run.unprobed(ANALYSIS);
    let untouched = (run.unmeasured.iter())
        .find(|it| it.analysis == ANALYSIS && it.reason.starts_with(Unmeasured::UNTOUCHED))
        .map(|it| {
            let class = it.class.replace('/', ".");
            format!("its value may have passed through {class}, which has no room for any probe")
        });
    let judged = statements.into_iter().zip(evidence).map(|(each, found)| {
        let obstacle = obstacle(program, &unprobed, &each)
            .or_else(|| untouched.clone().filter(|_| !found.executions.is_empty()));
        judge(each, found, obstacle)
    });
    let mut outputs: Vec<_> = judged.collect();
    let place = |output: &Output| (&program[output.at.member].file, output.at.line);
    outputs.sort_by(|a, b| (place(a), &a.key).cmp(&(place(b), &b.key)));
    StateCoverage { outputs }
}

/// For each statement, in their order.
fn evidence(program: &Program, run: &Run, statements: &[Statement]) -> Vec<Evidence> {
    let mut by_site: FxHashMap<(MethodId, InstructionIndex), Vec<usize>> = FxHashMap::default();
    for (index, statement) in statements.iter().enumerate() {
        for &site in &statement.sites {
            by_site.entry(site).or_default().push(index);
        }
    }
    let concerned = |point: &Point| {
        let (Point::Executed { output, .. }
        | Point::Checked { output, .. }
        | Point::Lost { output, .. }) = point
        else {
            return None;
        };
        let method = program.method_at(ClassIndex(output.class.0), output.method)?;
        by_site.get(&(method, InstructionIndex(output.instruction)))
    };
    let by_point: Vec<_> = run.points.iter().map(concerned).collect();

    let tests = run.tests.iter().map(|test| &test.hits);
    let containers = run.containers.iter().map(|container| &container.hits);
    let owners =
        ((0..).map(Owner::Test).zip(tests)).chain((0..).map(Owner::Container).zip(containers));
    let mut all: Vec<_> = statements.iter().map(|_| Evidence::default()).collect();
    for (owner, hits) in owners {
        for hit in hits.iter().map(|hit| hit.0 as usize) {
            for &index in by_point[hit].into_iter().flatten() {
                all[index].add(owner, run.points[hit]);
            }
        }
    }
    all
}

impl Evidence {
    fn add(&mut self, owner: Owner, point: Point) {
        match point {
            Point::Executed { depth, .. } => self.executions.push(Execution { owner, depth }),
            Point::Checked {
                by, approximate, ..
            } => self.checks.push(Check {
                owner,
                by,
                approximate,
            }),
            Point::Lost { why, .. } => self.losses.push((owner, why)),
            Point::Stretch { .. } | Point::Jump { .. } | Point::Pair { .. } | Point::Crossed(_) => {
            }
        }
    }
}

/// One copy without probes is enough, as it may be the one that a test checked.
fn obstacle(program: &Program, unprobed: &Unprobed, statement: &Statement) -> Option<String> {
    statement.sites.iter().find_map(|&(method, _)| {
        let method = &program[method];
        let class = program[method.class].file.name();
        let reason = unprobed.reason(class, method.info.name(), method.info.descriptor());
        reason.or_else(|| method.problem.clone())
    })
}

fn judge(statement: Statement, evidence: Evidence, obstacle: Option<String>) -> Output {
    // Of each group the first is kept: an exact check, and the least depth.
    let mut checked_by = evidence.checks;
    checked_by.sort_unstable();
    checked_by.dedup_by_key(|check| (check.owner, check.by));
    let mut executed_by = evidence.executions;
    executed_by.sort_unstable();
    executed_by.dedup_by_key(|execution| execution.owner);
    let mut lost_by: Vec<_> = evidence.losses.iter().map(|&(owner, _)| owner).collect();
    lost_by.dedup();

    let is_checked = !checked_by.is_empty();
    let loss = evidence.losses.iter().map(|&(_, why)| why).min();
    let reason = obstacle.or_else(|| loss.map(|why| explain(why).to_owned()));
    let status = match &reason {
        _ if is_checked => Status::Checked,
        Some(_) => Status::Unmeasured,
        None if executed_by.is_empty() => Status::Unexecuted,
        None => Status::Unchecked,
    };
    Output {
        key: statement.key,
        kind: statement.kind,
        name: statement.name,
        at: statement.at,
        status,
        approximate: is_checked && checked_by.iter().all(|check| check.approximate),
        checked_by,
        executed_by,
        lost_by,
        reason: reason.filter(|_| !is_checked),
    }
}

fn explain(loss: Loss) -> &'static str {
    match loss {
        Loss::Memory => "its value could not be followed within `state.max-label-memory`",
        Loss::Repetition => {
            "a test put its value into more new arrays and library objects than are followed"
        }
        Loss::Unprobed => {
            "its value passed through a method that is too large for probes or is in `state.exclude`"
        }
    }
}
