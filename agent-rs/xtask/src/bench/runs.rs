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
    /// Pickglass, with line and def-use coverage
    Dataflow,
    /// Pickglass, with line, def-use and state coverage
    State,
    /// As `state`, but ten times as long. Only the kernel has it
    Long,
}

impl Run {
    pub fn name(self) -> &'static str {
        match self {
            Run::Plain => "plain",
            Run::Jacoco => "JaCoCo",
            Run::Dataflow => "dataflow",
            Run::State => "state",
            Run::Long => "long",
        }
    }

    pub fn suits(self, checkout: &Checkout) -> bool {
        self != Run::Long || checkout.name == kernel::NAME
    }

    /// The setting `analyses`, where the agent is ours.
    pub fn analyses(self) -> Option<&'static str> {
        match self {
            Run::Plain | Run::Jacoco => None,
            Run::Dataflow => Some("lines,dataflow,advice"),
            Run::State | Run::Long => Some("lines,dataflow,state,advice"),
        }
    }

    pub fn jvm_options(self, checkout: &Checkout) -> Vec<String> {
        let ours = || checkout.scratch.agent_options().to_vec();
        match self {
            Run::Plain => vec![],
            Run::Jacoco => {
                let agent = maven::artifact(versions::JACOCO_AGENT);
                vec![format!("-javaagent:{}", agent.display())]
            }
            Run::Dataflow | Run::State => ours(),
            Run::Long => [ours(), vec![kernel::longer(LONGER)]].concat(),
        }
    }
}
