//! Whose hit it is.
//!
//! Probes do not know their thread. So at every boundary, the hits since the last one go to all
//! that was at work in between: on each thread, its class initialiser, or else its test, or else
//! its innermost container. Tests that run one at a time get exactly their own hits. Tests that
//! overlap get too many, and never too few.

use std::thread::ThreadId;

use pickglass_record::{Container, ContainerKind, Outcome, PointId, Strain, Test, Writer};

use super::events::{Event, EventKind, Framework};

#[derive(Default)]
pub struct Attribution {
    /// Outermost first.
    open: Vec<Owner>,
    /// The classes being initialised, outermost first.
    initializers: Vec<(ThreadId, String)>,
}

/// A container or test that has started and not finished.
struct Owner {
    role: Role,
    framework: Framework,
    thread: ThreadId,
    /// For a container, only the id and the name mean anything.
    test: Test,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Container,
    /// A test that has no name yet, whose instance or fixtures are being made.
    Preparing,
    Test,
}

impl Owner {
    fn contains(&self, other: &Self) -> bool {
        let (outer, inner, separators) = match self.framework {
            Framework::Platform => (&self.test.unique_id, &other.test.unique_id, "/"),
            _ => (&self.test.name, &other.test.name, ".$"),
        };
        let rest = inner.strip_prefix(outer.as_str());
        rest.is_some_and(|rest| rest.starts_with(|next| separators.contains(next)))
    }
}

impl Attribution {
    /// Whether the hits so far must be [credited](Self::credit) before this event is applied.
    pub fn is_boundary(&self, event: &Event) -> bool {
        use EventKind::{TestAborted, TestFailed, TestOverflowed, TestTimedOut};
        let is_verdict = matches!(
            event.kind,
            TestFailed | TestAborted | TestTimedOut | TestOverflowed
        );
        self.heeds(event) && !is_verdict
    }

    /// How many tests have started and not finished, with those whose fixtures are being made.
    pub fn tests_running(&self) -> usize {
        self.tests().count()
    }

    /// One framework may run another, as Vintage runs JUnit 4. Only the outer one counts.
    fn heeds(&self, event: &Event) -> bool {
        self.open
            .first()
            .is_none_or(|outermost| outermost.framework == event.framework)
    }

    pub fn apply(&mut self, event: Event, thread: ThreadId, record: &mut Writer) {
        if !self.heeds(&event) {
            return;
        }
        // An initialiser that had no stack left to say that it ended has ended by now.
        self.initializers.retain(|(own, _)| *own != thread);
        match event.kind {
            EventKind::ContainerStarted => {
                self.abandon_preparation(thread, record);
                self.open.push(owner(Role::Container, event, thread));
            }
            EventKind::ContainerFinished => {
                self.abandon_preparation(thread, record);
                if let Some(place) = self.find(Role::Container, &event.id, thread) {
                    self.open.remove(place);
                }
            }
            EventKind::Preparing => {
                if !self.tests().any(|test| test.thread == thread) {
                    self.begin(owner(Role::Preparing, event, thread));
                }
            }
            EventKind::TestStarted => {
                // A runner that forwards events to a second notifier reports each of them twice.
                let same = |it: &Owner| it.thread == thread && it.test.unique_id == event.id;
                if !self.tests().any(same) {
                    let test = self.prepared(event, thread);
                    self.begin(test);
                }
            }
            EventKind::TestFailed => self.mark(&event.id, thread, Outcome::Failed),
            EventKind::TestAborted => self.mark(&event.id, thread, Outcome::Skipped),
            EventKind::TestTimedOut => self.strain(&event.id, thread, Strain::Timeout),
            EventKind::TestOverflowed => self.strain(&event.id, thread, Strain::StackOverflow),
            EventKind::TestFinished => {
                if let Some(place) = self.find(Role::Test, &event.id, thread) {
                    write_test(self.open.remove(place).test, record);
                }
            }
            EventKind::TestSkipped if self.find(Role::Test, &event.id, thread).is_some() => {
                self.mark(&event.id, thread, Outcome::Skipped);
            }
            EventKind::TestSkipped => {
                let test = self.prepared(event, thread).test;
                write_test(
                    Test {
                        outcome: Outcome::Skipped,
                        ..test
                    },
                    record,
                );
            }
        }
    }

    pub fn enter_initializer(&mut self, class: &str, thread: ThreadId) {
        self.initializers.push((thread, class.to_owned()));
    }

    pub fn leave_initializer(&mut self, class: &str) {
        if let Some(place) = self
            .initializers
            .iter()
            .rposition(|(_, name)| name == class)
        {
            self.initializers.remove(place);
        }
    }

