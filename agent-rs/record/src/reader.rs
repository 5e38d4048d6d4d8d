//! Reads one JVM's record.

use std::path::Path;

use crate::format::{self, FORMAT, MAGIC, Next, kind};
use crate::{Container, Ending, Error, Jvm, Point, PointId, RecordedClass, Run, Test};

/// Reads a record as a run of one JVM, in the order in which it was written.
pub fn parse(bytes: &[u8], path: &Path) -> Result<Run, Error> {
    let mut reader = Reader::default();
    let mut rest = frames(bytes, path)?;
    loop {
        let offset = bytes.len() - rest.len();
        match format::next_frame(rest) {
            Next::Frame {
                kind,
                payload,
                rest: after,
            } if reader.take(kind, payload).is_some() => {
                rest = after;
            }
            Next::Incomplete if rest.is_empty() || !ends_in_order(rest) => break,
            _ => {
                reader.jvm.ending = Ending::Damaged {
                    file: path.to_owned(),
                    offset,
                };
                break;
            }
        }
    }
    reader.run.jvms.push(reader.jvm);
    Ok(reader.run)
}

/// A damaged length makes a frame look unfinished. It is not, if the JVM went on to shut down.
fn ends_in_order(rest: &[u8]) -> bool {
    let mut last = Vec::new();
    format::append_frame(&mut last, kind::FINISHED, |_| ());
    rest.ends_with(&last)
}

/// What follows the header. A JVM killed while writing the header has left no frames.
fn frames<'a>(bytes: &'a [u8], path: &Path) -> Result<&'a [u8], Error> {
    let (magic, rest) = bytes.split_at(bytes.len().min(MAGIC.len()));
    if !MAGIC.starts_with(magic) {
        return Err(Error::NotARecord {
            path: path.to_owned(),
        });
    }
    let Some((found, rest)) = rest.split_first_chunk() else {
        return Ok(&[]);
    };
    let found = u32::from_le_bytes(*found);
    if found > FORMAT {
        return Err(Error::NewerFormat {
            path: path.to_owned(),
            found,
            known: FORMAT,
        });
    }
    Ok(rest)
}

fn class(payload: &[u8]) -> Option<RecordedClass> {
    let (name, bytes): (String, &[u8]) = postcard::from_bytes(payload).ok()?;
    let bytes = bytes.to_vec();
    Some(RecordedClass { name, bytes })
}

#[derive(Default)]
struct Reader {
    run: Run,
    jvm: Jvm,
}

impl Reader {
    /// `None` if the payload cannot be decoded or refers to something that has not appeared.
    fn take(&mut self, kind: u8, payload: &[u8]) -> Option<()> {
        match kind {
            kind::JVM => self.jvm = postcard::from_bytes(payload).ok()?,
            kind::CLASS => self.run.classes.push(class(payload)?),
            kind::BYSTANDER => self.run.bystanders.push(class(payload)?),
            kind::CHAIN => self.run.chains.push(postcard::from_bytes(payload).ok()?),
            kind::CROSSING => self.run.crossings.push(postcard::from_bytes(payload).ok()?),
            kind::ASSERTION => self
                .run
                .assertions
                .push(postcard::from_bytes(payload).ok()?),
            kind::POINTS => {
                let classes = self.run.classes.len();
                for point in postcard::from_bytes::<Vec<Point>>(payload).ok()? {
                    point.renumbered(|class| ((class.0 as usize) < classes).then_some(class))?;
                    if let Point::Checked { by, .. } = point {
                        self.run.assertions.get(by.0 as usize)?;
                    }
                    if let Point::Crossed(crossing) = point {
                        self.run.crossings.get(crossing.0 as usize)?;
                    }
                    self.run.points.push(point);
                }
            }
            kind::TEST => {
                let (mut test, rest): (Test, _) = postcard::take_from_bytes(payload).ok()?;
                if !rest.is_empty() {
                    test.strain = postcard::from_bytes(rest).ok()?;
                }
                self.check(&test.hits)?;
                self.run.tests.push(test);
            }
            kind::CONTAINER => {
                let container: Container = postcard::from_bytes(payload).ok()?;
                self.check(&container.hits)?;
                self.run.containers.push(container);
            }
            kind::UNMEASURED => self
                .run
                .unmeasured
                .push(postcard::from_bytes(payload).ok()?),
            kind::CONTRACT_FILE => self
                .run
                .contract_files
                .push(postcard::from_bytes(payload).ok()?),
            kind::OBSERVATION => self
                .run
                .observations
                .push(postcard::from_bytes(payload).ok()?),
            kind::VIOLATION => self
                .run
                .violations
                .push(postcard::from_bytes(payload).ok()?),
            kind::MODULE_FLAGS => self.jvm.module_flags = postcard::from_bytes(payload).ok()?,
            kind::FINISHED => self.jvm.ending = Ending::Finished,
            _ => {}
        }
        Some(())
    }

    fn check(&self, hits: &[PointId]) -> Option<()> {
        hits.iter()
            .all(|hit| (hit.0 as usize) < self.run.points.len())
            .then_some(())
    }
}
