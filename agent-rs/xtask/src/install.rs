//! `cargo xtask install` and `cargo xtask demo`.

use std::fs;

use anyhow::{Result, ensure};
use pickglass_testkit::maven;

use crate::dist::{self, Published};
use crate::process::run;
use crate::workspace::{VERSION, Workspace};

/// Has Maven install each artifact, since only Maven knows where its local repository is.
pub fn install(workspace: &Workspace) -> Result<()> {
    let mut executions = String::new();
    let published = dist::dist(workspace, &dist::Options::default())?;
    for (index, Published { pom, file }) in published.iter().enumerate() {
        // Relative paths hold nothing that XML or Maven would interpret.
        let pom = pom.strip_prefix(&workspace.target)?.display();
        let file = file.strip_prefix(&workspace.target)?.display();
        executions += &format!(
            "<execution><id>{index}</id><phase>validate</phase>\
             <goals><goal>install-file</goal></goals>\
             <configuration><pomFile>{pom}</pomFile><file>{file}</file></configuration>\
             </execution>"
        );
    }
    let installer = workspace.target.join("install.xml");
    fs::write(
        &installer,
        format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>dev.pickglass</groupId>\
             <artifactId>install</artifactId><version>0</version><packaging>pom</packaging>\
             <build><plugins><plugin><artifactId>maven-install-plugin</artifactId>\
             <version>3.1.4</version><executions>{executions}</executions></plugin></plugins>\
             </build></project>"
        ),
    )?;
    run(maven::command()
        .args(["--quiet", "validate", "--file"])
        .arg(installer))?;
    eprintln!("Installed Pickglass {VERSION} in the local Maven repository");
    Ok(())
}

/// Runs the Kettle example's tests as a user would. The plugin prints the summary.
pub fn demo(workspace: &Workspace) -> Result<()> {
    install(workspace)?;
    let example = workspace.root.join("integration/kettle");
    run(maven::command()
        .current_dir(&example)
        .args(["clean", "test"]))?;
    // The plugin only warns when it cannot report.
    let report = example.join("target/pickglass/report.html");
    ensure!(report.is_file(), "the build wrote no report");
    println!("Open {}", report.display());
    Ok(())
}
