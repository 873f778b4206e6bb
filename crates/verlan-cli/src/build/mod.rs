//! `verlan build`: the jobs of a manifest, on all cores, skipping those whose inputs have not changed.

mod files;
mod manifest;
mod record;

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use verlan::{Compiler, Diagnostic, Error, FileSystem, codes};

use self::files::CachedDisk;
use self::manifest::Planned;
use self::record::Record;
use crate::job::Done;
use crate::messages::{self, Format};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 30;

#[derive(clap::Args)]
pub struct Build {
    /// The list of shaders
    #[arg(default_value = "verlan.toml")]
    manifest: PathBuf,
    /// How many shaders to compile at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Build again whenever the manifest or a source changes
    #[arg(short, long)]
    watch: bool,
    /// Compile even what is up to date
    #[arg(short, long)]
    force: bool,
    /// How to print errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    diagnostic_format: Format,
}

impl Build {
    pub fn run(mut self) -> bool {
        loop {
            let compiler = Compiler::new(CachedDisk::default());
            let result = self.once(&compiler);
            let succeeded = result.unwrap_or_else(|error| {
                messages::print(&error.diagnostics, self.diagnostic_format);
                false
            });
            if !self.watch {
                return succeeded;
            }
            self.force = false;
            while !compiler.files().has_changed() {
                thread::sleep(WATCH_INTERVAL);
            }
        }
    }

    /// Says whether every job succeeded.
    fn once(&self, compiler: &Compiler<CachedDisk>) -> Result<bool, Error> {
        let (began, files) = (Instant::now(), compiler.files());
        let bad_manifest =
            |problem| Diagnostic::error(codes::BAD_MANIFEST, format!("`{}`: {problem}", self.manifest.display()));
        let bytes = files.read(&self.manifest).map_err(|error| bad_manifest(error.to_string()))?;
        let folder = self.manifest.parent().unwrap_or(Path::new(""));
        let (output_folder, jobs) =
            manifest::read(&encoding_rs::UTF_8.decode(&bytes).0, folder).map_err(bad_manifest)?;

        let mut record = Record::load(&output_folder);
        let stale: Vec<_> = jobs.iter().filter(|planned| self.force || !record.is_fresh(planned, files)).collect();
        for folder in stale.iter().filter_map(|planned| planned.output.parent()).collect::<HashSet<_>>() {
            fs::create_dir_all(folder).map_err(|error| crate::job::cannot_write(folder, &error))?;
        }
        let mut progress = Progress { format: self.diagnostic_format, total: stale.len(), ..Progress::default() };
        self.run_all(&stale, compiler, |planned, result| {
            record.update(planned, result.as_ref().ok().map(|done| &done.dependencies[..]), files);
            progress.finish(planned, &result);
        });
        if !stale.is_empty() {
            record.save()?;
        }
        let (failed, fresh) = (progress.failed, jobs.len() - stale.len());
        let seconds = began.elapsed().as_secs_f64();
        progress
            .say(&format!("{} compiled, {fresh} up to date, {failed} failed, in {seconds:.2} s", stale.len() - failed));
        Ok(failed == 0)
    }

    /// Calls `finished` on this thread as each job ends.
    fn run_all(
        &self,
        jobs: &[&Planned],
        compiler: &Compiler<CachedDisk>,
        mut finished: impl FnMut(&Planned, Result<Done, Error>),
    ) {
        let threads = self.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let (next, (sender, results)) = (&AtomicUsize::new(0), mpsc::channel());
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads.min(jobs.len())) {
                scope.spawn(move || {
                    while let Some(&planned) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                        _ = sender.send((planned, planned.job.run(compiler)));
                    }
                });
            }
            results.into_iter().for_each(|(planned, result)| finished(planned, result));
        });
    }
}

/// What is shown on standard error while jobs end.
#[derive(Default)]
struct Progress {
    format: Format,
    total: usize,
    ended: usize,
    failed: usize,
    /// Permutations share most of their faults, and each is shown once.
    shown: HashSet<Diagnostic>,
    /// How much of the bar is filled, while it is on the screen.
    bar: Option<usize>,
}

impl Progress {
    fn finish(&mut self, planned: &Planned, result: &Result<Done, Error>) {
        let diagnostics = result.as_ref().map_or_else(|error| &error.diagnostics, |done| &done.warnings);
        let new: Vec<_> = diagnostics.iter().filter(|&item| self.shown.insert(item.clone())).cloned().collect();
        if !new.is_empty() {
            self.clear_bar();
            messages::print(&new, self.format);
        }
        if result.is_err() {
            self.failed += 1;
            self.say(&format!("failed: {}", planned.output.display()));
        }
        self.ended += 1;
        let filled = self.ended * BAR_WIDTH / self.total;
        if self.bar != Some(filled) && std::io::stderr().is_terminal() {
            self.bar = Some(filled);
            _ = write!(std::io::stderr(), "\r[{:BAR_WIDTH$}] {}/{}", "=".repeat(filled), self.ended, self.total);
        }
    }

    fn say(&mut self, line: &str) {
        self.clear_bar();
        if self.format != Format::Json {
            _ = writeln!(std::io::stderr(), "{line}");
        }
    }

    fn clear_bar(&mut self) {
        if self.bar.take().is_some() {
            _ = write!(std::io::stderr(), "\r{:1$}\r", "", BAR_WIDTH + 20);
        }
    }
}
