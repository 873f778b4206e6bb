//! The names that a shader's own must not take.

/// Keywords, and the built-in functions that the output calls.
const WORDS: &str = "active asm attribute bool break buffer case cast centroid class coherent common const continue default \
    demote discard do double else enum extern external false filter fixed flat float for goto half highp if in inline inout \
    input int interface invariant layout long lowp main mediump namespace noinline noperspective out output partition patch \
    precise precision public readonly resource restrict return sample sampler shared short sizeof smooth static struct subroutine \
    superp switch template this true typedef uint uniform union unsigned using varying void volatile while writeonly \
    devicecoherent queuefamilycoherent workgroupcoherent shadercallcoherent nonprivate nontemporal packed \
    abs acos acosh all any asin asinh atan atanh barrier bitCount bitfieldReverse bitfieldExtract bitfieldInsert ceil clamp \
    cos cosh cross degrees determinant distance dot equal exp exp2 faceforward findLSB findMSB floor fma fract frexp \
    greaterThan greaterThanEqual inverse inversesqrt isinf isnan ldexp length lessThan lessThanEqual log log2 max min mix mod \
    modf normalize not notEqual pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh \
    transpose trunc controlBarrier memoryBarrier EmitVertex EndPrimitive EmitStreamVertex EndStreamPrimitive \
    groupMemoryBarrier min3 mid3 max3 noise1 noise2 noise3 noise4 outerProduct matrixCompMult uaddCarry usubBorrow umulExtended \
    imulExtended anyInvocation allInvocations allInvocationsEqual absoluteDifference addSaturate subtractSaturate average \
    averageRounded countLeadingZeros countTrailingZeros multiply32x16 ftransform shadow1D shadow2D coopmat";

/// Families of types and functions: each is the prefix alone, or followed by a capital or a digit.
const FAMILIES: &str = "atomic texture texel image1 image2 image3 imageCube imageBuffer imageLoad imageStore imageSize imageSamples \
    imageAtomic subpass subgroup pack unpack interpolate memoryBarrier coopMat coopVec \
    sampler1 sampler2 sampler3 samplerCube samplerBuffer samplerShadow samplerExternal vec2 vec3 vec4 mat2x mat3x mat4x mat2 mat3 mat4";

pub fn is_reserved(name: &str) -> bool {
    // The suffix that makes a name unique has an underscore, as no built-in name has but those of the sized types.
    if name.contains('_') {
        return (name.ends_with("_t") && ["int", "uint", "float"].iter().any(|start| name.starts_with(start)))
            || name == "atomic_uint"
            || name == "row_major";
    }
    let stem =
        name.trim_start_matches(['b', 'd', 'f', 'h', 'i', 'u']).trim_start_matches(|it: char| it.is_ascii_digit());
    let continues = |rest: &str| rest.chars().next().is_none_or(|next| !next.is_ascii_lowercase());
    let is_in = |family: &str| [name, stem, &name[1..]].iter().any(|it| it.strip_prefix(family).is_some_and(continues));
    WORDS.split(' ').any(|word| word == name)
        || FAMILIES.split(' ').any(is_in)
        || ["EXT", "NV", "ARB", "AMD"].iter().any(|suffix| name.ends_with(suffix))
        || ["BitsTo", "dFd", "fwidth"].iter().any(|part| name.contains(part))
}
