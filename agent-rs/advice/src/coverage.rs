//! What the analysis is told, and what it finds.

use pickglass_program::idioms::CallSite;
use pickglass_program::{AdviceKind, MethodId};
use pickglass_record::{Assertion, Chain, PointId};

/// Whose a class is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Measured,
    Test,
    /// The project's, but left out by the settings.
    Excluded,
    Library,
}

/// What Spring makes of the beans that the project declares. Names are internal ones.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub chains: Vec<Chain>,
    /// The aspects among them.
    pub aspects: Vec<String>,
    pub failures: Vec<Failure>,
}

/// Spring could not read a class, or resolve the pointcut of one of its methods.
#[derive(Clone, Debug)]
pub struct Failure {
    pub class: String,
    pub method: Option<String>,
    pub reason: String,
}

#[derive(Debug, Default)]
pub struct Coverage {
    pub applications: Vec<Application>,
    pub unmatched: Vec<Unmatched>,
    /// The keys of the project's advice that applies somewhere.
    pub matched: Vec<String>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    /// The package's path and the file's name.
    pub file: String,
    /// 0 if it is not known.
    pub line: u32,
}

/// Advice as one concrete aspect has it, or an interceptor.
#[derive(Clone, Debug)]
pub struct Advice {
    /// Names it in source terms.
    pub key: String,
    pub name: String,
    /// The internal name of the concrete aspect, or of the interceptor's class.
    pub aspect: String,
    pub kind: AdviceKind,
    pub at: Spot,
    pub standing: Standing,
    /// `None` if its class is not in the program.
    pub method: Option<MethodId>,
}

#[derive(Clone, Debug)]
pub struct JoinPoint {
    /// As AspectJ's weaver writes it, such as `method-call(void shop.Order.pay(int))`.
    pub name: String,
    /// The member that it is in: its key, and its name for display.
    pub member: (String, String),
    pub at: Spot,
    pub standing: Standing,
    pub signature: Signature,
}

/// What a join point takes and gives.
#[derive(Clone, Debug)]
pub struct Signature {
    pub declaring: String,
    pub name: String,
    /// A method's, whatever the join point: a read of a field takes nothing and gives its value.
    pub descriptor: String,
}

/// How advice comes to run at a join point.
#[derive(Clone, Debug)]
pub enum Attachment {
    Woven(CallSite),
    /// The link at this depth of a proxy's chain.
    Proxied(usize),
}

/// A test that decides at run time whether advice applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Residue {
    Woven(pickglass_program::idioms::Residue),
    /// Spring does not say what it tests.
    Dynamic,
}

/// One advice at one join point.
#[derive(Clone, Debug)]
pub struct Application {
    pub advice: Advice,
    pub join_point: JoinPoint,
    /// Names the join point in source terms.
    pub join_point_key: String,
    pub attachment: Attachment,
    /// Its place, from 1, in the order in which the join point's advice begins to run.
    pub order: u32,
    /// Sorted.
    pub residues: Vec<Residue>,
    /// The points that show it ran.
    pub points: Vec<PointId>,
    pub declined: bool,
    pub proceeded: bool,
    /// Whether around advice was seen to end without proceeding.
    pub skipped: bool,
    /// Sorted by call site.
    pub bypasses: Vec<Bypass>,
    pub branches: Vec<Branch>,
}

impl Application {
    pub fn is_proxied(&self) -> bool {
        matches!(self.attachment, Attachment::Proxied(_))
    }
}

#[derive(Clone, Debug)]
pub struct Bypass {
    pub from: Assertion,
    pub points: Vec<PointId>,
}

/// One way out of a decision in advice, or one of its `catch` clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch {
    pub line: u32,
    /// Where it leads. `None` for a `catch`.
    pub to: Option<u32>,
    pub taken: bool,
}

#[derive(Clone, Debug)]
pub struct Unmatched {
    pub advice: Advice,
    /// The names nearest to those that its pointcut asks for.
    pub nearest: Vec<String>,
    /// Why, if the fault is not in the pointcut's names.
    pub reason: Option<String>,
}

/// A method of the program that is not measured in full.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub method: MethodId,
    pub reason: String,
}
