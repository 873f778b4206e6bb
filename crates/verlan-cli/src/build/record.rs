//! What each output was last built from, kept in the output folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use verlan::Error;

use super::files::{CachedDisk, digest, stamp};
use super::manifest::Planned;
use crate::job::cannot_write;
use crate::output;

pub struct Record {
    path: PathBuf,
    /// Another build of verlan may give other output.
    program: u64,
    outputs: BTreeMap<PathBuf, Built>,
}

#[derive(Serialize, Deserialize)]
struct Built {
    /// Of the program, the recipe, the content of the dependencies and the stamps of the outputs.
    fingerprint: u64,
    dependencies: Vec<PathBuf>,
}

impl Record {
    /// With no readable record, everything is stale.
    pub fn load(folder: &Path) -> Self {
        let path = folder.join(".verlan-build.json");
        let outputs = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self { path, program: digest(std::env::current_exe().ok().and_then(|program| stamp(&program))), outputs }
    }

    pub fn save(&self) -> Result<(), Error> {
        let content = serde_json::to_vec(&self.outputs).map_err(Into::into);
        content
            .and_then(|content| output::write(Some(&self.path), &content))
            .map_err(|error| cannot_write(&self.path, &error))
    }

    pub fn is_fresh(&self, planned: &Planned, files: &CachedDisk) -> bool {
        let is_current = |built: &Built| built.fingerprint == self.fingerprint(planned, &built.dependencies, files);
        self.outputs.get(&planned.output).is_some_and(is_current)
    }

    /// A job that failed has no dependencies, and is stale from now on.
    pub fn update(&mut self, planned: &Planned, dependencies: Option<&[PathBuf]>, files: &CachedDisk) {
        match dependencies {
            Some(dependencies) => {
                let built = Built {
                    fingerprint: self.fingerprint(planned, dependencies, files),
                    dependencies: dependencies.to_vec(),
                };
                self.outputs.insert(planned.output.clone(), built)
            }
            None => self.outputs.remove(&planned.output),
        };
    }

    /// The outputs' own stamps count too, so that one that was deleted or overwritten is made again.
    fn fingerprint(&self, planned: &Planned, dependencies: &[PathBuf], files: &CachedDisk) -> u64 {
        let contents: Vec<_> = dependencies.iter().map(|path| files.digest(path)).collect();
        let outputs: Vec<_> = planned.job.outputs.iter().map(|(_, path)| stamp(path.as_ref()?)).collect();
        digest((self.program, planned.recipe, contents, outputs))
    }
}
