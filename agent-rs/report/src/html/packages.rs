//! The module and the package of a source file, which the report does not record.

/// The folder of its module and the name of its package. Each is empty if it has none.
///
/// The package is the one that the text declares. Failing that, it is the path below `src/main/java`
/// or the like. The module's folder is the one that holds `src`, or else `target` or `build`.
pub(super) fn locate<'a>(path: &'a str, text: Option<&str>) -> (&'a str, String) {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let parts = Vec::from_iter(folder.split('/').filter(|it| !it.is_empty()));
    let declared = text.and_then(declared_package);
    let below = Vec::from_iter(declared.iter().flat_map(|it| it.split('.')));
    let root = parts.strip_suffix(&below[..]).unwrap_or(&parts);
    let last = |names: &[&str]| root.iter().rposition(|it| names.contains(it));
    let top = last(&["src"]).or_else(|| last(&["target", "build"]));
    let length: usize = parts[..top.unwrap_or(0)]
        .iter()
        .map(|it| it.len() + 1)
        .sum();
    let package = declared.map(str::to_owned).unwrap_or_else(|| {
        let rest = &parts[top.map_or(0, |top| top + 1)..];
        match rest {
            ["main" | "test", _, rest @ ..] => rest.join("."),
            _ => rest.join("."),
        }
    });
    (
        path.get(..length.saturating_sub(1)).unwrap_or_default(),
        package,
    )
}

fn declared_package(text: &str) -> Option<&str> {
    text.lines().find_map(|line| {
        let name = line.strip_prefix("package ")?.split(';').next()?.trim();
        let is_part = |it: char| it.is_alphanumeric() || matches!(it, '.' | '_' | '$');
        (!name.is_empty() && name.chars().all(is_part)).then_some(name)
    })
}

#[cfg(test)]
mod tests {
    use super::locate;

    #[test]
    fn a_file_is_placed_by_its_declaration_or_else_by_its_path() {
        let declared = Some("/*\npackage of the month\n*/\npackage a.src; // here\n");
        for (path, text, module, package) in [
            ("src/main/java/a/b/C.java", None, "", "a.b"),
            ("libs/core/src/main/java/a/C.java", None, "libs/core", "a"),
            (
                "src/core/src/main/java/a/src/C.java",
                declared,
                "src/core",
                "a.src",
            ),
            (
                "é/target/generated-sources/x/a/src/C.java",
                declared,
                "é",
                "a.src",
            ),
            ("build/src/a/C.java", None, "build", "a"),
            ("src/test/contracts/login.puml", None, "", ""),
            ("a/b/C.java", None, "", "a.b"),
            ("C.java", declared, "", "a.src"),
        ] {
            assert_eq!(locate(path, text), (module, package.to_owned()), "{path}");
        }
    }
}
