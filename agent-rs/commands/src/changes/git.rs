//! Runs Git, and reads what it prints.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// So that neither the user's configuration nor `.gitattributes` decides what is printed.
const PLAIN_DIFF: [&str; 5] = [
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--find-renames",
];

/// What became of a path between a commit and the working tree.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Change {
    New,
    /// With the path that it had in the commit.
    Edited(String),
}

/// A working tree. Each error is what Git said.
pub(super) struct Git {
    /// With no links in it.
    pub top: PathBuf,
}

fn run(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("git")
        .arg("--literal-pathspecs")
        .args(arguments)
        // Modules are reported on side by side, and none may hold the index's lock.
        .env("GIT_OPTIONAL_LOCKS", "0")
        .env_remove("GIT_DIFF_OPTS")
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| format!("git cannot be started: {cause}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
    }
}

impl Git {
    pub fn around(folder: &Path) -> Result<Self, String> {
        let top = run(folder, &["rev-parse", "--show-toplevel"])?;
        let top = Path::new(top.trim_end_matches('\n')).canonicalize();
        Ok(Self {
            top: top.map_err(|cause| cause.to_string())?,
        })
    }

    pub fn is_shallow(&self) -> bool {
        run(&self.top, &["rev-parse", "--is-shallow-repository"])
            .is_ok_and(|it| it.trim() == "true")
    }

    /// The commit at which `HEAD` branched from a reference.
    pub fn base(&self, reference: &str) -> Result<String, String> {
        match run(
            &self.top,
            &["merge-base", "--end-of-options", reference, "HEAD"],
        ) {
            Ok(commit) => Ok(commit.trim().to_owned()),
            Err(said) if said.is_empty() => Err("it has no commit in common with HEAD".to_owned()),
            Err(said) => Err(said),
        }
    }

    /// By their paths from the top. A submodule or a repository within this one is one path.
    pub fn changes(&self, base: &str) -> Result<BTreeMap<String, Change>, String> {
        let options = [
            "-z",
            "--name-status",
            "--ignore-submodules=none",
            base,
            "--",
        ];
        let listed = run(&self.top, &[&PLAIN_DIFF[..], &options].concat())?;
        let mut fields = listed.split_terminator('\0');
        let mut changes = BTreeMap::new();
        while let Some((status, old)) = fields.next().zip(fields.next()) {
            let (path, change) = match status.chars().next() {
                Some('D') => continue,
                Some('M') => (old, Change::Edited(old.to_owned())),
                Some('R') => (fields.next().unwrap_or(old), Change::Edited(old.to_owned())),
                _ => (old, Change::New),
            };
            changes.insert(path.to_owned(), change);
        }
        let untracked = run(
            &self.top,
            &["ls-files", "-z", "--others", "--exclude-standard"],
        )?;
        let untracked = untracked.split_terminator('\0');
        changes.extend(untracked.map(|path| (path.trim_end_matches('/').to_owned(), Change::New)));
        Ok(changes)
    }

    /// The first and the last line of each change to a file, by Git's count of lines.
    pub fn hunks(&self, base: &str, old: &str, new: &str) -> Result<Vec<[u32; 2]>, String> {
        let options = [
            "--unified=0",
            "--inter-hunk-context=0",
            "--diff-algorithm=myers",
            "--indent-heuristic",
            "--ignore-cr-at-eol",
            "--text",
            base,
            "--",
            old,
            new,
        ];
        let diff = run(&self.top, &[&PLAIN_DIFF[..], &options].concat())?;
        (diff.lines().filter(|line| line.starts_with("@@ ")))
            .map(|header| hunk(header).ok_or_else(|| format!("it printed `{header}`")))
            .collect()
    }
}

/// Where lines were only removed, those on both sides count.
fn hunk(header: &str) -> Option<[u32; 2]> {
    let new = header.split(' ').nth(2)?.strip_prefix('+')?;
    let (start, count) = new.split_once(',').unwrap_or((new, "1"));
    let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
    Some(match count {
        0 => [start.max(1), start.saturating_add(1)],
        _ => [start, start.saturating_add(count - 1)],
    })
}
