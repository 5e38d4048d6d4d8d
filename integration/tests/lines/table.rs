//! What a tool says about each line.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_integration::{Report, Scratch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub ran: bool,
    pub taken: u64,
    pub branches: u64,
}

/// By file, such as `kettle/Kettle.java`, and line.
#[derive(Debug, Default)]
pub struct Table(pub BTreeMap<(String, u64), Row>);

impl Table {
    pub fn of(report: &Report) -> Self {
        let mut table = Table::default();
        for file in report.list("/lines/files") {
            let place = file["file"].as_str().unwrap();
            let name = place.strip_prefix("src/main/java/").unwrap();
            for line in file["lines"].as_array().unwrap() {
                let number = |field: &str| line[field].as_u64().unwrap();
                let row = Row {
                    ran: line["ran"].as_bool().unwrap(),
                    taken: number("branchesTaken"),
                    branches: number("branchesTaken") + number("branchesMissed"),
                };
                table.0.insert((name.to_owned(), number("line")), row);
            }
        }
        table
    }

    pub fn get(&self, file: &str, line: u64) -> Option<Row> {
        self.0.get(&(file.to_owned(), line)).copied()
    }

    /// In the words of the fixtures' comments.
    pub fn show(&self, file: &str, line: u64) -> String {
        let Some(row) = self.get(file, line) else {
            return "none".to_owned();
        };
        let status = if row.ran { "ran" } else { "missed" };
        match row.branches {
            0 => status.to_owned(),
            branches => format!("{status} {}/{branches}", row.taken),
        }
    }

    /// The lines on which two tables disagree, also by one of them not having it.
    pub fn differing<'a>(&'a self, other: &'a Table) -> impl Iterator<Item = (&'a str, u64)> {
        let lines: BTreeSet<_> = self.0.keys().chain(other.0.keys()).collect();
        let differing = lines
            .into_iter()
            .filter(|&key| self.0.get(key) != other.0.get(key));
        differing.map(|(file, line)| (file.as_str(), *line))
    }
}

pub fn source(scratch: &Scratch, file: &str) -> String {
    let bytes = std::fs::read(scratch.project.sources[0].join(file)).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}
