//! Reads `report.json`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

/// A `report.json`. Looking up a list that is not there panics, so no loop passes by being empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub json: Value,
}

impl Report {
    /// Reads the report in an output folder, such as `target/pickglass`.
    #[track_caller]
    pub fn read(output: &Path) -> Self {
        let path = output.join("report.json");
        let bytes = match std::fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) => panic!("cannot read {}: {error}", path.display()),
        };
        Self {
            json: serde_json::from_slice(&bytes).expect("report.json holds JSON"),
        }
    }

    /// The list at a JSON pointer, such as `/lines/files`.
    #[track_caller]
    pub fn list(&self, pointer: &str) -> &[Value] {
        match self.json.pointer(pointer) {
            Some(Value::Array(items)) => items,
            other => panic!("report.json has no list at {pointer}, but {other:?}"),
        }
    }

    #[track_caller]
    pub fn tests(&self) -> &[Value] {
        self.list("/tests")
    }

    #[track_caller]
    pub fn unmeasured(&self) -> &[Value] {
        self.list("/unmeasured")
    }

    #[track_caller]
    pub fn associations(&self) -> &[Value] {
        self.list("/dataflow/associations")
    }

    #[track_caller]
    pub fn mutants(&self) -> &[Value] {
        self.json["mutation"]["mutants"]
            .as_array()
            .expect("mutation has run")
    }

    pub fn outputs(&self) -> &[Value] {
        self.list("/state/outputs")
    }

    #[track_caller]
    pub fn applications(&self) -> &[Value] {
        self.list("/advice/applications")
    }

    /// The name of the test with this id, as in `assertIn`.
    #[track_caller]
    pub fn test_name(&self, id: &Value) -> &str {
        let test = self.tests().iter().find(|test| test["id"] == *id);
        test.and_then(|test| test["name"].as_str())
            .unwrap_or_else(|| panic!("report.json has no test with the id {id}"))
    }

    /// The item of `state.byTest` that holds the test with this name.
    #[track_caller]
    pub fn state_of_test(&self, name: &str) -> &Value {
        let test = self.tests().iter().find(|test| test["name"] == name);
        let id = &test.unwrap_or_else(|| panic!("report.json has no test {name}"))["id"];
        (self.list("/state/byTest").iter())
            .find(|result| {
                result["tests"]
                    .as_array()
                    .is_some_and(|tests| tests.contains(id))
            })
            .unwrap_or_else(|| panic!("`state.byTest` lacks {name}"))
    }

    #[track_caller]
    pub fn tests_checking_nothing(&self) -> Vec<&str> {
        let ids = self.list("/state/testsCheckingNothing");
        ids.iter().map(|id| self.test_name(id)).collect()
    }

    /// The def's line and the use's line of each covered association of a variable, sorted.
    #[track_caller]
    pub fn covered_pairs(&self, variable: &str) -> Vec<(u64, u64)> {
        let mut pairs: Vec<_> = self.covered(variable).map(lines).collect();
        pairs.sort_unstable();
        pairs
    }

    /// The names of the tests that cover a variable's association between two lines, sorted.
    #[track_caller]
    pub fn tests_covering(&self, variable: &str, pair: (u64, u64)) -> Vec<&str> {
        let ids: Vec<_> = self
            .covered(variable)
            .filter(|association| lines(association) == pair)
            .flat_map(|association| association["tests"].as_array().expect("a list of tests"))
            .collect();
        let mut names: Vec<_> = self
            .tests()
            .iter()
            .filter(|test| ids.contains(&&test["id"]))
            .map(|test| test["name"].as_str().expect("a test has a name"))
            .collect();
        names.sort_unstable();
        names
    }

    /// What was found of each item, by its id: all that must not depend on how a program is
    /// divided into modules, or on the tool that builds it. No id may occur twice.
    #[track_caller]
    pub fn verdicts(&self) -> BTreeMap<String, String> {
        let mut verdicts = BTreeMap::new();
        for (list, field) in [
            ("/lines/files", "lines"),
            ("/dataflow/associations", "status"),
            ("/state/outputs", "status"),
            ("/advice/applications", "status"),
            ("/interference/joinPoints", "verdict"),
            ("/mutation/mutants", "status"),
            ("/unmeasured", "reason"),
        ] {
            let items = self.json.pointer(list).and_then(Value::as_array);
            for item in items.into_iter().flatten() {
                let key = format!("{list} {}", item["id"]);
                let repeated = verdicts.insert(key, item[field].to_string());
                assert_eq!(repeated, None, "{item} is listed twice");
            }
        }
        verdicts
    }

    /// Every place in this part of the report, such as `/findings`, and each line that has code.
    pub fn places(&self, pointer: &str) -> Vec<Value> {
        let (mut places, mut waiting) = (Vec::new(), Vec::from_iter(self.json.pointer(pointer)));
        while let Some(value) = waiting.pop() {
            if let Some(file) = value.get("file") {
                let lines = value
                    .get("lines")
                    .and_then(Value::as_array)
                    .into_iter()
                    .flatten();
                let lines = lines.chain([value]).filter_map(|it| it.get("line"));
                places.extend(lines.map(|line| json!({"file": file, "line": line})));
            }
            waiting.extend(value.as_array().into_iter().flatten());
            waiting.extend(value.as_object().into_iter().flat_map(|it| it.values()));
        }
        places
    }

    fn covered(&self, variable: &str) -> impl Iterator<Item = &Value> {
        self.associations()
            .iter()
            .filter(move |item| item["variable"] == variable && item["status"] == "covered")
    }
}

fn lines(association: &Value) -> (u64, u64) {
    let line = |end: &str| {
        association[end]["line"]
            .as_u64()
            .expect("a place has a line")
    };
    (line("def"), line("use"))
}
