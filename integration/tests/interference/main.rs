//! Interference, judged by really running advice in every order.

mod files;
mod fixtures;
mod generated;
mod generator;
mod kettle;
mod summaries;

use pickglass_integration::Report;
use serde_json::Value;

fn join_points(report: &Report) -> &[Value] {
    report.list("/interference/joinPoints")
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Such as `interferes ordered`.
fn verdict(join_point: &Value) -> String {
    let order = if join_point["ordered"] == true {
        " ordered"
    } else {
        ""
    };
    format!("{}{order}", text(&join_point["verdict"]))
}
