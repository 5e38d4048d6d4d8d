//! What state coverage's runtime asks of the session. `PickglassTaintCore.java` describes each call.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use pickglass_state::Label;

use super::Session;
use super::taint_hits::TaintTables;

/// Class names here are binary ones, with dots.
pub struct Taint<'a> {
    session: &'a Session,
    tables: &'a TaintTables,
}

impl<'a> Taint<'a> {
    pub(super) fn new(session: &'a Session, tables: &'a TaintTables) -> Self {
        Self { session, tables }
    }

    pub fn addresses(&self) -> [usize; 3] {
        self.tables.addresses()
    }

    pub fn union(&self, one: u32, other: u32) -> u32 {
        self.tables.sinks().labels.union(Label(one), Label(other)).0
    }

    pub fn coarse(&self, label: u32) -> u32 {
        self.tables.sinks().labels.coarse(Label(label)).0
    }

    pub fn check(&self, label: u32, assertion: u32) {
        let sinks = &mut *self.tables.sinks();
        let checked = sinks.checked.entry((thread::current().id(), assertion));
        sinks.labels.add_to(checked.or_default(), Label(label));
    }

    pub fn lose(&self, label: u32) {
        let sinks = &mut *self.tables.sinks();
        sinks.labels.add_to(&mut sinks.lost, Label(label));
    }

    pub fn refuse(&self, label: u32) {
        let sinks = &mut *self.tables.sinks();
        sinks.labels.add_to(&mut sinks.refused, Label(label));
    }

    pub fn opaque(&self, method: u32) {
        let fields = self.session.lock().classes.tracer.expose(method);
        // An instance field's cell is never written.
        for field in fields {
            self.lose(self.tables.cells[field as usize].load(Relaxed));
        }
    }

    pub fn add_type(&self, lineage: Vec<String>) -> u32 {
        self.session.lock().classes.tracer.add_type(lineage)
    }

    pub fn model(&self, receiver: u32, tag: u32, inherited: bool) -> i32 {
        let tracer = &mut self.session.lock().classes.tracer;
        tracer.model(receiver, tag, inherited, &self.session.scope)
    }

    pub fn fields(&self, class: &str) -> Option<Vec<String>> {
        let tracer = &mut self.session.lock().classes.tracer;
        tracer.instance_fields(&class.replace('.', "/"), &self.session.scope)
    }

    pub fn link(&self, link: u32) -> Vec<String> {
        let state = self.session.lock();
        let (class, field) = state.classes.tracer.link(link).cloned().unwrap_or_default();
        vec![class.replace('/', "."), field]
    }

    pub fn cell(&self, class: &str, field: &str) -> Option<u32> {
        let tracer = &mut self.session.lock().classes.tracer;
        tracer.cell(&class.replace('.', "/"), field, &self.session.scope)
    }
}
