//! The agent's side of a test JVM: it rewrites classes as they load, harvests the probes' marks at
//! each test boundary, and writes the record.
//!
//! Nothing here fails its caller or writes to standard output, which build tools use as a channel.

mod advice;
mod attribution;
mod classes;
mod contracts;
mod events;
mod hooks;
mod launch;
mod tables;
mod taint;
mod taint_hits;
mod warnings;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

pub use advice::{Advice, SPARE_SLOT};
pub use contracts::Contracts;
pub use events::{Event, EventKind, Framework};
pub use launch::Launch;
pub use pickglass_dataflow::{Link, LoaderId, Shadow};
use pickglass_record::Writer;
pub use warnings::{catch_fault, warn};

use crate::project::has_spring_aop;
use crate::{Analysis, Membership, Message, Project, Scope, Settings, terminal};
use advice::AdviceHits;
use attribution::Attribution;
use classes::{Classes, Definition};
use contracts::Monitoring;
use tables::Tables;
pub use taint::Taint;
use taint_hits::{TaintHits, TaintTables};

/// One JVM's measuring. Any thread may call any method.
///
/// No method calls into the JVM, so the lock inside can take no part in a deadlock with the
/// program's locks or with class loading.
pub struct Session {
    scope: Scope,
    needs_shadows: bool,
    follows_advice: bool,
    /// `None` unless state coverage runs.
    taint: Option<Arc<TaintTables>>,
    contracts: Monitoring,
    state: Mutex<State>,
}

struct State {
    classes: Classes,
    tables: Tables,
    taint: Option<TaintHits>,
    advice: Option<AdviceHits>,
    attribution: Attribution,
    record: Writer,
    closed: bool,
}

impl Session {
    /// `None` if Pickglass is turned off, or has said why it cannot run.
    pub fn start(launch: &Launch) -> Option<Self> {
        Self::open(launch).unwrap_or_else(|message| {
            terminal::tell(&message.with_note("the tests run unmeasured"));
            None
        })
    }

    fn open(launch: &Launch) -> Result<Option<Self>, Message> {
        let project = Project::load(&launch.project)?;
        let settings = Settings::load(&project, &launch.properties)?;
        if settings.skip {
            return Ok(None);
        }
        launch.order_warning().into_iter().for_each(warn);
        let mut scope = Scope::open(&project, &settings)?;
        if !settings.spares_siblings {
            scope = scope.with_siblings(&project)?;
        }
        let contracts = Monitoring::open(&project, &settings, &scope, launch);
        let chosen = Analysis::ALL.into_iter().filter(|it| settings.runs(*it));
        let mut analyses: Vec<_> = chosen.map(Analysis::probes).collect();
        analyses.dedup();
        let no_memory = || Message::warning("Pickglass cannot reserve memory for its probes");
        let tables = Tables::reserve().ok_or_else(no_memory)?;
        let (mut taint, mut models) = (None, Vec::new());
        if settings.runs(Analysis::State) {
            let tables = TaintTables::reserve(settings.state.max_label_bytes());
            taint = Some(Arc::new(tables.ok_or_else(no_memory)?));
            models = settings.state.models()?;
        }
        let follows_advice = analyses.contains(&Analysis::Advice);
        let advice = follows_advice.then(|| AdviceHits::reserve().ok_or_else(no_memory));
        let advice = advice.transpose()?;
        let own_path = std::env::split_paths(&launch.class_path);
        let has_spring = has_spring_aop(project.classpath.iter().cloned().chain(own_path));
        let jvm = launch.jvm(
            analyses
                .iter()
                .map(|analysis| analysis.name().to_owned())
                .collect(),
        );
        let folder = &project.records[0];
        let mut record = pickglass_record::discard_reported(folder)
            .and_then(|()| Writer::create(folder, &jvm))
            .map_err(|error| Message::warning(format!("Pickglass {error}")))?;
        let diagrams = contracts.bundle.iter().flat_map(|it| &it.files);
        diagrams.for_each(|it| record.contract_file(it));
        let classes = Classes::new(analyses, models, has_spring, contracts.bundle.clone());
        Ok(Some(Self {
            scope,
            contracts,
            needs_shadows: settings.runs(Analysis::Dataflow) || taint.is_some(),
            follows_advice,
            taint: taint.clone(),
            state: Mutex::new(State {
                classes,
                tables,
                taint: taint.map(TaintHits::new),
                advice,
                attribution: Attribution::default(),
                record,
                closed: false,
            }),
        }))
    }

    /// Of the tables that probes write to: lines, pairs, reads and cells.
    pub fn addresses(&self) -> [usize; 4] {
        self.lock().tables.addresses()
    }

