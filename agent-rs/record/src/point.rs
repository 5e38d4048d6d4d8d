//! What a hit means. The order of fields and variants here is part of the stored format.

use serde::{Deserialize, Serialize};

/// One distinct content of a class file. In a [`Run`](crate::Run), an index into `classes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassId(pub u32);

/// In a [`Run`](crate::Run), an index into `assertions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AssertionId(pub u32);

/// In a [`Run`](crate::Run), an index into `crossings`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CrossingId(pub u32);

/// In a [`Run`](crate::Run), an index into `points`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PointId(pub u32);

/// One instruction of a class, as the agent got it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Site {
    pub class: ClassId,
    /// The method's index in the class file.
    pub method: u16,
    /// The instruction's index in the decoded code, not its offset.
    pub instruction: u32,
}

/// Something that happened at least once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Point {
    /// The instructions `start.instruction..end` began to run.
    Stretch { start: Site, end: u32 },
    /// A branch went from this instruction to that one.
    Jump { from: Site, to: u32 },
    /// A read saw the value that this definition left.
    Pair { definition: Definition, used: Site },
    /// An output ran. `depth` is the least call depth in one harvest; the outermost frame with
    /// probes has 1.
    Executed { output: Site, depth: u8 },
    /// An output's value reached an assertion: if `approximate`, by way of a coarse summary.
    Checked {
        output: Site,
        by: AssertionId,
        approximate: bool,
    },
    /// An output's value went where taint cannot follow it.
    Lost { output: Site, why: Loss },
    /// Advice did something, or was kept from it.
    Crossed(CrossingId),
}

/// Why taint could not follow a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Loss {
    /// `state.max-label-memory` was reached.
    Memory,
    /// It passed through a method that is too large for probes, or in `state.exclude`.
    Unprobed,
    /// One test put it into more new arrays and library objects than are followed.
    Repetition,
}

/// Where the value of a state variable came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Definition {
    /// Nothing has been written yet.
    Default,
    Write(Site),
    /// The variable has more writers than a shadow can number.
    Unnumbered,
}

impl Point {
    /// The same point with other class ids, or `None` if `renumber` does not know one of them.
    pub fn renumbered(self, renumber: impl Fn(ClassId) -> Option<ClassId>) -> Option<Self> {
        let moved = |site: Site| renumber(site.class).map(|class| Site { class, ..site });
        Some(match self {
            Self::Stretch { start, end } => Self::Stretch {
                start: moved(start)?,
                end,
            },
            Self::Jump { from, to } => Self::Jump {
                from: moved(from)?,
                to,
            },
            Self::Pair { definition, used } => Self::Pair {
                definition: match definition {
                    Definition::Write(site) => Definition::Write(moved(site)?),
                    other => other,
                },
                used: moved(used)?,
            },
            Self::Executed { output, depth } => Self::Executed {
                output: moved(output)?,
                depth,
            },
            Self::Checked {
                output,
                by,
                approximate,
            } => Self::Checked {
                output: moved(output)?,
                by,
                approximate,
            },
            Self::Lost { output, why } => Self::Lost {
                output: moved(output)?,
                why,
            },
            Self::Crossed(_) => self,
        })
    }
}
