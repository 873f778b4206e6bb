#[test]
fn the_readme_shows_these_files_and_what_they_print() {
    let output = verlan_harness::with_driver(env!("CARGO_BIN_EXE_quick-start")).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.trim(), "[1.0, 2.0, 3.0]", "{}", String::from_utf8_lossy(&output.stderr));

    let readme = include_str!("../../../README.md");
    let files = [include_str!("../build.rs"), include_str!("../shaders/motion.slang"), include_str!("../src/main.rs")];
    for text in files.into_iter().chain([printed.trim()]) {
        assert!(readme.contains(text), "the README lacks:\n{text}");
    }
}
