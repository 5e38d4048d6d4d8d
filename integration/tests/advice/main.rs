//! Advice coverage, judged by the weaver, by Spring, and by what advice says when it runs.

mod matches;
mod rows;
mod spring;
mod statuses;
mod unmatched;
mod weave_info;
