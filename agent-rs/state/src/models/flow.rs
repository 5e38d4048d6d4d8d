//! The ways in which labels can flow through a method that has no probes.

/// The first three and `Components` are the agent's own; the rest have names that models use.
/// docs/state.md says what each does. The order is that of the constants in `PickglassModel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Flow {
    /// The method is the project's, and takes its labels itself.
    Direct,
    /// The receiver is one of the project's lambdas or method references.
    Lambda,
    /// The caller has no taint probes.
    Opaque,
    /// A record's generated `equals`, `hashCode` or `toString`.
    Components,
    Summary,
    Absorb,
    Ignore,
    Value,
    First,
    Pure,
    Either,
    Inspect,
    Store,
    Update,
    Truncate,
    Forward,
    Arguments,
    Async,
    Await,
    Check,
    Subject,
    Verify,
    Fail,
    Stream,
    Stage,
    Each,
    Collect,
    ArrayCopy,
    Fill,
    Size,
    Add,
    AddFirst,
    Insert,
    Set,
    AddAll,
    Put,
    Compute,
    Element,
    PeekFirst,
    PeekLast,
    TakeFirst,
    TakeLast,
    Remove,
    Search,
    Clear,
    Reorder,
    Wrap,
    View,
    Keys,
    Iterate,
    Next,
    EntryKey,
    EntryValue,
    Copy,
    Of,
    OfPairs,
}

impl Flow {
    /// The names that a model may use.
    pub fn names() -> &'static [&'static str] {
        &<Self as strum::VariantNames>::VARIANTS[Self::Summary as usize..]
    }

    pub(crate) fn changes_first_operand(self) -> bool {
        use Flow::*;
        matches!(
            self,
            Absorb
                | Inspect
                | Store
                | Update
                | Truncate
                | Fill
                | Add
                | AddFirst
                | Insert
                | Set
                | AddAll
                | Put
                | Compute
                | TakeFirst
                | TakeLast
                | Remove
                | Clear
                | Reorder
        )
    }

    /// Whether it belongs to an assertion, which is known by the class that a call names.
    pub(crate) fn is_assertion(self) -> bool {
        matches!(
            self,
            Self::Check | Self::Subject | Self::Verify | Self::Fail
        )
    }
}

/// How much of what is inside its operands a check looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Reads {
    #[default]
    All,
    /// An unknown part, so all of it counts as approximate.
    Some,
    Size,
    Nothing,
}

/// Where an assertion takes its message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum MessageAt {
    First,
    Last,
}

impl Reads {
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;
}

impl MessageAt {
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;
}
