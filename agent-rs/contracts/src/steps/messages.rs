//! Calls, creations, returns, value bindings and `ref`.

use super::Builder;
use super::activations::{Activation, is_return};
use crate::contract::{Action, Call, End, Piece, Ref, Return, RowKind, Value};
use crate::fault::{Fault, Result};
use crate::java;
use crate::notation::Arrow;
use crate::notation::label::{self, Pattern};

impl Builder<'_> {
    pub(super) fn arrow(&mut self, arrow: &Arrow) -> Result<()> {
        let (from, to) = (self.end(&arrow.from)?, self.end(&arrow.to)?);
        let is_announced = matches!(to, End::Lifeline(it) if self.announced.contains(&it));
        if is_return(arrow) && !is_announced {
            let Some(at) = self.answered(from, to) else {
                let (from, to) = (self.name(from), self.name(to));
                let help = "a dotted arrow is a return, and a call is `->`; a call made in a fragment returns in it";
                return Err(Fault::new(
                    self.line,
                    format!("no call from {to} to {from} runs here"),
                )
                .with_help(help));
            };
            return self.answer(at, &arrow.label);
        }
        let End::Lifeline(receiver) = to else {
            return Err(Fault::new(self.line, "only a return can leave the diagram"));
        };
        let depth = self.depth_of_sender(from, self.next - 1);
        if let Some(expression) = label::binding(&arrow.label) {
            self.close_to(depth.filter(|&it| it > 0).unwrap_or(self.running.len()))?;
            self.draw(RowKind::Binding, from, to, &arrow.label);
            self.announced.retain(|it| *it != receiver);
            self.meet(receiver, true);
            let piece = self.piece(Piece::Value(self.java(expression)));
            self.add(Action::Bind {
                lifeline: receiver,
                piece,
            });
            return Ok(());
        }
        let Some(depth) = depth else {
            let title = format!(
                "{} sends this message, but no call on it runs here",
                self.name(from)
            );
            return Err(
                Fault::new(self.line, title).with_help("draw the call that it is answering first")
            );
        };
        self.close_to(depth)?;
        if depth == 0 && from != End::Outside && self.has_returned(from) {
            let title = format!(
                "{} sends this message after its call has ended",
                self.name(from)
            );
            let help = "to leave early, put the return in one operand of an `alt`, and the rest in the other";
            return Err(Fault::new(self.line, title).with_help(help));
        }
        self.call(arrow, from, receiver, is_announced)
    }

    /// Whether a return has left the diagram from this lifeline.
    fn has_returned(&self, from: End) -> bool {
        let mut rows = self.contract.rows.iter();
        rows.any(|it| it.kind == RowKind::Return && it.from == from && it.to == End::Outside)
    }

    fn call(
        &mut self,
        arrow: &Arrow,
        sender: End,
        receiver: usize,
        is_announced: bool,
    ) -> Result<()> {
        let read = label::call(&arrow.label, self.line)?;
        let creates = read.creates || arrow.creates || is_announced;
        if !creates && !java::is_identifier(read.method) {
            let title = "a call needs the name of its method, as in `a -> b : method(..)`";
            return Err(Fault::new(self.line, title).on(read.method));
        }
        self.announced.retain(|it| *it != receiver);
        self.meet(receiver, creates);
        let kind = if creates {
            RowKind::Creation
        } else {
            RowKind::Call
        };
        self.draw(kind, sender, End::Lifeline(receiver), &arrow.label);
        let call = Call {
            receiver,
            method: if creates { "<init>" } else { read.method }.to_owned(),
            arguments: read.arguments.iter().map(|it| self.value(*it)).collect(),
            takes_more: read.takes_more,
            is_direct: read.is_direct,
            is_root: self.running.is_empty(),
        };
        let step = self.add(Action::Call(call));
        if arrow.deactivates
            && let Some(own) = self.running.last_mut()
        {
            own.is_marked = false;
        }
        let is_marked = arrow.activates || self.activates_all;
        self.running.push(Activation {
            sender,
            receiver,
            step,
            is_marked,
        });
        Ok(())
    }

    /// PlantUML's `return` answers the latest call that has a bar, or else the latest of all.
    pub(super) fn return_latest(&mut self, label: &str) -> Result<()> {
        let marked = self.running.iter().rposition(|it| it.is_marked);
        match marked.or(self.running.len().checked_sub(1)) {
            Some(at) => self.answer(at, label),
            None => Err(Fault::new(self.line, "no call runs here that could return")),
        }
    }

    fn answer(&mut self, at: usize, label: &str) -> Result<()> {
        self.check_floor(at)?;
        self.close_to(at + 1)?;
        let call = self.running.remove(at);
        let read = label::result(label, self.line)?;
        self.draw(
            RowKind::Return,
            End::Lifeline(call.receiver),
            call.sender,
            label,
        );
        let (value, throws) = (self.value(read.value), read.throws.map(str::to_owned));
        self.add(Action::Return(Return {
            call: call.step,
            value,
            throws,
        }));
        Ok(())
    }

    fn value(&mut self, pattern: Pattern) -> Value {
        match pattern {
            Pattern::Any => Value::Any,
            Pattern::Equals(text) => Value::Equals(self.piece(Piece::Value(self.java(text)))),
            Pattern::Store(name) => match self.find(name) {
                Some(lifeline) => {
                    self.meet(lifeline, true);
                    Value::Bind(lifeline)
                }
                None => Value::Store(self.piece(Piece::Store(self.java(name)))),
            },
        }
    }

    pub(super) fn reference(&mut self, over: &[String], label: &str) -> Result<()> {
        let read = label::reference(label, self.line)?;
        let covered = over
            .iter()
            .map(|name| self.column(name))
            .collect::<Result<Vec<_>>>()?;
        self.close_to(self.depth_needed(self.next - 1))?;
        let columns = || {
            self.contract
                .columns
                .iter()
                .copied()
                .filter(|it| covered.contains(it))
        };
        let [from, to] = [columns().next(), columns().next_back()]
            .map(|it| it.map_or(End::Outside, End::Lifeline));
        self.draw(RowKind::Ref, from, to, label);
        covered.iter().for_each(|it| self.meet(*it, false));
        let arguments = Vec::from_iter(
            java::split(read.arguments, ",")
                .iter()
                .map(|it| self.find(it)),
        );
        let piece = (!arguments.is_empty())
            .then(|| self.piece(Piece::Arguments(self.java(read.arguments))));
        self.add(Action::Ref(Ref {
            contract: read.contract.to_owned(),
            arguments,
            piece,
            covered,
            policy: read.policy.map(str::to_owned),
            context: read.context.map(str::to_owned),
            is_root: self.running.is_empty(),
        }));
        Ok(())
    }
}
