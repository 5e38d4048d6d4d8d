//! `loop`, `opt` and `alt`.
//!
//! ```text
//!        Begin                                  Guard or Choice -> next
//! head:  Limit -> out                           Operand, its steps, Jump -> out
//!        Guard -> out                    next:  the next operand, or
//!        Again -> out                           Operand (skipped)
//!        Round, the steps, Jump -> head  out:
//! out:   Leave
//! ```

use super::Builder;
use crate::contract::{Action, End, Piece, RowKind};
use crate::fault::{Fault, Result};
use crate::limits::MAX_NESTING;
use crate::notation::{Fragment, Statement, label};

/// A target that is not known yet.
const LATER: usize = usize::MAX;

impl Builder<'_> {
    pub(super) fn fragment(&mut self, fragment: Fragment, label: &str) -> Result<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let title = format!("fragments are nested more than {MAX_NESTING} deep");
            return Err(Fault::new(self.line, title));
        }
        // Guards are read once the calls that the fragment does not need have ended.
        let starts = self.operand_starts(fragment)?;
        let needed = starts.iter().map(|&at| self.depth_needed(at)).max();
        self.close_to(needed.unwrap_or_default())?;
        match fragment {
            Fragment::Loop => self.repetition(label)?,
            Fragment::Opt => self.alternatives(RowKind::Opt, label)?,
            Fragment::Alt => self.alternatives(RowKind::Alt, label)?,
        }
        self.line = self.statements[self.next].0;
        self.next += 1;
        self.draw(RowKind::End, End::Outside, End::Outside, "");
        self.nesting -= 1;
        Ok(())
    }

    /// The first statement of each operand of the fragment that has just opened.
    fn operand_starts(&self, fragment: Fragment) -> Result<Vec<usize>> {
        let (mut starts, mut depth) = (vec![self.next], 0);
        for (at, (line, statement)) in self.statements.iter().enumerate().skip(self.next) {
            match statement {
                Statement::Open(..) => depth += 1,
                Statement::End if depth == 0 => return Ok(starts),
                Statement::End => depth -= 1,
                Statement::Else(_) if depth > 0 => {}
                Statement::Else(_) if fragment == Fragment::Alt => starts.push(at + 1),
                Statement::Else(_) => {
                    return Err(Fault::new(*line, "only an `alt` can have an `else`"));
                }
                _ => {}
            }
        }
        Err(Fault::new(self.line, "this fragment has no `end`"))
    }

    fn repetition(&mut self, label: &str) -> Result<()> {
        let (line, counter, otherwise) = (self.line, self.contract.loops, LATER);
        self.contract.loops += 1;
        self.draw(RowKind::Loop, End::Outside, End::Outside, label);
        let (bounds, rest) = label::bounds(label, line)?;
        let (least, most) = bounds.unwrap_or_default();
        let head = self.add(Action::Begin(counter)) + 1;
        if let Some(most) = most {
            self.add(Action::Limit {
                counter,
                most,
                otherwise,
            });
        }
        let guard = label::guard(rest).map(|guard| self.guard(guard));
        if guard.is_none() || bounds.is_some() {
            self.add(Action::Again {
                counter,
                least,
                otherwise,
            });
        }
        let round = self.add(Action::Round(counter));
        let floor = std::mem::replace(&mut self.floor, self.running.len());
        self.operand()?;
        self.close_to(self.floor)?;
        (self.floor, self.line) = (floor, line);
        self.add(Action::Jump(head));
        (head..round).for_each(|test| self.aim(test));
        self.add(Action::Leave {
            counter,
            may_be_empty: least == 0,
        });
        Ok(())
    }

    fn alternatives(&mut self, kind: RowKind, first: &str) -> Result<()> {
        let (line, running) = (self.line, self.running.clone());
        let (mut kind, mut label) = (kind, first);
        // Each operand's last step, and how many of the calls around the fragment it leaves running.
        let mut ends = Vec::new();
        let can_skip = loop {
            self.draw(kind, End::Outside, End::Outside, label);
            let is_last = self.operand_starts(Fragment::Alt)?.len() == 1;
            let test = match label::guard(label) {
                Some(guard) => Some(self.guard(guard)),
                None if is_last && kind == RowKind::Else => None,
                None => Some(self.add(Action::Choice { otherwise: LATER })),
            };
            self.add(Action::Operand { is_skipped: false });
            self.operand()?;
            let kept = self
                .running
                .iter()
                .zip(&running)
                .take_while(|(now, was)| now.step == was.step)
                .count();
            self.close_to(kept)?;
            ends.push((self.add(Action::Jump(LATER)), kept));
            test.inspect(|test| self.aim(*test));
            self.running.clone_from(&running);
            let (else_line, Statement::Else(next)) = &self.statements[self.next] else {
                break test.is_some();
            };
            (self.line, kind, label) = (*else_line, RowKind::Else, next);
            self.next += 1;
        };
        self.line = line;
        if can_skip {
            self.add(Action::Operand { is_skipped: true });
            ends.push((self.add(Action::Jump(LATER)), running.len()));
        }
        // A call that ends in one operand ends in all. Each joins this run of closes where it must.
        let fewest = ends.iter().map(|it| it.1).min().unwrap_or_default();
        for depth in (fewest..=running.len()).rev() {
            self.close_to(depth)?;
            ends.iter()
                .filter(|it| it.1 == depth)
                .for_each(|it| self.aim(it.0));
        }
        Ok(())
    }

    fn guard(&mut self, text: &str) -> usize {
        let piece = self.piece(Piece::Guard(self.java(text)));
        self.add(Action::Guard {
            piece,
            otherwise: LATER,
        })
    }

    /// Makes the next step the target of an earlier one.
    fn aim(&mut self, step: usize) {
        let here = self.contract.steps.len();
        if let Action::Guard {
            otherwise: target, ..
        }
        | Action::Choice { otherwise: target }
        | Action::Limit {
            otherwise: target, ..
        }
        | Action::Again {
            otherwise: target, ..
        }
        | Action::Jump(target) = &mut self.contract.steps[step].action
        {
            *target = here;
        }
    }
}
