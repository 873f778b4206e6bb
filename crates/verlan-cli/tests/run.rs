//! `verlan run`, on the tests' Vulkan driver.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use tempfile::TempDir;

const VERLAN: &str = env!("CARGO_BIN_EXE_verlan");
const COMPUTE: &str = "[shader(\"compute\")] [numthreads(2, 1, 1)] void main(uint2 at : SV_DispatchThreadID)";

/// A folder that holds one shader.
struct Shader(TempDir, &'static str);

impl Shader {
    fn named(name: &'static str, source: &str) -> Self {
        let shader = Self(TempDir::new().unwrap(), name);
        shader.write(name, source.as_bytes());
        shader
    }

    fn compute(parameters: &str, body: &str) -> Self {
        Self::named("a.slang", &format!("{parameters}\n{COMPUTE} {{ let i = at.x; {body} }}"))
    }

    fn write(&self, name: &str, content: &[u8]) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    #[track_caller]
    fn finish(&self, mut command: Command, flags: &str, code: i32) -> [String; 2] {
        let output =
            command.args(["run", self.1]).args(flags.split_whitespace()).current_dir(&self.0).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{}", String::from_utf8_lossy(&output.stderr));
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[track_caller]
    fn run(&self, flags: &str) -> String {
        let [output, _] = self.finish(verlan_harness::with_driver(VERLAN), flags, 0);
        output
    }

    #[track_caller]
    fn fails(&self, flags: &str, words: &str) {
        let [_, errors] = self.finish(verlan_harness::with_driver(VERLAN), flags, 1);
        assert!(errors.contains(words), "{errors}");
    }

    /// The width, the height and the channels of every pixel.
    fn picture(&self, name: &str) -> (u32, u32, Vec<u8>) {
        let mut reader = png::Decoder::new(Cursor::new(self.read(name))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        (frame.width, frame.height, pixels)
    }

    fn write_picture(&self, name: &str, width: u32, color: png::ColorType, pixels: &[u8]) {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, (pixels.len() / color.samples()) as u32 / width);
        encoder.set_color(color);
        encoder.write_header().unwrap().write_image_data(pixels).unwrap();
        self.write(name, &file);
    }
}

/// As `numpy.save` writes it.
fn npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

#[test]
fn buffers_are_bound_by_name_and_those_that_are_written_are_printed() {
    let shader = Shader::compute(
        "StructuredBuffer<int> given; RWStructuredBuffer<float> halves; RWByteAddressBuffer words; Texture2D unused;",
        "halves[i] = given[i] / 2.0; words.Store(4 * i, i + 7);",
    );
    assert_eq!(
        shader.run("--set given=-3,5*2,0..3"),
        "halves = [-1.5, 2.5, 2.5, 0.0, 0.5, 1.0]\nwords = [7, 8, 9, 10, 11, 12]\n"
    );
    assert_eq!(shader.run("--set given=0..8 --size 2 --print halves"), "halves = [0.0, 0.5]\n");
}

#[test]
fn structs_uniforms_and_constants_get_their_layout_from_reflection() {
    let shader = Shader::named(
        "a.slang",
        "struct Body { float3 position; uint64_t id; half mass; } RWStructuredBuffer<Body> bodies;
        struct Wind { float gusts[2]; float3 direction; } ConstantBuffer<Wind> wind;
        uniform float step; [vk::constant_id(3)] const int bonus = 1;
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID, uniform uint first) {
            bodies[i].position += step * wind.gusts[i] * wind.direction;
            bodies[i].id += first + bonus;
        }",
    );
    let flags =
        "--set bodies=0,0,0,18446744073709551500,1.5,1,1,1,0,2 --set wind=1 --set wind.gusts=2,4 --set step=0.5";
    assert_eq!(
        shader.run(&format!("{flags} --set first=10 --set bonus=100")),
        "bodies[0] = { position: [1.0, 1.0, 1.0], id: 18446744073709551610, mass: 1.5 }\n\
         bodies[1] = { position: [3.0, 3.0, 3.0], id: 110, mass: 2.0 }\n"
    );
}

#[test]
fn hlsl_has_its_counters_and_arrays_of_buffers() {
    let shader = Shader::named(
        "a.comp.hlsl",
        "cbuffer Settings { uint least; }; StructuredBuffer<uint> lists[2]; AppendStructuredBuffer<uint> large;
        [numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
            if (lists[0][i] + lists[1][i] >= least) large.Append(i);
        }",
    );
    assert_eq!(
        shader.run("--set lists=1,2,3 --set lists=1,9,1 --set least=9"),
        "large = [1, 0, 0]\nlarge.counter = [1]\n"
    );
}

#[test]
fn npy_files_are_read_in_any_order_and_written_as_numpy_does() {
    let shader =
        Shader::compute("StructuredBuffer<float3> rows; RWStructuredBuffer<int2> ends;", "ends[i] = int2(rows[i].xz);");
    shader.write("rows.npy", &npy(">i2", "True", "2, 3", &[1i16, -4, 2, 5, 3, 6].map(i16::to_be_bytes).concat()));
    assert_eq!(shader.run("--set rows=rows.npy -o ends.npy"), "");
    assert_eq!(shader.read("ends.npy"), npy("<i4", "False", "2,2,", &[1, 3, -4, 6].map(i32::to_le_bytes).concat()));
}

#[test]
fn a_picture_goes_through_a_sampler_into_a_storage_image() {
    let shader = Shader::compute(
        "Texture2D source; SamplerState edges; [format(\"rgba8\")] RWTexture2D<float4> shifted;",
        "shifted[at] = source.SampleLevel(edges, (at + float2(1.5, 0.5)) / 2, 0).bgra;",
    );
    shader.write_picture("in.png", 2, png::ColorType::Rgb, &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    shader.run("--set source=in.png --set edges=nearest,repeat -o out.png");
    assert_eq!(shader.picture("out.png"), (2, 2, vec![6, 5, 4, 255, 3, 2, 1, 255, 12, 11, 10, 255, 9, 8, 7, 255]));
}

#[test]
fn volumes_come_from_arrays_and_buffers_hold_pictures() {
    let shader = Shader::compute(
        "Texture3D<uint> volume; StructuredBuffer<float> grey; RWStructuredBuffer<uint> pixels;",
        "pixels[i] = volume[uint3(0, i % 2, i / 2)] | uint(round(grey[i] * 255)) << 24;",
    );
    shader.write("volume.npy", &npy("|u1", "False", "2, 2, 1", &[1, 2, 3, 4]));
    shader.write_picture("grey.png", 4, png::ColorType::Grayscale, &[50, 60, 70, 80]);
    shader.run("--set volume=volume.npy --set grey=grey.png --size 4 -o pixels=out.png");
    assert_eq!(shader.picture("out.png"), (2, 2, vec![1, 0, 0, 50, 2, 0, 0, 60, 3, 0, 0, 70, 4, 0, 0, 80]));
}

#[test]
fn printf_is_shown_for_every_version_of_spirv() {
    let shader = Shader::compute(
        "",
        r#"if (i == 1) printf("%d %5.2f %v2u %x %lu %g %d %.1f 100%%\n", -int(i), 1.5 * i, at, 254 + i, uint64_t(i) << 40, 0.1l * i, i > 0, half(i));"#,
    );
    for flags in ["", "--target-env vulkan1.0 -O0 -g"] {
        assert_eq!(shader.run(flags), "-1  1.50 1, 0 ff 1099511627776 0.1 1 1.0 100%\n");
    }
}

#[test]
fn too_much_printf_is_cut_with_a_warning() {
    let shader = Shader::compute("", r#"printf("" , uint4(i), uint4(i), uint4(i), uint4(i));"#);
    let [_, errors] = shader.finish(verlan_harness::with_driver(VERLAN), "--size 70000", 0);
    assert!(errors.contains("the rest is lost"), "{errors}");
}

#[test]
fn a_fragment_shader_covers_a_picture_from_the_top_left() {
    let source = "[shader(\"fragment\")] float3 shade(float4 at : SV_Position, float2 uv) : SV_Target { return float3(uv, at.x > 1); }";
    let shader = Shader::named("a.slang", source);
    shader.run("--size 2x2 -o out.png");
    assert_eq!(
        shader.picture("out.png"),
        (2, 2, vec![64, 64, 0, 255, 191, 64, 255, 255, 64, 191, 0, 255, 191, 191, 255, 255])
    );
    shader.fails("", "say where `picture` goes");
}

#[test]
fn a_module_may_have_its_own_vertex_shader() {
    let source = "[shader(\"vertex\")] float4 corner(uint i : SV_VertexID) : SV_Position { return float4(i == 1, i == 2 ? 3 : -3, 0, 1) * float4(9, 1, 1, 1); }
        [shader(\"fragment\")] float4 shade() : SV_Target { return 1; }";
    let shown = Shader::named("a.slang", source).run("--size 2x1 --print picture");
    assert_eq!(shown, "picture[0] = [0.0, 0.0, 0.0, 1.0]\npicture[1] = [1.0, 1.0, 1.0, 1.0]\n");
}

#[test]
fn the_picture_in_the_readme_is_what_its_example_draws() {
    let shader = Shader::named("drops.slang", include_str!("../../../examples/drops.slang"));
    shader.write("shapes.slang", include_bytes!("../../../examples/shapes.slang"));
    shader.write("readme.png", include_bytes!("../../../docs/drops.png"));
    shader.run("--set time=1 --size 800x260 -o out.png");
    let ((.., drawn), (.., shown)) = (shader.picture("out.png"), shader.picture("readme.png"));
    let difference: usize = drawn.iter().zip(&shown).map(|(&a, &b)| usize::from(a.abs_diff(b))).sum();
    assert!(drawn.len() == shown.len() && difference < shown.len(), "{difference}");
}

#[test]
fn mistakes_name_their_cause_and_leave_the_output_alone() {
    let shader = Shader::compute(
        "StructuredBuffer<uint2> pairs; uniform uint k; RWStructuredBuffer<uint> a, b;",
        "a[i] = b[i] = pairs[i].x * k;",
    );
    shader.write("old.npy", b"old");
    shader.write("short.npy", &npy("<f4", "False", "4,", &[0; 3]));
    shader.write("text.png", b"text that is not a picture");
    let good = "--set k=1 --set pairs=1,2";
    for (flags, words) in [
        ("", "give a value to `globalParams.k`, `pairs`"),
        ("--set pears=1", "nothing named `pears`; it has"),
        ("--set k", "needs `=VALUE`"),
        ("--set k=1,2", "2 numbers are given, but it holds 1"),
        ("--set k=-1", "-1 is not between 0 and 4294967295"),
        ("--set k=0.5", "0.5 is not an integer"),
        ("--set pairs=1,2,3", "3 do not fill whole elements"),
        ("--set pairs=one", "`one` is not a number"),
        ("--set pairs=", "there are no numbers"),
        ("--set pairs=0*99999999999", "more than the limit"),
        ("--set pairs=none.npy", "cannot read `none.npy`"),
        ("--set pairs=old.npy", "not a .npy file"),
        ("--set pairs=short.npy", "3 bytes of data for 4 numbers"),
        ("--set pairs=text.png", "cannot read `text.png`"),
        (&format!("{good} -o old.npy"), "write `-o NAME=old.npy`, with one of `a`, `b`"),
        (&format!("{good} -o a=old.txt"), "must end in .png or .npy"),
        (&format!("{good} -o a=old.npy --device abacus"), "no Vulkan device has that name"),
        (&format!("{good} -o a=old.npy --set a=0 --set b=0 --size 1x4000000000"), "groups, but the device takes"),
    ] {
        shader.fails(flags, words);
    }
    assert_eq!(shader.read("old.npy"), b"old");
    Shader::compute("", "missing();").fails("", "a.slang:2:");
}

#[test]
fn with_no_driver_it_says_what_to_install() {
    let shader = Shader::compute("", "");
    let mut command = verlan_harness::with_driver(VERLAN);
    command.env("VK_DRIVER_FILES", shader.0.path().join("none.json"));
    let [_, errors] = shader.finish(command, "", 1);
    assert!(errors.contains("there is no Vulkan 1.2 driver") && errors.contains("; install "), "{errors}");
}
