//! Links the program statically on Linux with glibc, where dynamic linking costs more than compiling a small shader.
//!
//! `-C target-feature=+crt-static` would do this, but Cargo cannot set it for one binary. So each system library is
//! shadowed by a linker script that names its archive. A release build also puts the functions that most compiles
//! run side by side, so that fewer pages are faulted in. Set `VERLAN_LINK_DYNAMICALLY` to link as usual.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const OPT_OUT: &str = "VERLAN_LINK_DYNAMICALLY";
const RUNTIME: &str = "-l:libc.a -l:libgcc.a -l:libgcc_eh.a";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={OPT_OUT}");
    println!("cargo::rustc-check-cfg=cfg(reads_ahead)");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc = setting("TARGET").ends_with("-linux-gnu") && setting("TARGET") == setting("HOST");
    // Sanitizers and `crt-static` choose the runtime themselves.
    let has_own_runtime =
        ["sanitizer", "crt-static"].iter().any(|flag| setting("CARGO_ENCODED_RUSTFLAGS").contains(flag));
    if !is_native_glibc || has_own_runtime || env::var_os(OPT_OUT).is_some() {
        return Ok(());
    }
    let libraries = ["c", "gcc_eh", "m", "dl", "pthread", "rt", "util"];
    if !libraries.into_iter().all(has_archive) {
        return Ok(());
    }
    let folder = PathBuf::from(setting("OUT_DIR"));
    fs::write(folder.join("libgcc_s.so"), format!("GROUP({RUNTIME})\n"))?;
    for library in libraries {
        fs::write(folder.join(format!("lib{library}.so")), format!("GROUP(-l:lib{library}.a {RUNTIME})\n"))?;
    }
    for arg in [&format!("-L{}", folder.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bin=verlan={arg}");
    }
    // The default linkers read this script, but gold and mold do not.
    let has_own_linker = env::var_os("RUSTC_LINKER").is_some() || setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if setting("PROFILE") == "release" && !has_own_linker {
        let script = folder.join("hot-functions.ld");
        fs::write(&script, grouping_script())?;
        println!("cargo::rustc-link-arg-bin=verlan=-T{}", script.display());
        // Other machines may map code so that it cannot be read.
        if setting("CARGO_CFG_TARGET_ARCH") == "x86_64" {
            println!("cargo::rustc-cfg=reads_ahead");
        }
    }
    Ok(())
}

/// `scripts/hot-functions` makes the list. A name in it that no longer exists matches nothing.
fn grouping_script() -> String {
    let names = include_str!("hot-functions.txt").lines();
    let sections: String = names.map(|name| format!(".text.{name} .text.unlikely.{name}\n")).collect();
    let hot = format!("verlan_hot_start = .; *({sections}) verlan_hot_end = .;");
    format!("SECTIONS {{ .text.hot : {{ {hot} }} }} INSERT BEFORE .text;\n")
}

/// `cc` prints a whole path only for a file that it finds.
fn has_archive(library: &str) -> bool {
    let found = Command::new("cc").arg(format!("-print-file-name=lib{library}.a")).output();
    found.is_ok_and(|found| Path::new(&*String::from_utf8_lossy(&found.stdout)).is_absolute())
}
