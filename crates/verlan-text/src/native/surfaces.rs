//! Writable textures in CUDA. A surface holds plain bytes, so the kernel converts to and from the texture's format.

use verlan_base::{BinaryOp, Scalar};
use verlan_ir::Type;
use verlan_ir::types::Texture;

use super::images::cuda_shape;
use super::{Writer, largest_integer};
use crate::asm::ImageAccess;
use crate::expr::Expr;
use crate::resources::format_name;

#[derive(Clone, Copy)]
struct Format {
    channel: Scalar,
    count: u8,
    /// Whether integers stand for the numbers from 0, or from -1, to 1.
    is_normalized: bool,
}

impl Format {
    /// From GLSL's name. `None` if its channels are not whole bytes.
    fn named(name: &str) -> Option<Format> {
        let rest = name.trim_start_matches(['r', 'g', 'b', 'a']);
        let kind = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        let bits = rest[..rest.len() - kind.len()].parse().ok().filter(|bits| matches!(bits, 8 | 16 | 32))?;
        let channel = match (kind, bits) {
            ("f", 16) => Scalar::F16,
            ("f", _) => Scalar::F32,
            _ => Scalar::integer(bits, matches!(kind, "i" | "_snorm")),
        };
        Some(Format { channel, count: (name.len() - rest.len()) as u8, is_normalized: matches!(kind, "" | "_snorm") })
    }

    fn lowest(self) -> i128 {
        -i128::from(self.channel.is_signed_integer())
    }
}

impl Writer<'_> {
    pub(super) fn surface_access(&mut self, access: ImageAccess, ty: Type) -> Option<Expr> {
        let Some(format) = self.format_of(&access) else {
            return Some(self.inexpressible("a writable texture of this format", ty));
        };
        let bytes = format.channel.bits() / 8 * u32::from(format.count);
        let raw = ["uint8_t", "uint16_t", "uint32_t", "::uint2", "::uint4"].get(bytes.ilog2() as usize)?;
        let (mut coordinates, shape) = (self.coordinates(&access), cuda_shape(access.texture)?);
        coordinates[0] = Expr::infix(&coordinates[0], "*", &self.splat(Type::I32, bytes.into()), Type::I32);
        let arguments = [access.image].into_iter().chain(coordinates).chain([Expr::atom("cudaBoundaryModeZero", ty)]);
        if let Some(texel) = access.extra {
            let bits = Expr::call(&format!("bit_cast<{raw}>"), [self.encode(texel, format)], ty);
            return Some(Expr::call(&format!("surf{shape}write"), [bits].into_iter().chain(arguments), Type::VOID));
        }
        let bits = Expr::call(&format!("surf{shape}read<{raw}>"), arguments, ty);
        let stored = self.bitcast(bits, self.vector(format.channel, format.count));
        Some(self.decode(stored, format, ty))
    }

    /// With no format in the source, a texel is stored as its type says.
    fn format_of(&self, access: &ImageAccess) -> Option<Format> {
        let Texture { texel, format, .. } = access.texture;
        let annotations = access.global.map(|global| &self.module.globals[global].annotations);
        let named = annotations.and_then(|all| all.find(verlan_base::Attr::Format)?.text(0));
        match named.filter(|&name| name != "unknown").map(String::from).or(format_name(format)) {
            Some(name) => Format::named(&name).filter(|format| matches!(format.count, 1 | 2 | 4)),
            None => {
                let (channel, count) = self.shape(texel);
                Some(Format { channel, count: count.next_power_of_two(), is_normalized: false })
            }
        }
    }

    fn encode(&mut self, texel: Expr, format: Format) -> Expr {
        let mut value = self.resize(texel, format.count);
        if format.is_normalized {
            let ty = value.ty;
            let [lowest, one, largest] =
                [format.lowest(), 1, largest_integer(format.channel)].map(|number| self.splat(ty, number));
            let scaled = self.binary(BinaryOp::Mul, Expr::call("clamp", [value, lowest, one], ty), largest, ty);
            value = Expr::call("round", [scaled], ty);
        }
        self.cast(value, format.channel)
    }

    /// The channels that the format lacks are 0, but for an alpha of 1.
    fn decode(&mut self, stored: Expr, format: Format, ty: Type) -> Expr {
        let scalar = self.shape(ty).0;
        let mut value = self.cast(stored, scalar);
        if format.is_normalized {
            let own = value.ty;
            let [lowest, largest] =
                [format.lowest(), largest_integer(format.channel)].map(|number| self.splat(own, number));
            value = Expr::call("max", [self.binary(BinaryOp::Div, value, largest, own), lowest], own);
        }
        if format.count < 4 {
            let mut channels = self.scalars(value);
            channels.extend((format.count..4).map(|index| self.splat(Type::scalar(scalar), (index == 3).into())));
            value = self.gather_scalars(channels);
        }
        self.coerce(value, ty)
    }
}
