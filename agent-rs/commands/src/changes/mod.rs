//! Which lines have changed: of the working tree, against the commit at which it branched from a
//! reference. Where that cannot be told line by line, the whole file has, so that nothing is let by.

mod git;
mod statements;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use pickglass_report::wire::Since;

use self::git::{Change, Git};
use crate::sources::decode;
use crate::{Message, Project, paths};

/// The changes to these files, which are named as in places. Its scores are still to be counted.
pub(crate) fn since<'a>(
    reference: &str,
    project: &Project,
    files: impl IntoIterator<Item = &'a str>,
) -> Result<Since, Message> {
    let failure = |said| failure(reference, said);
    let (git, commit) = base(reference, project)?;
    let changes = Changes {
        by_path: git.changes(&commit).map_err(failure)?,
        git,
        commit,
        project,
    };
    let mut changed = BTreeMap::new();
    for file in BTreeSet::from_iter(files) {
        let lines = changes.of_file(file).map_err(failure)?;
        if !lines.is_empty() {
            changed.insert(file.to_owned(), lines);
        }
    }
    Ok(Since {
        reference: reference.to_owned(),
        commit: changes.commit,
        files: changed,
        ..Since::default()
    })
}

/// The commit that `since` compares with.
pub(crate) fn commit(reference: &str, project: &Project) -> Result<String, Message> {
    Ok(base(reference, project)?.1)
}

fn failure(reference: &str, said: String) -> Message {
    Message::error(format!(
        "Git cannot tell what has changed since `{reference}`: {}",
        said.lines().next().unwrap_or_default()
    ))
}

fn base(reference: &str, project: &Project) -> Result<(Git, String), Message> {
    let failure = |said| failure(reference, said);
    let git = Git::around(&project.root).map_err(|said| {
        failure(said).with_help(format!(
            "`since` needs `git` on the PATH, and {} in a Git working tree",
            project.root.display()
        ))
    })?;
    let commit = git.base(reference).map_err(|said| {
        failure(said).with_help(match git.is_shallow() {
            true => "this clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`",
            false => "name a commit or branch that this clone has; in CI, fetch the whole history",
        })
    })?;
    Ok((git, commit))
}

struct Changes<'a> {
    git: Git,
    commit: String,
    by_path: BTreeMap<String, Change>,
    project: &'a Project,
}

impl Changes<'_> {
    fn of_file(&self, file: &str) -> Result<Vec<[u32; 2]>, String> {
        let mut lines = Vec::new();
        for path in self.paths_of(file) {
            lines.extend(self.of_path(&path)?);
        }
        Ok(joined(lines))
    }

    /// A source that was not found is known by its package's path and its name. It may be any
    /// changed file whose path ends so.
    fn paths_of(&self, file: &str) -> Vec<PathBuf> {
        match paths::clean(&self.project.root.join(file)).canonicalize() {
            Ok(path) => vec![path],
            Err(_) => (self.by_path.keys().map(Path::new))
                .filter(|path| path.ends_with(file))
                .map(|path| self.git.top.join(path))
                .collect(),
        }
    }

    fn of_path(&self, path: &Path) -> Result<Vec<[u32; 2]>, String> {
        let name = paths::relative(&self.git.top, path);
        let change = self.by_path.get(&name);
        let mut folders = name.match_indices('/').map(|(end, _)| &name[..end]);
        let is_outside = !path.starts_with(&self.git.top);
        if change.is_none() && !is_outside && !folders.any(|it| self.by_path.contains_key(it)) {
            return Ok(Vec::new());
        }
        let bytes = fs::read(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        let text = decode(self.project, path, &bytes);
        let whole = vec![[1, text.lines().count().max(1) as u32]];
        let Some(Change::Edited(old)) = change else {
            return Ok(whole);
        };
        let mut hunks = self.git.hunks(&self.commit, old, &name)?;
        // Git ends a line at each byte 10. Java also does at a lone CR, and UTF-16 has that byte in other characters.
        let ends = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
        let is_counted_alike = ends(&bytes) == ends(text.as_bytes());
        if !is_counted_alike && !hunks.is_empty() {
            return Ok(whole);
        }
        hunks.extend(statements::touched(&name, &text, &hunks));
        Ok(hunks)
    }
}

/// In order, with those that overlap or meet as one.
fn joined(mut ranges: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
    ranges.sort_unstable();
    ranges.dedup_by(|[first, last], [_, end]| {
        let meets = *first <= end.saturating_add(1);
        if meets {
            *end = (*end).max(*last);
        }
        meets
    });
    ranges
}
