//! The JDK's classes and its compiler, for contracts.
//!
//! A request to `dev.pickglass.ContractWorker` is a byte for its kind, a length of four bytes, and
//! strings parted by zero bytes. Its answer is a length and so many bytes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::jvm::{self, Error, OPTION_VARIABLES};

const JOB: &str = "contract compiler's";
const LOG: &str = "log";

/// One that has been started.
pub struct Javac {
    process: Child,
    folder: TempDir,
}

/// What the compiler refused.
#[derive(Debug)]
pub struct Refusal {
    /// The name of the source file, or nothing.
    pub file: String,
    pub line: u32,
    /// The key of its message.
    pub code: String,
    pub message: String,
}

impl Javac {
    pub fn start(java: &Path, own_jar: &Path) -> Result<Self, Error> {
        let folder = jvm::folder()?;
        let mut command = Command::new(java);
        for variable in OPTION_VARIABLES {
            command.env_remove(variable);
        }
        let process = command
            .args([
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xlog:disable",
                // Its answers come on standard output, where the JVM would print its warnings.
                "-XX:+DisplayVMOutputToStderr",
                "-cp",
            ])
            .arg(own_jar)
            .arg("dev.pickglass.ContractWorker")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(folder.path().join(LOG))?)
            .spawn()
            .map_err(|cause| Error::Start {
                java: java.to_owned(),
                cause,
            })?;
        Ok(Self { process, folder })
    }

    /// For the caller's files. It goes when this does.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The JDK's class with this internal name.
    pub fn platform_class(&mut self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        Ok(Some(self.ask(b'R', name)?).filter(|it| !it.is_empty()))
    }

    /// Writes class files under `output`, unless something is refused.
    pub fn compile(
        &mut self,
        sources: &[PathBuf],
        class_path: &[PathBuf],
        output: &Path,
    ) -> Result<Vec<Refusal>, Error> {
        let paths = sources
            .iter()
            .chain(class_path)
            .map(|it| format!("\0{}", it.display()));
        let request = format!(
            "{}\0{}{}",
            sources.len(),
            output.display(),
            String::from_iter(paths)
        );
        let answer = self.ask(b'C', &request)?;
        let answer = String::from_utf8_lossy(&answer);
        let words = Vec::from_iter(answer.split('\0'));
        let refusal = |[file, line, code, message]: &[&str; 4]| Refusal {
            file: (*file).to_owned(),
            line: line.parse().unwrap_or(1),
            code: (*code).to_owned(),
            message: (*message).to_owned(),
        };
        Ok(words.as_chunks().0.iter().map(refusal).collect())
    }

    fn ask(&mut self, kind: u8, request: &str) -> Result<Vec<u8>, Error> {
        self.exchange(kind, request).map_err(|cause| {
            let _ = self.process.kill();
            let said = fs::read_to_string(self.folder().join(LOG)).unwrap_or_default();
            let cause = said.lines().next().map_or(cause.to_string(), str::to_owned);
            Error::Crashed { job: JOB, cause }
        })
    }

    fn exchange(&mut self, kind: u8, request: &str) -> io::Result<Vec<u8>> {
        let length = (request.len() as u32).to_be_bytes();
        let input = self.process.stdin.as_mut().expect("it is piped");
        input.write_all(&[&[kind], &length[..], request.as_bytes()].concat())?;
        let output = self.process.stdout.as_mut().expect("it is piped");
        let mut length = [0; 4];
        output.read_exact(&mut length)?;
        let mut answer = vec![0; u32::from_be_bytes(length) as usize];
        output.read_exact(&mut answer)?;
        Ok(answer)
    }
}

impl Drop for Javac {
    fn drop(&mut self) {
        // Waiting closes its input, at whose end it exits.
        let _ = self.process.wait();
    }
}
