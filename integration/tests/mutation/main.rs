//! `mutate` and its kin, on the command line.

mod aspects;
mod bad_input;
mod corners;
mod java;
mod scale;
mod tool;

use std::collections::BTreeMap;

use serde_json::Value;

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn statuses(mutants: &[Value]) -> BTreeMap<&str, &str> {
    mutants
        .iter()
        .map(|it| (text(&it["id"]), text(&it["status"])))
        .collect()
}
