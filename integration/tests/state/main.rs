//! State coverage, judged by fixtures whose comments say what is right.

mod bad_input;
mod comments;
mod groups;
mod mismatches;
mod project;
mod proof;
mod reported;
mod transparency;
