//! The numbers that stand for writes in a shadow, and for reads in the pair table.

use pickglass_record::{ClassId, Definition, Point, Site};
use rustc_hash::FxHashMap;

pub const UNTRACKED: u8 = 0;
pub const DEFAULT: u8 = 1;
const FIRST_WRITE: u8 = 2;
const UNNUMBERED: u8 = u8::MAX;

/// A variable by name, so the same in every loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableNumber(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SiteLine {
    pub site: Site,
    pub line: Option<u16>,
}

/// A method's accesses to one variable on one line are one def or one use, and share a number.
type Key = (VariableNumber, ClassId, u16, Option<u16>);

fn key(variable: VariableNumber, at: SiteLine) -> Key {
    (variable, at.site.class, at.site.method, at.line)
}

#[derive(Default)]
pub struct Numbering {
    rows: Vec<(VariableNumber, Site)>,
    row_numbers: FxHashMap<Key, u32>,
    writes: FxHashMap<VariableNumber, Vec<Site>>,
    write_numbers: FxHashMap<Key, u8>,
}

impl Numbering {
    pub fn rows(&self) -> u32 {
        self.rows.len() as u32
    }

    pub fn has_row(&self, variable: VariableNumber, at: SiteLine) -> bool {
        self.row_numbers.contains_key(&key(variable, at))
    }

    pub fn row(&mut self, variable: VariableNumber, at: SiteLine) -> u32 {
        *self
            .row_numbers
            .entry(key(variable, at))
            .or_insert_with(|| {
                self.rows.push((variable, at.site));
                self.rows.len() as u32 - 1
            })
    }

    /// The value that a write leaves in the shadow.
    pub fn definition(&mut self, variable: VariableNumber, at: Option<SiteLine>) -> u8 {
        let Some(at) = at else {
            return UNTRACKED;
        };
        *self
            .write_numbers
            .entry(key(variable, at))
            .or_insert_with(|| {
                let writes = self.writes.entry(variable).or_default();
                let number = u8::try_from(writes.len() + usize::from(FIRST_WRITE));
                writes.push(at.site);
                number.unwrap_or(UNNUMBERED)
            })
    }

    pub fn point(&self, row: u32, shadow: u8) -> Option<Point> {
        let &(variable, used) = self.rows.get(row as usize)?;
        let definition = match shadow {
            UNTRACKED => return None,
            DEFAULT => Definition::Default,
            UNNUMBERED => Definition::Unnumbered,
            _ => {
                let writes = self.writes.get(&variable)?;
                Definition::Write(*writes.get(usize::from(shadow - FIRST_WRITE))?)
            }
        };
        Some(Point::Pair { definition, used })
    }
}
