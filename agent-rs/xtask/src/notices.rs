//! The licence notices of all that is linked into the native libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{MetadataCommand, Package};

use crate::native::{Libraries, PACKAGE};
use crate::workspace::Workspace;

const FILE_NAMES: [&str; 5] = ["licen", "unlicen", "copying", "copyright", "notice"];

const PREFACE: &str = "\
Pickglass's native libraries contain the Rust standard library (MIT OR Apache-2.0) and the crates
below. The notices of the standard library and of the linker's own code are beside this file.
";

/// Writes `THIRD-PARTY.txt`, and the toolchain's notices, into a folder.
pub fn write(workspace: &Workspace, libraries: &Libraries, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (name, file) in &libraries.notices {
        fs::copy(file, folder.join(name))?;
    }
    let mut list = String::new();
    // Most crates carry the same few texts.
    let mut users = BTreeMap::<String, BTreeSet<String>>::new();
    for package in linked(workspace, &libraries.targets)? {
        let name = format!("{} {}", package.name, package.version);
        let licence =
            (package.license.as_ref()).with_context(|| format!("{name} has no licence"))?;
        let home = package.repository.as_deref().unwrap_or_default();
        list += format!("{name}: {licence}  {home}").trim_end();
        list += "\n";
        let texts = texts(&package)?;
        // The jar has the Apache licence already, and that asks for no line of copyright.
        ensure!(
            !texts.is_empty() || licence.split(" OR ").any(|it| it == "Apache-2.0"),
            "{name} is under {licence}, but holds no file with its notice"
        );
        for text in texts {
            users.entry(text).or_default().insert(name.clone());
        }
    }
    let mut all = format!("{PREFACE}\n{list}");
    for (text, names) in users {
        let names = Vec::from_iter(names).join(", ");
        all += &format!("\n{}\n{names}\n\n{text}\n", "=".repeat(100));
    }
    Ok(fs::write(folder.join("THIRD-PARTY.txt"), all)?)
}

/// `cargo metadata` resolves features for the whole workspace, so `cargo tree` picks the crates.
fn linked(workspace: &Workspace, targets: &[&str]) -> Result<Vec<Package>> {
    let each = |option| targets.iter().map(move |it| format!("{option}={it}"));
    let tree = workspace
        .cargo()
        .args(["tree", "--package", PACKAGE, "--prefix=none"])
        .arg("--edges=normal,no-proc-macro")
        .args(each("--target"))
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(tree.status.success(), "Cargo cannot list the crates");
    let tree = String::from_utf8(tree.stdout)?;
    let is_linked = |package: &Package| {
        let name = format!("{} v{}", package.name, package.version);
        (tree.lines()).any(|line| line.split(" (").next() == Some(&name))
    };
    let mut packages = MetadataCommand::new()
        .current_dir(&workspace.root)
        .other_options(Vec::from_iter(each("--filter-platform")))
        .exec()?
        .packages;
    packages.retain(|package| package.source.is_some() && is_linked(package));
    packages.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));
    Ok(packages)
}

fn texts(package: &Package) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(package.manifest_path.with_file_name(""))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if FILE_NAMES.iter().any(|it| name.starts_with(it)) && entry.path().is_file() {
            let text = String::from_utf8_lossy(&fs::read(entry.path())?).replace("\r\n", "\n");
            texts.push(text.trim_end().to_owned());
        }
    }
    Ok(texts)
}
