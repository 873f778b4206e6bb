//! `scripts/test` runs this with every feature, and with one.

use verlan::{Compiler, MemoryFileSystem, Options, Target};

#[test]
fn a_target_works_exactly_if_its_feature_is_on() {
    let source = r#"RWStructuredBuffer<float> o; [shader("compute")] [numthreads(1, 1, 1)] void fill() { o[0] = 1; }"#;
    for (target, is_on) in [
        (Target::Spirv, cfg!(feature = "spirv")),
        (Target::Glsl, cfg!(feature = "glsl")),
        (Target::Hlsl, cfg!(feature = "hlsl")),
        (Target::Wgsl, cfg!(feature = "wgsl")),
        (Target::Cpp, cfg!(feature = "cpp")),
        (Target::Cuda, cfg!(feature = "cuda")),
    ] {
        match Compiler::new(MemoryFileSystem::new()).compile_source("a.slang", source, &Options::new().target(target)) {
            Ok(output) => assert!(is_on && !output.to_bytes().is_empty(), "{target:?}"),
            Err(error) => {
                assert!(!is_on && error.to_string().contains(&format!("feature `{}`", target.name())), "{error}")
            }
        }
    }
}
