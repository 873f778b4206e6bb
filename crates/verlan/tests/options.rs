//! The options reach the module, and reflection describes it.

use std::sync::Arc;

use verlan::reflection::{Access, ImageShape, Interface, ResourceKind, Scalar, Slot};
use verlan::{Compiler, Convention, Disk, FileSystem, MemoryFileSystem, Options, Output, Stage, Target};

const COMPUTE: &str = r#"RWStructuredBuffer<float> o; [shader("compute")] [numthreads(1, 1, 1)] void main()"#;

fn compile(path: &str, source: &str, options: Options) -> Output {
    Compiler::new(MemoryFileSystem::new()).compile_source(path, source, &options.reflect(true)).unwrap()
}

fn reflect(path: &str, source: &str, options: Options) -> Interface {
    compile(path, source, options).reflection.unwrap().interface
}

#[test]
fn a_compiler_can_be_shared_whatever_its_file_system() {
    fn is_shared<T: Send + Sync>(_: T) {}
    is_shared(Compiler::new(Disk));
    let files: Arc<dyn FileSystem + Send + Sync> = Arc::new(MemoryFileSystem::new().with("a.slang", ""));
    let compiler = Compiler::new(files);
    assert_eq!(compiler.check(&["a.slang"], &Options::new()).unwrap(), []);
    is_shared(compiler);
}

#[test]
fn text_hides_its_file_and_imports_from_beside_it() {
    let files = MemoryFileSystem::new().with("fx/a.slang", "wrong").with("fx/k.slang", "static const float k = 6.5;");
    let source = format!("import k; {COMPUTE} {{ o[0] = k; }}");
    let output = Compiler::new(files).compile_source("fx/a.slang", &source, &Options::new()).unwrap();
    assert!(output.to_assembly().contains("6.5"));
    assert_eq!(output.dependencies, [std::path::Path::new("fx/k.slang")]);
}

#[test]
fn constants_are_linked_and_conformances_included() {
    let source = format!(
        "extern static const float k; interface I {{ float f(); }}
        struct A : I {{ float f() {{ return k; }} }} struct B : I {{ float f() {{ return 9.5; }} }}
        {COMPUTE} {{ o[0] = createDynamicObject<I>(uint(o[1]), 0).f(); }}"
    );
    let assembly =
        compile("a.slang", &source, Options::new().constant("float", "k", 4.25).conformance("A", "I", 3)).to_assembly();
    assert!(assembly.contains("4.25") && !assembly.contains("9.5"), "{assembly}");
}

#[test]
fn an_hlsl_file_has_the_rules_of_dxc_and_the_stage_in_its_name() {
    let source =
        "cbuffer C : register(b1) { float a; float3 b; }; float4 main() : SV_Position { return float4(b, a); }";
    let buffer = |options| reflect("a.vert.hlsl", source, options).resources.remove(0);
    assert_eq!(buffer(Options::new()).content.unwrap().size, 16);
    assert_eq!(buffer(Options::new().convention(Convention::Slangc)).content.unwrap().size, 32);
    assert_eq!(buffer(Options::new().register_shift('b', None, 10)).slot, Some(Slot { set: 0, binding: 11 }));
    assert!(compile("a.vert.hlsl", source, Options::new().invert_y(true)).to_assembly().contains("OpFNegate"));
}

#[test]
fn reflection_says_how_and_where_each_resource_is_used() {
    let source = r#"SamplerCubeArray sky; [format("rg16f")] WTexture3D<float2> grid; Texture2D unused;
        [shader("vertex")] float4 place(int2 cell, float2x4 turn) : SV_Position { return sky.SampleLevel(turn[cell.x], 0); }
        [shader("fragment")] float2 shade() : SV_Target { grid.Store(0, 1); return sky.Sample(0).xy; }"#;
    let Interface { resources, entry_points, .. } = reflect("a.slang", source, Options::new());
    let uses: Vec<_> = resources.iter().map(|it| (it.kind, it.access, &it.stages[..])).collect();
    assert_eq!(
        uses,
        [
            (ResourceKind::CombinedImageSampler, Access::Read, &[Stage::Vertex, Stage::Fragment][..]),
            (ResourceKind::StorageImage, Access::Write, &[Stage::Fragment]),
            (ResourceKind::SampledImage, Access::Read, &[]),
        ]
    );
    let images: Vec<_> =
        resources.iter().flat_map(|it| it.image).map(|it| (it.shape, it.is_array, it.format)).collect();
    assert_eq!(images[..2], [(ImageShape::Cube, true, None), (ImageShape::D3, false, Some("rg16f"))]);
    let varyings = entry_points[0].inputs.iter().chain(&entry_points[1].outputs);
    let varyings: Vec<_> = varyings.map(|it| (it.location, it.location_count, it.scalar, it.components)).collect();
    assert_eq!(varyings, [(0, 1, Scalar::I32, 2), (1, 4, Scalar::F32, 2), (0, 1, Scalar::F32, 2)]);
}

#[test]
fn reflection_has_the_name_that_the_text_gives_an_entry_point() {
    let output =
        compile("a.slang", &format!("{} {{}}", COMPUTE.replace("main", "filter")), Options::new().target(Target::Wgsl));
    let name = &output.reflection.unwrap().interface.entry_points[0].name;
    assert!(output.text.unwrap().contains(&format!("fn {name}(")), "{name}");
}