    /// `None` unless state coverage runs.
    pub fn taint(&self) -> Option<Taint<'_>> {
        self.taint.as_deref().map(|tables| Taint::new(self, tables))
    }

    pub fn advice(&self) -> Advice<'_> {
        Advice(self)
    }

    pub fn contracts(&self) -> Contracts<'_> {
        Contracts(self)
    }

    /// Whether the JDK's reflection must be patched.
    pub fn needs_shadows(&self) -> bool {
        self.needs_shadows
    }

    /// Until this is called with no failure, no class gets shadow fields.
    pub fn shadows_hidden(&self, failure: Option<&str>) {
        let obstacle = failure.map(|why| format!("this JVM cannot hide Pickglass's fields: {why}"));
        if let Some(obstacle) = &obstacle {
            warn(&format!(
                "def-use and state coverage are not measured, because {obstacle}"
            ));
        }
        self.lock().classes.shadow_obstacle = obstacle;
    }

    /// Whether [`rewrite`](Self::rewrite) may change the class with this internal name.
    pub fn wants(&self, name: &str, is_jdk: bool) -> bool {
        if is_jdk {
            self.needs_shadows && hooks::is_reflection_class(name)
        } else {
            self.scope.in_project(name)
                || hooks::is_framework_class(name)
                || self.taint.is_some() && pickglass_state::hooks::is_hooked(name)
                || self.follows_advice && pickglass_advice::spring::is_hooked(name)
        }
    }

    /// The class with its probes, or `None` to leave it as it is.
    ///
    /// `loaders` are the defining loader, then its parents. `again` means that the class is loaded
    /// already, and is being retransformed or redefined.
    pub fn rewrite(
        &self,
        name: Option<&str>,
        bytes: &[u8],
        loaders: &[LoaderId],
        again: bool,
    ) -> Option<Vec<u8>> {
        let name = match name {
            Some(name) => name.to_owned(),
            None => classes::name_of(bytes).filter(|name| self.wants(name, false))?,
        };
        let definition = Definition {
            name: &name,
            bytes,
            loaders,
            again,
        };
        let state = &mut *self.lock();
        let rewritten = state
            .classes
            .rewrite(&definition, &self.scope, &mut state.record);
        state.flush();
        rewritten
    }

    /// What an access does, or `None` if it is not to a state variable.
    pub fn link(&self, link: u32) -> Option<Link> {
        let link = self.lock().classes.tracker.link(link)?;
        match link.shadow {
            Shadow::Cell(cell) => checked_cell(cell).map(|_| link),
            _ => Some(link),
        }
    }

    pub fn cell(&self, loader: LoaderId, class: &str, field: &str) -> Option<u32> {
        self.lock()
            .classes
            .tracker
            .cell(loader, class, field)
            .and_then(checked_cell)
    }

    pub fn initializer(&self, initializer: u32, entering: bool) {
        let state = &mut *self.lock();
        state.harvest(false);
        let class = state.classes.initializer(initializer);
        if entering {
            state
                .attribution
                .enter_initializer(class, thread::current().id());
        } else {
            state.attribution.leave_initializer(class);
        }
    }

    pub fn event(&self, event: Event) {
        let state = &mut *self.lock();
        if state.attribution.is_boundary(&event) {
            state.harvest(false);
        }
        state
            .attribution
            .apply(event, thread::current().id(), &mut state.record);
        if let (Some(taint), 0) = (&self.taint, state.attribution.tests_running()) {
            taint.end_round();
        }
        state.flush();
    }

    /// Completes the record, given the internal names of the classes that the JVM has loaded.
    pub fn close(&self, loaded: impl Iterator<Item = String>) {
        let state = &mut *self.lock();
        for name in loaded.filter(|name| self.scope.membership(name) == Membership::Measured) {
            state.classes.expect_seen(&name, &mut state.record);
        }
        state.harvest(true);
        state.attribution.close(&mut state.record);
        state.record.finish();
        state.flush();
        state.closed = true;
    }

    /// A fault while one class was rewritten is no reason to stop measuring the others.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn harvest(&mut self, thorough: bool) {
        let Classes {
            probes,
            tracker,
            tracer,
            advice,
            ..
        } = &self.classes;
        let mut hits = self
            .tables
            .harvest(probes, tracker, thorough, &mut self.record);
        if let Some(taint) = &mut self.taint {
            for (thread, checks) in taint.harvest(tracer, &mut self.record, &mut hits) {
                self.attribution
                    .credit_thread(&checks, thread, &mut self.record);
            }
        }
        if let Some(marks) = &mut self.advice {
            marks.harvest(advice, &mut self.record, &mut hits);
        }
        hits.sort_unstable();
        self.attribution
            .credit(&hits, thread::current().id(), &mut self.record);
    }

    fn flush(&mut self) {
        // Daemon threads run on after the shutdown hooks, and may be stopped in mid-write.
        if !self.closed
            && let Err(error) = self.record.flush()
        {
            warn(&format!(
                "Pickglass {error}; the rest of this run is not recorded"
            ));
        }
    }
}

fn checked_cell(cell: u32) -> Option<u32> {
    if cell >= tables::CELLS {
        warn(&format!(
            "Pickglass follows only the first {} static fields",
            tables::CELLS
        ));
        return None;
    }
    Some(cell)
}
