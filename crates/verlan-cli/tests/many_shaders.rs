//! Builds of many shaders: under Ninja, and through `verlan build` as files come and go.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

const VERLAN: &str = env!("CARGO_BIN_EXE_verlan");
const BODY: &str =
    "RWStructuredBuffer<int> o;\n[shader(\"compute\")] [numthreads(1, 1, 1)] void main() { o[0] = value(); }";

struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, content)| project.write(name, content));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// All that a command prints, which must succeed.
    #[track_caller]
    fn run(&self, command: &mut Command) -> String {
        let output = command.current_dir(self.0.path()).output().expect("scripts/test installs the tools");
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{printed}");
        printed
    }

    #[track_caller]
    fn builds(&self, summary: &str) {
        let printed = self.run(Command::new(VERLAN).arg("build"));
        assert!(printed.contains(summary), "{printed}");
    }
}

#[test]
fn ninja_rebuilds_what_a_depfile_says_has_changed() {
    let rule = |name, flags| {
        format!(
            "rule {name}\n  command = \"{VERLAN}\" {name} $in {flags}\n  description = made $out\n  depfile = $out.d\n  deps = gcc\n"
        )
    };
    let build_file = rule("compile", "-o $out --depfile $out.d")
        + &rule("slangc", "-target spirv -o $out -depfile $out.d")
        + &rule("dxc", "-spirv -T cs_6_0 -Fo $out -MD -MF $out.d")
        + "build a.spv: compile a.slang\nbuild b.spv: slangc b.slang\nbuild c.spv: dxc c.hlsl\n";
    let header = "odd $name #1/value.h";
    let project = Project::new(&[
        ("build.ninja", &build_file),
        ("a.slang", &format!("import library;\n{BODY}")),
        ("b.slang", &format!("import library;\n{BODY}")),
        ("c.hlsl", &format!("#include \"{header}\"\n{BODY}")),
        ("library.slang", &format!("#include \"{header}\"")),
        (header, "int value() { return 1; }"),
    ]);
    let made = || {
        let printed = project.run(&mut verlan_harness::tool("ninja"));
        ["a", "b", "c"].into_iter().filter(|name| printed.contains(&format!("made {name}.spv"))).collect::<String>()
    };
    // A time that is set, since a file system's clock can be too coarse to tell an edit from the build before it.
    let set_time =
        |name, time| File::options().write(true).open(project.path(name)).unwrap().set_modified(time).unwrap();
    assert_eq!(made(), "abc");
    assert_eq!(made(), "");
    for (changed, expected) in [("library.slang", "ab"), (header, "abc")] {
        set_time(changed, SystemTime::now() + Duration::from_secs(60));
        assert_eq!(made(), expected);
        set_time(changed, SystemTime::now() - Duration::from_secs(60));
    }
}

#[test]
fn build_notices_a_new_file_that_hides_another() {
    let project = Project::new(&[
        ("verlan.toml", "flags = ['-Ifirst', '-Isecond']\n[[shader]]\nsource = 'a.slang'"),
        ("a.slang", &format!("import library;\n{BODY}")),
        ("second/library.slang", "int value() { return 1; }"),
    ]);
    project.builds("1 compiled");
    project.builds("0 compiled");
    let before = fs::read(project.path("build/a.spv")).unwrap();
    project.write("first/library.slang", "int value() { return 2; }");
    project.builds("1 compiled");
    assert_ne!(fs::read(project.path("build/a.spv")).unwrap(), before);
}

#[test]
fn a_killed_build_leaves_only_whole_outputs_and_the_next_completes_it() {
    let values: Vec<_> = (0..60).collect();
    let project = Project::new(&[
        (
            "verlan.toml",
            &format!("[[shader]]\nsource = 'a.slang'\nname = '{{n}}'\nconstants = {{ 'int n' = {values:?} }}"),
        ),
        ("a.slang", &format!("extern static const int n;\nint value() {{ return n; }}\n{BODY}")),
    ]);
    let read_all = || values.iter().map(|n| fs::read(project.path(&format!("build/{n}.spv"))).ok()).collect::<Vec<_>>();
    let mut command = Command::new(VERLAN);
    let mut build = command.arg("build").current_dir(project.0.path()).stderr(Stdio::null()).spawn().unwrap();
    while !project.path("build/3.spv").exists() && build.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    build.kill().and_then(|()| build.wait()).unwrap();
    let left = read_all();
    project.builds("0 failed");
    assert!(left[3].is_some());
    for (left, whole) in left.into_iter().zip(read_all()) {
        assert!(whole.is_some() && (left.is_none() || left == whole));
    }
}
