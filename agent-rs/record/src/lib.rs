//! The run record: what one test JVM saw, how that is stored, and how several JVMs' records merge.
//!
//! It must not know how probes are placed, what an analysis makes of a hit, or anything about the
//! inside of a class file. A hit is a [`Point`] in the recorded bytes, so that a later release can
//! read it whatever its own probes look like.

mod contracts;
mod crossing;
mod error;
mod folder;
mod format;
mod join;
mod merge;
mod point;
mod presence;
mod reader;
mod run;
mod unprobed;
mod writer;

pub use contracts::{ContractFile, Observation, Spot, SpotKind, Traced, Violation};
pub use crossing::{Caller, Chain, Crossing, Digest, Event, Link, LinkKind, MemberName, WovenSite};
pub use error::Error;
pub use folder::{discard, discard_reported, ended, mark_reported, read, running};
pub use join::{Origins, join};
pub use merge::merge;
pub use point::{AssertionId, ClassId, CrossingId, Definition, Loss, Point, PointId, Site};
pub use reader::parse;
pub use run::{
    Assertion, Container, ContainerKind, Ending, Jvm, MethodName, Outcome, RecordedClass, Run,
    Strain, Test, Unmeasured, Weaver,
};
pub use unprobed::Unprobed;
pub use writer::Writer;
