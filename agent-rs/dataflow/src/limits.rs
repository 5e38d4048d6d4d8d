//! The limits of the analysis. `docs/limits.md` states them.

/// Rows of the pair table in one JVM. Each is a line that reads a variable.
pub const MAX_ROWS: u32 = 1 << 20;
/// Accesses in one JVM that are resolved when they first run. Each may claim a row.
pub const MAX_LINKS: u32 = MAX_ROWS;

/// Lines that write one variable. A shadow is one byte, and a few of its values are spoken for.
pub const MAX_DEFINITIONS: usize = 250;
/// Associations of one variable.
pub const MAX_PAIRS: usize = 10_000;
/// The work of finding one variable's associations, in steps of the graph: under a second.
pub const MAX_STEPS: usize = 10_000_000;
/// How many of the methods that touch a variable only by their calls are followed. In a large
/// program nearly every method can reach every other, and following all would take quadratic time.
pub const MAX_CALLERS: usize = 200;
