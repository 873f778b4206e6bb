//! What each output was last built from, kept in the output folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use verlan::Error;

use super::files::{CachedDisk, digest, stamp};
use super::manifest::Planned;
use crate::job::cannot_write;
use crate::output;

/// The longest that a finished job goes unrecorded, so that an interrupted build loses little.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

pub struct Record {
    path: PathBuf,
    outputs: BTreeMap<PathBuf, Built>,
    saved: Instant,
}

#[derive(Serialize, Deserialize)]
pub struct Built {
    /// Of the recipe, the content of the dependencies and the stamps of the outputs.
    fingerprint: u64,
    dependencies: Vec<PathBuf>,
}

impl Record {
    /// With no readable record, everything is stale.
    pub fn load(folder: &Path) -> Self {
        let path = folder.join(".verlan-build.json");
        let outputs = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self { path, outputs, saved: Instant::now() }
    }

    pub fn save(&mut self) -> Result<(), Error> {
        let content = serde_json::to_vec(&self.outputs).map_err(Into::into);
        let written = content.and_then(|content| output::write(Some(&self.path), &content));
        self.saved = Instant::now();
        written.map_err(|error| cannot_write(&self.path, &error))
    }

    pub fn is_fresh(&self, planned: &Planned, files: &CachedDisk) -> bool {
        let is_current = |built: &Built| built.fingerprint == fingerprint(planned, &built.dependencies, files);
        self.outputs.get(&planned.output).is_some_and(is_current)
    }

    /// A job that failed was not built, and is stale from now on.
    pub fn update(&mut self, planned: &Planned, built: Option<Built>) {
        match built {
            Some(built) => self.outputs.insert(planned.output.clone(), built),
            None => self.outputs.remove(&planned.output),
        };
        if self.saved.elapsed() > SAVE_INTERVAL {
            // The last save of the build reports a failure.
            _ = self.save();
        }
    }
}

impl Built {
    pub fn new(planned: &Planned, dependencies: Vec<PathBuf>, files: &CachedDisk) -> Self {
        Self { fingerprint: fingerprint(planned, &dependencies, files), dependencies }
    }
}

/// The outputs' own stamps count too, so that one that was deleted or overwritten is made again.
fn fingerprint(planned: &Planned, dependencies: &[PathBuf], files: &CachedDisk) -> u64 {
    let contents: Vec<_> = dependencies.iter().map(|path| files.digest(path)).collect();
    let outputs: Vec<_> = planned.job.outputs.iter().map(|(_, path)| stamp(path.as_ref()?)).collect();
    digest((planned.recipe, contents, outputs))
}
