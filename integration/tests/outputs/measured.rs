//! The outputs of a project that has run.

use std::fs;
use std::path::PathBuf;

use pickglass_classfile::ClassFile;
use pickglass_integration::Scratch;
use pickglass_program::{Program, SourceText};
use pickglass_record::{Point, PointId, Run, Site};
use pickglass_state::{Output, measure, outputs::candidates};
use pickglass_testkit::files_under;

/// The source root, or `None` to measure without sources.
struct Sources(Option<PathBuf>);

impl SourceText for Sources {
    fn text(&self, file: &str) -> Option<String> {
        let bytes = fs::read(self.0.as_ref()?.join(file)).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

pub struct Measured {
    pub file: String,
    pub output: Output,
}

/// The record, in which an owner has executed each candidate that the line probes saw it run.
pub fn record(scratch: &Scratch) -> Run {
    let mut run = pickglass_record::read(&[scratch.project.output.join("records")]).unwrap();
    let tests = run.tests.iter_mut().map(|test| &mut test.hits);
    for hits in tests.chain(run.containers.iter_mut().map(|it| &mut it.hits)) {
        for hit in std::mem::take(hits) {
            let Point::Stretch { start, end } = run.points[hit.0 as usize] else {
                continue;
            };
            let class = ClassFile::parse(&run.classes[start.class.0 as usize].bytes).unwrap();
            let method = &class.methods()[usize::from(start.method)];
            for at in candidates(&class, method, &method.code().unwrap().unwrap()) {
                if (start.instruction..end).contains(&at.0) {
                    let output = Site {
                        instruction: at.0,
                        ..start
                    };
                    hits.push(PointId(run.points.len() as u32));
                    run.points.push(Point::Executed { output, depth: 1 });
                }
            }
        }
    }
    run
}

/// Of the run's classes, and of the rest as they are on disk.
pub fn outputs(scratch: &Scratch, run: &Run, with_sources: bool) -> Vec<Measured> {
    let on_disk = files_under(&scratch.project.classes[0], "class");
    let on_disk: Vec<_> = on_disk.iter().map(|path| fs::read(path).unwrap()).collect();
    let parse = |bytes| ClassFile::parse(bytes).unwrap();
    let is_unloaded = |file: &ClassFile| run.classes.iter().all(|it| it.name != file.name());
    let unloaded = on_disk.iter().map(|bytes| parse(bytes)).filter(is_unloaded);
    let loaded = run.classes.iter().map(|class| parse(&class.bytes));
    let files: Vec<_> = loaded.chain(unloaded).collect();
    let sources = Sources(with_sources.then(|| scratch.project.sources[0].clone()));
    let program = Program::new(&files, &sources);
    let all = measure(&program, run).outputs.into_iter();
    all.map(|output| Measured {
        file: program[output.at.member].file.clone(),
        output,
    })
    .filter(|each| !each.file.starts_with("storm/"))
    .collect()
}
