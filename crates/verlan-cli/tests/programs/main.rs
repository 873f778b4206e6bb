//! Random programs with no undefined behaviour, executed at two levels, as C++, and through slangc if there is one.
//!
//! Each piece of a program is made as text together with a closure that computes it, so the expected values owe nothing
//! to any compiler. The shaders stay in Cargo's temporary folder, where a failing one can be read.

mod expression;
mod function;
mod generator;
mod layout;
mod observe;
mod place;
#[path = "../support/random.rs"]
mod random;
mod shader;
mod statement;
mod types;

use std::process::ExitCode;

use layout::{Layout, Rules};
use shader::Shader;

const PROGRAMS_PER_SHADER: u64 = 20;

/// The flags for slangc and for DXC, and the rules that they give constant buffers and structured ones.
const LAYOUTS: [(&str, &str, Rules, Rules); 3] = [
    ("", "-fvk-use-gl-layout", Rules::Std140, Rules::Std430),
    ("-fvk-use-scalar-layout", "-fvk-use-scalar-layout", Rules::Scalar, Rules::Scalar),
    ("-fvk-use-dx-layout", "-fvk-use-dx-layout", Rules::Direct3d, Rules::Scalar),
];

fn main() -> ExitCode {
    let programs_per_shader = PROGRAMS_PER_SHADER;
    random::Suite { name: "programs", default_count: 60, programs_per_shader, vulkan_interval: 25, shaders }.run()
}

fn shaders(seed: u64) -> Vec<(&'static str, String)> {
    let number = seed / PROGRAMS_PER_SHADER;
    let (flag, dxc_flag, constant, structured) = LAYOUTS[number as usize % LAYOUTS.len()];
    // With std430, slangc 2026.14.1 reads a vector of three from the wrong place in a byte address buffer.
    let shader = Shader::new(seed, PROGRAMS_PER_SHADER as usize, structured != Rules::Std430);
    let is_row_major = (number / 2).is_multiple_of(2);
    let layout = |rules| Layout { rules, is_row_major };
    let (dxc_order, order) = if is_row_major {
        ("-Zpr -fspv-use-legacy-buffer-matrix-order", "-matrix-layout-row-major")
    } else {
        ("-Zpc", "-matrix-layout-column-major")
    };
    let slangc_flags = format!("-entry main -stage compute {order}");

    let mut commands = match number % 2 {
        0 => format!("//@ slangc {slangc_flags} {flag}\n"),
        _ => format!("//@ dxc -T cs_6_0 -E main {dxc_order} {dxc_flag}\n"),
    };
    if std::env::var_os("VERLAN_SLANGC").is_some() {
        commands += &format!("//@ peer {slangc_flags} {flag} -lang slang -O0\n");
    }
    let native = layout(Rules::Scalar);
    let (spirv_ending, cpp_ending) =
        if number.is_multiple_of(2) { (".slang", "_cpp.slang") } else { (".hlsl", "_cpp.hlsl") };
    vec![
        (spirv_ending, commands + &shader.test(layout(constant), layout(structured))),
        (cpp_ending, format!("//@ slangc {slangc_flags} -target cpp -O1\n{}", shader.test(native, native))),
    ]
}