    /// Hands out ascending hits. `thread` is the one that has reached a boundary.
    pub fn credit(&mut self, hits: &[PointId], thread: ThreadId, record: &mut Writer) {
        if hits.is_empty() {
            return;
        }
        let mut containers = self.containers_at_work();
        let mut owned = !containers.is_empty();
        for owner in &mut self.open {
            let initializing = self
                .initializers
                .iter()
                .any(|(own, _)| *own == owner.thread);
            if owner.role != Role::Container && !initializing {
                add_hits(&mut owner.test.hits, hits);
                // Another thread's preparation may come to nothing.
                owned |= owner.role == Role::Test || owner.thread == thread;
            }
        }
        if !owned {
            containers.push((ContainerKind::Jvm, String::new()));
        }
        for (kind, name) in containers {
            record.container(&self.container(kind, name, hits));
        }
    }

    /// Hands out ascending hits that are known to have happened on `thread`. They go to nobody but
    /// the class that it is initialising, or else its own test. A thread with neither may be at
    /// work for anyone, so its hits are [credited](Self::credit) as usual.
    pub fn credit_thread(&mut self, hits: &[PointId], thread: ThreadId, record: &mut Writer) {
        if hits.is_empty() {
            return;
        }
        let initializer = self.initializers.iter().rfind(|(own, _)| *own == thread);
        let is_own_test = |it: &Owner| it.role != Role::Container && it.thread == thread;
        if let Some((_, class)) = initializer {
            record.container(&self.container(ContainerKind::Initializer, class.clone(), hits));
        } else if let Some(place) = self.open.iter().rposition(is_own_test) {
            add_hits(&mut self.open[place].test.hits, hits);
        } else {
            self.credit(hits, thread, record);
        }
    }

    fn container(&self, kind: ContainerKind, name: String, hits: &[PointId]) -> Container {
        let running = self.open.iter().filter(|owner| owner.role == Role::Test);
        Container {
            kind,
            name,
            during: running.map(|owner| owner.test.unique_id.clone()).collect(),
            hits: hits.to_vec(),
        }
    }

    /// The JVM is exiting. A test that is still running has made it exit, or has hung.
    pub fn close(&mut self, record: &mut Writer) {
        for owner in std::mem::take(&mut self.open) {
            match owner.role {
                Role::Container => {}
                Role::Preparing => self.credit(&as_set(owner.test.hits), owner.thread, record),
                Role::Test => write_test(
                    Test {
                        outcome: Outcome::Failed,
                        ..owner.test
                    },
                    record,
                ),
            }
        }
    }

    fn containers_at_work(&self) -> Vec<(ContainerKind, String)> {
        let mut found = Vec::new();
        for (place, (thread, class)) in self.initializers.iter().enumerate() {
            if !self.initializers[place + 1..]
                .iter()
                .any(|(own, _)| own == thread)
            {
                found.push((ContainerKind::Initializer, class.clone()));
            }
        }
        for (place, owner) in self.open.iter().enumerate() {
            // A container whose children run on other threads is only waiting for them.
            let is_idle = owner.role != Role::Container
                || self
                    .initializers
                    .iter()
                    .any(|(thread, _)| *thread == owner.thread)
                || self.open[place + 1..]
                    .iter()
                    .any(|it| it.thread == owner.thread)
                || self.open.iter().any(|other| owner.contains(other));
            if !is_idle {
                let kind = match owner.test.name.as_str() {
                    "" => ContainerKind::Jvm,
                    _ => ContainerKind::TestClass,
                };
                found.push((kind, owner.test.name.clone()));
            }
        }
        found
    }

    fn tests(&self) -> impl Iterator<Item = &Owner> {
        self.open
            .iter()
            .filter(|owner| owner.role != Role::Container)
    }

    /// Prefers this thread's own, as a repeated test can run on several threads under one id.
    fn find(&self, role: Role, id: &str, thread: ThreadId) -> Option<usize> {
        let matches = |owner: &Owner| owner.role == role && owner.test.unique_id == id;
        let own = self
            .open
            .iter()
            .rposition(|owner| matches(owner) && owner.thread == thread);
        own.or_else(|| self.open.iter().rposition(matches))
    }

    fn begin(&mut self, mut test: Owner) {
        for other in &mut self.open {
            if other.role != Role::Container {
                other.test.shared = true;
                test.test.shared = true;
            }
        }
        self.open.push(test);
    }

