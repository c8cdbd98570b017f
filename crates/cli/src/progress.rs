//! A progress bar on standard error: only on a terminal, and only once a run has taken a while.

use std::{
    sync::{LazyLock, Once},
    time::Duration,
};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(400);

static TERMINAL: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub struct Progress {
    bar: ProgressBar,
    is_wanted: bool,
    shown: Once,
}

impl Progress {
    /// Counts bytes, towards `total` if it is known.
    pub fn bytes(total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => {
                "{wide_bar} {decimal_bytes}/{decimal_total_bytes} {decimal_bytes_per_sec} ETA {eta}"
            }
            None => "{spinner} {decimal_bytes} {decimal_bytes_per_sec}",
        };
        Self::new(total, template)
    }

    /// Counts anything else, and shows a message.
    pub fn steps(total: u64) -> Self {
        Self::new(Some(total), "{wide_bar} {msg}")
    }

    pub fn show(&self, position: u64, message: String) {
        self.bar.set_message(message);
        self.advance(position.saturating_sub(self.bar.position()));
    }

    fn new(total: Option<u64>, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::hidden().with_style(style).with_finish(ProgressFinish::AndClear);
        if let Some(total) = total {
            bar.set_length(total);
        }
        Self { bar, is_wanted: true, shown: Once::new() }
    }

    /// Hides the bar if `is_hidden`. Use it when results are streamed to the same terminal.
    pub fn hidden_if(self, is_hidden: bool) -> Self {
        Self { is_wanted: !is_hidden, ..self }
    }

    pub fn advance(&self, steps: u64) {
        if self.is_wanted && self.bar.elapsed() > DELAY {
            self.shown.call_once(|| drop(TERMINAL.add(self.bar.clone())));
        }
        self.bar.inc(steps);
    }
}

/// Takes the bar off the screen while `print` runs.
pub fn suspend(print: impl FnOnce()) {
    TERMINAL.suspend(print);
}
