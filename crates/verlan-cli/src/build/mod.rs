//! `verlan build`: the jobs of a manifest, on all cores, skipping those whose inputs have not changed.

mod files;
mod manifest;
mod progress;
mod record;

use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use verlan::{Compiler, Diagnostic, Error, FileSystem, codes};

use self::files::CachedDisk;
use self::progress::Progress;
use self::record::{Built, Record};
use crate::messages::{self, Format};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);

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
    pub watch: bool,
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
            let files = CachedDisk::default();
            let succeeded = self.once(&files).unwrap_or_else(|error| {
                messages::print(&error.diagnostics, self.diagnostic_format);
                false
            });
            if !self.watch {
                return succeeded;
            }
            self.force = false;
            while !files.has_changed() {
                thread::sleep(WATCH_INTERVAL);
            }
        }
    }

    /// Says whether every job succeeded.
    fn once(&self, files: &CachedDisk) -> Result<bool, Error> {
        let began = Instant::now();
        let bad_manifest =
            |problem| Diagnostic::error(codes::BAD_MANIFEST, format!("`{}`: {problem}", self.manifest.display()));
        let bytes = files.reader().read(&self.manifest).map_err(|error| bad_manifest(error.to_string()))?;
        let folder = self.manifest.parent().unwrap_or(Path::new(""));
        let (output_folder, jobs) =
            manifest::read(&encoding_rs::UTF_8.decode(&bytes).0, folder).map_err(bad_manifest)?;

        let record = Record::load(&output_folder);
        let stale: Vec<_> = jobs.iter().filter(|planned| self.force || !record.is_fresh(planned, files)).collect();
        for folder in stale.iter().filter_map(|planned| planned.output.parent()).collect::<HashSet<_>>() {
            fs::create_dir_all(folder).map_err(|error| crate::job::cannot_write(folder, &error))?;
        }
        let tally = Mutex::new((record, Progress::new(self.diagnostic_format, stale.len())));
        let next = AtomicUsize::new(0);
        self.on_all_cores(stale.len(), || {
            let compiler = Compiler::new(files.reader());
            while let Some(&planned) = stale.get(next.fetch_add(1, Ordering::Relaxed)) {
                let (result, tried) = (planned.job.run(&compiler), compiler.files().tried.take());
                let built = result.is_ok().then(|| Built::new(planned, tried, files));
                let (record, progress) = &mut *tally.lock().unwrap_or_else(PoisonError::into_inner);
                record.update(planned, built);
                progress.finish(&planned.output, &result);
            }
        });
        let (mut record, progress) = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        let saved = if stale.is_empty() { Ok(()) } else { record.save() };
        let succeeded = progress.end(jobs.len() - stale.len(), began.elapsed());
        saved.map(|()| succeeded)
    }

    /// Runs `work` on this thread and on others, `most` in all at most.
    fn on_all_cores(&self, most: usize, work: impl Fn() + Sync) {
        let threads = self.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
        thread::scope(|scope| {
            for _ in 1..threads.min(most) {
                // If the system refuses a thread, the others do its share.
                _ = thread::Builder::new().spawn_scoped(scope, &work);
            }
            work();
        });
    }
}
