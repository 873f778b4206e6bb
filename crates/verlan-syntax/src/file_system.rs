//! Where source files come from.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

/// Gives the compiler its files: it does no I/O of its own.
pub trait FileSystem {
    /// The bytes of a file, in UTF-8 or, with a byte order mark, UTF-16.
    ///
    /// # Errors
    /// [`io::ErrorKind::NotFound`] makes a search go on to its next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The same path for every spelling of one file, so that `#pragma once` and `import` see it once.
    /// By default `.` and `..` are folded away.
    fn identity(&self, path: &Path) -> PathBuf {
        normalize(path)
    }

    /// The names in a folder, to find an include that is written in another letter case. By default there are none.
    fn list(&self, _folder: &Path) -> Vec<OsString> {
        Vec::new()
    }
}

macro_rules! forward_file_system {
    ($($pointer:ty),*) => {$(
        impl<F: FileSystem + ?Sized> FileSystem for $pointer {
            fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
                (**self).read(path)
            }

            fn identity(&self, path: &Path) -> PathBuf {
                (**self).identity(path)
            }

            fn list(&self, folder: &Path) -> Vec<OsString> {
                (**self).list(folder)
            }
        }
    )*};
}

forward_file_system!(&F, Box<F>, std::sync::Arc<F>);

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFileSystem {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryFileSystem {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces it.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> Self {
        self.files.insert(normalize(path.as_ref()), content.into());
        self
    }
}

impl FileSystem for MemoryFileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(&normalize(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let folder = normalize(folder);
        self.files.keys().filter_map(|path| Some(path.strip_prefix(&folder).ok()?.iter().next()?.to_owned())).collect()
    }
}

fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

/// The path under `folder` that matches `relative` but for letter case.
pub(crate) fn match_case(files: &dyn FileSystem, folder: &Path, relative: &Path) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for component in relative.components() {
        let Component::Normal(wanted) = component else {
            path.push(component);
            continue;
        };
        let names = files.list(if path.as_os_str().is_empty() { Path::new(".") } else { &path });
        let matches = names.iter().filter(|name| name.eq_ignore_ascii_case(wanted));
        path.push(matches.min_by_key(|&name| (name != wanted, name))?);
    }
    Some(path)
}
