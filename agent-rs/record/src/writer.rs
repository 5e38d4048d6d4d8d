//! Appends to one JVM's record.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;

use crate::format::{self, EXTENSION, FORMAT, MAGIC, kind};
use crate::presence::Presence;
use crate::{
    Assertion, AssertionId, Chain, ClassId, Container, ContractFile, Crossing, CrossingId, Error,
    Jvm, Observation, Point, PointId, Test, Unmeasured, Violation,
};

/// One JVM's record. Frames gather in memory until [`flush`](Self::flush), which hands them to the
/// operating system in one call, so that killing the JVM afterwards cannot lose them.
///
/// The ids that it gives out hold within this record only.
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    /// `None` once a write has failed: frames after a partial one could never be read.
    file: Option<File>,
    presence: Option<Presence>,
    is_finished: bool,
    buffer: Vec<u8>,
    classes: u32,
    assertions: u32,
    crossings: u32,
    points: u32,
    undescribed: Vec<Point>,
}

impl Writer {
    /// Starts a new record in `folder`, under a name that no other JVM has.
    pub fn create(folder: &Path, jvm: &Jvm) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let _lock = crate::folder::lock(folder, File::lock_shared);
        // Process ids repeat, across containers above all. The time keeps a new record from taking
        // the name of a reported one, which another JVM may be about to discard.
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        let mut stamp = now.as_micros();
        let (path, file) = loop {
            let path = folder.join(format!("{}-{stamp}.{EXTENSION}", std::process::id()));
            match File::create_new(&path) {
                Ok(file) => break (path, file),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => stamp += 1,
                Err(error) => return Err(Error::io("create", &path)(error)),
            }
        };
        let mut writer = Self {
            presence: Presence::announce(&path),
            is_finished: false,
            path,
            file: Some(file),
            buffer: [MAGIC.as_slice(), &FORMAT.to_le_bytes()].concat(),
            classes: 0,
            assertions: 0,
            crossings: 0,
            points: 0,
            undescribed: Vec::new(),
        };
        writer.frame(kind::JVM, jvm);
        if !jvm.module_flags.is_empty() {
            writer.frame(kind::MODULE_FLAGS, &jvm.module_flags);
        }
        writer.flush()?;
        Ok(writer)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stores a class. The caller stores each content once.
    pub fn class(&mut self, name: &str, bytes: &[u8]) -> ClassId {
        self.class_frame(kind::CLASS, name, bytes);
        self.classes += 1;
        ClassId(self.classes - 1)
    }

    /// Stores a class that is not measured.
    pub fn bystander(&mut self, name: &str, bytes: &[u8]) {
        self.class_frame(kind::BYSTANDER, name, bytes);
    }

    pub fn chain(&mut self, chain: &Chain) {
        self.frame(kind::CHAIN, chain);
    }

    /// Stores a crossing, and describes its point. Equal ones become one when the record is read.
    pub fn crossing(&mut self, crossing: &Crossing) -> PointId {
        self.frame(kind::CROSSING, crossing);
        self.crossings += 1;
        self.point(Point::Crossed(CrossingId(self.crossings - 1)))
    }

    /// Stores an assertion. Equal ones become one when the record is read.
    pub fn assertion(&mut self, assertion: &Assertion) -> AssertionId {
        self.frame(kind::ASSERTION, assertion);
        self.assertions += 1;
        AssertionId(self.assertions - 1)
    }

    /// Describes a point. The caller does so the first time that it is hit, and keeps the id.
    pub fn point(&mut self, point: Point) -> PointId {
        self.undescribed.push(point);
        self.points += 1;
        PointId(self.points - 1)
    }

    pub fn test(&mut self, test: &Test) {
        self.describe_points();
        self.frame(kind::TEST, &(test, test.strain));
    }

    /// Adds hits to a container. It may be given any number of times.
    pub fn container(&mut self, container: &Container) {
        self.describe_points();
        self.frame(kind::CONTAINER, container);
    }

    pub fn unmeasured(&mut self, unmeasured: &Unmeasured) {
        self.frame(kind::UNMEASURED, unmeasured);
    }

    pub fn contract_file(&mut self, file: &ContractFile) {
        self.frame(kind::CONTRACT_FILE, file);
    }

    pub fn observation(&mut self, observation: &Observation) {
        self.frame(kind::OBSERVATION, observation);
    }

    pub fn violation(&mut self, violation: &Violation) {
        self.frame(kind::VIOLATION, violation);
    }

    /// Notes that the JVM is shutting down in order.
    pub fn finish(&mut self) {
        self.frame(kind::FINISHED, &());
        self.is_finished = true;
    }

    /// Writes what has gathered. Only the first failure is an error; after it, frames are dropped.
    pub fn flush(&mut self) -> Result<(), Error> {
        let written = self
            .file
            .as_mut()
            .map_or(Ok(()), |file| file.write_all(&self.buffer));
        self.buffer.clear();
        if written.is_err() {
            self.file = None;
        }
        if self.is_finished {
            self.presence = None;
        }
        written.map_err(Error::io("write", &self.path))
    }

    fn describe_points(&mut self) {
        if !self.undescribed.is_empty() {
            let points = std::mem::take(&mut self.undescribed);
            self.frame(kind::POINTS, &points);
        }
    }

    fn class_frame(&mut self, kind: u8, name: &str, bytes: &[u8]) {
        format::append_frame(&mut self.buffer, kind, |buffer| {
            encode(buffer, &(name, bytes.len()));
            buffer.extend_from_slice(bytes);
        });
    }

    fn frame(&mut self, kind: u8, payload: &impl Serialize) {
        format::append_frame(&mut self.buffer, kind, |buffer| encode(buffer, payload));
    }
}

fn encode(buffer: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_io(value, buffer).expect("a vector takes whatever is written to it");
}
