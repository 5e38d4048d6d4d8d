//! Runs the compilers' command lines in JVMs that are kept, since starting one costs more than
//! compiling a fixture. `java/Compilers.java` is the other side, and has the protocol.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::Mutex;

use crate::compile::AJC_MAIN;
use crate::jdk::SHORT_RUN;
use crate::versions::ASPECTJ_TOOLS;
use crate::{maven, root};

/// Each with its `java`. They end when this process does, and closes their input.
static IDLE: Mutex<Vec<(PathBuf, Child)>> = Mutex::new(Vec::new());

/// `None` for any other command, and for one that fails, which is then run as it was written.
pub(crate) fn compile(command: &Command) -> Option<Output> {
    let is_plain = command.get_current_dir().is_none() && command.get_envs().next().is_none();
    let (is_ajc, arguments) = request(command).filter(|_| is_plain)?;
    let java = Path::new(command.get_program()).with_file_name("java");
    let idle = IDLE.lock().ok()?.extract_if(.., |it| it.0 == java).next();
    let mut server = idle.map_or_else(|| start(&java), |it| Ok(it.1)).ok()?;
    let output = ask(&mut server, is_ajc, &arguments).ok()?;
    IDLE.lock().ok()?.push((java, server));
    output
}

/// Whether it is ajc's, and the compiler's own arguments.
fn request(command: &Command) -> Option<(bool, Vec<&str>)> {
    let all: Vec<_> = command
        .get_args()
        .map(|it| it.to_str())
        .collect::<Option<_>>()?;
    let is_javac = Path::new(command.get_program()).ends_with("javac");
    let tools = |jar: &str| Path::new(jar) == maven::artifact(ASPECTJ_TOOLS);
    match all.get(SHORT_RUN.len()..)? {
        ["-cp", jar, AJC_MAIN, rest @ ..] if tools(jar) => Some((true, rest.to_vec())),
        rest if is_javac && all[0].starts_with("-J") => Some((false, rest.to_vec())),
        _ => None,
    }
}

fn start(java: &Path) -> io::Result<Child> {
    Command::new(java)
        .args(SHORT_RUN)
        .args([
            "-Xmx768m",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+DisplayVMOutputToStderr",
            "-cp",
        ])
        .arg(maven::artifact(ASPECTJ_TOOLS))
        .arg(root().join("agent-rs/testkit/java/Compilers.java"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
}

fn ask(server: &mut Child, is_ajc: bool, arguments: &[&str]) -> io::Result<Option<Output>> {
    let pipes = server.stdin.as_mut().zip(server.stdout.as_mut());
    let (requests, answers) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
    let mut request = vec![u8::from(is_ajc)];
    request.extend((arguments.len() as u32).to_be_bytes());
    for argument in arguments {
        request.extend((argument.len() as u32).to_be_bytes());
        request.extend(argument.as_bytes());
    }
    requests.write_all(&request)?;

    let mut succeeded = [0];
    answers.read_exact(&mut succeeded)?;
    let mut text = || -> io::Result<Vec<u8>> {
        let mut length = [0; 4];
        answers.read_exact(&mut length)?;
        let mut bytes = vec![0; u32::from_be_bytes(length) as usize];
        answers.read_exact(&mut bytes).map(|()| bytes)
    };
    let output = Output {
        status: ExitStatus::default(),
        stdout: text()?,
        stderr: text()?,
    };
    Ok((succeeded == [1]).then_some(output))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ajc, javac, write_file};

    #[test]
    fn a_kept_compiler_gives_what_a_new_one_does_and_declines_a_failure() {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("One.java");
        for compiler in [javac, ajc] {
            let [mut warm, mut cold] =
                ["warm", "cold"].map(|it| compiler(&folder.path().join(it), &[]));
            write_file(&source, "class One { int one() { return 1; } }");
            assert!(compile(warm.arg(&source)).is_some());
            assert!(cold.arg(&source).status().unwrap().success());
            let class = |it: &str| std::fs::read(folder.path().join(it).join("One.class")).unwrap();
            assert_eq!(class("warm"), class("cold"));
            write_file(&source, "class One { int one() { return two; } }");
            assert!(compile(&warm).is_none());
        }
    }
}
