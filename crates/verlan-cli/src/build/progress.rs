//! What is shown on standard error while jobs end.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use verlan::{Diagnostic, Error};

use crate::job::Done;
use crate::messages::{self, Format};

const BAR_WIDTH: usize = 30;
const BAR_INTERVAL: Duration = Duration::from_millis(50);

pub struct Progress {
    format: Format,
    total: usize,
    ended: usize,
    failed: usize,
    /// Permutations share most of their faults, and each is shown once.
    shown: HashSet<Diagnostic>,
    has_bar: bool,
    /// When the bar was drawn, while it is on the screen.
    drawn: Option<Instant>,
}

impl Progress {
    pub fn new(format: Format, total: usize) -> Self {
        let has_bar = format != Format::Json && io::stderr().is_terminal();
        Self { format, total, ended: 0, failed: 0, shown: HashSet::new(), has_bar, drawn: None }
    }

    pub fn finish(&mut self, output: &Path, result: &Result<Done, Error>) {
        let diagnostics = result.as_ref().map_or_else(|error| &error.diagnostics, |done| &done.warnings);
        let new: Vec<_> = diagnostics.iter().filter(|&item| self.shown.insert(item.clone())).cloned().collect();
        if !new.is_empty() {
            self.clear_bar();
            messages::print(&new, self.format);
        }
        if result.is_err() {
            self.failed += 1;
            self.say(&format!("failed: {}", output.display()));
        }
        self.ended += 1;
        if self.has_bar && self.drawn.is_none_or(|drawn| drawn.elapsed() > BAR_INTERVAL) {
            self.drawn = Some(Instant::now());
            let filled = "=".repeat(self.ended * BAR_WIDTH / self.total);
            _ = io::stderr().write_all(format!("\r[{filled:BAR_WIDTH$}] {}/{}", self.ended, self.total).as_bytes());
        }
    }

    /// Prints the totals, and says whether every job succeeded.
    pub fn end(mut self, up_to_date: usize, time: Duration) -> bool {
        let (compiled, failed, seconds) = (self.total - self.failed, self.failed, time.as_secs_f64());
        self.say(&format!("{compiled} compiled, {up_to_date} up to date, {failed} failed, in {seconds:.2} s"));
        failed == 0
    }

    fn say(&mut self, line: &str) {
        self.clear_bar();
        if self.format != Format::Json {
            _ = writeln!(io::stderr(), "{line}");
        }
    }

    fn clear_bar(&mut self) {
        if self.drawn.take().is_some() {
            _ = io::stderr().write_all(format!("\r{:1$}\r", "", BAR_WIDTH + 20).as_bytes());
        }
    }
}
