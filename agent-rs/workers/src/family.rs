//! A worker with all that it starts, which can be killed together.

use std::io;
use std::process::{Child, Command};

/// Dropping it kills them all.
pub(crate) struct Family {
    #[cfg(unix)]
    group: rustix::process::Pid,
    #[cfg(windows)]
    _job: win32job::Job,
}

impl Family {
    /// In a group of its own, a worker does not get Ctrl-C, which could pass for its own end.
    #[cfg(unix)]
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let child = std::os::unix::process::CommandExt::process_group(command, 0).spawn()?;
        let group = rustix::process::Pid::from_child(&child);
        Ok((child, Self { group }))
    }

    /// A worker starts nothing before it is told its port, so nothing escapes the job.
    #[cfg(windows)]
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        job.assign_process(child.as_raw_handle() as isize)?;
        Ok((child, Self { _job: job }))
    }
}

#[cfg(unix)]
impl Drop for Family {
    fn drop(&mut self) {
        let _ = rustix::process::kill_process_group(self.group, rustix::process::Signal::KILL);
    }
}
