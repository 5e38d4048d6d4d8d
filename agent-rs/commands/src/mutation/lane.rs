//! One thread's two workers, which are started when needed and replaced when they fail.

use std::path::{Path, PathBuf};

use pickglass_workers::{Builder, Launch, Limits, Outcome, Request, Runner, Trouble};
use rustc_hash::FxHashSet;

use super::setting::Setting;
use super::stage::Stage;
use super::suite::Suite;
use super::workshop::fault;
use super::{classes, module_path};
use crate::Message;

/// What the runner's class loader may be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Loaded {
    Nothing,
    /// Any mutant that needs no loader of its own.
    Shared,
    /// The mutant in hand.
    Own,
}

pub(super) struct Lane<'a> {
    setting: &'a Setting<'a>,
    pub folder: PathBuf,
    runner: Option<Runner>,
    builder: Option<Builder>,
    pub loaded: Loaded,
    /// The test classes that have run in this loader.
    pub warm: FxHashSet<usize>,
}

impl<'a> Lane<'a> {
    pub fn new(setting: &'a Setting<'a>, number: usize) -> Result<Self, Message> {
        Ok(Self {
            setting,
            folder: classes::empty(&setting.work(&format!("lane-{number}")))?,
            runner: None,
            builder: None,
            loaded: Loaded::Nothing,
            warm: FxHashSet::default(),
        })
    }

    /// Between mutants, lets go of the workers that have grown.
    pub fn retire_worn(&mut self) {
        if self.runner.as_ref().is_some_and(Runner::is_worn) {
            self.stop_runner();
        }
        self.builder.take_if(|it| it.is_worn());
    }

    /// Whether the next test will be the first in its class loader.
    pub fn is_fresh(&self) -> bool {
        self.loaded != Loaded::Shared
    }

    pub fn stop_runner(&mut self) {
        (self.runner, self.loaded) = (None, Loaded::Nothing);
    }

    /// Gives the project's classes a new loader; or, if `is_flat`, the class path of a new JVM,
    /// and its module path if the tests had one.
    pub fn load(
        &mut self,
        stage: &Stage,
        overlays: &[&Path],
        is_flat: bool,
    ) -> Result<(), Trouble> {
        let setting = self.setting;
        let overlays: Vec<_> = (overlays.iter().copied())
            .chain([stage.folder.as_path()])
            .map(Path::to_owned)
            .collect();
        let (own, libraries) = match is_flat {
            true => (
                Vec::new(),
                [&overlays[..], &setting.launch.class_path].concat(),
            ),
            false => setting.own_and_libraries(),
        };
        let load = |runner: &mut Runner| {
            runner.load(
                stage.owners.len() as u32,
                &overlays,
                &own,
                &setting.launch.class_path,
            )
        };
        self.loaded = Loaded::Nothing;
        self.warm.clear();
        if !is_flat
            && self
                .runner
                .as_mut()
                .is_some_and(|runner| load(runner).is_ok())
        {
            return Ok(());
        }
        self.runner = None;
        let class_path = libraries
            .into_iter()
            .chain([setting.own_jar.to_owned()])
            .collect();
        let mut launch = Launch {
            class_path,
            ..setting.launch.clone()
        };
        if is_flat {
            let modules = module_path::options(setting, &overlays, &self.folder.join("modules"));
            launch.options.extend(modules.map_err(fault)?);
        }
        load(self.runner.insert(Runner::start(&launch, &self.folder)?))
    }

    /// The units must have one framework.
    pub fn run(
        &mut self,
        suite: &Suite,
        units: &[usize],
        mutant: Option<u32>,
        limits: Option<Limits>,
    ) -> Result<Outcome, Trouble> {
        let tests: Vec<_> = units
            .iter()
            .map(|&it| suite.units[it].selector.as_str())
            .collect();
        let request = Request {
            mutant,
            framework: suite.units[units[0]].framework,
            tests: &tests,
            limits,
        };
        let runner = self
            .runner
            .as_mut()
            .ok_or_else(|| Trouble::Fault("no worker is running".to_owned()))?;
        self.warm.extend(units.iter().map(|&it| suite.class_of[it]));
        runner.run(&request).inspect_err(|_| self.stop_runner())
    }

    pub fn build<T>(
        &mut self,
        ask: impl FnOnce(&mut Builder) -> Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        let builder = match &mut self.builder {
            Some(builder) => builder,
            none => none.insert(Builder::start(
                &builder_launch(self.setting, &self.folder),
                &self.folder,
            )?),
        };
        ask(builder).inspect_err(|_| self.builder = None)
    }
}

fn builder_launch(setting: &Setting, folder: &Path) -> Launch {
    let weaver = setting.run.jvms.iter().find_map(|it| it.weaver.as_ref());
    let (agents, flags): (Vec<_>, Vec<_>) = weaver
        .iter()
        .flat_map(|it| it.flags.clone())
        .partition(|it| it.starts_with("-javaagent:"));
    let directory = weaver.map_or(&*setting.project.directory, |it| Path::new(&it.directory));
    let weavers_jar = agents
        .iter()
        .filter_map(|it| it.split_once(':')?.1.split('=').next())
        .map(|it| directory.join(it));
    let tools = setting
        .project
        .build
        .aspectj_tools
        .iter()
        .cloned()
        .chain(weavers_jar);
    let own_flags = [
        "--add-opens=java.base/java.lang=ALL-UNNAMED".to_owned(),
        // All that a build makes lives until it ends, and a small heap would copy it again and again.
        "-XX:InitialRAMPercentage=2".to_owned(),
        "-XX:NewRatio=1".to_owned(),
        "-XX:MetaspaceSize=128m".to_owned(),
        // The weaver would keep a class by its URL, which each mutant has in turn.
        "-Dorg.aspectj.apache.bcel.useSharedCache=false".to_owned(),
        format!("-Dorg.aspectj.dump.directory={}", folder.display()),
    ];
    Launch {
        java: setting.launch.java.clone(),
        options: flags.into_iter().chain(own_flags).collect(),
        class_path: tools
            .chain(setting.own_and_libraries().1)
            .chain([setting.own_jar.to_owned()])
            .collect(),
        directory: directory.to_owned(),
        environment: Vec::new(),
    }
}
