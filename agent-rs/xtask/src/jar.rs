//! `cargo xtask build`: `pickglass.jar`, from the Java shim and the native library.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use pickglass_testkit::{jdk, join_paths, maven, versions};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::freshness::{files_under, refresh};
use crate::platform::Platform;
use crate::process::run;
use crate::workspace::{VERSION, Workspace};
use crate::{inspect, native, notices};

/// Where every jar holds the project's licence.
pub const LICENSE: &str = "META-INF/LICENSE";

/// Brings the jar up to date, with `pickglass-api.jar` beside it, and returns its path.
pub fn build(workspace: &Workspace) -> Result<PathBuf> {
    build_for(workspace, &[])
}

/// As [`build`], with the libraries of `platforms` if any are named.
pub fn build_for(workspace: &Workspace, platforms: &[Platform]) -> Result<PathBuf> {
    let libraries = native::build(workspace, platforms)?;
    build_api(workspace)?;
    let shim = workspace.root.join("jvm-shim");
    let jar = workspace.dist().join("pickglass.jar");
    let recipe = workspace.root.join(file!());
    let mut inputs = vec![shim.clone(), recipe.clone(), workspace.license()];
    inputs.extend(["inspect.rs", "notices.rs"].map(|name| recipe.with_file_name(name)));
    inputs.extend(libraries.files.iter().map(|(_, file)| file.clone()));
    refresh(workspace, &jar, &inputs, |scratch| {
        let contents = scratch.join("contents");
        compile_shim(&shim, &contents)?;
        if !platforms.is_empty() {
            let symbols = inspect::native_methods(&contents)?;
            for (&platform, (_, file)) in platforms.iter().zip(&libraries.files) {
                inspect::check(file, platform, &symbols)?;
            }
        }
        notices::write(workspace, &libraries, &contents.join("META-INF/licenses"))?;
        for (platform, file) in &libraries.files {
            let folder = contents.join("native").join(platform);
            fs::create_dir_all(&folder)?;
            let name = file.file_name().context("the library has no name")?;
            fs::copy(file, folder.join(name))?;
        }
        let made = scratch.join("pickglass.jar");
        write_jar(workspace, &manifest(&shim)?, &contents, &made)?;
        Ok(made)
    })?;
    Ok(jar)
}

/// As [`build`], for `pickglass-api.jar`.
pub fn build_api(workspace: &Workspace) -> Result<PathBuf> {
    let sources = workspace.root.join("api/src/main/java");
    let jar = workspace.dist().join("pickglass-api.jar");
    let inputs = [
        sources.clone(),
        workspace.root.join(file!()),
        workspace.license(),
    ];
    refresh(workspace, &jar, &inputs, |scratch| {
        let (contents, made) = (scratch.join("contents"), scratch.join("pickglass-api.jar"));
        run(javac(&sources, &contents)?.args(["--release", "8", "-Xlint:-options"]))?;
        let manifest = format!(
            "Manifest-Version: 1.0\nAutomatic-Module-Name: dev.pickglass.api\nImplementation-Version: {VERSION}\n"
        );
        write_jar(workspace, &manifest, &contents, &made)?;
        Ok(made)
    })?;
    Ok(jar)
}

/// Compiles the shim's parts as the jar holds them.
pub fn compile_shim(shim: &Path, contents: &Path) -> Result<()> {
    // `--release` would hide the JDK's internals. Newer JDKs warn about these flags in its place.
    const JAVA_17: [&str; 5] = ["-source", "17", "-target", "17", "-Xlint:-options"];
    let patch = |folder: &Path| format!("--patch-module=java.base={}", folder.display());

    // The bridge defines these classes in java.base, so they are kept off the class path.
    let runtime = contents.join("runtime");
    let runtime_sources = shim.join("src/runtime/java");
    run(javac(&runtime_sources, &runtime)?
        .args(JAVA_17)
        .arg(patch(&runtime_sources)))?;
    run(javac(&shim.join("src/agent/java"), contents)?
        .args(JAVA_17)
        .arg(patch(&runtime)))?;
    // The mutation workers run beside the project's own copies of these.
    let tools = [
        versions::ASPECTJ_TOOLS,
        versions::JUNIT_5_CONSOLE,
        versions::TESTNG,
        versions::SPRING_AOP,
    ];
    run(javac(&shim.join("src/workers/java"), contents)?
        .args([
            "--release",
            "17",
            "-Xlint:-classfile",
            "-proc:none",
            "--class-path",
        ])
        .arg(join_paths(&maven::classpath(&tools))))?;
    run(javac(&shim.join("src/launcher/java"), contents)?
        .args(["--release", "8", "-Xlint:-options", "--class-path"])
        .arg(contents))?;

    let resources = shim.join("src/agent/resources");
    for file in files_under(&resources)? {
        let copy = contents.join(file.strip_prefix(&resources)?);
        fs::create_dir_all(copy.parent().context("a resource has no folder")?)?;
        fs::copy(file, copy)?;
    }
    Ok(())
}

fn javac(sources: &Path, classes: &Path) -> Result<Command> {
    let mut command = jdk().tool("javac");
    command
        // Concatenating through invokedynamic would add tens of milliseconds to every test JVM.
        .arg("-XDstringConcat=inline")
        .args(["-Xlint:all", "-Werror", "-encoding", "UTF-8", "-d"])
        .arg(classes)
        .args(files_under(sources)?);
    Ok(command)
}

fn manifest(shim: &Path) -> Result<String> {
    let written = fs::read_to_string(shim.join("MANIFEST.MF"))?;
    Ok(format!(
        "{}\nImplementation-Version: {VERSION}\n",
        written.trim_end()
    ))
}

fn write_jar(workspace: &Workspace, manifest: &str, contents: &Path, jar: &Path) -> Result<()> {
    let mut writer = ZipWriter::new(BufWriter::new(File::create(jar)?));
    let options = SimpleFileOptions::default();
    // `JarInputStream` finds the manifest only at the start.
    writer.start_file("META-INF/MANIFEST.MF", options)?;
    writer.write_all(manifest.as_bytes())?;
    writer.start_file(LICENSE, options)?;
    writer.write_all(&fs::read(workspace.license())?)?;
    for file in files_under(contents)? {
        writer.start_file_from_path(file.strip_prefix(contents)?, options)?;
        io::copy(&mut File::open(&file)?, &mut writer)?;
    }
    Ok(writer.finish()?.flush()?)
}
