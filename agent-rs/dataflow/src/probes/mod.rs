//! The probes. Beside each state variable stands a shadow byte that numbers its last write, and
//! each read marks that number in its own row of a table.
//!
//! A class's accesses to its own instance fields name the shadow directly, since the same plan
//! adds it. Every other access is a *link*, resolved when it first runs. By then the JVM has
//! loaded the declaring class and we have seen its woven bytes, so nothing is guessed.

mod numbering;
mod planner;
mod registry;

use std::sync::Arc;

use pickglass_classfile::ClassFile;
use pickglass_instrument::ClassPlan;
use pickglass_record::{ClassId, Point};
use rustc_hash::FxHashMap;

use numbering::{Numbering, SiteLine};
use planner::Planner;
use registry::{Reference, Registry, Storage};

/// The shadow of the field `f` is named with this and `f`.
pub const SHADOW_PREFIX: &str = "$pickglass$";

/// A class loader, as the agent numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LoaderId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Measured(ClassId),
    /// A test class or an excluded one. Its writes end the previous def, and require nothing.
    Bystander,
}

/// What a link does each time it runs: first the read, then the write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub shadow: Shadow,
    /// The row in which to mark the shadow's value.
    pub read: Option<u32>,
    /// The value to store in the shadow.
    pub write: Option<u8>,
}

/// Class names are internal names. `name` is the shadow's, with its prefix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shadow {
    /// The verifier ensures that every receiver is an instance of the class `receiver`.
    Field {
        receiver: String,
        declarer: String,
        name: String,
    },
    /// An inter-type field on an interface, which each implementing class holds for itself.
    Introduced { name: String },
    /// A static variable's.
    Cell(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this JVM has loaded more than {} field accesses", crate::MAX_ROWS)]
pub struct TooManySites;

/// An access that waits for its first run.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Unlinked {
    loaders: Arc<[LoaderId]>,
    reference: Arc<Reference>,
    /// Whether it reads and whether it writes. `None` leaves that to the accessor it calls.
    mode: Option<(bool, bool)>,
    /// `None` in code that has no requirements.
    site: Option<SiteLine>,
}

/// One JVM's shadows, rows and links.
#[derive(Default)]
pub struct Tracker {
    registry: Registry,
    numbering: Numbering,
    links: Vec<Unlinked>,
    link_numbers: FxHashMap<Unlinked, u32>,
    /// Links, and rows given out while planning: the most rows that there can come to be.
    claimed: u32,
}

impl Tracker {
    /// `loaders` is the defining loader, then its parents. `in_project` tells whether a class,
    /// by its internal name, is one that this method is or would be called for. Planning a class
    /// again gives the same plan.
    pub fn plan(
        &mut self,
        class: &ClassFile,
        role: Role,
        loaders: &[LoaderId],
        in_project: &dyn Fn(&str) -> bool,
    ) -> Result<ClassPlan, TooManySites> {
        self.registry.add(class, role, loaders);
        Planner::new(self, class, role, loaders, in_project).plan()
    }

    /// `None` if the access is not to a state variable, or has no bearing on its shadow.
    pub fn link(&mut self, link: u32) -> Option<Link> {
        let unlinked = self.links.get(link as usize)?;
        let found = self
            .registry
            .resolve(&unlinked.reference, &unlinked.loaders)?;
        let (reads, writes) = unlinked.mode.or(found.mode)?;
        let variable = found.variable;
        let read = unlinked.site.filter(|_| reads);
        let read = read.map(|site| self.numbering.row(variable, site));
        let write = writes.then(|| self.numbering.definition(variable, unlinked.site));
        let name = format!("{SHADOW_PREFIX}{}", found.field);
        let shadow = match found.storage {
            Storage::Cell(cell) => Shadow::Cell(cell),
            Storage::Implementor => Shadow::Introduced { name },
            Storage::Class(declarer) => Shadow::Field {
                receiver: unlinked.reference.receiver()?.to_owned(),
                declarer: declarer.to_owned(),
                name,
            },
        };
        (read.is_some() || write.is_some()).then_some(Link {
            shadow,
            read,
            write,
        })
    }

    /// How many rows are in use.
    pub fn rows(&self) -> u32 {
        self.numbering.rows()
    }

    /// What a mark in the table means. `None` for a value that an untracked write left.
    pub fn point(&self, row: u32, shadow: u8) -> Option<Point> {
        self.numbering.point(row, shadow)
    }

    /// The cell of a static variable, given the class that declares it.
    pub fn cell(&self, loader: LoaderId, class: &str, field: &str) -> Option<u32> {
        self.registry.cell(loader, class, field)
    }

    fn claim(&mut self) -> Result<(), TooManySites> {
        if self.claimed == crate::MAX_ROWS {
            return Err(TooManySites);
        }
        self.claimed += 1;
        Ok(())
    }

    fn link_number(&mut self, unlinked: Unlinked) -> Result<u32, TooManySites> {
        if let Some(&known) = self.link_numbers.get(&unlinked) {
            return Ok(known);
        }
        self.claim()?;
        let number = self.links.len() as u32;
        self.links.push(unlinked.clone());
        self.link_numbers.insert(unlinked, number);
        Ok(number)
    }
}
