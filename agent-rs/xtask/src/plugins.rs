//! The jars of the Maven and Gradle plugins, each built by its own tool.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use pickglass_testkit::{gradle, maven};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::freshness::refresh;
use crate::jar::LICENSE;
use crate::process::run;
use crate::workspace::{VERSION, Workspace};

pub fn build_maven_plugin(workspace: &Workspace) -> Result<PathBuf> {
    const NAME: &str = "pickglass-maven-plugin.jar";
    let project = workspace.root.join("maven-plugin");
    let plugin = workspace.intermediates().join(NAME);
    let inputs = [
        project.join("pom.xml"),
        project.join("src"),
        workspace.license(),
    ];
    refresh(workspace, &plugin, &inputs, |scratch| {
        eprintln!("Building the Maven plugin");
        run(maven::command()
            .current_dir(&project)
            .args(["--quiet", "package", &format!("-Drevision={VERSION}")])
            .arg(format!("-Dbuild.folder={}", scratch.display())))?;
        append(&scratch.join(NAME), LICENSE, &workspace.license())?;
        Ok(scratch.join(NAME))
    })?;
    Ok(plugin)
}

/// The Gradle plugin, with `pickglass_jar` inside it.
pub fn build_gradle_plugin(workspace: &Workspace, pickglass_jar: &Path) -> Result<PathBuf> {
    const NAME: &str = "pickglass-gradle-plugin.jar";
    let classes = compile_gradle_plugin(workspace)?;
    let plugin = workspace.intermediates().join(NAME);
    let inputs = [classes.clone(), pickglass_jar.to_owned()];
    refresh(workspace, &plugin, &inputs, |scratch| {
        let made = scratch.join(NAME);
        fs::copy(&classes, &made)?;
        append(&made, LICENSE, &workspace.license())?;
        append(&made, "dev/pickglass/gradle/pickglass.jar", pickglass_jar)?;
        Ok(made)
    })?;
    Ok(plugin)
}

fn append(jar: &Path, name: &str, file: &Path) -> Result<()> {
    let mut writer = ZipWriter::new_append(File::options().read(true).write(true).open(jar)?)?;
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    writer.start_file(name, stored)?;
    io::copy(&mut File::open(file)?, &mut writer)?;
    writer.finish()?;
    Ok(())
}

// A step of its own, so that a change to the Rust code does not start Gradle.
pub fn compile_gradle_plugin(workspace: &Workspace) -> Result<PathBuf> {
    let project = workspace.root.join("gradle-plugin");
    let classes = workspace.intermediates().join("gradle-plugin-classes.jar");
    let inputs = [
        project.join("build.gradle"),
        project.join("src"),
        workspace.root.join("maven-plugin/src/shared"),
    ];
    refresh(workspace, &classes, &inputs, |scratch| {
        eprintln!("Building the Gradle plugin");
        run(gradle::current()
            .command()
            .current_dir(&project)
            .args(["--quiet", "--no-daemon", "jar", "validatePlugins"])
            .arg(format!("-Pversion={VERSION}"))
            .arg(format!("-PbuildFolder={}", scratch.display())))?;
        Ok(scratch.join("libs/pickglass-gradle-plugin.jar"))
    })?;
    Ok(classes)
}
