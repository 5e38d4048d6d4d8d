//! Puts a run's hits into words that a test can state: the names of methods.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_classfile::{ClassFile, MethodIndex};
use pickglass_integration::Scratch;
use pickglass_record::{Definition, Point, PointId, Run, Site};

pub struct Recorded(pub Run);

impl Recorded {
    #[track_caller]
    pub fn read(scratch: &Scratch) -> Self {
        Self(pickglass_record::read(&[scratch.project.output.join("records")]).unwrap())
    }

    /// A line for each test and each container: whose they are, then the methods that ran.
    pub fn owners(&self) -> Vec<String> {
        let tests = self.0.tests.iter().map(|test| {
            let shared = if test.shared { " shared" } else { "" };
            (
                format!("{} {:?}{shared}", test.name, test.outcome),
                &test.hits,
            )
        });
        let containers = (self.0.containers.iter()).map(|container| {
            (
                format!("{:?} {}", container.kind, container.name),
                &container.hits,
            )
        });
        let line = |(owner, hits): (String, &Vec<PointId>)| {
            let words = [format!("{}:", owner.trim_end())]
                .into_iter()
                .chain(self.methods(hits));
            words.collect::<Vec<_>>().join(" ")
        };
        tests.chain(containers).map(line).collect()
    }

    /// For each method that read a variable, the methods whose writes it saw.
    pub fn definitions_seen(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut seen: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for point in &self.0.points {
            if let Point::Pair { definition, used } = point {
                let writer = match definition {
                    Definition::Write(site) => self.method(site),
                    other => format!("{other:?}"),
                };
                seen.entry(self.method(used)).or_default().insert(writer);
            }
        }
        seen
    }

    /// The same, as `reader <- writer writer`.
    pub fn pairs(&self) -> Vec<String> {
        let line = |(reader, writers): (String, BTreeSet<String>)| {
            format!("{reader} <- {}", Vec::from_iter(writers).join(" "))
        };
        self.definitions_seen().into_iter().map(line).collect()
    }

    /// The methods that ran, for whichever owner.
    pub fn all_methods(&self) -> Vec<String> {
        let all: Vec<_> = (0..self.0.points.len() as u32).map(PointId).collect();
        self.methods(&all).into_iter().collect()
    }

    fn methods(&self, hits: &[PointId]) -> BTreeSet<String> {
        let method = |hit: &PointId| match &self.0.points[hit.0 as usize] {
            Point::Stretch { start, .. } => Some(self.method(start)),
            _ => None,
        };
        hits.iter().filter_map(method).collect()
    }

    fn method(&self, site: &Site) -> String {
        let class = ClassFile::parse(&self.0.classes[site.class.0 as usize].bytes).unwrap();
        class
            .method(MethodIndex(site.method))
            .unwrap()
            .name()
            .to_owned()
    }
}

/// Adds the main class `app.Marks`, whose empty methods a test calls to leave a trace.
pub fn add_marks(scratch: &mut Scratch, names: &str) {
    let methods: String = names
        .split(' ')
        .map(|name| format!("  public static void {name}() {{}}\n"))
        .collect();
    scratch.main_source(
        "app/Marks.java",
        &format!("package app;\npublic class Marks {{\n{methods}}}\n"),
    );
}
