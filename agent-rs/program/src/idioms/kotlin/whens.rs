//! A `when` that covers every case gets an `else` that throws, and one on several strings is a
//! switch on the hash code, with an `equals` test for each.

use pickglass_classfile::{Condition, Instruction, InstructionIndex, Relation};

use crate::idioms::reading::Reading;
use crate::idioms::steps::{Action, Step, Steps};
use crate::idioms::{Edge, Outcome, destinations};

const UNMATCHED: &str = "kotlin/NoWhenBranchMatchedException";

pub fn filter(reading: &mut Reading, steps: &Steps) {
    for [earlier, step] in steps.0.array_windows() {
        if step.action == Action::Switch && earlier.action.calls("hashCode") {
            strings(reading, steps, step.at);
        }
    }
    let code = reading.code;
    for (at, _) in code.iter() {
        let ways = destinations(code, at);
        let is_else = |to: &&InstructionIndex| reading.named_class(**to) == Some(UNMATCHED);
        if let Some(&start) = ways.iter().find(is_else)
            && let Some(throw) = (steps.from(start).iter()).find(|it| it.action == Action::Throw)
        {
            reading.mark_range(start..throw.at.next());
            let cases = ways.into_iter().filter(|&to| to != start);
            let outcomes = cases.map(|to| vec![Edge { from: at, to }]);
            reading.found.outcomes.insert(at, outcomes.collect());
        }
    }
}

/// The tests follow the switch. Each that holds leads to its case, and all else to the default.
fn strings(reading: &mut Reading, steps: &Steps, at: InstructionIndex) {
    let code = reading.code;
    let Instruction::Switch(switch) = &code[at] else {
        return;
    };
    let past_jump = |to: InstructionIndex| match reading.get(to) {
        Some(Instruction::Goto(target)) => *target,
        _ => to,
    };
    let default = Edge {
        from: at,
        to: switch.default,
    };
    let mut outcomes: Vec<(InstructionIndex, Outcome)> = vec![(switch.default, vec![default])];
    let mut tests = Vec::new();
    for &(_, case) in switch
        .cases
        .iter()
        .filter(|(_, case)| *case != switch.default)
    {
        // Strings with one hash code are tested in a row.
        let mut start = case;
        while start != switch.default {
            let Some((equals, test, [holds, fails])) = test_at(reading, steps.from(start)) else {
                return;
            };
            let edge = Edge {
                from: test,
                to: holds,
            };
            match outcomes.iter_mut().find(|(to, _)| *to == past_jump(holds)) {
                Some((_, edges)) => edges.push(edge),
                None => outcomes.push((past_jump(holds), vec![edge])),
            }
            tests.push([equals, test]);
            if past_jump(fails) <= test {
                return;
            }
            start = past_jump(fails);
        }
    }
    tests.into_iter().flatten().for_each(|at| reading.mark(at));
    let outcomes = outcomes.into_iter().map(|(_, edges)| edges);
    reading.found.outcomes.insert(at, outcomes.collect());
}

/// The call and the branch, with the ways on if the strings are equal and if not.
fn test_at(
    reading: &Reading,
    steps: &[Step],
) -> Option<(InstructionIndex, InstructionIndex, [InstructionIndex; 2])> {
    let [equals, test, ..] = steps else {
        return None;
    };
    let (target, next) = (reading.code[test.at].targets().next()?, test.at.next());
    let ways = match test.action {
        Action::Branch(Condition::Zero(Relation::NotEqual)) => [target, next],
        Action::Branch(Condition::Zero(Relation::Equal)) => [next, target],
        _ => return None,
    };
    equals
        .action
        .calls("equals")
        .then_some((equals.at, test.at, ways))
}
