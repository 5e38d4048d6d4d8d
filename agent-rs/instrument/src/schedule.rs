//! Puts the snippets of a method's plans in the order in which they stand in the new code.

use pickglass_classfile::{Code, Instruction, InstructionIndex, Method};

use crate::outcome::Failure;
use crate::plan::Place;
use crate::{MethodPlan, Op};

/// Where a snippet stands among those of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// On the edge to this instruction from the given one.
    Trampoline(InstructionIndex),
    Before,
    /// On the edge from this `goto`, which needs no trampoline.
    Leaving,
    After,
    /// Moved here from the start of a handler that guards itself.
    Deferred,
}

#[derive(Clone, Copy)]
pub struct Scheduled<'plan> {
    pub at: InstructionIndex,
    pub phase: Phase,
    /// The position of its plan among the method's.
    pub plan: usize,
    pub ops: &'plan [Op],
}

#[derive(Default)]
pub struct Schedule<'plan> {
    pub entry: Vec<Scheduled<'plan>>,
    pub body: Vec<Scheduled<'plan>>,
    pub exit: Vec<Scheduled<'plan>>,
    /// The exit snippets too, since an exception is one way out.
    pub escape: Vec<Scheduled<'plan>>,
}

impl<'plan> Schedule<'plan> {
    pub fn new(method: &Method, code: &Code, plans: &[&'plan MethodPlan]) -> Result<Self, Failure> {
        let mut schedule = Schedule::default();
        let snippets = plans.iter().map(|plan| plan.snippets.len()).sum();
        schedule.body.reserve(snippets);
        for (position, plan) in plans.iter().enumerate() {
            for snippet in &plan.snippets {
                let ops = &plan.ops[snippet.ops.clone()];
                let added = schedule.add(method, code, snippet.place, position, ops);
                added.map_err(|why| Failure::invalid(position, why))?;
            }
        }
        let exits = schedule.exit.iter().map(|exit| Scheduled {
            at: InstructionIndex(0),
            ..*exit
        });
        schedule.escape.extend(exits);
        schedule.sort();
        if schedule.defer_out_of_handlers(code) {
            schedule.sort();
        }
        Ok(schedule)
    }

    fn add(
        &mut self,
        method: &Method,
        code: &Code,
        place: Place,
        plan: usize,
        ops: &'plan [Op],
    ) -> Result<(), &'static str> {
        let instruction = |at: InstructionIndex| {
            let found = code.instructions.get(at.as_usize());
            found.ok_or("a probe is past the end of the code")
        };
        let (list, at, phase) = match place {
            Place::Entry => (&mut self.entry, InstructionIndex(0), Phase::Before),
            Place::Exit if method.name() == "<init>" => {
                return Err("a constructor cannot have an exit probe");
            }
            Place::Exit | Place::Escape(_)
                if ops.iter().any(|op| matches!(op, Op::LoadLocal(..))) =>
            {
                return Err("an exit probe reads one of the method's own locals");
            }
            Place::Exit => (&mut self.exit, code.end(), Phase::After),
            Place::Escape(from) => {
                instruction(from).map(|_| (&mut self.escape, from, Phase::After))?
            }
            Place::Before(at) => instruction(at).map(|_| (&mut self.body, at, Phase::Before))?,
            Place::After(at) if instruction(at)?.falls_through() => {
                (&mut self.body, at, Phase::After)
            }
            Place::After(_) => return Err("a probe follows an instruction that never completes"),
            Place::Jump { from, to } => match instruction(from)? {
                jump if !jump.targets().any(|target| target == to) => {
                    return Err("a probe is on a jump that the code does not have");
                }
                Instruction::Goto(_) => (&mut self.body, from, Phase::Leaving),
                Instruction::Jsr(_) => return Err("a probe is on the jump of a jsr"),
                _ => (&mut self.body, to, Phase::Trampoline(from)),
            },
        };
        list.push(Scheduled {
            at,
            phase,
            plan,
            ops,
        });
        Ok(())
    }

    /// The sort is stable, so one plan's snippets for one place stay in the order of adding.
    fn sort(&mut self) {
        let key = |snippet: &Scheduled| {
            let nesting = match snippet.phase {
                Phase::After => usize::MAX - snippet.plan,
                _ => snippet.plan,
            };
            (snippet.at, snippet.phase, nesting)
        };
        self.body.sort_by_key(key);
        self.exit.sort_by_key(key);
        self.escape
            .sort_by_key(|snippet| std::cmp::Reverse(snippet.plan));
    }

    /// The handler of a `synchronized` block guards its own `monitorexit`, and javac's `finally`
    /// its own first store. A call placed there would loop for ever if it overflowed the stack,
    /// and HotSpot's first-tier compiler gives up on the method. Returns whether anything moved.
    fn defer_out_of_handlers(&mut self, code: &Code) -> bool {
        use Instruction::{Load, MonitorExit, Store};
        let mut moves = Vec::new();
        for handler in code
            .handlers
            .iter()
            .filter(|each| each.covers(each.handler))
        {
            let (start, end) = (handler.handler, handler.end);
            let first = self.body.partition_point(|snippet| snippet.at < start);
            let last = self.body.partition_point(|snippet| snippet.at < end);
            let is_plain = |each: &_| matches!(each, Load { .. } | Store { .. } | MonitorExit);
            let guarded = &code.instructions[start.as_usize()..end.as_usize()];
            if first == last || !guarded.iter().all(is_plain) || is_entered(code, start, end) {
                continue;
            }
            let movable = (first..last).filter(|&nth| self.body[nth].is_movable());
            moves.extend(movable.map(|nth| (nth, InstructionIndex(end.0 - 1))));
        }
        for &(nth, at) in &moves {
            self.body[nth].at = at;
            self.body[nth].phase = Phase::Deferred;
        }
        !moves.is_empty()
    }
}

/// Whether anything jumps into `start..end` other than at its start.
fn is_entered(code: &Code, start: InstructionIndex, end: InstructionIndex) -> bool {
    let jumps = code.instructions.iter().flat_map(Instruction::targets);
    let mut entries = jumps.chain(code.handlers.iter().map(|each| each.handler));
    entries.any(|target| start < target && target < end)
}

impl Scheduled<'_> {
    /// Whether it only passes constants to calls, and so sees nothing of the method's state.
    fn is_movable(&self) -> bool {
        let height = self.ops.iter().try_fold(0, |height: u16, op| match op {
            Op::Int(_) | Op::Null | Op::InvokeStatic(_) => {
                let effect = op.stack_effect()?;
                height
                    .checked_sub(effect.popped)?
                    .checked_add(effect.pushed)
            }
            _ => None,
        });
        matches!(self.phase, Phase::Before | Phase::After) && height == Some(0)
    }
}
