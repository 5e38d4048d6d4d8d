//! What the explorer is told, and what it finds. Advice goes by its position in its join point's list.

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many states one exploration may visit.
    pub max_states: usize,
    /// Without them, every order is run under every case, and no states are merged.
    pub shortcuts: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_states: 100_000,
            shortcuts: true,
        }
    }
}

/// What advice can do, after section 5.2 of the paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// It only observes.
    Spectative,
    /// It may end or repeat the join point, and changes no value.
    Regulative,
    /// It may change a value, or cannot be shown not to.
    Invasive,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    /// Whether declarations leave one order, or only orders that agree where others would not.
    pub is_ordered: bool,
    pub classes: Vec<Class>,
    pub cases: Vec<Case>,
    pub picture: Picture,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Commutes,
    Interferes(Box<Witness>),
    /// With the reason.
    Unknown(String),
}

/// The distinct results of all orders, under some values of the conditions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub conditions: Vec<(String, bool)>,
    pub outcomes: u32,
    pub is_exact: bool,
}

#[derive(Clone, Debug)]
pub struct Witness {
    pub conditions: Vec<(String, bool)>,
    /// Each has the advice of the highest precedence first.
    pub orders: [Vec<usize>; 2],
    pub difference: Difference,
}

#[derive(Clone, Debug)]
pub struct Difference {
    /// The value or the effect that differs.
    pub subject: String,
    /// What it is in each order.
    pub results: [String; 2],
    /// Inputs, by name, that meet the conditions and show the difference.
    pub values: Vec<(String, String)>,
    /// What `results` come to with those inputs.
    pub examples: [String; 2],
}

/// A labelled transition system. The first stage is its start, and every transition leads onwards.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub stages: Vec<Stage>,
    pub transitions: Vec<Transition>,
    /// False if it was too large, and only some paths are there.
    pub is_whole: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Stage {
    /// Present for a final state.
    pub result: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Transition {
    pub from: usize,
    pub to: usize,
    /// `None` where conditions get their values.
    pub advice: Option<usize>,
    pub conditions: Vec<(String, bool)>,
    /// Whether it lies on each of the witness's two paths.
    pub paths: [bool; 2],
}
