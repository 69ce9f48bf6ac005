//! Progress: a bar on a terminal, and plain lines in a log.

use cinto_files::warn;
use indicatif::{ProgressBar, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(done: u64, total: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")
            .expect("the template is well formed");
        let bar = ProgressBar::new(total).with_style(style).with_position(done);
        bar.reset_eta();
        Self(bar)
    }

    pub fn advance(&self, amount: u64) {
        self.0.inc(amount);
    }

    pub fn log(&self, line: &str) {
        self.0.suspend(|| warn(line));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
