//! The direction of dependencies between crates, as `docs/architecture.md` states it.

use anyhow::{Result, ensure};
use cargo_metadata::{DependencyKind, MetadataCommand};

/// A product crate may depend only on crates in earlier rows.
const PRODUCT: [&[&str]; 7] = [
    &["classfile"],
    &["program"],
    &["instrument", "record", "aspectj"],
    &[
        "lines",
        "dataflow",
        "state",
        "advice",
        "interference",
        "contracts",
        "mutation",
    ],
    &["report", "workers"],
    &["commands"],
    &["bridge", "fuzz"],
];

/// The same holds among these, which judge the product and so must not be built from it.
const TOOLING: [&[&str]; 3] = [&["testkit"], &["integration"], &["xtask"]];

pub fn check() -> Result<()> {
    let metadata = MetadataCommand::new().no_deps().exec()?;
    let mut faults = Vec::new();
    for package in metadata.workspace_packages() {
        let name = short_name(&package.name);
        if row(&PRODUCT, name).or(row(&TOOLING, name)).is_none() {
            faults.push(format!("`{name}` has no layer: give it one in {}", file!()));
            continue;
        }
        for dependency in package
            .dependencies
            .iter()
            .filter(|each| each.path.is_some())
        {
            let needed = short_name(&dependency.name);
            if !allowed(name, needed, dependency.kind) {
                faults.push(format!("`{name}` must not depend on `{needed}`"));
            }
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(())
}

fn allowed(name: &str, needed: &str, kind: DependencyKind) -> bool {
    let downward =
        |rows| matches!((row(rows, name), row(rows, needed)), (Some(from), Some(to)) if to < from);
    let is_test = kind == DependencyKind::Development || name == "fuzz";
    let for_tests = is_test && (needed == "testkit" || name == "integration");
    downward(&PRODUCT) || downward(&TOOLING) || for_tests
}

fn row(rows: &[&[&str]], name: &str) -> Option<usize> {
    rows.iter().position(|row| row.contains(&name))
}

fn short_name(package: &str) -> &str {
    package.strip_prefix("pickglass-").unwrap_or(package)
}

#[cfg(test)]
mod tests {
    use super::DependencyKind::{Development, Normal};
    use super::allowed;

    #[test]
    fn dependencies_point_down_and_never_sideways() {
        assert!(allowed("dataflow", "classfile", Normal));
        assert!(!allowed("program", "instrument", Normal));
        assert!(!allowed("lines", "dataflow", Development));
    }

    #[test]
    fn product_and_tooling_meet_only_in_tests() {
        assert!(allowed("classfile", "testkit", Development));
        assert!(allowed("integration", "instrument", Development));
        assert!(!allowed("commands", "testkit", Normal));
        assert!(!allowed("integration", "report", Normal));
        assert!(!allowed("testkit", "classfile", Development));
    }
}
