//! Refuses the `ref` that can never end.

use super::Library;
use crate::contract::Action;
use crate::fault::{Fault, Result};

pub fn check(library: &mut Library, at: usize) -> Result<()> {
    let contract = &library.contracts[at];
    let Some((first, _)) = contract.refs().next() else {
        return Ok(());
    };
    let ending = can_end(library, |_| true);
    if !ending[at] {
        let endless = contract.refs().find(|it| !ending[library.target(it.1)]);
        let line = contract.steps[endless.map_or(first, |it| it.0)].line;
        let title = format!(
            "the recursion through this `ref` has no bound: `{}` can never end",
            contract.name
        );
        return Err(Fault::new(line, title)
            .with_help("put the `ref` in an `opt`, or in an operand of an `alt`"));
    }

    let is_silent = |action: &Action| !matches!(action, Action::Call(_) | Action::Guard { .. });
    let silent = can_end(library, is_silent);
    let refs = |of: usize| {
        let steps = reached(library, of, &silent, is_silent);
        let refs = library.contracts[of].refs().filter(move |it| steps[it.0]);
        refs.map(|(step, used)| (step, library.target(used)))
    };
    for (step, other) in refs(at) {
        let (mut pending, mut seen) = (vec![other], vec![false; library.contracts.len()]);
        while let Some(next) = pending.pop() {
            if !std::mem::replace(&mut seen[next], true) {
                pending.extend(refs(next).map(|it| it.1));
            }
        }
        if seen[at] {
            let title =
                "the recursion through this `ref` has no bound: no call or guard comes before it";
            return Err(Fault::new(contract.steps[step].line, title));
        }
    }
    Ok(())
}

/// For each contract, whether a path of steps that all `pass` leads to its end.
fn can_end(library: &Library, pass: impl Fn(&Action) -> bool + Copy) -> Vec<bool> {
    let mut ending = vec![false; library.contracts.len()];
    loop {
        let known = ending.clone();
        for at in (0..ending.len()).filter(|&it| !known[it]) {
            ending[at] = reached(library, at, &ending, pass).last() == Some(&true);
        }
        if ending == known {
            return ending;
        }
    }
}

fn reached(
    library: &Library,
    at: usize,
    ending: &[bool],
    pass: impl Fn(&Action) -> bool,
) -> Vec<bool> {
    let contract = &library.contracts[at];
    let (mut seen, mut pending) = (vec![false; contract.steps.len()], vec![0]);
    while let Some(step) = pending.pop() {
        let action = &contract.steps[step].action;
        let goes_on = match action {
            Action::Ref(used) => ending[library.target(used)],
            _ => pass(action),
        };
        if !std::mem::replace(&mut seen[step], true) && goes_on {
            pending.extend(contract.passes(step));
        }
    }
    seen
}
