//! The bar that shows how far a run has come.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::terminal;

const WIDTH: usize = 30;

pub(super) struct Progress {
    total: usize,
    start: Instant,
    /// A log gets a line now and then, and a terminal one line that changes.
    is_terminal: bool,
    /// How many are done, and when that was last shown.
    state: Mutex<(usize, Instant)>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let start = Instant::now();
        Self {
            total,
            start,
            is_terminal: io::stderr().is_terminal(),
            state: Mutex::new((0, start)),
        }
    }

    pub fn advance(&self) {
        let (done, shown) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        if shown.elapsed() > Duration::from_millis(if self.is_terminal { 100 } else { 5000 }) {
            *shown = Instant::now();
            terminal::update(
                &bar(*done, self.total, self.start.elapsed()),
                self.is_terminal,
            );
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_terminal {
            terminal::update("", true);
        }
    }
}

fn bar(done: usize, total: usize, elapsed: Duration) -> String {
    let bar = format!(
        "[{:WIDTH$}] {done}/{total} mutants",
        "=".repeat(done * WIDTH / total)
    );
    // The first few pay for the workers' start.
    if done < 10 {
        return bar;
    }
    let left = match elapsed
        .mul_f64((total - done) as f64 / done as f64)
        .as_secs()
    {
        seconds @ ..100 => format!("{seconds} s"),
        seconds => format!("{} min", seconds.div_ceil(60)),
    };
    format!("{bar}, about {left} left")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    #[test]
    fn the_time_left_follows_from_the_pace_so_far() {
        let bar = |seconds| super::bar(10, 30, Duration::from_secs(seconds));
        assert_eq!(
            bar(20),
            "[==========                    ] 10/30 mutants, about 40 s left"
        );
        assert!(bar(300).ends_with("about 10 min left"));
    }
}
