//! The formats of storage images.

use verlan_base::options::Convention;
use verlan_base::{Attr, Diagnostic, Diagnostics, Options, Scalar};
use verlan_ir::types::{Access, Texture, TextureShape};
use verlan_ir::{Annotations, Module};

use crate::codes;

/// In the order of SPIR-V's numbers, as GLSL spells them.
#[rustfmt::skip]
pub const NAMES: [&str; 42] = [
    "unknown",
    "rgba32f",
    "rgba16f",
    "r32f",
    "rgba8",
    "rgba8_snorm",
    "rg32f",
    "rg16f",
    "r11f_g11f_b10f",
    "r16f",
    "rgba16",
    "rgb10_a2",
    "rg16",
    "rg8",
    "r16",
    "r8",
    "rgba16_snorm",
    "rg16_snorm",
    "rg8_snorm",
    "r16_snorm",
    "r8_snorm",
    "rgba32i",
    "rgba16i",
    "rgba8i",
    "r32i",
    "rg32i",
    "rg16i",
    "rg8i",
    "r16i",
    "r8i",
    "rgba32ui",
    "rgba16ui",
    "rgba8ui",
    "r32ui",
    "rgb10_a2ui",
    "rg32ui",
    "rg16ui",
    "rg8ui",
    "r16ui",
    "r8ui",
    "r64ui",
    "r64i",
];

/// DXC leaves out the underscores, and the inner `f`s of one name.
fn by_name(name: &str) -> Option<u8> {
    let letters = |name: &str| name.to_ascii_lowercase().replace('_', "");
    let name = match letters(name).as_str() {
        "r11g11b10f" => "r11fg11fb10f".to_owned(),
        // SPIR-V has no name for it, so the format comes from the image that is bound.
        "bgra8" => return Some(0),
        other => other.to_owned(),
    };
    NAMES.iter().position(|known| known.bytes().filter(|&byte| byte != b'_').eq(name.bytes())).map(|at| at as u8)
}

pub fn canonical_name(name: &str) -> &str {
    by_name(name).filter(|&format| format != 0).map_or(name, |format| NAMES[usize::from(format)])
}

pub fn check(
    module: &Module,
    texture: Texture,
    annotations: &Annotations,
    options: &Options,
    diagnostics: &Diagnostics,
) {
    let Some(attribute) = annotations.find(Attr::Format) else { return };
    let name = attribute.text(0).unwrap_or_default();
    let Some(format) = by_name(name) else {
        return diagnostics.error(codes::BAD_FORMAT, attribute.span, format!("`{name}` is not an image format"));
    };
    let Some(scalar) = module.types.scalar_of(texture.texel).filter(|_| format != 0) else { return };
    let known = NAMES[usize::from(format)];
    let is_dxc = options.convention == Convention::Dxc;
    let suits =
        is_same_sort(format, scalar) && (scalar.is_float() || known.ends_with("ui") != scalar.is_signed_integer());
    if !suits {
        let report = if is_dxc { Diagnostic::error } else { Diagnostic::warning };
        diagnostics.report(report(
            codes::BAD_FORMAT,
            attribute.span,
            format!("the format `{name}` cannot hold `{}`", scalar.name()),
        ));
    }
}

/// Whether both are floats, or integers of one width. No module can declare an image otherwise.
fn is_same_sort(format: u8, scalar: Scalar) -> bool {
    let name = NAMES[usize::from(format)];
    name.ends_with('i') != scalar.is_float() && name.contains("64") == (scalar.bits() == 64)
}

/// The format that a texture is bound with: the one that the source names, or else one that fits its texels.
pub fn of(module: &Module, texture: Texture, annotations: &Annotations, options: &Options) -> u8 {
    if let Some(named) = annotations.find(Attr::Format).and_then(|attribute| by_name(attribute.text(0)?)) {
        let fits = module.types.scalar_of(texture.texel).is_none_or(|scalar| is_same_sort(named, scalar));
        return if fits { named } else { 0 };
    }
    let is_dxc = options.convention == Convention::Dxc;
    let is_storage = texture.access != Access::Read || (is_dxc && texture.shape == TextureShape::Buffer);
    if texture.format != 0 || !is_storage || options.bindings.unknown_image_format {
        return texture.format;
    }
    let Some(scalar) = module.types.scalar_of(texture.texel) else { return 0 };
    let channels = match module.types.part_count(texture.texel) {
        None => "r",
        Some(2) => "rg",
        Some(4) => "rgba",
        _ => return 0,
    };
    if let Some((_, suffix)) = [(Attr::Unorm, ""), (Attr::Snorm, "snorm")]
        .into_iter()
        .find(|it| annotations.has(it.0))
        .filter(|_| !is_dxc && scalar.is_float())
    {
        return by_name(&format!("{channels}8{suffix}")).unwrap_or(0);
    }
    let suffix = match scalar {
        Scalar::Bool => return by_name(&format!("{channels}32ui")).filter(|_| is_dxc).unwrap_or(0),
        Scalar::F32 if !is_dxc => return 0,
        _ if scalar.is_float() => "f",
        _ if scalar.is_signed_integer() => "i",
        _ => "ui",
    };
    by_name(&format!("{channels}{}{suffix}", scalar.bits())).unwrap_or(0)
}
