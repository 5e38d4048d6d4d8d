//! The shape of report.json. Once released, a name here stays; comments here become the schema's.

mod advice;
mod contracts;
mod dataflow;
mod findings;
mod interference;
mod lines;
mod mutation;
mod since;
mod state;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};

pub use advice::{
    Advice, AdviceKind, AdviceScores, AdviceSection, Application, ApplicationStatus, Around,
    Branch, Bypass, JoinPoint, Mechanism, Origin, Residue, Unmatched,
};
pub use contracts::{
    Contract, ContractItem, ContractItemKind, ContractScores, Contracts, Participant, Row, RowKind,
    TracedMessage, Violation,
};
pub use dataflow::{Association, Class, Dataflow, DataflowScores, Kind, Status, Variable};
pub use findings::{Finding, Items, Related, Rule, Severity};
pub use interference::{
    AdviceClass, Case, Group, Interference, InterferenceScores, SharedAdvice, SharedJoinPoint,
    Transition, Verdict, Witness,
};
pub use lines::{Line, LineFile, LineScores, Lines};
pub use mutation::{Mutant, MutantStatus, Mutation, MutationScores, Shard, Tally};
pub use since::Since;
pub use state::{
    Assertion, CHECKS_LISTED, Check, Output, OutputKind, OutputStatus, State, StateScores,
    TestResult,
};

use crate::Id;

/// The value of `format`.
pub const FORMAT: u32 = 1;

/// What one run of a test suite covered. Later releases may add fields and sections.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Changes only when an existing field changes its meaning.
    #[schemars(extend("const" = FORMAT))]
    pub format: u32,
    pub summary: Summary,
    /// How many test JVMs left an incomplete record. The tests that they finished count.
    pub cut_short: u32,
    /// The modules that an aggregate leaves out, since their tests did not run with the agent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent_modules: Vec<String>,
    pub tests: Vec<Test>,
    pub containers: Vec<Container>,
    pub unmeasured: Vec<Unmeasured>,
    /// Present if the analysis ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    /// Present if the analysis ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dataflow: Option<Dataflow>,
    /// Present if the analysis ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// Present if the analysis ran, and the project has advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<AdviceSection>,
    /// Present if the analysis ran, and the project has advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interference: Option<Interference>,
    /// Present if the analysis ran, and the project has contracts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contracts: Option<Contracts>,
    /// Present if `mutate` has run on these classes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutation: Option<Mutation>,
    /// Present if `since` is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Since>,
}

/// What one run of a test suite covered. Later releases may add fields and sections.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Pickglass report.json")]
struct Document<'a> {
    #[serde(flatten)]
    report: &'a Report,
    /// What is worth doing, the most useful first. It follows from the rest, and is never read back.
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Finding>>,
}

impl Report {
    /// The unmeasured items that count against the scores: not ignored and, with `since`, changed.
    pub fn open_gaps(&self) -> impl Iterator<Item = &Unmeasured> {
        let is_changed = |item| (self.since.as_ref()).is_none_or(|it| it.has_unmeasured(item));
        (self.unmeasured.iter()).filter(move |item| item.ignored.is_none() && is_changed(item))
    }

    /// The bytes of report.json.
    pub fn to_json(&self) -> Vec<u8> {
        let document = Document {
            report: self,
            findings: Some(self.findings()),
        };
        let mut json = serde_json::to_vec(&document).expect("every key is a string");
        json.push(b'\n');
        json
    }

    /// The text of report.schema.json.
    pub fn schema() -> String {
        let schema = SchemaSettings::draft2020_12()
            .for_serialize()
            .into_generator()
            .into_root_schema_for::<Document<'_>>();
        format!("{:#}\n", schema.as_value())
    }

