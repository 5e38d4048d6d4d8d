//! One diagram: its rows as they are drawn, and the steps by which a monitor follows it.

use pickglass_record::{Spot, SpotKind};

use crate::java::Java;
use crate::policy::Policy;

#[derive(Clone, Debug, Default)]
pub struct Contract {
    pub name: String,
    /// As in a place.
    pub file: String,
    /// The title's.
    pub line: u32,
    pub is_always: bool,
    /// The parameters come first, drawn or not.
    pub lifelines: Vec<Lifeline>,
    /// The lifelines that are drawn, from left to right.
    pub columns: Vec<usize>,
    pub rows: Vec<Row>,
    pub(crate) parameters: usize,
    pub(crate) imports: Vec<Java>,
    pub(crate) goals: Vec<Goal>,
    pub(crate) policies: Vec<NamedPolicy>,
    /// The last is [`Action::End`].
    pub(crate) steps: Vec<Step>,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) loops: usize,
}

#[derive(Clone, Debug)]
pub struct Lifeline {
    pub name: String,
    /// As it is written. It need name a class only if the lifeline is called or read.
    pub type_name: String,
    pub(crate) line: u32,
    pub(crate) is_actor: bool,
    /// Whether a creation or a value binds it, so that no call can.
    pub(crate) is_given: bool,
}

/// One end of an arrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The diagram's edge.
    Outside,
    Lifeline(usize),
}

#[derive(Clone, Debug)]
pub struct Row {
    pub line: u32,
    pub kind: RowKind,
    pub from: End,
    pub to: End,
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Call,
    Creation,
    Return,
    Binding,
    /// Variables, or a monitoring block.
    Note,
    Ref,
    Loop,
    Opt,
    Alt,
    Else,
    End,
}

impl RowKind {
    /// Whether it opens an operand.
    pub fn is_fragment(self) -> bool {
        matches!(self, Self::Loop | Self::Opt | Self::Alt | Self::Else)
    }
}

/// The values that the tests should give to `cover` under one name.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub line: u32,
    pub name: String,
    pub values: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct NamedPolicy {
    pub line: u32,
    pub name: String,
    pub policy: Policy,
}

/// A piece of the contract's script, which steps refer to by its position.
#[derive(Clone, Debug)]
pub(crate) enum Piece {
    /// Declares variables, and opens their scope.
    Variables(Java),
    /// Closes the innermost scope.
    EndOfScope,
    Block(Java),
    Guard(Java),
    Value(Java),
    /// Expressions between commas.
    Arguments(Java),
    /// The variable to assign.
    Store(Java),
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub line: u32,
    /// The policy that the diagram chooses here. Otherwise it inherits one.
    pub policy: Option<String>,
    pub action: Action,
}

/// A monitor waits at a call, a return, a close and a choice, and runs through the rest.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Call(Call),
    Return(Return),
    /// The end of a call that has no return arrow. A later message may come before it.
    Close,
    Run(usize),
    Bind {
        lifeline: usize,
        piece: usize,
    },
    /// Frees a lifeline that an operand declares.
    Unbind(usize),
    Ref(Ref),
    Guard {
        piece: usize,
        otherwise: usize,
    },
    /// The next event decides whether to go on.
    Choice {
        otherwise: usize,
    },
    /// A loop starts.
    Begin(usize),
    Limit {
        counter: usize,
        most: u32,
        otherwise: usize,
    },
    /// A choice, once the loop has had its least number of rounds.
    Again {
        counter: usize,
        least: u32,
        otherwise: usize,
    },
    /// A round starts.
    Round(usize),
    /// A loop ends.
    Leave {
        counter: usize,
        may_be_empty: bool,
    },
    Operand {
        is_skipped: bool,
    },
    Jump(usize),
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub receiver: usize,
    /// `<init>` for a creation.
    pub method: String,
    pub arguments: Vec<Value>,
    /// Whether `..` ends the arguments.
    pub takes_more: bool,
    pub is_direct: bool,
    /// Whether no call of the diagram runs around it.
    pub is_root: bool,
}

impl Call {
    pub fn is_creation(&self) -> bool {
        self.method == "<init>"
    }

