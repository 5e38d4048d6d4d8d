//! Refuses the choice that the next event cannot decide. A monitor runs monitoring blocks as it
//! goes, so it cannot follow two operands at once.

use super::Library;
use crate::contract::{Action, Call, Contract};
use crate::fault::{Fault, Result};

pub fn check(library: &mut Library, at: usize) -> Result<()> {
    let library = &*library;
    let contract = &library.contracts[at];
    for (at, step) in contract.steps.iter().enumerate() {
        let otherwise = match step.action {
            Action::Choice { otherwise } => otherwise,
            Action::Again {
                least, otherwise, ..
            } => match contract.steps[at - 1].action {
                Action::Guard { .. } => continue,
                Action::Limit { most, .. } if most == least => continue,
                _ => otherwise,
            },
            _ => continue,
        };
        let others = firsts(contract, otherwise);
        for own in firsts(contract, at + 1)
            .into_iter()
            .filter(|it| (at..otherwise).contains(it))
        {
            if let Some(&other) = others
                .iter()
                .find(|&&it| it != own && are_alike(library, contract, own, it))
            {
                let [own, other] = [own, other].map(|it| contract.steps[it].line);
                let title =
                    format!("nothing tells the message of line {own} from that of line {other}");
                let help = "give this fragment a guard, or draw the message once, before it";
                return Err(Fault::new(step.line, title).with_help(help));
            }
        }
    }
    Ok(())
}

/// The messages that may come first from a step on.
fn firsts(contract: &Contract, from: usize) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), vec![from]);
    let mut seen = vec![false; contract.steps.len()];
    while let Some(at) = pending.pop() {
        match contract.steps[at].action {
            _ if std::mem::replace(&mut seen[at], true) => {}
            Action::Call(_) | Action::Return(_) | Action::Ref(_) => found.push(at),
            // What follows a loop that must run is not first.
            Action::Begin(_) if must_run(contract, at) => {
                let round =
                    (at..).find(|&it| matches!(contract.steps[it].action, Action::Round(_)));
                pending.extend(round);
            }
            _ => pending.extend(contract.successors(at)),
        }
    }
    found
}

fn must_run(contract: &Contract, begin: usize) -> bool {
    let mut head = contract.steps[begin + 1..].iter().map(|it| &it.action);
    matches!(
        head.find(|it| !matches!(it, Action::Limit { .. })),
        Some(Action::Again { least: 1.., .. })
    )
}

fn are_alike(library: &Library, contract: &Contract, one: usize, other: usize) -> bool {
    match (&contract.steps[one].action, &contract.steps[other].action) {
        (Action::Return(one), Action::Return(other)) => {
            (one.call, &one.throws) == (other.call, &other.throws)
        }
        (Action::Ref(one), Action::Ref(other)) if one.contract == other.contract => {
            (&one.covered, &one.arguments) == (&other.covered, &other.arguments)
        }
        (one, other) => {
            let others = first_calls(library, contract, other);
            first_calls(library, contract, one)
                .into_iter()
                .any(|(to, one)| {
                    others.iter().any(|(also_to, other)| {
                        (to, &one.method) == (*also_to, &other.method)
                            && (one.takes(other.arguments.len())
                                || other.takes(one.arguments.len()))
                    })
                })
        }
    }
}

/// A call, or those that a `ref` may start with, each with the lifeline of `contract` that receives it.
fn first_calls<'a>(
    library: &'a Library,
    contract: &Contract,
    action: &'a Action,
) -> Vec<(usize, &'a Call)> {
    match action {
        Action::Call(call) => vec![(call.receiver, call)],
        Action::Ref(used) => {
            let (other, ties) = (
                &library.contracts[library.target(used)],
                library.ties(contract, used),
            );
            let call = |at: usize| match &other.steps[at].action {
                Action::Call(call) => Some((ties[call.receiver]?, call)),
                _ => None,
            };
            firsts(other, 0).into_iter().filter_map(call).collect()
        }
        _ => Vec::new(),
    }
}
