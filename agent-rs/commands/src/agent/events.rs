//! What the hooks in the test frameworks report. The numbers are those in `PickglassHooks.java`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    /// JUnit 5 and 6, with any engine.
    Platform = 0,
    Junit4 = 1,
    Junit3 = 2,
    TestNg = 3,
}

impl Framework {
    pub fn from_number(number: i32) -> Option<Self> {
        [Self::Platform, Self::Junit4, Self::Junit3, Self::TestNg]
            .into_iter()
            .find(|framework| *framework as i32 == number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    ContainerStarted = 0,
    ContainerFinished = 1,
    /// What this thread does from now on is for the next test that it starts.
    Preparing = 2,
    TestStarted = 3,
    /// The running test will end as failed.
    TestFailed = 4,
    /// The running test will end as skipped, unless it also fails.
    TestAborted = 5,
    TestFinished = 6,
    /// A test that will not start.
    TestSkipped = 7,
    /// The running test has failed by running out of time.
    TestTimedOut = 8,
    /// The running test has failed by running out of stack.
    TestOverflowed = 9,
}

impl EventKind {
    pub fn from_number(number: i32) -> Option<Self> {
        [
            Self::ContainerStarted,
            Self::ContainerFinished,
            Self::Preparing,
            Self::TestStarted,
            Self::TestFailed,
            Self::TestAborted,
            Self::TestFinished,
            Self::TestSkipped,
            Self::TestTimedOut,
            Self::TestOverflowed,
        ]
        .into_iter()
        .find(|kind| *kind as i32 == number)
    }
}

#[derive(Clone, Debug)]
pub struct Event {
    pub framework: Framework,
    pub kind: EventKind,
    /// The framework's identifier of the test or container.
    pub id: String,
    /// A starting or skipped test's name, or a starting container's class, if it has one.
    pub name: String,
}
