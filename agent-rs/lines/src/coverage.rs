//! The results.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Sorted by name. A file with no line of code is left out.
    pub files: Vec<FileCoverage>,
    /// Sorted. None of their lines and branches is in `files`.
    pub unmeasured: Vec<Unmeasured>,
    /// How many methods the source has, the unmeasured ones included. A method's lambdas, and the
    /// weaver's copies and cuttings of it, are part of it.
    pub authored_methods: usize,
}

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

/// A method, or a class that could not be read, that is outside the figures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unmeasured {
    /// The internal name, such as `kettle/Kettle`.
    pub class: String,
    /// For display, such as `addWater`. `None` for a class whose methods are not known.
    pub member: Option<String>,
    /// As [`FileCoverage::file`].
    pub file: Option<String>,
    pub line: Option<u32>,
    pub reason: String,
}