    pub fn takes(&self, count: usize) -> bool {
        count == self.arguments.len() || self.takes_more && count > self.arguments.len()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Return {
    /// The step of the call that it answers.
    pub call: usize,
    pub value: Value,
    /// The exception's type, as it is written.
    pub throws: Option<String>,
}

/// What becomes of an argument or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Any,
    Equals(usize),
    Store(usize),
    /// Binds a lifeline.
    Bind(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Ref {
    pub contract: String,
    /// For each argument, the lifeline that it names, if that is all it does.
    pub arguments: Vec<Option<usize>>,
    pub piece: Option<usize>,
    pub covered: Vec<usize>,
    /// The policy that the other diagram inherits, where the `ref` names one.
    pub policy: Option<String>,
    pub context: Option<String>,
    pub is_root: bool,
}

impl Step {
    /// What it covers, if anything.
    pub fn spot(&self) -> Option<Spot> {
        let kind = match self.action {
            Action::Call(_) | Action::Return(_) | Action::Ref(_) => SpotKind::Message,
            Action::Round(_) | Action::Operand { is_skipped: false } => SpotKind::Operand,
            Action::Leave {
                may_be_empty: true, ..
            }
            | Action::Operand { is_skipped: true } => SpotKind::Skipped,
            _ => return None,
        };
        Some(Spot {
            line: self.line,
            kind,
        })
    }

    /// Where it can go other than to the next step.
    pub fn otherwise(&self) -> Option<usize> {
        match self.action {
            Action::Guard { otherwise, .. }
            | Action::Choice { otherwise }
            | Action::Limit { otherwise, .. }
            | Action::Again { otherwise, .. } => Some(otherwise),
            _ => None,
        }
    }
}

impl Contract {
    /// The lifelines that a `ref` or a deployment's further arguments bind, in that order.
    pub(crate) fn positions(&self) -> impl Iterator<Item = usize> {
        let columns = self.columns.iter().copied();
        columns.filter(|&it| it >= self.parameters && !self.lifelines[it].is_actor)
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = (usize, &Call)> {
        let steps = self.steps.iter().enumerate();
        steps.filter_map(|(at, step)| match &step.action {
            Action::Call(call) => Some((at, call)),
            _ => None,
        })
    }

    pub(crate) fn refs(&self) -> impl Iterator<Item = (usize, &Ref)> {
        let steps = self.steps.iter().enumerate();
        steps.filter_map(|(at, step)| match &step.action {
            Action::Ref(used) => Some((at, used)),
            _ => None,
        })
    }

    /// The steps that may follow one, whatever the guards and counters are.
    pub(crate) fn successors(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let step = &self.steps[at];
        let (next, other) = match step.action {
            Action::End => (None, None),
            Action::Jump(to) => (Some(to), None),
            _ => (Some(at + 1), step.otherwise()),
        };
        next.into_iter().chain(other)
    }

    /// As [`Self::successors`], but each loop has one round at most, and none only if it may.
    pub(crate) fn passes(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let step = &self.steps[at];
        let (next, other) = match step.action {
            Action::End => (None, None),
            Action::Jump(to) if to > at => (Some(to), None),
            Action::Limit { .. } | Action::Again { least: 1.., .. } => (Some(at + 1), None),
            _ => (Some(at + 1), step.otherwise()),
        };
        next.into_iter().chain(other)
    }

    pub fn row(&self, line: u32) -> Option<&Row> {
        let at = self.rows.binary_search_by_key(&line, |row| row.line);
        at.ok().map(|at| &self.rows[at])
    }

    /// A line's message or fragment, in the notation and without styling.
    pub fn spell(&self, line: u32) -> String {
        let Some(row) = self.row(line) else {
            return String::new();
        };
        let name = |end| match end {
            End::Outside => "[",
            End::Lifeline(it) => self.lifelines[it].name.as_str(),
        };
        let (from, to) = (name(row.from), name(row.to));
        let (head, separator) = match row.kind {
            RowKind::Call | RowKind::Creation if row.from == End::Outside => {
                (format!("[-> {to}"), " : ")
            }
            RowKind::Call | RowKind::Creation => (format!("{from} -> {to}"), " : "),
            RowKind::Return if row.to == End::Outside => (format!("[<-- {from}"), " : "),
            RowKind::Return | RowKind::Binding => (format!("{from} --> {to}"), " : "),
            kind => (format!("{kind:?}").to_lowercase(), " "),
        };
        match row.label.as_str() {
            "" => head,
            label => format!("{head}{separator}{label}"),
        }
    }
}
