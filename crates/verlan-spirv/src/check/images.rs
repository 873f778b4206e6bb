//! Instructions on images.

use spirv::{Dim, ImageOperands, Op};

use super::definitions::Form;
use super::rules::{BOOL, FLOAT32, Family, INT, Size, Want};
use super::{Checker, Verdict, ensure};
use crate::grammar::Kind;
use crate::writer::Id;

/// The operands of `OpTypeImage` that instructions depend on.
struct Image {
    scalar: Id,
    dim: Dim,
    /// How many coordinates a layer has.
    axes: u32,
    arrayed: u32,
    is_multisampled: bool,
    is_storage: bool,
}

fn numbers(family: Family, count: Size) -> Want {
    Want::Numbers(family, count, Size::Any)
}

impl Checker<'_> {
    pub(super) fn image(&self) -> Verdict {
        use Op::*;
        let name = Kind::Opcode.by_value(self.written.opcode).map_or("", |entry| entry.name());
        let first = self.operand_type(0);
        match self.op {
            SampledImage => {
                self.apply((
                    Want::Declared(TypeSampledImage),
                    &[Want::Declared(TypeImage), Want::Declared(TypeSampler)],
                ))?;
                self.want_operand(0, Want::Type(self.module.inner(self.result)))
            }
            Op::Image => {
                self.want_operand(0, Want::Declared(TypeSampledImage))?;
                self.want("the result", self.result, Want::Type(self.module.inner(first)))
            }
            ImageSparseTexelsResident => self.apply((BOOL, &[INT])),
            _ if (ImageSampleImplicitLod as u32..=ImageQuerySamples as u32).contains(&self.written.opcode)
                || name.starts_with("OpImageSparse") =>
            {
                let is_sampled = self.op == ImageQueryLod || name.contains("Gather") || name.ends_with("plicitLod");
                self.want_operand(0, Want::Declared(if is_sampled { TypeSampledImage } else { TypeImage }))?;
                let Some(image) = self.image_type(if is_sampled { self.module.inner(first) } else { first }) else {
                    return Ok(());
                };
                if name.contains("Query") { self.query(&image) } else { self.access(&image, name, is_sampled) }
            }
            _ => Ok(()),
        }
    }

    fn image_type(&self, ty: Id) -> Option<Image> {
        let (Op::TypeImage, &[_, scalar, dim, _, arrayed, multisampled, sampled, ..]) = self.module.instruction(ty)?
        else {
            return None;
        };
        let dim = Dim::from_u32(dim)?;
        let axes = match dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        };
        Some(Image {
            scalar,
            dim,
            axes,
            arrayed: arrayed.min(1),
            is_multisampled: multisampled != 0,
            is_storage: sampled == 2,
        })
    }

    fn query(&self, image: &Image) -> Verdict {
        let size = image.axes - u32::from(image.dim == Dim::DimCube) + image.arrayed;
        let size = numbers(Family::Integer, Size::Exactly(size));
        let has_levels = !image.is_multisampled && !image.is_storage && image.dim != Dim::DimBuffer;
        let (suits, result, operand) = match self.op {
            Op::ImageQuerySizeLod => (has_levels, size, INT),
            Op::ImageQuerySize => (!has_levels, size, Want::Any),
            Op::ImageQueryLevels => (has_levels, INT, Want::Any),
            Op::ImageQuerySamples => (image.is_multisampled, INT, Want::Any),
            _ => (
                has_levels,
                numbers(Family::Float, Size::Exactly(2)),
                numbers(Family::Float, Size::AtLeast(image.axes)),
            ),
        };
        ensure(suits, "this kind of image cannot be asked that")?;
        self.want("the result", self.result, result)?;
        self.want_operand(1, operand)
    }

    fn access(&self, image: &Image, name: &str, is_sampled: bool) -> Verdict {
        let (is_gather, is_write, compares) =
            (name.contains("Gather"), self.op == Op::ImageWrite, name.contains("Dref"));
        let suits = image.is_storage == (is_write || name.ends_with("Read"))
            && !(is_sampled && image.is_multisampled)
            && (!is_gather || matches!(image.dim, Dim::Dim2D | Dim::DimCube));
        ensure(suits, "this kind of image does not allow it")?;

        let texel = match self.form(self.result) {
            _ if is_write => self.operand_type(2),
            Form::Struct(&[_, texel]) if name.contains("Sparse") => texel,
            _ if name.contains("Sparse") => return Err("the result must be a struct of a status and a texel".into()),
            _ => self.result,
        };
        let count = if is_write { Size::Any } else { Size::Exactly(if compares && !is_gather { 1 } else { 4 }) };
        self.want("the texel", texel, numbers(Family::Number, count))?;
        self.want("the texel's element", self.module.scalar_of(texel), Want::Type(image.scalar))?;

        let is_cube_face = image.dim == Dim::DimCube && !is_sampled;
        let axes = if is_cube_face { 3 } else { image.axes + image.arrayed + u32::from(name.contains("Proj")) };
        self.want_operand(1, numbers(if is_sampled { Family::Float } else { Family::Integer }, Size::AtLeast(axes)))?;
        if compares || is_gather {
            self.want_operand(2, if compares { FLOAT32 } else { INT })?;
        }
        self.image_operands(image, name, 2 + usize::from(compares || is_gather || is_write))
    }

    /// `next` is the position of the first operand that the mask brings.
    fn image_operands(&self, image: &Image, name: &str, mut next: usize) -> Verdict {
        use ImageOperands as Bits;
        let mask = Bits::from_bits_retain(self.words_of(Kind::ImageOperands).next().unwrap_or(0));
        let (is_explicit, is_implicit) = (name.ends_with("ExplicitLod"), name.ends_with("ImplicitLod"));
        ensure(
            !is_explicit || mask.contains(Bits::LOD) != mask.contains(Bits::GRAD),
            "either `Lod` or `Grad` is needed",
        )?;
        let is_texel = !is_explicit && !is_implicit && !name.contains("Gather");
        ensure(
            !is_texel || mask.contains(Bits::SAMPLE) == image.is_multisampled,
            "`Sample` goes with a multisampled image",
        )?;
        let slope = numbers(Family::Float, Size::Exactly(image.axes));
        let offset = numbers(Family::Integer, Size::Exactly(image.axes));
        let operands: [(Bits, bool, &[Want]); 8] = [
            (Bits::BIAS, !is_explicit && !is_texel, &[FLOAT32]),
            (Bits::LOD, !is_implicit, &[if is_texel { INT } else { FLOAT32 }]),
            (Bits::GRAD, is_explicit, &[slope, slope]),
            (Bits::CONST_OFFSET, image.dim != Dim::DimCube, &[offset]),
            (Bits::OFFSET, image.dim != Dim::DimCube, &[offset]),
            (Bits::CONST_OFFSETS, name.contains("Gather"), &[Want::Declared(Op::TypeArray)]),
            (Bits::SAMPLE, is_texel, &[INT]),
            (Bits::MIN_LOD, is_implicit || mask.contains(Bits::GRAD), &[FLOAT32]),
        ];
        for (bit, is_allowed, wants) in operands.into_iter().filter(|operand| mask.contains(operand.0)) {
            let name = crate::disassemble::enumerant(Kind::ImageOperands, bit.bits());
            ensure(is_allowed, &format!("`{name}` is not allowed"))?;
            for &want in wants {
                self.want(format_args!("the operand of `{name}`"), self.operand_type(next), want)?;
                next += 1;
            }
        }
        Ok(())
    }
}
