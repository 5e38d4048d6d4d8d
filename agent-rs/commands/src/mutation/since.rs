//! Asks Git which lines have changed.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Message;

/// Of the working tree, against the commit at which it branched from a reference.
pub(super) struct Changes {
    root: PathBuf,
    base: String,
    /// From the build's top folder, as are the others.
    new_files: BTreeSet<String>,
    changed_files: BTreeSet<String>,
    lines: RefCell<BTreeMap<String, Option<Vec<RangeInclusive<u32>>>>>,
}

fn git(root: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new("git");
    command
        .arg("--literal-pathspecs")
        .args(arguments)
        .current_dir(root)
        .stdin(Stdio::null());
    let output = command
        .output()
        .map_err(|cause| format!("git cannot be started: {cause}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
    }
}

impl Changes {
    pub fn since(reference: &str, root: &Path) -> Result<Self, Message> {
        let read = || {
            let base = git(root, &["merge-base", "--end-of-options", reference, "HEAD"])?
                .trim()
                .to_owned();
            let names = |arguments: &[&str]| {
                Ok::<_, String>(
                    git(root, arguments)?
                        .split_terminator('\0')
                        .map(str::to_owned)
                        .collect(),
                )
            };
            Ok(Self {
                new_files: names(&["ls-files", "-z", "--others", "--exclude-standard"])?,
                changed_files: names(&[
                    "diff",
                    "-z",
                    "--name-only",
                    "--relative",
                    "--no-renames",
                    &base,
                ])?,
                root: root.to_owned(),
                base,
                lines: RefCell::default(),
            })
        };
        read().map_err(|said: String| {
            let said = if said.is_empty() {
                "it has no commit in common with HEAD"
            } else {
                &said
            };
            Message::error(format!(
                "Git cannot tell what has changed since `{reference}`: {said}"
            ))
            .with_help(
                "name a commit or branch that this clone has; in CI, fetch the whole history",
            )
        })
    }

    pub fn touch(&self, file: &str, lines: &RangeInclusive<u32>) -> bool {
        if !self.changed_files.contains(file) {
            return self.new_files.contains(file);
        }
        let mut known = self.lines.borrow_mut();
        let changed = known
            .entry(file.to_owned())
            .or_insert_with(|| self.hunks(file));
        // Too many mutants are better than too few.
        changed.as_ref().is_none_or(|all| {
            all.iter()
                .any(|it| it.start() <= lines.end() && lines.start() <= it.end())
        })
    }

    /// Where lines were only removed, those on both sides count.
    fn hunks(&self, file: &str) -> Option<Vec<RangeInclusive<u32>>> {
        let options = [
            "--unified=0",
            "--inter-hunk-context=0",
            "--text",
            "--no-color",
            "--no-ext-diff",
            "--no-textconv",
        ];
        let diff = git(
            &self.root,
            &[&["diff"], &options[..], &[&self.base, "--", file]].concat(),
        )
        .ok()?;
        let hunk = |header: &str| {
            let new = header.split(' ').nth(2)?.strip_prefix('+')?;
            let (start, count) = new.split_once(',').unwrap_or((new, "1"));
            let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
            Some(
                start..=if count == 0 {
                    start + 1
                } else {
                    start + count - 1
                },
            )
        };
        diff.lines()
            .filter(|line| line.starts_with("@@ "))
            .map(hunk)
            .collect()
    }
}
