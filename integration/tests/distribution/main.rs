//! What is handed to users: that it installs, loads, and gives the same results on other platforms.

#[path = "../builds/mod.rs"]
#[allow(dead_code, reason = "the Maven and Gradle tests use the rest")]
mod builds;
#[cfg(unix)]
mod installing;
mod licences;
mod loading;
mod platforms;
