//! The disk as one round of a build sees it: each file is read once, and all jobs see the same bytes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use verlan::{Disk, FileSystem};

#[derive(Default)]
pub struct CachedDisk(Mutex<HashMap<OsString, Arc<File>>>);

/// One worker's view of the disk.
pub struct Reader<'d> {
    disk: &'d CachedDisk,
    /// The paths that were read, or tried in a search: a file that appears at one would change the result too.
    pub tried: RefCell<Vec<PathBuf>>,
}

struct File {
    /// Taken before the content, so that a change between the two is not missed.
    stamp: Option<Stamp>,
    content: Result<Vec<u8>, io::ErrorKind>,
    digest: u64,
}

type Stamp = (Option<SystemTime>, u64);

pub fn stamp(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().map(|metadata| (metadata.modified().ok(), metadata.len()))
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl CachedDisk {
    fn file(&self, path: &Path) -> Arc<File> {
        let load = || {
            let (stamp, content) = (stamp(path), Disk.read(path).map_err(|error| error.kind()));
            Arc::new(File { stamp, digest: digest(&content), content })
        };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert_with(load).clone()
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { disk: self, tried: RefCell::default() }
    }

    pub fn digest(&self, path: &Path) -> u64 {
        self.file(path).digest
    }

    /// Whether a file that was read, or looked for, is no longer as it was.
    pub fn has_changed(&self) -> bool {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .any(|(path, file)| stamp(path.as_ref()) != file.stamp)
    }
}

impl FileSystem for Reader<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.tried.borrow_mut().push(path.to_owned());
        Ok(self.disk.file(path).content.clone()?)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        Disk.list(folder)
    }
}
