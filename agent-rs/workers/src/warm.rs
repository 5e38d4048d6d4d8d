//! A JVM that stays to answer requests, and is killed with all that it started.
//!
//! A message is a count and as many strings, each after its length; the numbers are big-endian
//! `u32`s. A request starts with its verb. A reply starts with `ok`, with `worn` if the worker has
//! grown so much that it should be replaced, or with `fault`.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::class_path;
use crate::family::Family;
use crate::jvm::OPTION_VARIABLES;

const TIME_TO_START: Duration = Duration::from_secs(120);
const TIME_TO_END: Duration = Duration::from_secs(10);
const LAST_WORDS: usize = 600;
/// The `NTSTATUS` values of errors. `System.exit(-1)` is not among them.
const CRASHES: std::ops::Range<u32> = 0xC000_0000..0xD000_0000;

/// How to start a worker.
#[derive(Clone, Debug, Default, Hash)]
pub struct Launch {
    pub java: PathBuf,
    pub options: Vec<String>,
    pub class_path: Vec<PathBuf>,
    pub directory: PathBuf,
    pub environment: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Trouble {
    #[error("the worker did not answer in time")]
    Hung,
    /// By `System.exit` or its like, and not by a signal.
    #[error("the worker exited with code {code}{said}")]
    Exited { code: i32, said: String },
    #[error("{0}")]
    Fault(String),
}

impl From<io::Error> for Trouble {
    fn from(cause: io::Error) -> Self {
        Self::Fault(cause.to_string())
    }
}

/// A class path as one string.
pub fn joined(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    let entries: Vec<_> = paths
        .into_iter()
        .map(|it| it.as_ref().display().to_string())
        .collect();
    entries.join(if cfg!(windows) { ";" } else { ":" })
}

pub(crate) struct Warm {
    process: Process,
    socket: BufReader<TcpStream>,
    pub is_worn: bool,
}

struct Process {
    child: Child,
    family: Option<Family>,
    /// The end of its standard error.
    said: Arc<Mutex<VecDeque<u8>>>,
}

impl Warm {
    /// `folder` takes the file of arguments, which may be too many for a command line.
    pub fn start(launch: &Launch, main_class: &str, folder: &Path) -> Result<Self, Trouble> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let password = format!("{:x}", RandomState::new().hash_one(main_class));
        let mut process = Process::start(launch, main_class, folder)?;
        if let Some(mut input) = process.child.stdin.take() {
            // If it has ended already, the loop below finds out why.
            let _ = write!(input, "{} {password}", listener.local_addr()?.port());
        }
        let start = Instant::now();
        while start.elapsed() < TIME_TO_START {
            match listener.accept() {
                Ok((socket, _)) => {
                    socket.set_nonblocking(false)?;
                    socket.set_nodelay(true)?;
                    socket.set_read_timeout(Some(TIME_TO_END))?;
                    let mut socket = BufReader::new(socket);
                    if read_message(&mut socket).is_ok_and(|it| it == [password.as_str()]) {
                        return Ok(Self {
                            process,
                            socket,
                            is_worn: false,
                        });
                    }
                }
                Err(cause) if cause.kind() != ErrorKind::WouldBlock => return Err(cause.into()),
                Err(_) if process.child.try_wait()?.is_some() => break,
                Err(_) => thread::sleep(Duration::from_millis(2)),
            }
        }
        Err(Trouble::Fault(format!(
            "a worker JVM did not start: {}",
            process.ending()
        )))
    }

    /// After any trouble, the worker is of no more use.
    pub fn ask<'a>(
        &mut self,
        request: impl IntoIterator<Item = &'a str>,
        patience: Option<Duration>,
    ) -> Result<Vec<String>, Trouble> {
        let request: Vec<_> = request.into_iter().collect();
        let mut bytes = (request.len() as u32).to_be_bytes().to_vec();
        for part in request {
            bytes.extend((part.len() as u32).to_be_bytes());
            bytes.extend(part.as_bytes());
        }
        self.socket.get_ref().set_read_timeout(patience)?;
        let sent = self.socket.get_mut().write_all(&bytes);
        let mut reply = match sent.and_then(|()| read_message(&mut self.socket)) {
            Ok(reply) if !reply.is_empty() => reply,
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                return Err(Trouble::Hung);
            }
            _ => return Err(self.process.ending()),
        };
        match reply.remove(0).as_str() {
            "fault" => return Err(Trouble::Fault(reply.concat())),
            state => self.is_worn |= state == "worn",
        }
        Ok(reply)
    }
}

