//! Writes the page of a seeded project for `cargo xtask bench`, and prints the seconds that it took.
//!
//! The arguments are the number of source files and the page's path.

#[path = "../tests/report/large.rs"]
mod large;

use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, files, path] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: large FILES PAGE".into());
    };
    let (report, sources) = large::project(files.parse()?, 1);
    let start = Instant::now();
    let page = large::page(&report, &sources);
    println!("{}", start.elapsed().as_secs_f64());
    Ok(std::fs::write(path, page)?)
}
