//! report.json, and every rendering of it.
//!
//! This crate must not know about files, settings or build tools: it takes results and gives text.
//! A [`Draft`] gathers the analyses' results into a [`Report`]; [`console`] and [`html`] render that
//! alone, so that they can show nothing which report.json lacks but the source text.

mod changed;
pub mod console;
pub mod dot;
mod draft;
pub mod exports;
mod findings;
pub mod html;
mod id;
mod idle;
pub mod message;
mod mutants;
mod names;
mod scores;
pub mod wire;

pub use draft::{AdviceFindings, CheckFinding, Draft, Gap, OutputFinding, Pair, StateFindings};
pub use id::Id;
pub use wire::Report;

/// The text of each source file that was found, by its path in places. Lines end in `\n`.
pub type SourceTexts<'a> = std::collections::BTreeMap<&'a str, &'a str>;