    fn mark(&mut self, id: &str, thread: ThreadId, outcome: Outcome) {
        if let Some(place) = self.find(Role::Test, id, thread)
            && self.open[place].test.outcome != Outcome::Failed
        {
            self.open[place].test.outcome = outcome;
        }
    }

    fn strain(&mut self, id: &str, thread: ThreadId, strain: Strain) {
        if let Some(place) = self.find(Role::Test, id, thread) {
            let test = &mut self.open[place].test;
            test.strain = test.strain.max(Some(strain));
        }
    }

    /// The event's test, with what this thread has done to prepare it.
    fn prepared(&mut self, event: Event, thread: ThreadId) -> Owner {
        let mut started = owner(Role::Test, event, thread);
        if let Some(preparation) = self.take_preparation(thread) {
            started.test.hits = preparation.hits;
            started.test.shared = preparation.shared;
        }
        started
    }

    fn abandon_preparation(&mut self, thread: ThreadId, record: &mut Writer) {
        if let Some(preparation) = self.take_preparation(thread) {
            self.credit(&as_set(preparation.hits), thread, record);
        }
    }

    fn take_preparation(&mut self, thread: ThreadId) -> Option<Test> {
        let place = self
            .open
            .iter()
            .position(|it| it.role == Role::Preparing && it.thread == thread);
        place.map(|place| self.open.remove(place).test)
    }
}

fn owner(role: Role, event: Event, thread: ThreadId) -> Owner {
    let test = Test {
        name: event.name,
        unique_id: event.id,
        outcome: Outcome::Passed,
        shared: false,
        hits: Vec::new(),
        strain: None,
    };
    Owner {
        role,
        framework: event.framework,
        thread,
        test,
    }
}

fn write_test(mut test: Test, record: &mut Writer) {
    test.hits = as_set(test.hits);
    record.test(&test);
}

/// A long test can overlap thousands of others, and get the same hits with each.
fn add_hits(known: &mut Vec<PointId>, hits: &[PointId]) {
    if known.len() + hits.len() > known.capacity() {
        *known = as_set(std::mem::take(known));
        known.reserve(known.len() + hits.len());
    }
    known.extend(hits);
}

fn as_set(mut hits: Vec<PointId>) -> Vec<PointId> {
    // The stable sort merges ascending runs, of which the hits consist.
    hits.sort();
    hits.dedup();
    hits
}

#[cfg(test)]
mod tests {
    use std::thread;

    use pickglass_record::{Jvm, Point, Site};

    use super::*;

    #[test]
    fn a_threads_hits_go_to_its_own_test_or_initializer_or_else_to_all() {
        let folder = tempfile::tempdir().unwrap();
        let record = &mut Writer::create(folder.path(), &Jvm::default()).unwrap();
        let class = record.class("X", b"x");
        let hits = [0, 1, 2, 3].map(|instruction| {
            let output = Site {
                class,
                method: 0,
                instruction,
            };
            [record.point(Point::Executed { output, depth: 1 })]
        });
        let [one, two, idle] = [(); 3].map(|()| thread::spawn(|| ()).thread().id());
        let event = |kind, id: &str| Event {
            framework: Framework::Platform,
            kind,
            id: id.to_owned(),
            name: id.to_owned(),
        };

        let mut attribution = Attribution::default();
        attribution.apply(event(EventKind::TestStarted, "a"), one, record);
        attribution.apply(event(EventKind::Preparing, ""), two, record);
        assert_eq!(attribution.tests_running(), 2);
        attribution.credit_thread(&hits[0], one, record);
        attribution.credit_thread(&hits[1], two, record);
        attribution.apply(event(EventKind::TestStarted, "b"), two, record);
        attribution.credit_thread(&hits[2], idle, record);
        attribution.enter_initializer("X", one);
        attribution.credit_thread(&hits[3], one, record);
        attribution.leave_initializer("X");
        attribution.apply(event(EventKind::TestFinished, "a"), one, record);
        assert_eq!(attribution.tests_running(), 1);
        attribution.apply(event(EventKind::TestFinished, "b"), two, record);
        record.flush().unwrap();

        let run = pickglass_record::read(&[folder.path()]).unwrap();
        let tests = run.tests.iter().map(|it| (&*it.name, it.hits.clone()));
        let containers = run.containers.iter().map(|it| (&*it.name, it.hits.clone()));
        assert_eq!(
            Vec::from_iter(tests.chain(containers)),
            [
                ("a", [hits[0], hits[2]].concat()),
                ("b", [hits[1], hits[2]].concat()),
                ("X", hits[3].to_vec()),
            ]
        );
    }
}