fn read_message(input: &mut impl Read) -> io::Result<Vec<String>> {
    fn number(input: &mut impl Read) -> io::Result<u32> {
        let mut bytes = [0; 4];
        input.read_exact(&mut bytes)?;
        Ok(u32::from_be_bytes(bytes))
    }
    let count = number(input)?;
    let part = |_| {
        let length = number(input)?;
        let text = io::read_to_string(input.by_ref().take(length.into()))?;
        if text.len() == length as usize {
            Ok(text)
        } else {
            Err(ErrorKind::UnexpectedEof.into())
        }
    };
    (0..count).map(part).collect()
}

impl Process {
    fn start(launch: &Launch, main_class: &str, folder: &Path) -> Result<Self, Trouble> {
        let class_path = class_path::options(&launch.class_path, &folder.join(main_class))?;
        let mut command = Command::new(&launch.java);
        for variable in OPTION_VARIABLES {
            if env::var(variable).is_ok_and(|options| options.contains("pickglass")) {
                command.env_remove(variable);
            }
        }
        // Workers fill the cores, so there is none to spare for compiling or collecting in parallel.
        let names_collector =
            |option: &String| option.starts_with("-XX:+Use") && option.ends_with("GC");
        let inherited = OPTION_VARIABLES
            .map(|it| env::var(it).unwrap_or_default())
            .join(" ");
        let has_collector =
            launch.options.iter().any(names_collector) || inherited.contains("-XX:+Use");
        command
            .arg("-XX:TieredStopAtLevel=1")
            // The heap that one greedy mutant took is given back.
            .args(["-XX:InitialRAMPercentage=0.25", "-XX:-ShrinkHeapInSteps"])
            .args((!has_collector).then_some("-XX:+UseSerialGC"))
            .args(&launch.options)
            .args(class_path)
            .arg(format!("dev.pickglass.worker.{main_class}"))
            .envs(launch.environment.iter().cloned())
            .current_dir(&launch.directory)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let (mut child, family) = Family::spawn(&mut command).map_err(|cause| {
            Trouble::Fault(format!(
                "{} cannot be started: {cause}",
                launch.java.display()
            ))
        })?;
        let said = Arc::new(Mutex::new(VecDeque::new()));
        if let Some(mut errors) = child.stderr.take() {
            let said = Arc::clone(&said);
            thread::spawn(move || {
                let mut buffer = [0; 4096];
                while let Ok(length @ 1..) = errors.read(&mut buffer) {
                    let mut said = said.lock().unwrap_or_else(PoisonError::into_inner);
                    said.extend(&buffer[..length]);
                    let excess = said.len().saturating_sub(LAST_WORDS);
                    said.drain(..excess);
                }
            });
        }
        Ok(Self {
            child,
            family: Some(family),
            said,
        })
    }

    /// Why it has stopped answering.
    fn ending(&mut self) -> Trouble {
        let start = Instant::now();
        let status = loop {
            // The thread that reads its last words ends when it has them all.
            let has_said_all =
                Arc::strong_count(&self.said) == 1 || start.elapsed() > TIME_TO_END / 20;
            match self.child.try_wait() {
                Ok(Some(status)) if has_said_all => break status,
                Ok(_) if start.elapsed() < TIME_TO_END => thread::sleep(Duration::from_millis(2)),
                _ => return Trouble::Fault("the worker closed its connection".to_owned()),
            }
        };
        let mut said = self.said.lock().unwrap_or_else(PoisonError::into_inner);
        let said = String::from_utf8_lossy(said.make_contiguous())
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let said = if said.is_empty() {
            said
        } else {
            format!(": {said}")
        };
        match status.code() {
            // Windows has no signals, and tells of a crash by the code.
            Some(code) if cfg!(windows) && CRASHES.contains(&code.cast_unsigned()) => {
                Trouble::Fault(format!("the worker crashed ({status}){said}"))
            }
            // The JVM ends in order on SIGHUP, SIGINT and SIGTERM, with 128 more than the signal.
            Some(code) if !matches!(code, 129 | 130 | 143) => Trouble::Exited { code, said },
            _ => Trouble::Fault(format!(
                "the worker was ended from outside, or crashed ({status}){said}"
            )),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Before the wait, after which its number may be another group's.
        drop(self.family.take());
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
