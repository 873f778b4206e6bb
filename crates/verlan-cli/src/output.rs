//! Writing output files.

use std::fmt::Write as _;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Replaces the file in one step, so that no reader sees half of it. No path, or `-`, is standard output.
pub fn write(path: Option<&Path>, content: &[u8]) -> io::Result<()> {
    let Some(path) = path.filter(|&path| path != "-") else {
        let mut out = io::stdout().lock();
        return match out.write_all(content).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        };
    };
    // Renaming would replace a link or a device, rather than write through it.
    if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, content);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut temporary = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    temporary.write_all(content)?;
    temporary.persist(path)?;
    Ok(())
}

/// A rule in the syntax that Make and Ninja read.
pub fn make_rule(target: &Path, dependencies: &[PathBuf]) -> String {
    let escape = |path: &Path| path.to_string_lossy().replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ");
    let dependencies: Vec<_> = dependencies.iter().map(|path| escape(path)).collect();
    format!("{}: {}\n", escape(target), dependencies.join(" \\\n  "))
}

pub fn c_array(name: &str, bytes: &[u8]) -> String {
    let mut text = format!("const unsigned char {name}[] = {{\n");
    for row in bytes.chunks(12) {
        text.push(' ');
        row.iter().for_each(|byte| _ = write!(text, " {byte:#04x},"));
        text.push('\n');
    }
    text + "};\n"
}
