//! The sizes past which `.cps` files and rules are refused. `docs/limits.md` states them.

/// Of all the files together, and as many superimpositions, since every pair may be checked.
pub const MAX_MODULES: usize = 200;

/// Of one module. One whose selector is a parameter counts once for each value.
pub const MAX_PATTERNS: usize = 1_000;

/// The uses of conditions in one module's filters.
pub const MAX_TERMS: usize = 1_000;

/// Of one module: parameters, internals, externals and conditions. Of one concern: selectors,
/// conditions and constraints.
pub const MAX_DECLARATIONS: usize = 1_000;

/// Of the operators and parentheses of a condition.
pub const MAX_NESTING: usize = 100;

/// The selectors to check, over all the classes and pairs where modules meet, in one direction.
pub const MAX_JOIN_POINTS: usize = 250_000;

/// Of one rule.
pub const MAX_EDGES: usize = 100;
