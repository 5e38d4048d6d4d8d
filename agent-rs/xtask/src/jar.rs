//! `cargo xtask build`: `pickglass.jar`, from the Java shim and the native library.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;
use pickglass_testkit::{jdk, join_paths, maven, versions};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::freshness::{files_under, refresh};
use crate::process::run;
use crate::workspace::{VERSION, Workspace};

/// Brings the jar up to date, with `pickglass-api.jar` beside it, and returns its path.
pub fn build(workspace: &Workspace) -> Result<PathBuf> {
    build_api(workspace)?;
    let library = build_native_library(workspace)?;
    let shim = workspace.root.join("jvm-shim");
    let jar = workspace.dist().join("pickglass.jar");
    let recipe = workspace.root.join(file!());
    let inputs = [library.clone(), shim.clone(), recipe];
    refresh(workspace, &jar, &inputs, |scratch| {
        let contents = scratch.join("contents");
        compile_shim(&shim, &contents)?;
        let native = contents.join(format!("native/{OS}-{ARCH}"));
        fs::create_dir_all(&native)?;
        let name = library.file_name().context("the library has no name")?;
        fs::copy(&library, native.join(name))?;
        let made = scratch.join("pickglass.jar");
        write_jar(&manifest(&shim)?, &contents, &made)?;
        Ok(made)
    })?;
    Ok(jar)
}

/// As [`build`], for `pickglass-api.jar`.
pub fn build_api(workspace: &Workspace) -> Result<PathBuf> {
    let sources = workspace.root.join("api/src/main/java");
    let jar = workspace.dist().join("pickglass-api.jar");
    let inputs = [sources.clone(), workspace.root.join(file!())];
    refresh(workspace, &jar, &inputs, |scratch| {
        let (contents, made) = (scratch.join("contents"), scratch.join("pickglass-api.jar"));
        run(javac(&sources, &contents)?.args(["--release", "8", "-Xlint:-options"]))?;
        let manifest = format!(
            "Manifest-Version: 1.0\nAutomatic-Module-Name: dev.pickglass.api\nImplementation-Version: {VERSION}\n"
        );
        write_jar(&manifest, &contents, &made)?;
        Ok(made)
    })?;
    Ok(jar)
}

fn build_native_library(workspace: &Workspace) -> Result<PathBuf> {
    let output = workspace
        .cargo()
        .args(["build", "--release", "--package", "pickglass-bridge"])
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start Cargo")?;
    ensure!(output.status.success(), "the native library did not build");
    Message::parse_stream(output.stdout.as_slice())
        .filter_map(|message| match message {
            Ok(Message::CompilerArtifact(built)) if built.target.is_cdylib() => Some(built),
            _ => None,
        })
        .flat_map(|built| built.filenames)
        .filter(|file| file.as_str().ends_with(DLL_SUFFIX))
        .last()
        .map(PathBuf::from)
        .context("Cargo built no dynamic library for pickglass-bridge")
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

fn write_jar(manifest: &str, contents: &Path, jar: &Path) -> Result<()> {
    let mut writer = ZipWriter::new(BufWriter::new(File::create(jar)?));
    let options = SimpleFileOptions::default();
    // `JarInputStream` finds the manifest only at the start.
    writer.start_file("META-INF/MANIFEST.MF", options)?;
    writer.write_all(manifest.as_bytes())?;
    for file in files_under(contents)? {
        writer.start_file_from_path(file.strip_prefix(contents)?, options)?;
        io::copy(&mut File::open(&file)?, &mut writer)?;
    }
    Ok(writer.finish()?.flush()?)
}
