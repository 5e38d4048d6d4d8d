//! The results.

use pickglass_program::Position;
use pickglass_record::AssertionId;

#[derive(Clone, Debug, Default)]
pub struct StateCoverage {
    /// Sorted by file, line and key.
    pub outputs: Vec<Output>,
}

/// One of the paper's output-defining statements, with all the copies that were made of it.
#[derive(Clone, Debug)]
pub struct Output {
    /// Names it by member, field and rank within the member, so that no edit elsewhere changes it.
    pub key: String,
    pub kind: Kind,
    /// The field, the method or the constructor's class, such as `shop.Order.discount`.
    pub name: String,
    pub at: Position,
    pub status: Status,
    /// Whether it is checked, and every check rests on a coarse summary.
    pub approximate: bool,
    /// Sorted, with each owner's assertion once.
    pub checked_by: Vec<Check>,
    /// Sorted, with each owner once. An owner may check an output that another one executed.
    pub executed_by: Vec<Execution>,
    /// The owners for which its value went where taint cannot follow, sorted.
    pub lost_by: Vec<Owner>,
    /// Why it is unmeasured.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Field,
    Return,
    Constructor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Status {
    Checked,
    Unchecked,
    Unexecuted,
    Unmeasured,
}

/// An index into the run's `tests` or `containers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Owner {
    Test(u32),
    Container(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    pub owner: Owner,
    pub by: AssertionId,
    /// Whether the value got there only by way of a coarse summary.
    pub approximate: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Execution {
    pub owner: Owner,
    /// The least call depth at which the owner ran it.
    pub depth: u8,
}