    /// Every file of measured code that the report names, with repeats.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let ends = self
            .associations()
            .iter()
            .flat_map(|pair| [&pair.def, &pair.used]);
        let places = ends
            .chain(self.outputs().iter().map(|output| &output.at))
            .chain(self.advice_places(Origin::Main))
            .chain(self.mutants().iter().map(|mutant| &mutant.at))
            .chain(self.unmeasured.iter().map(|item| &item.at));
        (places.map(|place| place.file.as_str()))
            .chain(self.line_files().iter().map(|file| file.file.as_str()))
    }

    /// Every file in which the report places an assertion, with repeats.
    pub fn assertion_files(&self) -> impl Iterator<Item = &str> {
        let results = self.state.iter().flat_map(|state| &state.by_test);
        let of_tests = results.flat_map(|result| &result.assertions);
        let checks = self.outputs().iter().flat_map(|output| &output.checked_by);
        let of_containers = checks.filter(|check| check.container.is_some());
        (of_tests.map(|assertion| &assertion.at))
            .chain(of_containers.map(|check| &check.at))
            .map(|place| place.file.as_str())
    }

    pub(crate) fn contract_places(&self) -> impl Iterator<Item = &Place> {
        self.contracts.iter().flat_map(|section| {
            let titles = section.contracts.iter().map(|it| &it.at);
            titles.chain(section.violations.iter().map(|it| &it.at))
        })
    }

    pub(crate) fn advice_places(&self, origin: Origin) -> impl Iterator<Item = &Place> {
        let places = self.advice.iter().flat_map(AdviceSection::places);
        let places = places.chain(self.interference.iter().flat_map(Interference::places));
        places.filter_map(move |(place, own)| (own == origin).then_some(place))
    }

    pub fn mutants(&self) -> &[Mutant] {
        self.mutation
            .as_ref()
            .map_or(&[], |mutation| &mutation.mutants)
    }

    pub(crate) fn outputs(&self) -> &[Output] {
        self.state.as_ref().map_or(&[], |state| &state.outputs)
    }

    pub(crate) fn associations(&self) -> &[Association] {
        self.dataflow
            .as_ref()
            .map_or(&[], |dataflow| &dataflow.associations)
    }

    pub(crate) fn line_files(&self) -> &[LineFile] {
        self.lines.as_ref().map_or(&[], |lines| &lines.files)
    }
}

/// Each score, named as thresholds name it. Ignored and unmeasured items and unpredicted pairs are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<AdviceScores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contracts: Option<ContractScores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dataflow: Option<DataflowScores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interference: Option<InterferenceScores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<LineScores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutation: Option<MutationScores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<StateScores>,
    /// The methods that some analysis could not measure in full, over all methods.
    pub unmeasured: Score,
}

/// A fraction. A denominator of 0 means that there was nothing to cover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Score {
    pub numerator: u32,
    pub denominator: u32,
}

/// A line of a source file.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Place {
    /// Relative to the build's top folder, with `/`. For a source that was not found, its package's path and its name.
    pub file: String,
    /// Counted from 1. It is 0 where the class file has no line numbers.
    pub line: u32,
}

/// One test, or one invocation of a parameterized, repeated or dynamic test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub id: Id,
    /// Its class and method.
    pub name: String,
    /// The test framework's own identifier.
    pub unique_id: String,
    pub module: String,
    /// Whether it overlapped another test, so that some of its hits may be the other's.
    pub shared: bool,
    pub outcome: Outcome,
    /// How it failed, where the agent's probes may be the cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strain: Option<Strain>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Strain {
    Timeout,
    StackOverflow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
}

/// The owner of hits that belong to no one test. They count as covered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Container {
    pub id: Id,
    pub kind: ContainerKind,
    /// The class. Empty for the kind `jvm`.
    pub name: String,
    pub module: String,
}

/// `initializer`: a static initialiser. `test-class`: a test class outside its tests, as in `@BeforeAll`. `jvm`: outside every test class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ContainerKind {
    Initializer,
    TestClass,
    Jvm,
}

/// A class, method or variable that an analysis leaves out of its scores.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Unmeasured {
    pub id: Id,
    pub analysis: String,
    pub class: String,
    /// A method or a field. Null for the whole class.
    pub member: Option<String>,
    pub at: Place,
    pub reason: String,
    /// The reason given in `[[ignore]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}
