//! The ways in which the benchmark runs a suite.

use pickglass_integration::suites::{Checkout, kernel};
use pickglass_testkit::{maven, versions};

/// How many times as much the long run does.
const LONGER: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Run {
    /// No agent
    Plain,
    /// JaCoCo's agent
    Jacoco,
    /// JaCoCo's agent, kept to the suite's own packages
    Narrow,
    /// Pickglass, with line, def-use and advice coverage
    Dataflow,
    /// Pickglass, with its default analyses
    State,
    /// As `state`, but ten times as long. Only the kernel has it
    Long,
}

impl Run {
    pub fn name(self) -> &'static str {
        match self {
            Run::Plain => "plain",
            Run::Jacoco => "JaCoCo",
            Run::Narrow => "narrow JaCoCo",
            Run::Dataflow => "dataflow",
            Run::State => "state",
            Run::Long => "long",
        }
    }

    pub fn suits(self, checkout: &Checkout) -> bool {
        let is_kernel = checkout.name == kernel::NAME;
        self != if is_kernel { Run::Narrow } else { Run::Long }
    }

    /// The analyses that must find something, where the agent is ours. The suites have no aspects.
    pub fn scores(self) -> Option<&'static [&'static str]> {
        match self {
            Run::Plain | Run::Jacoco | Run::Narrow => None,
            Run::Dataflow => Some(&["lines", "dataflow"]),
            Run::State | Run::Long => Some(&["lines", "dataflow", "state"]),
        }
    }

    pub fn prepare(self, checkout: &mut Checkout) {
        let scratch = &mut checkout.scratch;
        scratch.project.properties.remove("analyses");
        if self == Run::Dataflow {
            scratch.property("analyses", "lines,dataflow,advice");
        }
        if self.scores().is_some() {
            scratch.pickglass("prepare").succeeded();
        }
    }

    pub fn jvm_options(self, checkout: &Checkout) -> Vec<String> {
        let ours = || checkout.scratch.agent_options().to_vec();
        let jacoco = |options| {
            let agent = maven::artifact(versions::JACOCO_AGENT);
            vec![format!("-javaagent:{}{options}", agent.display())]
        };
        match self {
            Run::Plain => vec![],
            Run::Jacoco => jacoco(""),
            Run::Narrow => jacoco("=includes=org.apache.commons.*"),
            Run::Dataflow | Run::State => ours(),
            Run::Long => [ours(), vec![kernel::longer(LONGER)]].concat(),
        }
    }
}
