//! The worker that compiles, weaves and matches. It is apart from the one that runs tests, so that a
//! mutant which takes that one down leaves the compiler warm.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::warm::{Launch, Trouble, Warm, joined};

/// No build of one module takes this long.
const PATIENCE: Duration = Duration::from_secs(30 * 60);

/// Class names here are internal ones. A list of strings that a method gives is the tool's errors,
/// unless it says otherwise.
pub struct Builder(Warm);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    /// The weaver's shadows.
    Shadows,
    /// The methods that Spring can advise.
    Methods,
}

/// Where a pointcut is written.
pub struct Scope<'a> {
    pub aspect: &'a str,
    pub is_quoted: bool,
    pub imports: &'a [String],
}

type Answer = Result<Vec<String>, Trouble>;

impl Builder {
    pub fn start(launch: &Launch, folder: &Path) -> Result<Self, Trouble> {
        Warm::start(launch, "Builder", folder).map(Self)
    }

    pub fn is_worn(&self) -> bool {
        self.0.is_worn
    }

    fn ask(&mut self, head: &[&str], rest: &[String]) -> Answer {
        self.0.ask(
            head.iter().copied().chain(rest.iter().map(String::as_str)),
            Some(PATIENCE),
        )
    }

    pub fn ajc(&mut self, arguments: &[String]) -> Answer {
        self.ask(&["ajc"], arguments)
    }

    /// The file is in UTF-8.
    pub fn javac(&mut self, file: &Path, options: &[String]) -> Answer {
        self.ask(&["javac", &joined([file])], options)
    }

    /// Undoes the weaving of these classes in their folder. Gives those for which that cannot be done.
    pub fn unweave(&mut self, folder: &Path, classes: &[String]) -> Answer {
        self.ask(&["unweave", &joined([folder])], classes)
    }

    /// Weaves these classes into a folder, as the load-time weaver would. Gives each error after its
    /// class, which is empty for one at the weaver's start.
    pub fn weave_as_loaded(
        &mut self,
        class_path: &[PathBuf],
        output: &Path,
        classes: &[String],
    ) -> Result<Vec<[String; 2]>, Trouble> {
        let errors = self.ask(
            &["load-time", &joined(class_path), &joined([output])],
            classes,
        )?;
        Ok(errors.as_chunks().0.to_vec())
    }

    /// Has Spring resolve the advice of these aspects.
    pub fn check_advisors(
        &mut self,
        overlay: &Path,
        project: &[PathBuf],
        aspects: &[String],
    ) -> Answer {
        self.ask(&["advisors", &joined([overlay]), &joined(project)], aspects)
    }

    /// Makes the table of these classes, and gives the class of each of its rows.
    pub fn tabulate(
        &mut self,
        table: Table,
        class_path: &[PathBuf],
        aspect_path: &[PathBuf],
        classes: &[String],
    ) -> Answer {
        match table {
            Table::Shadows => self.ask(
                &["shadows", &joined(class_path), &joined(aspect_path)],
                classes,
            ),
            Table::Methods => self.ask(&["methods", &joined(class_path)], classes),
        }
    }

    /// For each row of the table `0`, `1` or `?`. `None` if the pointcut cannot be resolved.
    pub fn match_rows(&mut self, pointcut: &str, scope: &Scope) -> Result<Option<String>, Trouble> {
        let head = [
            "match",
            pointcut,
            scope.aspect,
            &scope.is_quoted.to_string(),
        ];
        Ok(self.ask(&head, scope.imports)?.pop())
    }

    pub fn drop_table(&mut self) -> Result<(), Trouble> {
        self.ask(&["drop-table"], &[]).map(drop)
    }
}
