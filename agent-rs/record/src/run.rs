//! What a run consists of. The order of fields and variants here is part of the stored format.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Chain, ContractFile, Crossing, Observation, Point, PointId, Violation};

/// The records of any number of JVMs, merged. Every list is sorted, so neither the names nor the
/// order of the files matter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// Sorted by name. A name occurs twice if it was loaded with two different contents.
    pub classes: Vec<RecordedClass>,
    /// The project's other classes, where they are aspects or call advice.
    pub bystanders: Vec<RecordedClass>,
    pub assertions: Vec<Assertion>,
    pub chains: Vec<Chain>,
    pub crossings: Vec<Crossing>,
    /// Only the points that were hit.
    pub points: Vec<Point>,
    /// Sorted by name, then by unique id.
    pub tests: Vec<Test>,
    pub containers: Vec<Container>,
    pub unmeasured: Vec<Unmeasured>,
    pub contract_files: Vec<ContractFile>,
    pub observations: Vec<Observation>,
    pub violations: Vec<Violation>,
    pub jvms: Vec<Jvm>,
}

/// A class that a JVM loaded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordedClass {
    /// The internal name, such as `kettle/Kettle`.
    pub name: String,
    /// The class file as the agent got it: woven, but without our probes.
    pub bytes: Vec<u8>,
}

/// A line that checks values, or calls past a proxy. Its class may not be recorded, so it is described in full.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Assertion {
    /// The internal name, such as `kettle/KettleTest`.
    pub class: String,
    pub method: String,
    /// As the class file gives it, such as `KettleTest.java`.
    pub source_file: Option<String>,
    pub line: Option<u32>,
}

/// One test, or one invocation of a parameterized, repeated or dynamic test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Test {
    /// `package.Class.method`, then an index such as `[2]` where a method runs more than once.
    pub name: String,
    /// The framework's own identifier. Runs with the same one are the same test.
    pub unique_id: String,
    pub outcome: Outcome,
    /// Whether it overlapped another test, so that some of its hits may be the other's.
    pub shared: bool,
    /// Ascending.
    #[serde(with = "crate::format::gaps")]
    pub hits: Vec<PointId>,
    /// Why it failed, if the agent may be the cause. Stored after the rest, as format 1 lacks it.
    #[serde(skip)]
    pub strain: Option<Strain>,
}

/// A way to fail that probes make likelier, as they take time and stack. A test that failed in
/// both ways has the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Strain {
    Timeout,
    StackOverflow,
}

/// How a test ended. A test that ran more than once has the greatest of its outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// Disabled, or stopped by an assumption.
    Skipped,
    Passed,
    Failed,
}

/// The owner of hits that belong to no one test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Container {
    pub kind: ContainerKind,
    /// A class name with dots. Empty for [`ContainerKind::Jvm`].
    pub name: String,
    /// The unique ids of the tests that were running at the time, sorted. Their other threads'
    /// hits cannot be told from the container's own.
    pub during: Vec<String>,
    /// Ascending.
    #[serde(with = "crate::format::gaps")]
    pub hits: Vec<PointId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ContainerKind {
    /// Outside every test class: discovery, shutdown, or a program with no test framework.
    Jvm,
    /// Inside a test class but outside its tests, as in `@BeforeAll`.
    TestClass,
    /// A measured class's static initialiser.
    Initializer,
}

/// A class or method that an analysis could not probe.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Unmeasured {
    /// As in the `analyses` setting: `lines`, `dataflow`, `state`, `advice` or `contracts`.
    pub analysis: String,
    /// The internal name, such as `kettle/Kettle`.
    pub class: String,
    /// `None` for the whole class.
    pub method: Option<MethodName>,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MethodName {
    pub name: String,
    pub descriptor: String,
}

/// A JVM that ran with the agent.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Jvm {
    pub java_home: String,
    pub java_version: String,
    /// The analyses that the settings asked it to probe for.
    pub analyses: Vec<String>,
    /// The AspectJ load-time weaver, if one ran in it.
    pub weaver: Option<Weaver>,
    /// Its module path and the flags that go with that, if it has one. Stored in a frame of their own.
    #[serde(skip)]
    pub module_flags: Vec<String>,
    /// Found when the record is read; not stored.
    #[serde(skip)]
    pub ending: Ending,
}

/// What it takes to start a JVM that weaves as the recorded one did.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Weaver {
    /// The weaver's `-javaagent` flag and the flags that affect weaving. Never all the arguments,
    /// which may hold secrets.
    pub flags: Vec<String>,
    /// The JVM's working folder, against which relative paths in the flags are resolved.
    pub directory: String,
    pub class_path: String,
}

/// How a JVM's record ends.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// The JVM shut down in order.
    Finished,
    /// The JVM was killed or is still running. The tests that it finished are all there.
    #[default]
    CutShort,
    /// What stands before this offset was read; the rest fails its checksum or makes no sense.
    Damaged { file: PathBuf, offset: usize },
}
