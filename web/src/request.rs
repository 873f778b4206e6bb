//! One compile. `package/index.d.ts` describes the fields.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use verlan::{Compiler, Diagnostic, FileSystem, MemoryFileSystem, Options, Stage, Target};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Request {
    source: String,
    path: Option<String>,
    files: BTreeMap<String, String>,
    target: Option<String>,
    defines: BTreeMap<String, String>,
    search_paths: Vec<String>,
    entry_points: Vec<EntryPoint>,
    constants: Vec<Constant>,
    conformances: Vec<Conformance>,
    optimize: Option<bool>,
    debug_info: bool,
    reflect: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EntryPoint {
    name: String,
    stage: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Constant {
    r#type: String,
    name: String,
    value: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Conformance {
    r#type: String,
    interface: String,
    id: u32,
}

/// Those of the latest request.
#[derive(Default)]
pub struct Files(RefCell<MemoryFileSystem>);

impl FileSystem for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.borrow().read(path)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        self.0.borrow().list(folder)
    }
}

const ASSEMBLY: &str = "spirv-asm";

pub fn answer(compiler: &Compiler<Files>, request: &[u8]) -> Value {
    let request = serde_json::from_slice::<Request>(request).map_err(|error| error.to_string());
    request.and_then(|request| request.compile(compiler)).unwrap_or_else(|message| json!({ "badOptions": message }))
}

impl Request {
    fn compile(&self, compiler: &Compiler<Files>) -> Result<Value, String> {
        let path = self.path.as_deref().unwrap_or("shader.slang");
        let files =
            self.files.iter().fold(MemoryFileSystem::new(), |files, (path, text)| files.with(path, text.as_str()));
        compiler.files().0.replace(files);
        let output = match compiler.compile_source(path, &self.source, &self.options()?) {
            Ok(output) => output,
            Err(error) => return Ok(json!({ "ok": false, "diagnostics": describe(&error.diagnostics) })),
        };
        let text = if self.target.as_deref() == Some(ASSEMBLY) { Some(output.to_assembly()) } else { output.text };
        Ok(json!({
            "ok": true,
            "diagnostics": describe(&output.warnings),
            "spirv": output.spirv,
            "text": text.unwrap_or_default(),
            "reflection": output.reflection.map(|reflection| reflection.json),
        }))
    }

    fn options(&self) -> Result<Options, String> {
        let mut options =
            Options::new().optimize(self.optimize != Some(false)).debug_info(self.debug_info).reflect(self.reflect);
        if let Some(name) = self.target.as_deref().filter(|&name| name != ASSEMBLY) {
            options = options.target(Target::from_name(name).ok_or_else(|| format!("`{name}` is not a target"))?);
        }
        for EntryPoint { name, stage } in &self.entry_points {
            let parse = |stage: &String| Stage::from_name(stage).ok_or_else(|| format!("`{stage}` is not a stage"));
            options = options.entry_point(name, stage.as_ref().map(parse).transpose()?);
        }
        options = self.defines.iter().fold(options, |options, (name, value)| options.define(name, value));
        options = self.search_paths.iter().fold(options, Options::search_path);
        options = self.constants.iter().fold(options, |options, it| options.constant(&it.r#type, &it.name, &it.value));
        Ok(self.conformances.iter().fold(options, |options, it| options.conformance(&it.r#type, &it.interface, it.id)))
    }
}

/// Each as JSON and as text.
fn describe(diagnostics: &[Diagnostic]) -> Vec<[String; 2]> {
    diagnostics.iter().map(|diagnostic| [diagnostic.to_json(), diagnostic.to_string()]).collect()
}
