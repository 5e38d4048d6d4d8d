//! Past these limits a variable, or a class, is unmeasured. `docs/dataflow.md` states them.

/// Rows of the pair table in one JVM. Each is a line that reads a variable.
pub const MAX_ROWS: u32 = 1 << 20;
/// Accesses in one JVM that are resolved when they first run. Each may claim a row.
pub const MAX_LINKS: u32 = MAX_ROWS;
