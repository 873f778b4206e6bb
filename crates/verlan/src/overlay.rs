//! Compiling text that is in no file.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use crate::{Compiler, Error, FileSystem, Options, Output};

impl<F: FileSystem> Compiler<F> {
    /// Compiles `text` as if it were the file `path`, which need not exist. What it includes and imports comes from the
    /// file system, and only those files are its dependencies.
    ///
    /// # Errors
    /// As for [`compile`](Self::compile).
    pub fn compile_source(&self, path: impl AsRef<Path>, text: &str, options: &Options) -> Result<Output, Error> {
        let (path, below) = (path.as_ref(), self.files());
        let mut result =
            self.with_files(Overlay { identity: below.identity(path), text, below }).compile(&[path], options);
        match &mut result {
            Ok(Output { dependencies, .. }) | Err(Error { dependencies, .. }) => {
                dependencies.retain(|file| file != path)
            }
        }
        result
    }
}

struct Overlay<'a> {
    identity: PathBuf,
    text: &'a str,
    below: &'a dyn FileSystem,
}

impl FileSystem for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.identity(path) == self.identity { Ok(self.text.into()) } else { self.below.read(path) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.below.identity(path)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        self.below.list(folder)
    }
}
