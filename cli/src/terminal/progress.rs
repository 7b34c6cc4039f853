use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(300);

/// A bar on stderr, if that is a terminal, once the work has lasted long enough to wonder about.
pub struct Progress {
    label: &'static str,
    started_at: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(label: &'static str) -> Progress {
        Progress { label, started_at: Instant::now(), bar: OnceLock::new() }
    }

    pub fn show(&self, done: u64, total: u64) {
        if done >= total {
            self.bar.get().inspect(|bar| bar.finish_and_clear());
        } else if self.started_at.elapsed() >= PATIENCE {
            let style =
                ProgressStyle::with_template("{msg} {bar:24} {pos} of {len}").expect("it is well formed");
            let bar = self.bar.get_or_init(|| {
                ProgressBar::new(total)
                    .with_style(style)
                    .with_message(self.label)
                    .with_finish(ProgressFinish::AndClear)
            });
            bar.set_length(total);
            bar.set_position(done);
        }
    }
}
