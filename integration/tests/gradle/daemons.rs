//! The Gradle releases that the scenarios run on.

use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use pickglass_testkit::{Finished, capture, gradle};
use tempfile::TempDir;

use crate::builds::Project;

/// One Gradle release and a daemon of its own, which ends with this value.
pub struct Gradle {
    release: gradle::Gradle,
    /// Keeps `--stop` away from the developer's daemons.
    registry: TempDir,
}

impl Gradle {
    fn command(&self) -> Command {
        let mut command = self.release.command();
        command.arg(format!(
            "-Dorg.gradle.daemon.registry.base={}",
            self.registry.path().display()
        ));
        command
    }

    /// Runs a build with these arguments, which hold no spaces. A deprecation fails it.
    pub fn run(&self, project: &Project, arguments: &str) -> Finished {
        capture(
            self.command()
                .current_dir(project.root())
                .arg("--warning-mode=fail")
                .args(arguments.split(' ')),
        )
    }
}

impl Drop for Gradle {
    fn drop(&mut self) {
        capture(self.command().arg("--stop"));
    }
}

/// Runs a scenario on each Gradle release. Scenarios take turns, and one that is waiting keeps the
/// daemons alive.
pub fn on_each_gradle(scenario: impl Fn(&Gradle)) {
    static SHARED: Mutex<Weak<Mutex<Vec<Gradle>>>> = Mutex::new(Weak::new());
    let releases = {
        let mut shared = SHARED.lock().unwrap();
        let releases = shared.upgrade().unwrap_or_else(|| {
            let releases = gradle::all().into_iter().map(|release| Gradle {
                release,
                registry: TempDir::new().unwrap(),
            });
            Arc::new(Mutex::new(releases.collect()))
        });
        *shared = Arc::downgrade(&releases);
        releases
    };
    let turn = releases.lock().unwrap_or_else(PoisonError::into_inner);
    turn.iter().for_each(scenario);
}
