//! Which calls run at each point of a diagram. Return arrows are optional, so a call is also
//! closed by the first message that comes from one of the calls around it.

use super::Builder;
use crate::contract::{Action, End};
use crate::fault::{Fault, Result};
use crate::notation::{Arrow, Party, Statement, label};

#[derive(Clone, Copy, Debug)]
pub struct Activation {
    pub sender: End,
    pub receiver: usize,
    /// The call's step.
    pub step: usize,
    /// Whether the diagram gives it a bar, with `++` or `activate`.
    pub is_marked: bool,
}

pub fn is_return(arrow: &Arrow) -> bool {
    let is_other =
        arrow.creates || label::is_creation(&arrow.label) || label::binding(&arrow.label).is_some();
    (arrow.is_dotted || arrow.to == Party::Outside) && !is_other
}

impl Builder<'_> {
    /// Closes all but the outermost `depth` calls.
    pub(super) fn close_to(&mut self, depth: usize) -> Result<()> {
        self.check_floor(depth)?;
        while self.running.len() > depth {
            self.running.pop();
            self.add(Action::Close);
        }
        Ok(())
    }

    /// Closes the call that has just been drawn, if no message follows within it.
    pub(super) fn close_if_empty(&mut self) -> Result<()> {
        let is_latest = |call: &Activation| {
            self.contract.steps[call.step + 1..]
                .iter()
                .all(|it| matches!(it.action, Action::Jump(_) | Action::Unbind(_)))
        };
        let mut later = self.statements[self.next..].iter().map(|it| &it.1);
        let next = later.find(|it| {
            !matches!(
                it,
                Statement::Note(_) | Statement::Participant(_) | Statement::Activate(_)
            )
        });
        let is_over = matches!(
            next,
            None | Some(Statement::End | Statement::Else(_) | Statement::Deactivate(_))
        );
        match self.running.last().is_some_and(is_latest)
            && (is_over || self.depth_needed(self.next) < self.running.len())
        {
            true => self.close_to(self.running.len() - 1),
            false => Ok(()),
        }
    }

    pub(super) fn check_floor(&self, depth: usize) -> Result<()> {
        if depth >= self.floor {
            return Ok(());
        }
        let call = self.contract.steps[self.running[depth].step].line;
        let title = format!("the call of line {call} began before this loop, and cannot end in it");
        Err(Fault::new(self.line, title).with_help("move this message after the loop's `end`"))
    }

    /// How many calls run around a message that `sender` sends in statement `at`. `None` if the
    /// sender has no call running, and is not who made the outermost.
    pub(super) fn depth_of_sender(&self, sender: End, at: usize) -> Option<usize> {
        let End::Lifeline(lifeline) = sender else {
            return Some(0);
        };
        let mut own = (0..self.running.len())
            .rev()
            .filter(|&it| self.running[it].receiver == lifeline);
        let Some(mut found) = own.next() else {
            let is_caller = self
                .running
                .first()
                .is_none_or(|root| root.sender == sender);
            return is_caller.then_some(0);
        };
        // After a call on itself, or a callback, the sender is at work in two calls. Unless the
        // diagram says otherwise the message is the outer one's, which allows both readings.
        for outer in own {
            let inner = &self.running[found];
            if inner.is_marked || self.returns_later(inner, at) {
                break;
            }
            found = outer;
        }
        Some(found + 1)
    }

    /// Whether an arrow from statement `at` on answers this call.
    fn returns_later(&self, call: &Activation, at: usize) -> bool {
        let end = |party: &Party| match party {
            Party::Outside => Some(End::Outside),
            Party::Named(name) => self.find(name).map(End::Lifeline),
        };
        let (sender, receiver) = (Some(call.sender), Some(End::Lifeline(call.receiver)));
        let mut later_calls = 0;
        for (_, statement) in &self.statements[at..] {
            let Statement::Arrow(arrow) = statement else {
                continue;
            };
            let ends = (end(&arrow.from), end(&arrow.to));
            if is_return(arrow) && ends == (receiver, sender) {
                if later_calls == 0 {
                    return true;
                }
                later_calls -= 1;
            } else if !arrow.is_dotted && ends == (sender, receiver) {
                later_calls += 1;
            }
        }
        false
    }

    /// The position of the running call that a return from `from` to `to` answers.
    pub(super) fn answered(&self, from: End, to: End) -> Option<usize> {
        (self.running.iter()).rposition(|it| End::Lifeline(it.receiver) == from && it.sender == to)
    }

    /// How many of the running calls the first message from statement `at` on needs.
    pub(super) fn depth_needed(&self, at: usize) -> usize {
        let end = |party: &Party| match party {
            Party::Named(name) => self.find(name).map_or(End::Outside, End::Lifeline),
            Party::Outside => End::Outside,
        };
        let marked = self
            .running
            .iter()
            .rposition(|it| it.is_marked)
            .map(|it| it + 1);
        let least = marked.unwrap_or(self.running.len().min(1)).max(self.floor);
        let mut floor = self.floor;
        for (at, (_, statement)) in self.statements.iter().enumerate().skip(at) {
            let depth = match statement {
                Statement::Arrow(arrow) if is_return(arrow) => self
                    .answered(end(&arrow.from), end(&arrow.to))
                    .map(|it| it + 1),
                Statement::Arrow(arrow) => self.depth_of_sender(end(&arrow.from), at),
                Statement::Return(_) => marked.or(Some(self.running.len())),
                // Its messages come from within the outermost call.
                Statement::Ref { .. } => {
                    floor = floor.max(self.running.len().min(1));
                    continue;
                }
                _ => continue,
            };
            return depth.unwrap_or(least).max(floor);
        }
        least
    }

    pub(super) fn activate(&mut self, lifeline: usize) {
        if let Some(latest) = self.running.last_mut().filter(|it| it.receiver == lifeline) {
            latest.is_marked = true;
        }
    }

    /// Ends the latest bar, of this lifeline if one is named.
    pub(super) fn deactivate(&mut self, lifeline: Option<usize>) -> Result<()> {
        let is_own =
            |it: &Activation| it.is_marked && lifeline.is_none_or(|own| own == it.receiver);
        // A return arrow may have ended the call already, and left only its bar.
        let has_returned = matches!(self.contract.steps.last().map(|it| &it.action), Some(Action::Return(it))
            if matches!(&self.contract.steps[it.call].action, Action::Call(call) if lifeline.is_none_or(|own| own == call.receiver)));
        match self.running.iter().rposition(is_own) {
            Some(at) if !has_returned => self.close_to(at),
            _ => Ok(()),
        }
    }
}
