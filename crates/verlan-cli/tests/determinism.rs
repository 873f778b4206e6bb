//! The same sources give the same bytes, whatever the number of threads, the folder, or what was compiled before.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const FOLDERS: [&str; 4] = ["autodiff", "language/slang", "lower", "optimize"];
const TARGETS: &str = r#"["spirv", "glsl", "hlsl", "wgsl", "cpp", "cuda"]"#;

/// By name.
type Files = BTreeMap<String, Vec<u8>>;

fn files_in(folder: &Path) -> Files {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    paths.map(|path| (path.file_name().unwrap().display().to_string(), fs::read(path).unwrap())).collect()
}

/// The test shaders that are valid, need no flags and stand alone.
fn shaders() -> Files {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/shaders");
    let is_plain = |text: &str| {
        !["//~", "//@ compile", "//@ slangc", "//@ dxc", "import ", "#include"].iter().any(|mark| text.contains(mark))
    };
    let all = FOLDERS.iter().flat_map(|folder| files_in(&root.join(folder)));
    all.filter(|(_, text)| is_plain(&String::from_utf8_lossy(text))).take(24).collect()
}

/// A new folder with the shaders and a manifest that lists them in this order.
fn project<'s>(prefix: &str, shaders: impl Iterator<Item = (&'s String, &'s Vec<u8>)>) -> TempDir {
    let folder = TempDir::with_prefix(prefix).unwrap();
    let mut manifest = "flags = [\"-g\"]\n".to_owned();
    for (name, text) in shaders {
        fs::write(folder.path().join(name), text).unwrap();
        manifest += &format!("[[shader]]\nsource = \"{name}\"\ntargets = {TARGETS}\nreflection = true\n");
    }
    fs::write(folder.path().join("verlan.toml"), manifest).unwrap();
    folder
}

fn verlan(folder: &TempDir, args: &[&str]) -> bool {
    Command::new(env!("CARGO_BIN_EXE_verlan")).args(args).current_dir(folder).output().unwrap().status.success()
}

/// Some shaders use what some target lacks, so the build as a whole may fail.
fn built(folder: &TempDir, threads: &str) -> Files {
    verlan(folder, &["build", "-j", threads]);
    let mut outputs = files_in(&folder.path().join("build"));
    outputs.retain(|name, _| !name.starts_with('.'));
    outputs
}

#[test]
fn threads_folders_and_earlier_compiles_change_nothing() {
    let shaders = shaders();
    let (first, second) = (project("a", shaders.iter()), project("another földer", shaders.iter().rev()));
    let (serial, parallel) = (built(&first, "1"), built(&second, "8"));
    assert!(serial.len() > 100, "only {} outputs", serial.len());
    assert_eq!(serial.keys().collect::<Vec<_>>(), parallel.keys().collect::<Vec<_>>());
    for (name, bytes) in &serial {
        assert!(*bytes == parallel[name], "{name} differs between two builds");
    }
    for name in shaders.keys() {
        assert!(verlan(&second, &["compile", name, "-g", "-o", "alone.spv"]), "{name} does not compile");
        let in_build = &serial[&Path::new(name).with_extension("spv").display().to_string()];
        assert!(*in_build == fs::read(second.path().join("alone.spv")).unwrap(), "{name} differs when compiled alone");
    }
}
