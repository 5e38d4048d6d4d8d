//! The Kettle example, as a scratch project.

use std::fs;

use anyhow::Result;
use pickglass_integration::Scratch;
use pickglass_testkit::{files_under, jdk, maven, root, run, versions};

/// Kettle, woven, with none of its own tests.
pub fn kettle() -> Result<Scratch> {
    let mut scratch = Scratch::on(jdk());
    add_sources(&mut scratch, "main/java", "java", Scratch::main_source)?;
    add_sources(&mut scratch, "main/aspect", "aj", Scratch::main_source)?;
    let tools = maven::artifact(versions::ASPECTJ_TOOLS);
    scratch.project.aspectj_tools.push(tools);
    scratch.with_junit().ajc(&[]);
    Ok(scratch)
}

/// Gives it the example's tests, compiled.
pub fn add_own_tests(scratch: &mut Scratch) -> Result<&Scratch> {
    add_sources(scratch, "test/java", "java", Scratch::test_source)?;
    compile(scratch);
    Ok(scratch)
}

fn add_sources(
    scratch: &mut Scratch,
    folder: &str,
    extension: &str,
    add: for<'s> fn(&'s mut Scratch, &str, &str) -> &'s mut Scratch,
) -> Result<()> {
    let folder = root().join("integration/kettle/src").join(folder);
    for file in files_under(&folder, extension) {
        let name = file.strip_prefix(&folder)?.to_string_lossy();
        add(scratch, &name, &fs::read_to_string(&file)?);
    }
    Ok(())
}

pub fn compile(scratch: &Scratch) {
    let project = &scratch.project;
    run((jdk().javac(&project.test_classes[0], &project.classpath))
        .args(files_under(&project.test_sources[0], "java")));
}
