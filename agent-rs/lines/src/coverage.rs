//! The results.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileCoverage {
    /// The package's path and the file's name, such as `kettle/Kettle.java`.
    pub file: String,
    /// The lines with code, ascending.
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub line: u32,
    /// Whether any of the author's code on it began to run.
    pub ran: bool,
    pub branches_taken: u32,
    pub branches_missed: u32,
}
