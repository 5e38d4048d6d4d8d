//! The results.

use pickglass_program::{MethodId, Owner, Position};
use pickglass_record::PointId;

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub associations: Vec<Association>,
    pub unmeasured_variables: Vec<UnmeasuredVariable>,
    /// Each with the reason. Those in the run, and those with a `problem`, are not repeated.
    pub unmeasured_methods: Vec<(MethodId, String)>,
}

#[derive(Clone, Debug)]
pub struct Association {
    /// Names it by variable, members and ranks within them, so that no edit elsewhere changes it.
    pub key: String,
    /// Such as `kettle.Kettle.size`.
    pub variable: String,
    pub kind: Kind,
    /// For a default value, the variable's declaration.
    pub definition: Position,
    pub used: Position,
    /// False for a pair that ran although the analysis did not foresee it.
    pub predicted: bool,
    /// Empty if it was missed.
    pub points: Vec<PointId>,
}

/// The paper's five kinds, from section III.C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Class,
    Observation,
    Activation,
    Aspect,
    MultiAspect,
}

impl Kind {
    pub(crate) fn of(definition: Owner, used: Owner) -> Self {
        match (definition, used) {
            (Owner::Class, Owner::Class) => Kind::Class,
            (Owner::Class, Owner::Aspect(_)) => Kind::Observation,
            (Owner::Aspect(_), Owner::Class) => Kind::Activation,
            _ if definition == used => Kind::Aspect,
            _ => Kind::MultiAspect,
        }
    }
}

/// A variable none of whose associations is listed.
#[derive(Clone, Debug)]
pub struct UnmeasuredVariable {
    pub key: String,
    /// With dots.
    pub class: String,
    pub name: String,
    pub declaration: Position,
    /// The methods that read or write it.
    pub methods: Vec<MethodId>,
    pub reason: String,
}
