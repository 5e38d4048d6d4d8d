//! The sizes past which a contract is refused. `docs/limits.md` states them.

pub const MAX_FILE_BYTES: usize = 1 << 20;

/// Of one module. Each diagram knows the messages of all those that it leads to.
pub const MAX_DIAGRAMS: usize = 2_000;

/// The runtime packs the number of a step into this many bits.
pub const STEP_BITS: u32 = 12;

/// Of one diagram. A call takes two steps, and a fragment up to eight.
pub const MAX_STEPS: usize = (1 << STEP_BITS) - 1;

/// With the parameters.
pub const MAX_PARTICIPANTS: usize = 64;

/// Fragments within fragments.
pub const MAX_NESTING: usize = 32;

/// The notes that declare variables, and are in scope at once.
pub const MAX_SCOPES: usize = 64;

/// The k of k-message strings. So many steps fit 64 bits.
pub const MAX_STRING_LENGTH: usize = 5;

/// The places in one diagram's strings that are explored in order to list them.
pub const MAX_STRING_STATES: usize = 200_000;

/// The runtime keeps a bit for each.
pub const MAX_POLICIES: usize = 64;

/// In one piece of Java. The compiler overflows its stack some hundreds deep.
pub const MAX_BRACKETS: usize = 100;
