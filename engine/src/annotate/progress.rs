//! Progress and warnings, on standard error: a bar on a terminal, and now and then a line in a log.

use std::time::{Duration, Instant};

use cinto_files::warn;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub struct Progress {
    bar: ProgressBar,
    last_logged: Instant,
    /// The bytes that an earlier run has done.
    passed: u64,
}

impl Progress {
    /// `size` is that of the input, in bytes.
    pub fn new(size: Option<u64>) -> Self {
        let template = if size.is_some() { "{wide_bar} {msg}" } else { "{spinner} {msg}" };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let bar = size.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar =
            bar.with_style(style).with_message("game 1").with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(200));
        Self { bar, last_logged: Instant::now(), passed: 0 }
    }

    pub fn advance(&mut self, bytes: usize, games: usize) {
        self.bar.inc(bytes as u64);
        let (done, own) = (self.bar.position(), (self.bar.position() - self.passed).max(1));
        let left = self.bar.length().filter(|_| games > 0).map(|size| {
            let time = self.bar.elapsed().mul_f64(size.saturating_sub(done) as f64 / own as f64);
            format!(", about {} left", HumanDuration(time))
        });
        self.bar.set_message(format!("games done: {games}{}", left.unwrap_or_default()));
        if self.bar.is_hidden() && self.last_logged.elapsed() >= LOG_INTERVAL {
            self.last_logged = Instant::now();
            warn(&self.bar.message());
        }
    }

    /// What has been passed so far took no time, and says nothing of what is left.
    pub fn restart_estimate(&mut self) {
        self.passed = self.bar.position();
    }

    pub fn note(&self, text: &str) {
        self.bar.suspend(|| warn(text));
    }

    pub fn warn(&self, text: &str) {
        self.note(&format!("warning: {text}"));
    }

    pub fn finish(self, text: &str) {
        self.bar.finish_and_clear();
        warn(text);
    }
}
