//! A switch on a string is a switch on its hash code, with `equals` tests in each case.

use pickglass_classfile::{Condition, Instruction, InstructionIndex, Literal, Relation, Switch};

use crate::idioms::reading::{Reading, indices};
use crate::idioms::steps::{Action, Steps};
use crate::idioms::{Edge, Outcome};

pub fn filter(reading: &mut Reading, steps: &Steps) {
    for pair in steps.0.windows(2) {
        let (hash, at) = (pair[0], pair[1].at);
        if let Instruction::Switch(switch) = &reading.code[at]
            && matches!(hash.action, Action::Call(method)
                if (method.owner, method.name) == ("java/lang/String", "hashCode"))
        {
            javac(reading, steps, hash.at, at, switch);
            ecj(reading, steps, at, switch);
        }
    }
}

/// The tests only set a local, which starts at -1, and a second switch on that is the author's.
fn javac(
    reading: &mut Reading,
    steps: &Steps,
    hash: InstructionIndex,
    at: InstructionIndex,
    switch: &Switch,
) -> Option<()> {
    let position = reading.loaded_slot(switch.default)?;
    let second = reading.get(switch.default.next())?;
    let earlier = steps
        .before(hash)
        .iter()
        .rfind(|step| step.action != Action::Branch(Condition::Null));
    let mut set_up = indices(earlier.map_or(InstructionIndex(0), |step| step.at)..hash);
    let start = set_up.rfind(|&each| {
        reading.code[each] == Instruction::Push(Literal::Int(-1))
            && reading.stored_slot(each.next()) == Some(position)
    })?;
    matches!(second, Instruction::Switch(_))
        .then(|| reading.mark_range(start..switch.default.max(at)))
}

/// The tests jump straight to the author's cases, and all stand on the line of the switch.
fn ecj(reading: &mut Reading, steps: &Steps, at: InstructionIndex, switch: &Switch) -> Option<()> {
    let edge = |from, to| Edge { from, to };
    let mut outcomes: Vec<(InstructionIndex, Outcome)> = Vec::new();
    outcomes.push((switch.default, vec![edge(at, switch.default)]));
    let mut tests = Vec::new();
    for pair in steps.from(at.next()).chunks_exact(2) {
        let (equals, test) = (pair[0], pair[1]);
        let is_test = equals.action.calls("equals")
            && test.action == Action::Branch(Condition::Zero(Relation::NotEqual))
            && !indices(at.next()..test.at).any(|each| reading.starts_line(each));
        let Some(case) = reading.code[test.at].targets().next().filter(|_| is_test) else {
            break;
        };
        match outcomes.iter_mut().find(|(target, _)| *target == case) {
            Some((_, edges)) => edges.push(edge(test.at, case)),
            None => outcomes.push((case, vec![edge(test.at, case)])),
        }
        let failed = test.at.next();
        if failed == switch.default || matches!(reading.get(failed), Some(Instruction::Goto(_))) {
            outcomes[0].1.push(edge(test.at, failed));
        }
        tests.push(test.at);
    }
    let last = *tests.last()?;
    if switch
        .cases
        .iter()
        .all(|&(_, case)| case == switch.default || case < last)
    {
        reading.mark_range(at.next()..last.next());
        reading.mark_glue_after(last);
        let outcomes = outcomes.into_iter().map(|(_, edges)| edges);
        reading.found.outcomes.insert(at, outcomes.collect());
    }
    Some(())
}
