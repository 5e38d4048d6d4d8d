//! `mutate` and its kin, on the command line.

mod aspects;
mod bad_input;
mod corners;
mod java;
mod scale;
mod tool;

use pickglass_integration::mutation::statuses;
use serde_json::Value;

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
